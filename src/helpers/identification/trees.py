"""Grow a random forest's trees, and collect their votes.

A vector joins a few takes, so a feature has far fewer distinct values than there are vectors. A
node therefore counts its vectors by value, where scikit-learn sorts them. The random draws and the
rounding follow scikit-learn's, so that one seed gives both the very same trees.
"""

from collections.abc import Iterator, Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from helpers.identification.splits import Vectors
from helpers.runtime.kernels import kernel

Counts = NDArray[np.int64]
Indices = NDArray[np.uint32]

# Values no further apart than this are not split.
_TIE = np.float32(1e-7)
_SEEDS = 2**31 - 1


class _Cells(NamedTuple):
    """Each feature's distinct pairs of a value and a speaker, in order. A row is a feature."""

    #: The cell of each vector.
    of: Indices
    values: NDArray[np.float32]
    speakers: Indices


def forest_votes(
    train: Vectors, rows: NDArray[np.float32], depths: Sequence[int], trees: int, seed: int
) -> Iterator[NDArray[np.float64]]:
    """Yield the running sum of votes, by depth, row and speaker, after each tree.

    A tree votes at each of the rising `depths` as if it had been grown no deeper.
    """
    count, speakers = len(train.y), int(train.y.max()) + 1
    cells, labels = _cells(train, speakers), train.y.astype(np.uint32)
    columns = np.ascontiguousarray(rows.T, np.float32)
    votes, levels = np.zeros((len(depths), len(rows), speakers)), np.array(depths, np.int64)
    stream, tried = np.random.RandomState(seed), isqrt(len(columns))
    for own in stream.randint(_SEEDS, size=trees):
        stream.seed(own)
        weights = np.bincount(stream.randint(0, count, count), minlength=count)
        stream.seed(own)
        state = np.array([stream.randint(0, _SEEDS) or 1], np.int64)
        _grow(cells, labels, weights, tried, state, columns, levels, votes)
        yield votes


