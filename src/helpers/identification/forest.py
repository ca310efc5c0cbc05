"""Choose a random forest's depth and size on validation data, from a single fit.

The first n trees of a forest are a forest of n trees, and a tree cut off at depth d is a tree
grown to depth d. So the largest forest of the grid contains one forest of every smaller kind.
They have the distribution of separately fitted ones, but not the same random draws.
"""

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from helpers.identification.splits import Vectors
from helpers.settings import DEPTHS, TREE_COUNTS


def score_grid(train: Vectors, validation: Vectors, *, seed: int) -> pd.DataFrame:
    """Return the validation accuracy of each `max_depth` (rows) and `n_estimators` (columns)."""
    forest = RandomForestClassifier(max(TREE_COUNTS), max_depth=max(DEPTHS), random_state=seed)
    forest.fit(*train)
    rows, depths = np.ascontiguousarray(validation.X, np.float32), np.array(DEPTHS)
    votes = np.zeros((len(rows), len(DEPTHS), forest.n_classes_))
    accuracy = {}
    for count, estimator in enumerate(forest.estimators_, start=1):
        tree = estimator.tree_
        shares = np.ascontiguousarray(tree.value[:, 0])
        _add_votes(
            tree.children_left,
            tree.children_right,
            tree.feature,
            tree.threshold,
            shares,
            rows,
            depths,
            votes,
        )
        if count in TREE_COUNTS:
            accuracy[count] = (forest.classes_[votes.argmax(axis=2)] == validation.y[:, None]).mean(
                axis=0
            )
    return pd.DataFrame(accuracy, pd.Index(DEPTHS, name="max_depth")).rename_axis(
        columns="n_estimators"
    )


def best_cell(grid: pd.DataFrame) -> tuple[int, int]:
    """Return the best depth and tree count; of equals, the shallowest and then the smallest."""
    row, column = divmod(int(grid.to_numpy().argmax()), len(grid.columns))
    return int(grid.index[row]), int(grid.columns[column])


def refit(
    grid: pd.DataFrame, train: Vectors, validation: Vectors, *, seed: int
) -> RandomForestClassifier:
    """Fit the grid's best forest to the training and validation vectors together."""
    depth, trees = best_cell(grid)
    forest = RandomForestClassifier(trees, max_depth=depth, random_state=seed)
    return forest.fit(
        np.concatenate([train.X, validation.X]), np.concatenate([train.y, validation.y])
    )


@njit(cache=True, nogil=True)
def _add_votes(
    left: NDArray[np.int64],
    right: NDArray[np.int64],
    feature: NDArray[np.int64],
    threshold: NDArray[np.float64],
    shares: NDArray[np.float64],
    rows: NDArray[np.float32],
    depths: NDArray[np.int64],
    votes: NDArray[np.float64],
) -> None:
    """Walk each row down one tree, adding the class shares of the node at each listed depth."""
    for i in range(len(rows)):
        node = depth = 0
        for d in range(len(depths)):
            while depth < depths[d] and left[node] >= 0:
                node = left[node] if rows[i, feature[node]] <= threshold[node] else right[node]
                depth += 1
            for c in range(shares.shape[1]):
                votes[i, d, c] += shares[node, c]
