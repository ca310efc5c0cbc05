"""Read the chapters: notebooks that jupytext pairs as `.py` and `.ipynb`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode, ValidationError

from helpers.errors import InputError
from helpers.runtime.files import matching_files

_ASSIGNMENT = re.compile(
    r"^(?P<head>(?P<name>\w+) *(:[^=\n]*)?= *)(?P<value>[^#\n]*?)(?= *(#|$))", re.MULTILINE
)


def chapter_names(book: Path) -> list[str]:
    """List the notebooks in the table of contents, as ``notebooks/<name>`` with no suffix."""
    try:
        contents = yaml.safe_load((book / "_toc.yml").read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{book / '_toc.yml'} is not valid YAML: {error}") from None
    entries = [entry.removesuffix(".ipynb") for entry in _entries(contents)]
    return [entry for entry in entries if any(form.is_file() for form in _forms(book, entry))]


def read_chapter(book: Path, name: str) -> tuple[NotebookNode, str | None]:
    """Read a chapter. If its pair differ, return the newer one and a note that says so."""
    forms = [form for form in _forms(book, name) if form.is_file()]
    newest, *older = sorted(forms, key=lambda form: -form.stat().st_mtime_ns)
    notebook = _read(newest)
    if older and cells_of(_read(older[0])) != cells_of(notebook):
        return (
            notebook,
            f"{newest.name} and {older[0].name} differ; using the newer, {newest.name}.",
        )
    return notebook, None


def cells_of(notebook: NotebookNode) -> list[tuple[str, str, list[str]]]:
    """Return what decides a notebook's page: each cell's kind, text and tags."""
    return [
        (cell.cell_type, cell.source.strip(), cell.metadata.get("tags", []))
        for cell in notebook.cells
    ]


def declared_parameters(notebook: NotebookNode) -> dict[str, str]:
    """Return the source text of each value that the notebook's parameters cell assigns."""
    cells = [source for _, source, tags in cells_of(notebook) if "parameters" in tags]
    return {found["name"]: found["value"] for found in _ASSIGNMENT.finditer("\n".join(cells))}


def with_values(source: str, values: dict[str, Any]) -> str:
    """Rewrite a parameters cell to show the values that a run was given."""

    def rewrite(found: re.Match[str]) -> str:
        name = found["name"]
        return found["head"] + json.dumps(values[name]) if name in values else found[0]

    return _ASSIGNMENT.sub(rewrite, source)


def chapter_inputs(book: Path) -> list[Path]:
    """List what a chapter may read: any file in `data` or beside it, but no chapter or `.ipynb`."""
    chapters = {form for name in chapter_names(book) for form in _forms(book, name)}
    files = matching_files(book, ["data/**/*", "notebooks/**/*"])
    return [path for path in files if path not in chapters and path.suffix != ".ipynb"]


def _forms(book: Path, name: str) -> tuple[Path, Path]:
    return book / f"{name}.py", book / f"{name}.ipynb"


def _read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = jupytext.read(path)
        cells_of(notebook)  # Valid JSON may still lack what a cell needs.
    except (ValueError, AttributeError, ValidationError, yaml.YAMLError) as error:
        raise InputError(f"{path} is not a readable notebook: {error}") from None
    return notebook


def _entries(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if "file" in node:
            yield str(node["file"])
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _entries(child)
