"""Choose a random forest's depth and size on validation data, from a single fit.

The first n trees of a forest are a forest of n trees, and a tree cut off at depth d is a tree
grown to depth d. So the largest forest of the grid contains one forest of every smaller kind.
They have the distribution of separately fitted ones, but not the same random draws.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.identification.splits import Vectors
from helpers.identification.trees import forest_votes
from helpers.settings import DEPTHS, TREE_COUNTS

if TYPE_CHECKING:
    from sklearn.ensemble import RandomForestClassifier


def score_grid(train: Vectors, validation: Vectors, *, seed: int) -> pd.DataFrame:
    """Return the validation accuracy of each `max_depth` (rows) and `n_estimators` (columns)."""
    growing = forest_votes(train, validation.X, DEPTHS, max(TREE_COUNTS), seed)
    accuracy = {
        count: (votes.argmax(axis=2) == validation.y).mean(axis=1)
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
    *_, votes = forest_votes(train, rows, (depth,), trees, seed)
    return np.asarray(votes[0].argmax(axis=1))
