"""Recordings of any size for the benchmarks, cut from the corpora. No code was tuned on them."""

from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import soxr
from scipy.io import wavfile

from helpers import load_audio
from helpers.audio.examples import join_sounds
from helpers.corpora.choice import ARABIC, SENTENCES
from helpers.corpora.registry import find_corpus
from helpers.corpora.sentences import Sentences, read_sentences
from helpers.corpora.store import Store
from helpers.corpora.words import read_arabic_words

RATE = 16000
#: Played at each of these speeds, a voice or a recording passes for another.
SPEEDS = (1.0, 0.96, 1.04, 0.92, 1.08, 0.88, 1.12, 0.84, 1.16, 0.8, 1.2, 0.76)


def corpus(name: str) -> Path:
    return Store.from_environment().fetch(find_corpus(name), print)


@cache
def sentences() -> Sentences:
    return read_sentences(*map(corpus, SENTENCES))


@cache
def words() -> dict[tuple[str, str], list[np.ndarray]]:
    """Return the ten takes of each Arabic speaker and word."""
    takes: dict[tuple[str, str], list[np.ndarray]] = {}
    for file in read_arabic_words(corpus(ARABIC)).files:
        takes.setdefault(file[:2], []).append(load_audio(file.path, RATE)[0])
    return takes


@cache
def readings() -> list[np.ndarray]:
    return [load_audio(each.path, RATE)[0] for each in sentences().background]


def speech(seconds: float, sr: int = RATE, skip: int = 0) -> np.ndarray:
    """Return read speech of any length."""
    sound = np.concatenate(readings()[skip:])[: round(seconds * RATE)]
    return soxr.resample(np.resize(sound, round(seconds * RATE)), RATE, sr)


def repeated_word(seconds: float, sr: int = RATE, which: int = 0) -> np.ndarray:
    """Return one speaker's word again and again, with pauses and noise."""
    takes = list(words().values())[which]
    takes = takes * int(seconds / sum(len(take) / RATE for take in takes) + 1)
    sound = join_sounds(takes, RATE, 30, seed=which)[0][: round(seconds * RATE)]
    return soxr.resample(sound, RATE, sr)


def save(path: Path, samples: np.ndarray, sr: int = RATE, channels: int = 1) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    whole = (samples * (20000 / np.abs(samples).max())).astype(np.int16)
    wavfile.write(path, sr, np.repeat(whole[:, None], channels, axis=1))
    return path


def word_folder(folder: Path, speakers: int) -> Path:
    """Write 50 files for each speaker. After the 30 real ones, they come at other speeds."""
    voices = [(name, speed) for speed in SPEEDS for name in sorted({name for name, _ in words()})]
    for name, speed in voices[:speakers]:
        for (speaker, unit), takes in words().items():
            for number, take in enumerate(takes if speaker == name else ()):
                path = folder / f"{name} at {speed}" / f"{unit}_{number}.wav"
                if not path.exists():
                    save(path, soxr.resample(take, RATE * speed, RATE))
    return folder


def reading_folder(folder: Path, files: int, seconds: int = 2) -> list[str]:
    """Write pieces of the readers' speech, then the same at other speeds. Return their names."""
    pieces = (
        (f"{reader}/{speed}_{n}.wav", sound[n * seconds * RATE :][: seconds * RATE], speed)
        for speed in SPEEDS
        for reader, sound in enumerate(readings())
        for n in range(len(sound) // (seconds * RATE))
    )
    names = []
    for name, piece, speed in islice(pieces, files):
        if not (folder / name).exists():
            save(folder / name, soxr.resample(piece, RATE * speed, RATE))
        names.append(name)
    assert len(names) == files
    return names


def trial_list(path: Path, names: list[str], trials: int) -> Path:
    """Write random pairs of two files, of which about a third are of one speaker."""
    rng, names = np.random.default_rng(trials), sorted(names)
    first = rng.integers(len(names), size=trials)
    steps = rng.integers(1, np.where(rng.random(trials) < 0.4, 4, len(names)))
    with path.open("w", encoding="utf-8") as file:
        for one, other in zip(first, (first + steps) % len(names), strict=True):
            same = names[one].partition("/")[0] == names[other].partition("/")[0]
            file.write(f"{same:d} {names[one]} {names[other]}\n")
    return path
