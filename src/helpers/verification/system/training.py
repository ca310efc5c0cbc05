"""Fit one band's mixtures, discriminants and cohorts to the background voices."""

import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from helpers.verification.system.embedding import Frames, Mixture, unit, views
from helpers.verification.system.model import View
from helpers.verification.system.speech import Floats

COMPONENTS = 32
DIRECTIONS = 200
#: Each occasion gives this many excerpts, with from 1 to 3.5 s of speech.
EXCERPTS, SECONDS = 5, (1.0, 3.5)
# The within-speaker covariance has this many times its mean variance added to every direction.
_RIDGE = 3
# A direction is weighted by this power of its between-speaker variance.
_EMPHASIS = 0.15
_MOST_FRAMES = 150_000


def fit_views(voices: list[list[Frames]], band: int, seed: int) -> list[View]:
    """Fit both views, given each voice's frames on each occasion."""
    rng = np.random.default_rng(seed)
    cut = [[e for frames in voice for e in _excerpts(frames, rng)] for voice in voices]
    excerpts = [excerpt for own in cut for excerpt in own]
    owners = np.repeat(np.arange(len(cut)), list(map(len, cut)))
    each = max(_MOST_FRAMES // len(excerpts), 1)
    fitted = []
    for view in (0, 1):
        seen = (views(excerpt, band)[view] for excerpt in excerpts)
        sample = [rng.choice(f.values, each, p=f.seconds / f.seconds.sum()) for f in seen]
        mixture = fit_mixture(np.concatenate(sample), seed)
        vectors = np.array([mixture.supervector(views(each, band)[view]) for each in excerpts])
        centre = vectors.mean(axis=0)
        directions, variances, means = discriminants(vectors - centre, owners, _RIDGE)
        directions = (directions * variances**_EMPHASIS)[:, :DIRECTIONS]
        fitted.append(View(mixture, centre, directions, unit(means @ directions)))
    return fitted


def fit_mixture(frames: Floats, seed: int) -> Mixture:
    """Fit a mixture by 20 rounds of expectation-maximisation, after which scores barely change."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fit = GaussianMixture(
            COMPONENTS,
            covariance_type="diag",
            reg_covar=1e-3,
            max_iter=20,
            init_params="k-means++",
            random_state=seed,
        ).fit(frames.astype(np.float64))
    shares, means, variances = (np.float32(x) for x in (fit.weights_, fit.means_, fit.covariances_))
    mixture = Mixture(shares, means, variances, np.empty(0, np.float32))  # type: ignore[arg-type]
    whiteners = []
    for mean, owned in zip(mixture.means, mixture.memberships(frames).T, strict=True):
        apart = frames - mean
        covariance = (apart * owned[:, None]).T @ apart / owned.sum() + 0.02 * np.eye(len(mean))
        whiteners.append(np.triu(np.linalg.inv(np.linalg.cholesky(covariance)).T))
    return mixture._replace(whiteners=np.array(whiteners, np.float32))


def discriminants(
    vectors: Floats, owners: NDArray[np.int64], ridge: float
) -> tuple[Floats, Floats, Floats]:
    """Return Fisher's directions, the speakers' variance along each, and the speakers' means.

    The vectors must be centred, and sorted by owner. Each direction is a column, along which the
    variance within a speaker, with its ridge, is 1.
    """
    _, starts, counts = np.unique(owners, return_index=True, return_counts=True)
    means = np.add.reduceat(vectors, starts) / counts[:, None].astype(vectors.dtype)
    apart = vectors - np.repeat(means, counts, axis=0)
    within = (apart.T @ apart).astype(np.float64) / (len(vectors) - len(means))
    within += ridge * within.diagonal().mean() * np.eye(len(within))
    between = (means.T @ means).astype(np.float64) / len(means)
    variances, directions = linalg.eigh(between, within)
    kept = slice(None, -min(len(means) - 1, len(within)) - 1, -1)
    return (
        directions[:, kept].astype(np.float32),
        variances[kept].astype(np.float32),
        np.asarray(means, np.float32),
    )


def _excerpts(frames: Frames, rng: np.random.Generator) -> Iterator[Frames]:
    elapsed = np.cumsum(frames.seconds)
    for number in range(EXCERPTS if frames.seconds.sum() > SECONDS[0] else 0):
        length = min(rng.uniform(*SECONDS), elapsed[-1])
        start = (elapsed[-1] - length) * (number + rng.random()) / EXCERPTS
        yield frames.part(slice(*np.searchsorted(elapsed, [start, start + length])))
