"""Start a chapter: load its corpus, and give it the cache, the cores and a progress bar."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from html import escape

from IPython.core.getipython import get_ipython
from IPython.display import HTML, DisplayHandle, display

from helpers.corpora.choice import (
    ARABIC,
    AUTO,
    SENTENCES,
    SPANISH,
    locate_sentences,
    locate_vowels,
    locate_words,
)
from helpers.corpora.sentences import Sentences, read_sentences, synthetic_sentences
from helpers.corpora.spanish import read_spanish_vowels
from helpers.corpora.store import Store
from helpers.corpora.synthetic import synthetic_vowels
from helpers.corpora.words import Words, read_arabic_words, synthetic_words
from helpers.identification.study import Study
from helpers.publishing.channel import PROGRESS, building_site
from helpers.publishing.parameters import check_parameters
from helpers.runtime.files import cache_folder, results_folder
from helpers.runtime.runner import Runner

_BANNER = """<div class="synthetic-banner" role="note" style="border: 2px solid #E69F00; \
border-radius: 4px; padding: 0.6em 1em"><strong>Synthetic voices.</strong> {} For real speech, run \
<code>speakerbook data {}</code> and leave <code>corpus</code> at \
<code>auto</code>.</div>"""
_NO_VOWELS = """This page ran on our synthesiser, not on the paper's speakers. It shows how the \
method works; its numbers do not reproduce the paper's."""
_NO_SPEECH = """The recordings below are vowels from our synthesiser, which stand in for real \
speakers. Their numbers say nothing about real speech."""


def open_study(corpus: str = AUTO) -> Study:
    """Load the paper's data, or synthetic voices under a banner that says so.

    Parameters
    ----------
    corpus : {"auto", "spanish-vowels", "synthetic"}
        "auto" is the paper's data where it can be had.
    """
    check_parameters(corpus=corpus)
    folder = locate_vowels(corpus, Store.from_environment(), _notify)
    runner = chapter_runner()
    if folder:
        return Study(read_spanish_vowels(folder), runner)
    display(HTML(_BANNER.format(_NO_VOWELS, SPANISH)))
    return Study(synthetic_vowels(runner), runner)


def open_words(corpus: str = AUTO) -> Words:
    """List the Arabic words, or synthetic recordings under a banner that says so."""
    check_parameters(corpus=corpus)
    folder = locate_words(corpus, _audio_store(), _notify)
    if folder:
        return read_arabic_words(folder)
    display(HTML(_BANNER.format(_NO_SPEECH, f"{SPANISH} {ARABIC}")))
    return synthetic_words(cache_folder() / "synthetic", chapter_runner())


def open_sentences(corpus: str = AUTO) -> Sentences:
    """List the acted sentences and read books, or synthetic ones under a banner that says so."""
    check_parameters(corpus=corpus)
    if folders := locate_sentences(corpus, _audio_store(), _notify):
        return read_sentences(*folders)
    display(HTML(_BANNER.format(_NO_SPEECH, " ".join([SPANISH, *SENTENCES]))))
    return synthetic_sentences(cache_folder() / "synthetic", chapter_runner())


def _audio_store() -> Store:
    """The build has tried any download already, and its cache depends on how that ended."""
    store = Store.from_environment()
    return replace(store, offline=store.offline or building_site())


def chapter_runner() -> Runner:
    """Return a runner with the cache, every core and a progress bar."""
    return Runner(
        results_folder(), -1, _sparing(_tell_build if building_site() else _ProgressBar())
    )


def _sparing(show: Callable[[str, int, int], None]) -> Callable[[str, int, int], None]:
    """Show progress five times a second at most. Jupyter drops a flood of output."""
    shown = 0.0

    def progress(label: str, done: int, total: int) -> None:
        nonlocal shown
        if done in (0, total) or time.monotonic() - shown > 0.2:
            shown = time.monotonic()
            show(label, done, total)

    return progress


def _notify(message: str) -> None:
    """Write to the terminal, where papermill's user sees it. The build has said it already."""
    if not building_site():
        kernel = getattr(get_ipython(), "kernel", None)
        (kernel.log if kernel else logging.getLogger("speakerbook")).warning(message)
        if kernel:
            print(message)


def _tell_build(label: str, done: int, total: int) -> None:
    # One write: the kernel may flush between two, and a newline on its own would reach the page.
    print(f"{PROGRESS}{label} {done}/{total}\n", end="", flush=True)


class _ProgressBar:
    """A bar under the running cell, which is wiped when the work is done."""

    def __call__(self, label: str, done: int, total: int) -> None:
        text = f"{label} {done}/{total}"
        bar = f'<label><progress value="{done}" max="{total}"></progress> {escape(text)}</label>'
        bundle = {"text/plain": text, "text/html": bar} if done < total else {"text/plain": ""}
        if done == 0:
            self._handle = DisplayHandle()
            self._handle.display(bundle, raw=True)
        else:
            self._handle.update(bundle, raw=True)
