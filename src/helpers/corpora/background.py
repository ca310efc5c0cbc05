"""The speakers that the background model is fitted on. None of them is ever evaluated."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.audio.load import load_audio
from helpers.corpora.choice import ARABIC
from helpers.corpora.registry import find_corpus
from helpers.corpora.store import Store
from helpers.corpora.words import read_arabic_words
from helpers.spectra.pitch import track_pitch

#: The Arabic corpus does not give its speakers' sex. This median pitch, in Hz, stands in for it.
PITCH_DIVIDE = 165


class Speaker(NamedTuple):
    """One person's files, in order."""

    name: str
    #: "F" or "M".
    sex: str
    paths: list[Path]


def fitted_speakers(
    store: Store, notify: Callable[[str], None]
) -> tuple[list[Speaker], list[Speaker]]:
    """Fetch the corpora, and list the background's readers and the Arabic speakers."""
    speakers, chapters, arabic = (
        store.fetch(find_corpus(name), notify)
        for name in ("librispeech-speakers", "librispeech-chapters", ARABIC)
    )
    return background_readers(speakers, chapters), arabic_speakers(arabic)


def background_readers(speakers: Path, chapters: Path) -> list[Speaker]:
    """List the readers of `librispeech-speakers` who are not in `librispeech-chapters`."""
    evaluated = {path.name for path in chapters.glob("LibriSpeech/*/*")}
    (listing,) = speakers.glob("audio_data/*/SPEAKERS.TXT")
    sexes = dict(re.findall(r"^(\d+)\s*\| ([FM])", listing.read_text(encoding="utf-8"), re.M))
    files = {path.name.split("-")[0]: path for path in sorted(listing.parent.glob("*.flac"))}
    return [Speaker(f"L{n}", sexes[n], [path]) for n, path in files.items() if n not in evaluated]


def arabic_speakers(folder: Path) -> list[Speaker]:
    """List the speakers of `arabic-commands`, with the first take of every word first."""
    paths: dict[str, list[Path]] = {}
    for file in sorted(read_arabic_words(folder).files, key=lambda f: (f.path.name, f.unit)):
        paths.setdefault(file.speaker, []).append(file.path)
    return [Speaker(name, _sex(own[:5]), own) for name, own in paths.items()]


def _sex(paths: list[Path]) -> str:
    pitches = pd.concat([track_pitch(*load_audio(path))["pitch"] for path in paths])
    return "F" if pitches.median() > PITCH_DIVIDE else "M"
