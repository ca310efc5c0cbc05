"""Turn away sounds that are not a speaking voice.

Two sounds that are unlike every background voice resemble each other, and would get a high ratio.
"""

import numpy as np

from helpers.audio.artefacts import is_voiced
from helpers.audio.levels import Vector
from helpers.verification.system.embedding import unit
from helpers.verification.system.speech import (
    CENTRES,
    RATE,
    STEP,
    TELEPHONE,
    Speech,
    measure_speech,
)

#: With fewer seconds of sound above its noise, a recording has no speech at all.
_TRACE = 0.1
#: Speech in noise or in an echoing room is less periodic than a clean vowel.
_PERIODIC = 0.45
#: A tone has under this share of its amplitude outside its 8 strongest filters. A single word
#: has 0.016 or more.
_TONAL = 0.008
#: A buzz's or a note's spectrum, at unit length, moves less than this in 50 ms. Speech moves 0.7.
_STEADY = 0.055


def listen(samples: Vector) -> tuple[Speech, str | None]:
    """Measure samples at `RATE`, and say why if they are not a speaking voice."""
    speech = measure_speech(samples)
    rows, lag = np.flatnonzero(speech.weights > 0.5), round(0.05 / STEP)
    if len(rows) * STEP < _TRACE:
        return speech, "it holds no speech that stands above its noise"
    if not is_voiced(samples, RATE, _PERIODIC):
        return speech, "it holds no voiced speech; noise and whispers cannot be compared"
    rows = rows[:: max(len(rows) // 2000, 1)]
    amplitudes = np.sort(np.exp(speech.spectra[rows][:, TELEPHONE.high > CENTRES] / 2), axis=1)
    tonal = np.median(amplitudes[:, :-8].sum(axis=1) / amplitudes.sum(axis=1)) < _TONAL
    now, before = (
        np.exp(speech.spectra[each][:, TELEPHONE.filters] / 2)
        for each in (rows, np.maximum(rows - lag, 0))
    )
    if tonal or np.median(np.linalg.norm(unit(now) - unit(before), axis=1)) < _STEADY:
        return speech, "it holds tones or a steady buzz, and no speech"
    return speech, None
