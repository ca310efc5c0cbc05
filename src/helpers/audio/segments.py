"""From a recording to its takes: gate, split at silences, and drop what is not a take."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import maximum_filter1d

from helpers.audio import artefacts
from helpers.audio.gating import gate
from helpers.audio.levels import DEPTH, STEP, Vector, frame_levels, step_length
from helpers.audio.splitting import (
    Thresholds,
    find_sounds,
    join,
    noise_level,
    part_doubles,
    thresholds,
    usual_pause,
)
from helpers.errors import InputError
from helpers.settings import SILENCE_DB, SILENCE_RANGE

#: Why a sound may be dropped, by the word that the tables use.
REASONS = {
    "click": f"loud for no more than {1000 * artefacts.SHORTEST:.0f} ms",
    "breath": "no voicing, as in a breath, a rustle or a whisper",
    "clipped": f"at least {artefacts.CLIPPED:.0%} of its samples lie on flattened peaks",
    "faint": "over 20 dB weaker than the recording's usual take",
    "short": "under 0.2 s and a third of the recording's usual take, as a knock or a beep is",
    "long": f"over {artefacts.LONGEST} s with no pause",
}
_FAINT = 20
_BRIEF = 0.2
# A frame this many dB above the noise holds some other sound.
_OVER_ROOM = 6
# Frames next to a sound hold its onset and its echo, so they are not measured as noise.
_GUARD = 3
# An unvoiced sound this many frames from a take is one of its consonants.
_CONSONANT_GAP = 15


@dataclass(frozen=True)
class Segmented:
    """A recording after preprocessing."""

    #: The whole recording, gated.
    samples: Vector
    sr: int
    #: A row a sound: `start` and `end` in seconds, and `dropped`, a key of `REASONS` or "".
    table: pd.DataFrame
    #: The level in dB of each gated frame, and where it was split.
    levels: Vector
    thresholds: Thresholds

    @property
    def takes(self) -> list[Vector]:
        """The gated samples of each sound that was kept."""
        return self.cut(self.samples)

    def cut(self, samples: Vector) -> list[Vector]:
        """Cut the takes out of another version of the recording."""
        return [
            samples[round(start * self.sr) : round(end * self.sr)]
            for start, end, dropped in self.table.to_numpy()
            if not dropped
        ]


def segment_recording(samples: ArrayLike, sr: int, *, silence_db: float = SILENCE_DB) -> Segmented:
    """Gate a recording's noise and find its takes of a vowel or word.

    Parameters
    ----------
    samples : array of shape (n,)
        At any level. The paper's rate is 11025 Hz.
    silence_db : float
        Sound this far below the recording's speech is silence. So is its noise, whatever this is.

    Examples
    --------
    >>> from helpers.audio.synthesis import Voice, synthesise
    >>> take = np.pad(synthesise(Voice(), "a", sr=16000).samples, 4000)
    >>> segment_recording(np.tile(take, 2), 16000).table.round(1).to_numpy().tolist()
    [[0.2, 0.6, ''], [1.0, 1.4, '']]
    """
    sound = np.asarray(samples, dtype=np.float64)
    if sound.ndim != 1 or not len(sound):
        raise InputError(f"samples must be 1-D and not empty, got shape {sound.shape}")
    if not np.isfinite(sound).all():
        raise InputError("samples contain NaN or infinite values")
    if not 8000 <= sr <= 192_000:
        raise InputError(f"sr must be from 8,000 to 192,000 Hz, got {sr}")
    check_silence(silence_db)
    step, gated = step_length(sr), denoise(sound, sr)
    levels = frame_levels(gated, sr)
    limits = thresholds(levels, silence_db)
    # Gating leaves specks of noise standing, which were no sound before it.
    before = frame_levels(sound, sr)
    audible = (before > noise_level(before) + _OVER_ROOM) & (np.ptp(sound) > 0)
    sounds = find_sounds(levels, limits)
    sounds = sounds[np.array([audible[start:stop].any() for start, stop in sounds], bool)]
    spans, reasons = _sort_out(sounds, sound, gated, levels, sr)
    table = pd.DataFrame(np.minimum(spans * step, len(sound)) / sr, columns=["start", "end"])
    return Segmented(gated, sr, table.assign(dropped=pd.array(reasons, str)), levels, limits)


def denoise(samples: Vector, sr: int) -> Vector:
    """Remove any offset, and gate with the noise of the recording's own pauses."""
    centred = samples - samples.mean()
    return gate(centred, _pauses(centred, sr), sr)


