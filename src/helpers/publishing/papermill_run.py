"""Run one notebook with papermill, in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode

from helpers.errors import InputError
from helpers.publishing.channel import STATIC


class Running(NamedTuple):
    """A notebook under way. What it prints comes out of the process's standard output."""

    name: str
    process: "subprocess.Popen[str]"
    result: Path
    log: Path

    def finish(self) -> NotebookNode:
        """Wait for the executed notebook, or say why there is none."""
        if self.process.wait():
            raise InputError(f"{self.name} failed: {_cause(self.result, self.log)}")
        executed: NotebookNode = nbformat.read(self.result, 4)
        # papermill takes `sys.exit()` for success.
        if _first_error(executed):
            raise InputError(f"{self.name} failed: it stopped at an error or at sys.exit()")
        return executed


@contextmanager
def run_papermill(
    name: str, notebook: NotebookNode, parameters: dict[str, Any], folder: Path, cores: int
) -> Iterator[Running]:
    """Start a copy of the notebook for the site, with `folder` as its working folder."""
    with tempfile.TemporaryDirectory() as scratch:
        source, result, log = (Path(scratch, part) for part in ("in.ipynb", "out.ipynb", "log"))
        nbformat.write(notebook, source)
        command = [
            *(sys.executable, "-m", "papermill", str(source), str(result)),
            *("--kernel", "python3", "--cwd", str(folder)),
            *("--parameters_yaml", json.dumps(parameters)),
            *("--stdout-file", "-", "--stderr-file", "-"),
            *("--no-progress-bar", "--no-request-save-on-cell-execute"),
        ]
        settings = {STATIC: "1", "PYTHONUTF8": "1", "LOKY_MAX_CPU_COUNT": str(cores)}
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                command,
                env=os.environ | settings,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            ) as process,
        ):
            yield Running(name, process, result, log)


def _cause(result: Path, log: Path) -> str:
    error = _first_error(nbformat.read(result, 4)) if result.exists() else None
    return error or log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]


def _first_error(notebook: NotebookNode) -> str | None:
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                return f"{output.ename}: {output.evalue} (in code cell {cell.execution_count})"
    return None
