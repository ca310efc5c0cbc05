"""One run of the paper's protocol: combine, search the grid, refit and test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.identification.forest import best_cell, pooled, predict, score_grid
from helpers.identification.scores import confusion
from helpers.identification.splits import Split, Vectors, combine


@dataclass(frozen=True)
class Run:
    """What a run found, and what it takes to make its forest again."""

    split: Split
    seed: int
    #: Validation accuracy by depth and number of trees.
    grid: pd.DataFrame
    #: Test vectors counted by true speaker (rows) and predicted speaker (columns).
    confusion: NDArray[np.int64]


def run_split(table: pd.DataFrame, split: Split, seed: int, permute: bool = False) -> Run:
    """Run one split. With `permute`, the forest learns from shuffled labels, as a control."""
    train, validation, test = combine(table, split, seed=seed)
    if permute:
        rng = np.random.default_rng(seed)
        train, validation = (Vectors(X, rng.permutation(y)) for X, y in (train, validation))
    grid = score_grid(train, validation, seed=seed)
    predicted = predict(pooled(train, validation), test.X, *best_cell(grid), seed=seed)
    return Run(split, seed, grid, confusion(test.y, predicted))
