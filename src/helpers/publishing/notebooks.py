"""Read the chapters: notebooks that jupytext pairs as `.py` and `.ipynb`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode

from helpers.errors import InputError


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


def declared_parameters(notebook: NotebookNode) -> set[str]:
    """Return the names that the notebook's parameters cell assigns."""
    cells = [source for _, source, tags in cells_of(notebook) if "parameters" in tags]
    return set(re.findall(r"^(\w+)\s*[:=]", "\n".join(cells), re.MULTILINE))


def _forms(book: Path, name: str) -> tuple[Path, Path]:
    return book / f"{name}.py", book / f"{name}.ipynb"


def _read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = jupytext.read(path)
    except (ValueError, yaml.YAMLError) as error:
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
