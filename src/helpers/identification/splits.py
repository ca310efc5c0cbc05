"""Split the segments three ways, and combine them into feature vectors."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.errors import InputError
from helpers.identification.selection import groups
from helpers.settings import COMBINATIONS, METRICS, PARTS

#: Each segment's part: "train", "validation", "test", or "" if it is not used.
Split = NDArray[np.str_]
Seed = int | tuple[int, ...]

#: The fewest segments of which 30% is at least one.
FEWEST_SEGMENTS = 4


class TooFewSegments(InputError):
    """Some speaker and unit cannot fill all three parts of a split."""


class Vectors(NamedTuple):
    """Feature vectors, in scikit-learn's terms."""

    #: A row a vector: the four metrics of the first unit, then of the second, and so on.
    X: NDArray[np.float32]
    #: Each row's speaker, numbered in sorted order.
    y: NDArray[np.int64]


def split_segments(segments: pd.DataFrame, kept: NDArray[np.bool_], *, seed: Seed) -> Split:
    """Deal each speaker and unit's kept segments: 40% to train, 30% to test, the rest to validate.

    Both shares are rounded down.
    """
    rng = np.random.default_rng(seed)
    usable = {key: rows[kept[rows]] for key, rows in groups(segments).items()}
    short = [
        f"{who} /{unit}/ keeps {len(rows)}"
        for (who, unit), rows in usable.items()
        if len(rows) < FEWEST_SEGMENTS
    ]
    if short:
        raise TooFewSegments(
            f"a split needs {FEWEST_SEGMENTS} segments of each speaker and unit, "
            f"but {', '.join(short)}; try a lower threshold"
        )
    split = np.zeros(len(segments), dtype=np.array(PARTS).dtype)
    for rows in usable.values():
        train, test = 4 * len(rows) // 10, 3 * len(rows) // 10
        split[rng.permutation(rows)] = np.repeat(PARTS, [train, len(rows) - train - test, test])
    return split


def combine(table: pd.DataFrame, split: Split, *, seed: Seed) -> tuple[Vectors, Vectors, Vectors]:
    """Draw 1000 vectors a speaker for training, validation and test.

    A vector joins the metrics of one random segment of each unit, all from the same part.
    `table` has a row a segment, with `speaker`, `unit` and the four metrics.
    """
    values = table[list(METRICS)].to_numpy(np.float32)  # scikit-learn's trees work in float32.
    rows_of = groups(table)
    speakers, units = sorted(set(table["speaker"])), sorted(set(table["unit"]))

    def draw(part: str, rng: np.random.Generator) -> Vectors:
        chosen = np.empty((len(speakers), COMBINATIONS, len(units)), dtype=int)
        for s, speaker in enumerate(speakers):
            for u, unit in enumerate(units):
                rows = rows_of.get((speaker, unit), np.arange(0))
                rows = rows[split[rows] == part]
                if not len(rows):
                    raise TooFewSegments(f"{speaker} has no {part} segment of /{unit}/")
                chosen[s, :, u] = rng.choice(rows, COMBINATIONS)
        labels = np.repeat(np.arange(len(speakers)), COMBINATIONS)
        return Vectors(values[chosen].reshape(len(labels), -1), labels)

    train, validation, test = map(draw, PARTS, np.random.default_rng(seed).spawn(len(PARTS)))
    return train, validation, test
