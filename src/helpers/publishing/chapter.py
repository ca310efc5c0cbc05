"""Start a chapter: load its corpus, and give it the cache, the cores and a progress bar."""

import logging
from html import escape

from IPython.core.getipython import get_ipython
from IPython.display import HTML, DisplayHandle, display

from helpers.corpora.choice import AUTO, locate_vowels
from helpers.corpora.spanish import read_spanish_vowels
from helpers.corpora.store import Store
from helpers.corpora.synthetic import synthetic_vowels
from helpers.identification.study import Study
from helpers.publishing.channel import PROGRESS, building_site
from helpers.publishing.parameters import check_parameters
from helpers.runtime.files import results_folder
from helpers.runtime.runner import Runner

_BANNER = """<div class="synthetic-banner" role="note" style="border: 2px solid #E69F00; \
border-radius: 4px; padding: 0.6em 1em"><strong>Synthetic voices.</strong> This page ran on our \
synthesiser, not on the paper's speakers. It shows how the method works; its numbers do not \
reproduce the paper's. For real speech, run <code>speakerbook data spanish-vowels</code> and leave \
<code>corpus</code> at <code>auto</code>.</div>"""


def open_study(corpus: str = AUTO) -> Study:
    """Load the paper's data, or synthetic voices under a banner that says so.

    Parameters
    ----------
    corpus : {"auto", "spanish-vowels", "synthetic"}
        "auto" is the paper's data where it can be had.
    """
    check_parameters(corpus=corpus)
    folder = locate_vowels(corpus, Store.from_environment(), _notify)
    runner = Runner(
        results_folder(), workers=-1, progress=_tell_build if building_site() else _ProgressBar()
    )
    if folder:
        return Study(read_spanish_vowels(folder), runner)
    display(HTML(_BANNER))
    return Study(synthetic_vowels(runner), runner)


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
