"""Linear prediction of a whole segment, and the spectrum that it implies."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.errors import InputError

#: The paper's sampling rate, in Hz, and the number of points in its spectra.
SAMPLE_RATE = 11025
BINS = 512
#: The frequency of each point, in Hz, for sound at `SAMPLE_RATE`.
FREQUENCIES = np.arange(BINS) * SAMPLE_RATE / (2 * BINS)


def lpc_coefficients(samples: ArrayLike, *, order: int = 13) -> NDArray[np.float64]:
    """Fit an all-pole filter by Burg's method.

    Parameters
    ----------
    samples : array of shape (..., n)
        One segment, or a segment a row.

    Returns
    -------
    array of shape (..., order + 1)
        The filter's denominator, which starts with 1.

    Examples
    --------
    >>> lpc_coefficients(np.cos(np.pi / 3 * np.arange(6000)), order=2).round(2)
    array([ 1., -1.,  1.])
    """
    import librosa

    segments = np.atleast_1d(np.asarray(samples, dtype=np.float64))
    if not 1 <= order < segments.shape[-1]:
        raise InputError(
            f"order must be at least 1 and below the {segments.shape[-1]} samples, got {order}"
        )
    if not np.isfinite(segments).all():
        raise InputError("samples contain NaN or infinite values")
    return np.asarray(librosa.lpc(segments, order=order))


def lpc_spectra(coefficients: ArrayLike) -> NDArray[np.float64]:
    """Evaluate log10 of the filter's power gain at 512 frequencies from 0 Hz to half the rate.

    Parameters
    ----------
    coefficients : array of shape (..., order + 1)
        Denominators, as `lpc_coefficients` gives them, of order below 1024.

    Returns
    -------
    array of shape (..., 512)
        Ten times this is decibels.

    Examples
    --------
    >>> lpc_spectra([1, -0.9])[:2].round(3)
    array([2.   , 1.999])
    """
    denominators = np.atleast_1d(np.asarray(coefficients, dtype=np.float64))
    if not 1 <= denominators.shape[-1] <= 2 * BINS:
        raise InputError(f"a filter has 1 to {2 * BINS} coefficients, got {denominators.shape[-1]}")
    if not np.isfinite(denominators).all():
        raise InputError("coefficients contain NaN or infinite values")
    return -2 * np.log10(np.abs(np.fft.rfft(denominators, 2 * BINS)[..., :BINS]))


def peak_frequencies(spectrum: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the frequency in Hz of each local maximum of one of `lpc_spectra`."""
    from scipy.signal import find_peaks

    return np.asarray(FREQUENCIES[find_peaks(spectrum)[0]])
