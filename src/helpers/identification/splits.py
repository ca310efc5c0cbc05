"""Split the segments three ways, and combine them into feature vectors."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.errors import InputError, some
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


def hold_out(segments: pd.DataFrame, *, seed: Seed) -> Split:
    """Deal every segment to a part, knowing nothing of its sound.

    The shares are the paper's. It is the `sittings` of each speaker and unit that are dealt, so
    that no test segment shares one with any other kind. If only one is left after the test,
    training and validation divide its takes, and if there is only one, so do all three.
    """
    rng = np.random.default_rng(seed)
    check_takes(segments, FEWEST_SEGMENTS)
    files = pd.factorize(sittings(segments)["name"])[0]
    split = np.zeros(len(segments), dtype=np.array(PARTS).dtype)
    for rows in groups(segments).values():
        lots = [rows[files[rows] == file] for file in np.unique(files[rows])]
        lots = lots if len(lots) > 1 else list(rows[:, None])
        lots = [lots[i] for i in rng.permutation(len(lots))]
        test = max(3 * len(lots) // 10, 1)
        if sum(map(len, lots[test:])) < 2:  # All but one take are in the first file.
            lots.reverse()
        rest = lots[test:] if len(lots) - test > 1 else list(rng.permutation(lots[-1])[:, None])
        train = max(4 * len(lots) // 10, 1) if len(lots) - test > 1 else -(-len(rest) // 2)
        for part, dealt in zip(PARTS, (rest[:train], rest[train:], lots[:test]), strict=True):
            split[np.concatenate(dealt)] = part
    return split


def sittings(segments: pd.DataFrame) -> pd.DataFrame:
    """Return the `name` of the largest lot that each segment can be held out in, and its `kind`.

    That is the "folder" if the speaker's files of the unit lie in several, or else the "file" if
    there are several, or else the "take".
    """
    files = segments["file"].astype(str) if "file" in segments else pd.Series("", segments.index)
    folders = files.str.rpartition("/")[0]
    several_folders, several_files = (
        each.groupby([segments["speaker"], segments["unit"]]).transform("nunique") > 1
        for each in (folders, files)
    )
    kind = np.select([several_folders, several_files], ["folder", "file"], "take")
    return pd.DataFrame({"name": folders.where(several_folders, files), "kind": kind})


def check_takes(segments: pd.DataFrame, fewest: int, kept: NDArray[np.bool_] | None = None) -> None:
    """Refuse unless each speaker has this many (kept) takes of each unit, saying who has not."""
    marks = segments.assign(kept=True if kept is None else kept)
    counts = marks.pivot_table("kept", "speaker", "unit", aggfunc="sum", fill_value=0)
    short = [
        f"{counts.index[who]} has {counts.to_numpy()[who, unit]} of {counts.columns[unit]!r}"
        for who, unit in np.argwhere(counts.to_numpy() < fewest)
    ]
    if short:
        raise TooFewSegments(
            f"each speaker needs {fewest} takes of each unit, but {some(short, ', ')}"
        )


def draw_rows(
    table: pd.DataFrame, split: Split, *, seed: Seed, count: int = COMBINATIONS
) -> list[NDArray[np.int64]]:
    """Draw `count` sets of segments a speaker for training, validation and test.

    A set has one random segment of each unit, all from the same part. Each array of row positions
    has the shape (speakers, count, units).
    """
    rows_of = groups(table)
    speakers, units = sorted(set(table["speaker"])), sorted(set(table["unit"]))

    def draw(part: str, rng: np.random.Generator) -> NDArray[np.int64]:
        chosen = np.empty((len(speakers), count, len(units)), dtype=int)
        for s, speaker in enumerate(speakers):
            for u, unit in enumerate(units):
                rows = rows_of.get((speaker, unit), np.arange(0))
                rows = rows[split[rows] == part]
                if not len(rows):
                    raise TooFewSegments(f"{speaker} has no {part} segment of /{unit}/")
                chosen[s, :, u] = rng.choice(rows, count)
        return chosen

    return list(map(draw, PARTS, np.random.default_rng(seed).spawn(len(PARTS))))


def join_metrics(table: pd.DataFrame, rows: NDArray[np.int64]) -> Vectors:
    """Make a vector of the metrics of each set of `draw_rows`."""
    values = table[list(METRICS)].to_numpy(np.float32)  # scikit-learn's trees work in float32.
    labels = np.repeat(np.arange(len(rows)), rows.shape[1])
    return Vectors(values[rows].reshape(len(labels), -1), labels)


def combine(table: pd.DataFrame, split: Split, *, seed: Seed) -> tuple[Vectors, Vectors, Vectors]:
    """Draw 1000 vectors a speaker for training, validation and test.

    A vector joins the metrics of one random segment of each unit, all from the same part.
    `table` has a row a segment, with `speaker`, `unit` and the four metrics.
    """
    train, validation, test = (join_metrics(table, r) for r in draw_rows(table, split, seed=seed))
    return train, validation, test
