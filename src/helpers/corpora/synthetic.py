"""Seven synthetic men, who stand in for the paper's speakers where its data cannot be had."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.audio.synthesis import VOWELS, random_voice, synthesise
from helpers.corpora.vowels import Vowels
from helpers.runtime.runner import Runner
from helpers.settings import LPC_ORDERS
from helpers.spectra.lpc import SAMPLE_RATE, lpc_coefficients

SPEAKERS = 7
TAKES = 20
#: The recording's noise, in dB below the vowel. Each take draws its own.
NOISE_RANGE = (30, 50)


def synthetic_vowels(runner: Runner) -> Vowels:
    """Make the corpus, which is the same every time. Its speakers are V1 to V7."""
    spoken = runner.map(_record, [(speaker,) for speaker in range(SPEAKERS)], "Synthetic voices")
    segments = pd.DataFrame(
        [
            (f"V{speaker + 1}", vowel, f"{vowel}_{take + 1:02}")
            for speaker in range(SPEAKERS)
            for vowel in VOWELS
            for take in range(TAKES)
        ],
        columns=["speaker", "unit", "name"],
    )
    lpc = {order: np.concatenate([each[order] for each in spoken]) for order in LPC_ORDERS}
    return Vowels(segments, lpc, published=None)


def _record(speaker: int) -> dict[int, NDArray[np.float64]]:
    rng = np.random.default_rng(speaker)
    voice = random_voice(rng)
    takes = []
    for vowel in VOWELS:
        for _ in range(TAKES):
            samples = synthesise(voice, vowel, sr=SAMPLE_RATE, seed=rng).samples
            level = samples.std() * 10 ** (-rng.uniform(*NOISE_RANGE) / 20)
            takes.append(samples + rng.normal(0, level, len(samples)))
    return {
        order: np.array([lpc_coefficients(take, order=order) for take in takes])
        for order in LPC_ORDERS
    }
