"""Decide which voices the book runs on."""

from collections.abc import Callable
from pathlib import Path

from helpers.corpora.registry import find_corpus
from helpers.corpora.store import CorpusUnavailable, Store

AUTO, SPANISH, SYNTHETIC = VOWEL_CORPORA = ("auto", "spanish-vowels", "synthetic")
ARABIC = "arabic-commands"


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
