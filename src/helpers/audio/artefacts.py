"""Tell a take from a click, a breath and a clipped or broken take."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from helpers.audio.levels import STEP, Vector, frame_levels, step_length

#: A sound that stays within 15 dB of its peak for less than this many seconds is a click.
SHORTEST = 0.05
#: A longer take is not one vowel or word.
LONGEST = 30
#: A frame is voiced if it correlates this well with itself one period later,
PERIODIC = 0.6
#: at a pitch in this range, in Hz.
PITCHES = (60, 600)
#: A take is clipped if this share of its samples lies on flat tops.
CLIPPED = 0.02

_WINDOW = 0.05
_MOST_WINDOWS = 40


def is_click(levels: Vector) -> bool:
    """Say whether a sound, given as its frame levels, is too brief to be a syllable."""
    return bool((levels > levels.max() - 15).sum() * STEP < SHORTEST + STEP / 2)


def voicing(samples: Vector, sr: int) -> float:
    """Return how periodic the most periodic of a sound's loud frames are, from about 0 to 1."""
    length, step = min(round(_WINDOW * sr), len(samples)), step_length(sr)
    levels = frame_levels(samples, sr)
    loud = np.flatnonzero(levels > levels.max() - 12)
    loud = loud[:: -(-len(loud) // _MOST_WINDOWS)]
    starts = np.clip(loud * step - length // 2, 0, len(samples) - length)
    frames = sliding_window_view(samples, length)[starts]
    frames = frames - frames.mean(axis=1, keepdims=True)
    lags = np.arange(min(sr // PITCHES[0], length // 2) + 1)
    products = np.fft.irfft(np.abs(np.fft.rfft(frames, 1024 * -(-length // 683))) ** 2)[:, lags]
    energy = np.cumsum(frames**2, axis=1)
    early = energy[:, length - 1 - lags]
    late = energy[:, -1:] - np.pad(energy, ((0, 0), (1, 0)))[:, lags]
    correlation = products / np.sqrt(np.maximum(early * late, np.finfo(np.float64).tiny))
    # Rumble resembles itself at every short lag. A period comes after a change of sign.
    beyond = np.maximum.accumulate(correlation < 0, axis=1) & (lags >= sr // PITCHES[1])
    return float(np.percentile((correlation * beyond).max(axis=1), 75))


def clipped_share(samples: Vector) -> float:
    """Return the share of samples on flat tops, or 0 if the tops are as round as a voice's.

    Flatness is judged against the waveform's own slopes, so clipping is found at any level and
    after resampling. A sine wave's tops have a third of the slope of its flanks. The samples
    must have no offset.
    """
    slopes, share = np.diff(samples), 0.0
    low, high = np.percentile(samples, [0.5, 99.5])
    for side, height in ((samples, high), (-samples, -low)):
        top = np.minimum(side[1:], side[:-1]) > 0.75 * height
        flank = ~top & (np.maximum(side[1:], side[:-1]) > 0.4 * height)
        # The lower side of a lopsided vowel can be flat, but it cannot be at a recorder's limit.
        if height > 0.85 * max(high, -low) and top.sum() >= 20 and flank.any():
            flat = np.median(slopes[top] ** 2) < 0.2**2 * np.mean(slopes[flank] ** 2)
            tops = side[1:][top]
            # Heavy clipping rings when it is resampled, so its tops are wide but not level.
            level = np.mean(np.abs(tops / np.median(tops) - 1) < 0.04) > 0.6 or top.mean() > 0.2
            share += top.mean() * (flat and level)
    return share