def _cells(train: Vectors, speakers: int) -> _Cells:
    columns = np.ascontiguousarray(train.X.T, np.float32)
    of = np.empty(columns.shape, np.uint32)
    cells = _Cells(of, np.empty_like(columns), np.empty_like(of))
    for feature, column in enumerate(columns):
        values, ranks = np.unique(column, return_inverse=True)
        pairs, cells.of[feature] = np.unique(ranks * speakers + train.y, return_inverse=True)
        cells.values[feature, : len(pairs)] = values[pairs // speakers]
        cells.speakers[feature, : len(pairs)] = pairs % speakers
    return cells


@kernel()
def _grow(
    cells: _Cells,
    labels: Indices,
    weights: Counts,
    tried: int,
    state: Counts,
    columns: NDArray[np.float32],
    depths: Counts,
    votes: NDArray[np.float64],
) -> None:
    """Grow one tree, left side first, and send the rows in `columns` down it as it grows."""
    count, speakers = len(labels), votes.shape[2]
    members, size = np.empty(count, np.uint32), 0
    for vector in range(count):
        members[size] = vector
        size += weights[vector] > 0
    visitors = np.empty(columns.shape[1], np.uint32)
    for row in range(len(visitors)):
        visitors[row] = row
    features, present = np.arange(len(columns)), np.empty(speakers, np.uint32)
    totals, moved = np.zeros(speakers, np.int64), np.zeros(speakers, np.int64)
    tally, marks = np.zeros(count, np.int64), np.zeros(count // 64 + 1, np.uint64)
    pending = [(0, size, 0, len(visitors), 0, 0)]
    while pending:
        start, stop, first, last, depth, constant = pending.pop()
        inside, visiting = members[start:stop], visitors[first:last]
        kinds = weight = squares = 0
        for vector in inside:
            if not totals[labels[vector]]:
                present[kinds] = labels[vector]
                kinds += 1
            totals[labels[vector]] += weights[vector]
        for speaker in present[:kinds]:
            weight += totals[speaker]
            squares += totals[speaker] ** 2

        # Features are drawn without replacement. The first `constant` are known not to vary here,
        # and those from `undrawn` on have been searched.
        best, chosen, threshold = -np.inf, -1, 0.0
        known, undrawn, draws, wasted = constant, len(features), 0, 0
        splittable = kinds > 1 and depth < depths[-1]
        while splittable and undrawn > constant and (draws < tried or undrawn == len(features)):
            draws += 1
            place = wasted + _random(state) % (undrawn - (constant - known) - wasted)
            if place < known:
                wasted += 1
                continue
            place += constant - known
            feature = features[place]
            varies, purity, cut = _best_cut(
                cells, feature, inside, weights, totals, weight, squares, moved, tally, marks
            )
            for speaker in present[:kinds]:
                moved[speaker] = 0
            if purity > best:
                best, chosen, threshold = purity, feature, cut
            undrawn -= varies
            target = undrawn if varies else constant
            constant += not varies
            features[place], features[target] = features[target], feature

        for level in range(len(depths)):
            if depths[level] == depth or (chosen < 0 and depths[level] > depth):
                for speaker in present[:kinds]:
                    share, column = totals[speaker] / weight, votes[level, :, speaker]
                    for row in visiting:
                        column[row] += share
        for speaker in present[:kinds]:
            totals[speaker] = 0
        if chosen >= 0:
            values, of, lower, fewer = cells.values[chosen], cells.of[chosen], 0, 0
            for i, vector in enumerate(inside):
                inside[i], inside[lower] = inside[lower], vector
                lower += values[of[vector]] <= threshold
            for i, row in enumerate(visiting):
                visiting[i], visiting[fewer] = visiting[fewer], row
                fewer += columns[chosen, row] <= threshold
            pending.append((start + lower, stop, first + fewer, last, depth + 1, constant))
            pending.append((start, start + lower, first, first + fewer, depth + 1, constant))


@kernel(error_model="numpy")
def _best_cut(
    cells: _Cells,
    feature: int,
    inside: Indices,
    weights: Counts,
    totals: Counts,
    weight: int,
    squares: int,
    moved: Counts,
    tally: Counts,
    marks: NDArray[np.uint64],
) -> tuple[bool, float, float]:
    """Say whether a feature varies, and return the purity that its best cut leaves, and the cut.

    Purity is minus the Gini impurity, by weight. `tally` and `marks` are left as zeros.
    """
    of, values, speakers = cells.of[feature], cells.values[feature], cells.speakers[feature]
    one, low, high = np.uint64(1), len(marks), 0
    for vector in inside:
        cell = of[vector]
        if not tally[cell]:
            word: int = np.int64(cell) >> 6  # type: ignore[assignment]
            marks[word] |= one << np.uint64(cell & 63)
            low, high = min(low, word), max(high, word)
        tally[cell] += weights[vector]
    best, cut, least, before = -np.inf, 0.0, np.float32(0), np.float32(0)
    left = left_squares = 0
    for word in range(low, high + 1):
        while marks[word]:
            lowest: np.uint64 = trailing_zeros(marks[word])  # type: ignore[call-arg]
            marks[word] &= marks[word] - one
            cell = np.uint64(64 * word) + lowest
            value, speaker, step = values[cell], speakers[cell], tally[cell]
            least = least if left else value
            if left and value > before + _TIE:
                right = weight - left
                purity = -right * (1 - squares / right**2) - left * (1 - left_squares / left**2)
                if purity > best:
                    best, cut = purity, before / 2 + value / 2
            left_squares += step * (2 * moved[speaker] + step)
            squares -= step * (2 * (totals[speaker] - moved[speaker]) - step)
            moved[speaker] += step
            left, before, tally[cell] = left + step, value, 0
    return bool(before > least + _TIE), best, cut


@kernel()
def _random(state: Counts) -> int:
    """Take a step of Marsaglia's 32-bit xorshift generator, and return its low 31 bits."""
    x = state[0]
    x ^= (x << 13) & 0xFFFFFFFF
    x ^= x >> 17
    x ^= (x << 5) & 0xFFFFFFFF
    state[0] = x
    return int(x & _SEEDS)