def check_silence(silence_db: float) -> None:
    """Refuse a silence level outside `SILENCE_RANGE`."""
    low, high = SILENCE_RANGE
    if not low <= silence_db <= high:
        raise InputError(f"silence_db must be from {low} to {high}, got {silence_db}")


def _pauses(sound: Vector, sr: int) -> Vector:
    """Join up to a minute of the frames, from all over, that hold nothing but the noise."""
    step, levels = step_length(sr), frame_levels(sound, sr)
    limits, sounding = thresholds(levels, SILENCE_RANGE[1]), np.zeros(len(levels), bool)
    for start, stop in find_sounds(levels, limits):
        sounding[start:stop] = True
    between = ~maximum_filter1d(sounding, 2 * _GUARD + 1) & (levels > levels.max() - DEPTH + 1)
    usual = np.median(levels[between]) if between.any() else 0
    quiet = np.flatnonzero(between & (np.abs(levels - usual) < _OVER_ROOM))
    # Whole seconds are skipped, since every join adds a little noise of its own.
    quiet = quiet[np.arange(len(quiet)) * STEP // 1 % max(len(quiet) * STEP // 30, 1) == 0]
    return np.asarray(sound.take(quiet[:, None] * step + np.arange(step), mode="clip")).ravel()


def _sort_out(
    sounds: NDArray[np.int64], raw: Vector, gated: Vector, levels: Vector, sr: int
) -> tuple[NDArray[np.int64], list[str]]:
    """Join the sounds into takes, and give the reason for dropping each of the rest."""
    step, offset = step_length(sr), np.median(raw[:: len(raw) // 10**6 + 1])

    def unvoiced(start: int, stop: int) -> str:
        if artefacts.loud_seconds(levels[start:stop]) < artefacts.SHORTEST + STEP / 2:
            return "click"
        return "" if artefacts.is_voiced(gated[start * step : stop * step], sr) else "breath"

    # Sounds are judged before they are joined, so that a breath cannot bridge two takes.
    kinds = np.array([unvoiced(*span) for span in sounds], dtype=object)
    peaks = np.array([levels[start:stop].max() for start, stop in sounds])
    if (kinds == "").any():
        usual = np.median(peaks[(kinds == "") & (peaks > peaks[kinds == ""].max() - 30)])
        kinds[(kinds == "") & (peaks < usual - _FAINT)] = "faint"
    pause = usual_pause(sounds[kinds == ""])
    takes = part_doubles(join(sounds[kinds == ""], pause), sounds[kinds == ""])

    found, cores = [], takes.copy()
    for (start, stop), kind in zip(sounds[kinds != ""], kinds[kinds != ""], strict=True):
        after = int(np.searchsorted(cores[:, 0], start))
        gaps = {
            i: max(cores[i, 0] - stop, start - cores[i, 1])
            for i in (after - 1, after)
            if 0 <= i < len(cores)
        }
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        if nearest is not None and gaps[nearest] <= min(_CONSONANT_GAP, pause):
            takes[nearest] = min(takes[nearest, 0], start), max(takes[nearest, 1], stop)
        else:
            found.append((start, stop, kind))
    lengths = np.array([artefacts.loud_seconds(levels[start:stop]) for start, stop in cores])
    brief = min(np.percentile(lengths, 75) / 3, _BRIEF) if len(lengths) else 0
    for (start, stop), length in zip(takes, lengths, strict=True):
        reason = "short" if length < brief else ""
        if (stop - start) * STEP > artefacts.LONGEST:
            reason = "long"
        elif artefacts.clipped_share(raw[start * step : stop * step] - offset) >= artefacts.CLIPPED:
            reason = "clipped"
        found.append((start, stop, reason))
    found.sort()
    return np.array([row[:2] for row in found], int).reshape(-1, 2), [row[2] for row in found]
