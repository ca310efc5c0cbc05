"""Make a recording worse in a known way."""

import numpy as np

from helpers.audio.levels import Vector, frame_levels


def add_noise(samples: Vector, sr: int, snr: float, *, seed: int | np.random.Generator) -> Vector:
    """Add white noise `snr` dB below the speech: the frames within 30 dB of the loudest.

    Leaving the pauses out keeps the ratio from depending on how long they are.
    """
    levels = frame_levels(samples, sr)
    speech = np.mean(10 ** (levels[levels > levels.max() - 30] / 10))
    size = np.sqrt(speech / 10 ** (snr / 10))
    return samples + np.random.default_rng(seed).normal(0, size, len(samples))
