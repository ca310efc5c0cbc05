"""Decide which voices the book runs on."""

from collections.abc import Callable
from pathlib import Path

from helpers.corpora.registry import find_corpus
from helpers.corpora.store import CorpusUnavailable, Store

AUTO, SPANISH, SYNTHETIC = VOWEL_CORPORA = ("auto", "spanish-vowels", "synthetic")
ARABIC = "arabic-commands"
SENTENCES = ("ravdess", "librispeech-chapters", "librispeech-speakers")


def locate_vowels(corpus: str, store: Store, notify: Callable[[str], None]) -> Path | None:
    """Return the folder of the paper's data, or None for synthetic voices.

    Only "auto" falls back on them: a corpus that was asked for by name must be there.
    """
    notice = "Using SYNTHETIC voices, {}. Their figures do not reproduce the paper's."
    return _locate(SPANISH, corpus, store, notify, notice)


def locate_words(corpus: str, store: Store, notify: Callable[[str], None]) -> Path | None:
    """Return the folder of the Arabic words, or None for synthetic recordings.

    The paper's data have no audio, so every `corpus` but "synthetic" uses these words if it can.
    """
    return _locate(
        ARABIC, corpus, store, notify, "Using SYNTHETIC recordings for the chapters on audio, {}."
    )


def locate_sentences(corpus: str, store: Store, notify: Callable[[str], None]) -> list[Path] | None:
    """Return the folders of `SENTENCES`, or None for synthetic ones if any cannot be had."""
    folders = []
    for name in SENTENCES:
        folder = _locate(name, corpus, store, notify, "Using SYNTHETIC sentences, {}.")
        if folder is None:
            return None
        folders.append(folder)
    return folders


def _locate(
    name: str, corpus: str, store: Store, notify: Callable[[str], None], notice: str
) -> Path | None:
    reason = "as asked"
    if corpus != SYNTHETIC:
        try:
            return store.fetch(find_corpus(name), notify)
        except CorpusUnavailable as error:
            if corpus == name:
                raise
            reason = f"because {error}"
    notify(notice.format(reason))
    return None
