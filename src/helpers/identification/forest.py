"""Choose a random forest's depth and size on validation data, from a single fit.

The first n trees of a forest are a forest of n trees, and a tree cut off at depth d is a tree
grown to depth d. So the largest forest of the grid contains one forest of every smaller kind.
They have the distribution of separately fitted ones, but not the same random draws.
"""

import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from helpers.identification.splits import Vectors
from helpers.settings import DEPTHS, TREE_COUNTS

if TYPE_CHECKING:
    from sklearn.ensemble import RandomForestClassifier


def score_grid(train: Vectors, validation: Vectors, *, seed: int) -> pd.DataFrame:
    """Return the validation accuracy of each `max_depth` (rows) and `n_estimators` (columns)."""
    growing = _votes(train, validation.X, DEPTHS, max(TREE_COUNTS), seed)
    accuracy = {
        count: (votes.argmax(axis=2) == validation.y[:, None]).mean(axis=0)
        for count, votes in enumerate(growing, start=1)
        if count in TREE_COUNTS
    }
    return pd.DataFrame(accuracy, pd.Index(DEPTHS, name="max_depth")).rename_axis(
        columns="n_estimators"
    )


def best_cell(grid: pd.DataFrame) -> tuple[int, int]:
    """Return the best depth and tree count; of equals, the shallowest and then the smallest."""
    row, column = divmod(int(grid.to_numpy().argmax()), len(grid.columns))
    return int(grid.index[row]), int(grid.columns[column])


def refit(
    grid: pd.DataFrame, train: Vectors, validation: Vectors, *, seed: int
) -> "RandomForestClassifier":
    """Fit the grid's best forest to the training and validation vectors together."""
    from sklearn.ensemble import RandomForestClassifier

    depth, trees = best_cell(grid)
    forest = RandomForestClassifier(trees, max_depth=depth, random_state=seed)
    return forest.fit(*pooled(train, validation))


def pooled(train: Vectors, validation: Vectors) -> Vectors:
    """Join two parts."""
    return Vectors(np.concatenate([train.X, validation.X]), np.concatenate([train.y, validation.y]))


def predict(
    train: Vectors, rows: NDArray[np.float32], depth: int, trees: int, *, seed: int
) -> NDArray[np.int64]:
    """Name the speaker of each row as scikit-learn's forest of that size and seed would."""
    *_, votes = _votes(train, rows, (depth,), trees, seed)
    return np.asarray(votes[:, 0].argmax(axis=1))


def _votes(
    train: Vectors, rows: NDArray[np.float32], depths: tuple[int, ...], trees: int, seed: int
) -> Iterator[NDArray[np.float64]]:
    """Yield the running sum of votes, by row, depth and speaker, after each tree."""
    from sklearn.ensemble import RandomForestClassifier

    speakers = int(train.y.max()) + 1
    rows, votes = (
        np.ascontiguousarray(rows, np.float32),
        np.zeros((len(rows), len(depths), speakers)),
    )
    # Every node holds a share for every speaker, so a large forest is grown a few trees at a time.
    # One stream of random numbers makes them the trees of a single fit.
    batch, stream = max(5_000_000 // (len(train.y) * speakers), 1), np.random.RandomState(seed)
    for grown in range(0, trees, batch):
        forest = RandomForestClassifier(
            min(batch, trees - grown), max_depth=max(depths), random_state=stream
        )
        with warnings.catch_warnings():
            # Many speakers with few takes each look to scikit-learn like a regression.
            warnings.filterwarnings("ignore", "The number of unique classes")
            forest.fit(*train)
        for estimator in forest.estimators_:
            tree = estimator.tree_
            nodes = tree.children_left, tree.children_right, tree.feature, tree.threshold
            shares = np.ascontiguousarray(tree.value[:, 0])
            _add_votes(*nodes, shares, rows, np.array(depths), votes)
            yield votes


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
