"""Build the site, doing only the work that a change calls for."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from nbformat import NotebookNode

from helpers.corpora.choice import AUTO, SPANISH, SYNTHETIC, locate_vowels
from helpers.corpora.registry import find_corpus
from helpers.corpora.store import Store
from helpers.errors import InputError
from helpers.publishing.execute import declared_parameters, execute
from helpers.publishing.output import check_free, install, is_current
from helpers.publishing.sources import (
    cells_of,
    chapter_names,
    copy_files,
    read_chapter,
    source_files,
)
from helpers.runtime.files import cache_folder, digest_code, digest_files, sha256, write_whole

# A chapter's long steps use every core. A second chapter keeps them busy while the first draws.
_CHAPTERS_AT_ONCE = 2

#: Called with the name of a step and what it is doing, or None once it is done.
Progress = Callable[[str, str | None], None]


@dataclass(frozen=True)
class _Chapter:
    name: str
    notebook: NotebookNode
    parameters: dict[str, Any]
    #: Where the executed notebook is cached. The name digests all that it depends on.
    page: Path


def build_site(
    book: Path,
    out: Path,
    parameters: dict[str, Any],
    notify: Callable[[str], None],
    progress: Progress,
) -> None:
    """Execute the book's notebooks with checked parameters, and write its pages into `out`."""
    for part in ("book", "data", "notebooks"):
        if out.resolve().is_relative_to((book / part).resolve()):
            raise InputError(f"{out} is among the book's sources; choose another --out folder")
    check_free(out, ["index.html"])
    # Settled once, so that every chapter runs on the same voices.
    real = locate_vowels(parameters.get("corpus", AUTO), Store.from_environment(), notify)
    parameters = parameters | {"corpus": SPANISH if real else SYNTHETIC}

    names = chapter_names(book)
    others = [
        path
        for path in source_files(book)
        if path.relative_to(book).with_suffix("").as_posix() not in names
    ]
    # A notebook may read what lies beside it or in `data`, but not the prose or other notebooks.
    inputs = [
        path
        for path in others
        if path.relative_to(book).parts[0] in ("data", "notebooks") and path.suffix != ".ipynb"
    ]
    code = digest_code(skip=("_book",))
    shared = code, digest_files(book, inputs), find_corpus(SPANISH).digest
    chapters = [_plan(name, read_chapter(book, name, notify), parameters, shared) for name in names]
    key = sha256(
        repr(
            (code, digest_files(book, others), [chapter.page.name for chapter in chapters])
        ).encode()
    )
    if is_current(out, key):
        return

    with tempfile.TemporaryDirectory(prefix="speakerbook-") as scratch:
        stage = Path(scratch)
        copy_files(book, [path for path in others if path.suffix != ".ipynb"], stage)
        _execute_missing(book, chapters, progress)
        for chapter in chapters:
            write_whole(stage / f"{chapter.name}.ipynb", chapter.page.read_bytes())
        progress("pages", "Sphinx")
        install(_run_sphinx(stage), out, key)
        progress("pages", None)


def _plan(
    name: str, notebook: NotebookNode, parameters: dict[str, Any], shared: tuple[str, ...]
) -> _Chapter:
    own = {
        key: parameters[key] for key in sorted(parameters.keys() & declared_parameters(notebook))
    }
    digest = sha256(repr((name, cells_of(notebook), own, shared)).encode())
    return _Chapter(name, notebook, own, cache_folder() / "chapters" / f"{digest}.ipynb")


def _execute_missing(book: Path, chapters: list[_Chapter], progress: Progress) -> None:
    """After a failure no chapter starts, but a running one finishes and is kept for next time."""
    failed = Event()

    def run(chapter: _Chapter) -> None:
        if failed.is_set() or chapter.page.exists():
            return
        report = partial(progress, chapter.name)
        report("running")
        folder = (book / chapter.name).parent
        try:
            page = execute(chapter.name, chapter.notebook, chapter.parameters, folder, report)
        except InputError:
            failed.set()
            raise
        write_whole(chapter.page, page)
        report(None)

    with ThreadPoolExecutor(_CHAPTERS_AT_ONCE) as pool:
        list(pool.map(run, chapters))


def _run_sphinx(stage: Path) -> Path:
    program = "from jupyter_book.cli.main import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "build", ".", "-W", "--keep-going", "-q"],
        cwd=stage,
        env=os.environ | {"PYTHONUTF8": "1", "NO_COLOR": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if result.returncode:
        complaints = (
            result.stderr.partition("Traceback (most recent call last)")[0] or result.stderr
        )
        raise InputError(
            f"the pages did not build:\n{complaints.replace(f'{stage}{os.sep}', '').strip()}"
        )
    return stage / "_build" / "html"
