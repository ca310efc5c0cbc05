"""Execute the chapters with papermill, for the site, and cache the results."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers.corpora.choice import AUTO
from helpers.errors import InputError
from helpers.publishing.channel import PROGRESS, STATIC, Progress
from helpers.publishing.notebooks import (
    cells_of,
    chapter_names,
    declared_parameters,
    read_chapter,
    with_values,
)
from helpers.runtime.files import cache_folder, recall, remember, sha256

# A chapter's long steps use every core. A second chapter keeps them busy while the first draws.
_CHAPTERS_AT_ONCE = 2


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
    # After a failure no chapter starts, but a running one finishes and is kept for next time.
    failed = Event()

    def page(name: str) -> bytes:
        notebook, before = chapters[name][0], context()
        declared = declared_parameters(notebook)
        given = {key: value for key, value in sorted(parameters.items()) if key in declared}
        own = dict(given)
        if own.get("corpus", declared.get("corpus", "").strip("'\"")) == AUTO:
            own["corpus"] = auto_corpus
        digest = sha256(repr((name, cells_of(notebook), given, own, before)).encode())
        cached = cache_folder() / "chapters" / digest
        if earlier := recall(cached):
            return earlier
        if failed.is_set():
            return b""
        progress(name, "running")
        try:
            ran = _execute(name, notebook, own, (book / name).parent, partial(progress, name))
        except Exception:
            failed.set()
            raise
        executed = str(nbformat.writes(_as_page(ran, given))).encode()
        if context() == before:  # Otherwise it may have run on either version.
            remember(cached, executed)
        progress(name, None)
        return executed

    with ThreadPoolExecutor(_CHAPTERS_AT_ONCE) as pool:
        return dict(zip(chapters, pool.map(page, chapters), strict=True)), not notes


def _execute(
    name: str,
    notebook: NotebookNode,
    parameters: dict[str, Any],
    folder: Path,
    progress: Callable[[str], None],
) -> NotebookNode:
    """Run a copy of the notebook, with `folder` as its working folder."""
    with tempfile.TemporaryDirectory() as scratch:
        source, result, log = (Path(scratch, part) for part in ("in.ipynb", "out.ipynb", "log"))
        nbformat.write(notebook, source)
        command = [
            sys.executable,
            "-m",
            "papermill",
            str(source),
            str(result),
            "--kernel",
            "python3",
        ]
        command += [
            "--cwd",
            str(folder),
            "--parameters_yaml",
            json.dumps(parameters),
            "--stdout-file",
            "-",
        ]
        command += ["--no-progress-bar", "--no-request-save-on-cell-execute"]
        environment = os.environ | {STATIC: "1", "PYTHONUTF8": "1"}
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8"
            ) as process,
        ):
            for line in process.stdout or ():
                if line.startswith(PROGRESS):
                    progress(line.removeprefix(PROGRESS).strip())
        if process.returncode:
            raise InputError(f"{name} failed: {_cause(result, log)}")
        executed: NotebookNode = nbformat.read(result, 4)
    # papermill takes `sys.exit()` for success.
    if _first_error(executed):
        raise InputError(f"{name} failed: it stopped at an error or at sys.exit()")
    return executed


def _cause(result: Path, log: Path) -> str:
    error = _first_error(nbformat.read(result, 4)) if result.exists() else None
    return error or log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]


def _first_error(notebook: NotebookNode) -> str | None:
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                return f"{output.ename}: {output.evalue} (in code cell {cell.execution_count})"
    return None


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
