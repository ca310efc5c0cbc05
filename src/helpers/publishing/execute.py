"""Execute the chapters that have changed, side by side, and cache them as pages."""

import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from threading import Event
from typing import Any

import nbformat
from joblib import cpu_count
from nbformat import NotebookNode

from helpers.corpora.choice import AUTO
from helpers.publishing.channel import PROGRESS, Progress
from helpers.publishing.notebooks import (
    cells_of,
    chapter_names,
    declared_parameters,
    read_chapter,
    with_values,
)
from helpers.publishing.papermill_run import run_papermill
from helpers.runtime.cache import recall, remember
from helpers.runtime.files import cache_folder, sha256
from helpers.runtime.libraries import COMPILING

# Chapters that run together divide the cores. Each has this many at most, unless few are left.
_CORES_EACH = 4


def executed_pages(
    book: Path,
    parameters: dict[str, Any],
    auto_corpus: str,
    context: Callable[[], str],
    notify: Callable[[str], None],
    progress: Progress,
) -> tuple[dict[str, bytes], bool]:
    """Execute each chapter that is not in the cache.

    `auto_corpus` is what a `corpus` of "auto" stands for. `context` digests all that a chapter
    depends on besides its cells and parameters. Returns each executed notebook by name, and
    whether every pair of source files agreed.
    """
    chapters = {name: read_chapter(book, name) for name in chapter_names(book)}
    notes = [note for _, note in chapters.values() if note]
    for note in notes:
        notify(note)
    before, pages, missing = context(), {}, {}
    for name, (notebook, _) in chapters.items():
        declared = declared_parameters(notebook)
        given = {key: value for key, value in sorted(parameters.items()) if key in declared}
        own = dict(given)
        if own.get("corpus", declared.get("corpus", "").strip("'\"")) == AUTO:
            own["corpus"] = auto_corpus
        digest = sha256(repr((name, cells_of(notebook), given, own, before)).encode())
        entry = cache_folder() / "chapters" / digest
        if earlier := recall(entry):
            pages[name] = earlier
        else:
            missing[name] = notebook, given, own, entry

    cores = cpu_count()
    at_once = max(min(max(cores // _CORES_EACH, 2), cores, len(missing)), 1)
    # After a failure no chapter starts, but a running one finishes and is kept for next time.
    failed, running, say_once = Event(), list[subprocess.Popen[str]](), cache(notify)

    def page(name: str) -> bytes:
        notebook, given, own, entry = missing[name]
        if failed.is_set():
            return b""
        progress(name, "running")
        try:
            with run_papermill(name, notebook, own, (book / name).parent, cores // at_once) as run:
                running.append(run.process)
                for line in run.process.stdout or ():
                    if line.startswith(PROGRESS):
                        progress(name, line.removeprefix(PROGRESS).strip())
                    elif COMPILING in line:
                        say_once(COMPILING)
                executed = str(nbformat.writes(_as_page(run.finish(), given))).encode()
        except Exception:
            failed.set()
            raise
        if context() == before:  # Otherwise it may have run on either version.
            remember(entry, executed)
        progress(name, None)
        return executed

    with ThreadPoolExecutor(at_once) as pool:
        try:
            pages |= zip(missing, pool.map(page, missing), strict=True)
        except (KeyboardInterrupt, SystemExit):
            failed.set()
            for process in running:
                process.terminate()
            raise
    return pages, not notes


def _as_page(notebook: NotebookNode, parameters: dict[str, Any]) -> NotebookNode:
    """Drop what belongs to one run on one machine, and show the parameters that were given."""
    for key in ("papermill", "widgets", "jupytext"):
        notebook.metadata.pop(key, None)
    notebook.cells = [
        cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.tags
    ]
    for cell in notebook.cells:
        cell.metadata = NotebookNode(tags=cell.metadata.tags)
        if "parameters" in cell.metadata.tags:
            cell.source = with_values(cell.source, parameters)
        if cell.cell_type == "code":
            for output in cell.outputs:
                if output.output_type == "stream":
                    lines = output.text.splitlines(keepends=True)
                    output.text = "".join(line for line in lines if not line.startswith(PROGRESS))
            cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    return notebook
