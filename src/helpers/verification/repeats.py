"""Recognise one recording in another, even cut, converted or sent down a telephone line."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.ndimage import uniform_filter1d

from helpers.verification.system.speech import STEP, TELEPHONE, Speech

Print = NDArray[np.int8]
Rows = NDArray[np.int64]

#: Fingerprints are of one recording if they correlate this well where they overlap, with the
#: second number divided by the seconds of overlap added. Two takes of a word reach 0.36 in 0.5 s.
ALIKE, CHANCE = 0.3, 0.1
#: They must share this many seconds of speech, or most of the shorter one's.
OVERLAP = 1.0
#: Among many pairs, each recording is checked against this many of its best-scoring partners.
PARTNERS = 5
_PIECE, _MOST_PIECES = 1.2, 6


def fingerprint(speech: Speech) -> Print:
    """Mark every 10 ms whether each step between neighbouring filters grows, and pauses with 0.

    That is the fine grain of one utterance, which its speaker cannot repeat.
    """
    smooth = uniform_filter1d(speech.spectra[:, TELEPHONE.filters], 4, axis=0)
    steps = np.diff(smooth[::2], axis=1)
    signs = np.sign(steps[3:] - steps[:-3]) * (speech.weights[::2][1:-2, None] > 0.5)
    return np.asarray(signs, np.int8)


def is_repeat(one: Print, other: Print) -> bool:
    """Say whether two recordings hold a stretch of the very same speech."""
    shorter, longer = sorted((one, other), key=lambda each: (len(each), each.tobytes()))
    # Cuts or a slight change of speed break up a copy, so pieces may each have their own shift.
    speaking = np.flatnonzero(shorter.any(axis=1))
    size = round(_PIECE / (2 * STEP))
    count = min(2 * len(speaking) // size - 1, _MOST_PIECES) if len(speaking) > size else 0
    firsts = np.linspace(0, len(speaking) - size, count).astype(int)
    pieces = (shorter[speaking[n] : speaking[n + size - 1] + 1] for n in firsts)
    return any(_matches(part, longer) for part in chain([shorter], pieces))


def _matches(one: Print, other: Print) -> bool:
    if not (one.any() and other.any()):
        return False
    size = fft.next_fast_len(len(one) + len(other), real=True)

    def products(x: NDArray[np.generic], y: NDArray[np.generic]) -> NDArray[np.float32]:
        spectra = (fft.rfft(each.astype(np.float32), size) for each in (x, y))
        return np.asarray(next(spectra) * next(spectra).conj())

    # Eight filters at a time, so that recordings of hours fit in memory.
    blocks = (slice(n, n + 8) for n in range(0, one.shape[1], 8))
    agree = fft.irfft(sum(products(one.T[b], other.T[b]).sum(axis=0) for b in blocks), size)
    speaking = [np.asarray(each.any(axis=1)) for each in (one, other)]
    shared = fft.irfft(products(*speaking), size)
    least = min(OVERLAP / (2 * STEP), 0.6 * min(each.sum() for each in speaking))
    frames = np.maximum(shared, least)
    return bool((agree / frames / one.shape[1] >= ALIKE + CHANCE / (2 * STEP * frames)).any())


def find_repeats(
    prints: Sequence[Print], first: Rows, second: Rows, scores: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Mark the pairs of recordings that are one recording twice."""
    exact = np.unique([hash(each.tobytes()) for each in prints], return_inverse=True)[1]
    repeats = exact[first] == exact[second]
    rows = np.flatnonzero(~repeats)
    owners, rows = np.r_[first[rows], second[rows]], np.tile(rows, 2)
    order = np.lexsort((-scores[rows], owners))
    ranks = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    for row in np.unique(rows[order[ranks < PARTNERS]]).tolist():
        repeats[row] = is_repeat(prints[int(first[row])], prints[int(second[row])])
    return np.asarray(repeats)
