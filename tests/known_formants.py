"""Noisy synthetic vowels with known formants, and how often two trackers miss them."""

import numpy as np
import parselmouth

from helpers import track_formants
from helpers.audio.degrade import add_noise
from helpers.audio.synthesis import VOWELS, Voice, synthesise

#: The ranges of tract length and pitch, and the ceiling that Praat is given.
GROUPS = {
    "men": ((16.3, 18.7), (85, 150), 5000),
    "women": ((14, 16), (170, 250), 5500),
    "children": ((12, 14), (220, 310), 6500),
}
TIMES = np.arange(0.06, 0.25, 0.02)


def known_vowels(group, count, seed):
    rng, (lengths, pitches, ceiling) = np.random.default_rng(seed), GROUPS[group]
    for i in range(count):
        voice = Voice(pitch=rng.uniform(*pitches), tract_length=rng.uniform(*lengths))
        sr, snr = rng.choice([16000, 44100]), rng.uniform(20, 50)
        take = synthesise(voice, list(VOWELS)[i % 5], sr=sr, variation=0.05, seed=rng)
        yield add_noise(take.samples, sr, snr, seed=rng), sr, take.formants[:3], ceiling


def gross_errors(vowel):
    """The share of frames in which each of F1 to F3 is absent or 10% off: ours, then Praat's."""
    samples, sr, truth, ceiling = vowel
    tracks = track_formants(samples, sr, "phonetic")
    ours = tracks[["F1", "F2", "F3"]].to_numpy()[np.searchsorted(tracks["time"], TIMES)]
    praat = parselmouth.Sound(samples, sr).to_formant_burg(maximum_formant=ceiling)
    theirs = [[praat.get_value_at_time(n, time) for n in (1, 2, 3)] for time in TIMES]
    return (~(np.abs(np.array([ours, theirs]) / truth - 1) <= 0.1)).mean(axis=1)
