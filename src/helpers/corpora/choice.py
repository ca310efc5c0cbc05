"""Decide which voices the book runs on."""

from collections.abc import Callable
from pathlib import Path

from helpers.corpora.registry import find_corpus
from helpers.corpora.store import CorpusUnavailable, Store

AUTO, SPANISH, SYNTHETIC = VOWEL_CORPORA = ("auto", "spanish-vowels", "synthetic")


def locate_vowels(corpus: str, store: Store, notify: Callable[[str], None]) -> Path | None:
    """Return the folder of the paper's data, or None for synthetic voices.

    Only "auto" falls back on them: a corpus that was asked for by name must be there.
    """
    reason = "as asked"
    if corpus != SYNTHETIC:
        try:
            return store.fetch(find_corpus(SPANISH), notify)
        except CorpusUnavailable as error:
            if corpus != AUTO:
                raise
            reason = f"because {error}"
    notify(f"Using SYNTHETIC voices, {reason}. Their figures do not reproduce the paper's.")
    return None
