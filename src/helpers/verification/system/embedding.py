"""Turn speech into a vector, by how it moves the means of a background mixture of Gaussians."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import fft

from helpers.verification.system.speech import BANDS, STEP, Floats, Speech

#: The cepstral coefficients of each band, and how many of them also give a slope in time.
CEPSTRA, SLOPES = (24, 28, 36), (18, 20, 24)
#: Seconds of speech at which a component's own mean counts as much as the background's.
RELEVANCE = 0.04
#: Longer speech is described in windows of this many seconds, the longest that is calibrated.
WINDOW = 5.0
# Frames are shared between components more evenly than their likelihoods say.
_TEMPERATURE = 2
_BLOCK = 8192


class Frames(NamedTuple):
    """The cepstra of speech frames, and the seconds of speech that each stands for."""

    values: Floats
    seconds: Floats

    def part(self, rows: slice) -> "Frames":
        """Return some of the frames."""
        return Frames(self.values[rows], self.seconds[rows])


def cepstra(speech: Speech, band: int) -> Frames:
    """Return the cepstra of one of `BANDS`, followed by their slopes over 40 ms."""
    still = speech.spectra @ _cosines(band)
    around = np.pad(still[:, : SLOPES[band]], ((4, 4), (0, 0)), "edge")
    rows = np.flatnonzero(speech.weights)
    values = np.empty((len(rows), CEPSTRA[band] + SLOPES[band]), np.float32)
    for i in range(0, len(rows), _BLOCK):
        at = rows[i : i + _BLOCK]
        slopes = sum(lag * (around[at + 4 + lag] - around[at + 4 - lag]) for lag in (1, 2, 3, 4))
        values[i : i + _BLOCK] = np.hstack([still[at], slopes / np.float32(30)])
    return Frames(values, STEP * speech.weights[rows])


@cache
def _cosines(band: int) -> Floats:
    filters = BANDS[band].filters
    return np.asarray(fft.dct(np.eye(len(filters))[:, filters], norm="ortho"), np.float32)[
        :, : CEPSTRA[band]
    ]


class Mixture(NamedTuple):
    """A universal background model: Gaussians with diagonal covariances, a row each."""

    shares: Floats
    means: Floats
    variances: Floats
    #: For each component, the matrix that makes its frames' full covariance the identity.
    whiteners: Floats

    def memberships(self, values: Floats) -> Floats:
        """Share each frame among the components."""
        precisions = 1 / self.variances
        sizes = np.sum(self.means**2 * precisions + np.log(self.variances), axis=1)
        logs = values @ (self.means * precisions).T - 0.5 * (values**2 @ precisions.T + sizes)
        logs = (logs + np.log(self.shares)) / _TEMPERATURE
        shares = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -40))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def supervector(self, frames: Frames) -> Floats:
        """Return the whitened shifts of all the means after MAP adaptation, at unit length."""
        owned = self.memberships(frames.values) * frames.seconds[:, None]
        seconds = owned.sum(axis=0)[:, None]
        shifts = (owned.T @ frames.values - seconds * self.means) / (seconds + RELEVANCE)
        whitened = (shifts[:, None] @ self.whiteners)[:, 0] * np.sqrt(self.shares)[:, None]
        return unit(whitened.ravel())


def views(frames: Frames, band: int) -> tuple[Frames, Frames]:
    """Return the frames less their mean level, and less their whole mean spectrum.

    The mean spectrum says much about a speaker, and as much about a microphone. The first view
    keeps it, and the second is blind to it.
    """
    mean = frames.seconds @ frames.values / frames.seconds.sum()
    columns = np.arange(len(mean))
    full, blind = (frames.values - mean * (columns < count) for count in (1, CEPSTRA[band]))
    return Frames(full, frames.seconds), Frames(blind, frames.seconds)


def windows(parts: Sequence[Frames]) -> Iterator[Frames]:
    """Join one speaker's frames, and cover them with windows that overlap by half or more."""
    parts = sorted(parts, key=lambda part: part.seconds.sum())
    whole = Frames(*(np.concatenate(each) for each in zip(*parts, strict=True)))
    elapsed = np.cumsum(whole.seconds, dtype=np.float64)
    spare = max(elapsed[-1] - WINDOW, 0)
    for start in np.linspace(0, spare, 1 + int(np.ceil(2 * spare / WINDOW))):
        yield whole.part(slice(*np.searchsorted(elapsed, [start, start + WINDOW], "right")))


def unit(vectors: Floats) -> Floats:
    """Scale along the last axis to a length of 1."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
