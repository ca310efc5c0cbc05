"""Execute a chapter with papermill, for the site."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers.errors import InputError
from helpers.publishing.channel import PROGRESS, STATIC


def declared_parameters(notebook: NotebookNode) -> set[str]:
    """Return the names that the notebook's parameters cell assigns."""
    cells = [
        cell.source for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])
    ]
    return set(re.findall(r"^(\w+)\s*[:=]", "\n".join(cells), re.MULTILINE))


def execute(
    name: str,
    notebook: NotebookNode,
    parameters: dict[str, Any],
    folder: Path,
    progress: Callable[[str], None],
) -> bytes:
    """Run a copy of the notebook, with `folder` as its working folder, and return it as a page."""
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
        return str(nbformat.writes(_as_page(nbformat.read(result, 4), parameters))).encode()


def _cause(result: Path, log: Path) -> str:
    for cell in nbformat.read(result, 4).cells if result.exists() else ():
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                return f"{output.ename}: {output.evalue} (in code cell {cell.execution_count})"
    return log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]


def _as_page(notebook: NotebookNode, parameters: dict[str, Any]) -> NotebookNode:
    """Drop what belongs to one run on one machine, and show the parameters that were used."""
    for key in ("papermill", "widgets", "jupytext"):
        notebook.metadata.pop(key, None)
    notebook.cells = [
        cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.tags
    ]
    for cell in notebook.cells:
        cell.metadata = NotebookNode(tags=cell.metadata.tags)
        if "parameters" in cell.metadata.tags:
            for name, value in parameters.items():
                assignment = re.compile(rf"^{name} *=[^#\n]*?(?= *(#|$))", re.MULTILINE)
                cell.source = assignment.sub(f"{name} = {json.dumps(value)}", cell.source)
        if cell.cell_type == "code":
            for output in cell.outputs:
                if output.output_type == "stream":
                    lines = output.text.splitlines(keepends=True)
                    output.text = "".join(line for line in lines if not line.startswith(PROGRESS))
            cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    return notebook
