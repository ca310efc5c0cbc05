"""The speech that the forensic chapters run on: acted sentences and read books, or stand-ins."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from helpers.audio.degrade import add_noise
from helpers.audio.synthesis import Voice, random_voice, synthesise
from helpers.corpora.background import background_readers
from helpers.corpora.registry import find_corpus
from helpers.corpora.words import keep_files, wav_bytes
from helpers.runtime.runner import Runner

SYNTHETIC_SPEAKERS = 6
_SYNTHETIC_TEXTS = {"1": "aieouaei", "2": "oueaiuoa"}


class Utterance(NamedTuple):
    """One file. Utterances with the same `text` have the same words."""

    speaker: str
    text: str
    path: Path


class Pairs(NamedTuple):
    """Two lists of recordings. Every questioned one is compared with every reference."""

    questioned: list[Utterance]
    references: list[Utterance]


@dataclass(frozen=True)
class Sentences:
    """Every speaker's two takes of two sentences, and others' readings on two occasions."""

    #: First takes against second takes, sorted by text and then speaker. The sexes alternate.
    acted: Pairs
    #: One book chapter against another, so no two texts are the same.
    read: Pairs
    #: Every recording of the readers of `librispeech-chapters`, with its chapter as its text.
    chapters: list[Utterance]
    #: One recording of each of many other speakers.
    background: list[Utterance]
    #: A sentence of Markdown on where they come from.
    source: str
    real: bool


def read_sentences(ravdess: Path, chapters: Path, speakers: Path) -> Sentences:
    """List verified copies of `ravdess`, `librispeech-chapters` and `librispeech-speakers`."""
    takes: dict[str, list[Utterance]] = {"01": [], "02": []}
    for path in sorted(ravdess.glob("*/Actor_*/03-01-01-01-*.wav"), key=lambda path: path.name):
        *_, text, take, actor = path.stem.split("-")
        takes[take].append(Utterance(f"R{actor}", str(int(text)), path))

    # The first utterance of each of a reader's first two chapters.
    readers: dict[str, dict[str, Path]] = {}
    files = [*chapters.glob("LibriSpeech/*/*/*/*.flac"), *speakers.glob("audio_data/*/*.flac")]
    others = [Utterance(s.name, "", s.paths[0]) for s in background_readers(speakers, chapters)]
    fitted, evaluated = {each.speaker for each in others}, {}
    for path in sorted(files, key=lambda path: path.name):
        reader, chapter, _ = path.stem.split("-")
        readers.setdefault(reader, {}).setdefault(chapter, path)
        if f"L{reader}" not in fitted:  # A few files are in both corpora.
            evaluated[path.name] = Utterance(f"L{reader}", chapter, path)
    twice = {reader: list(own.values()) for reader, own in readers.items() if len(own) > 1}
    sides = ([Utterance(f"L{r}", own[n].stem, own[n]) for r, own in twice.items()] for n in (0, 1))

    acted, read = find_corpus("ravdess"), find_corpus("librispeech-chapters")
    source = (
        f"The sentences are from {acted.credit} (CC BY-NC-SA 4.0), and the readings from "
        f"{read.credit} ({read.terms})."
    )
    pairs = Pairs(takes["01"], takes["02"]), Pairs(*sides)
    return Sentences(*pairs, list(evaluated.values()), others, source, real=True)


def synthetic_sentences(folder: Path, runner: Runner) -> Sentences:
    """Write strings of vowels by synthetic men and women, in the shape of the real corpora."""
    jobs = [(s,) for s in range(2 * SYNTHETIC_SPEAKERS)]
    for contents in runner.map(_record, jobs, "Synthetic sentences"):
        keep_files(folder, contents)

    def side(texts: str, take: int, first: int = 1) -> list[Utterance]:
        return [
            Utterance(f"V{s}", text, folder / f"V{s}-{text}-{take}.wav")
            for text in texts
            for s in range(first, first + SYNTHETIC_SPEAKERS)
        ]

    acted, read = Pairs(side("12", 1), side("12", 2)), Pairs(side("1", 1), side("2", 2))
    chapters, others = acted.questioned + acted.references, side("1", 1, SYNTHETIC_SPEAKERS + 1)
    source = "The sentences are strings of synthetic vowels."
    return Sentences(acted, read, chapters, others, source, real=False)


def _record(speaker: int) -> dict[str, bytes]:
    rng, sr, files = np.random.default_rng(speaker), 48000, {}
    voice: Voice = random_voice(rng)
    if speaker % 2:
        voice = replace(voice, pitch=1.8 * voice.pitch, tract_length=0.86 * voice.tract_length)
    for text, vowels in _SYNTHETIC_TEXTS.items():
        for take in (1, 2):
            parts = [
                synthesise(voice, vowel, sr=sr, duration=rng.uniform(0.14, 0.2), seed=rng).samples
                for vowel in vowels
            ]
            samples = add_noise(np.pad(np.concatenate(parts), sr // 2), sr, 50, seed=rng)
            files[f"V{speaker + 1}-{text}-{take}.wav"] = wav_bytes(samples, sr)
    return files
