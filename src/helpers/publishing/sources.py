"""The book's source files: find them, read a notebook from them, and copy them."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode

from helpers.errors import InputError
from helpers.runtime.files import book_folder, matching_files

_PATTERNS = ("_config.yml", "_toc.yml", "book/**/*", "data/**/*", "notebooks/**/*")


def find_book(here: Path) -> Path:
    """Return the nearest copy of the book at or above a folder, or else the installed one."""
    for folder in (here, *here.parents):
        if (folder / "_toc.yml").is_file() and (folder / "data" / "corpora.toml").is_file():
            return folder
    return book_folder()


def source_files(book: Path) -> list[Path]:
    """List everything that the site is made from."""
    return matching_files(book, _PATTERNS)


def chapter_names(book: Path) -> list[str]:
    """List the notebooks in the table of contents, as ``notebooks/<name>`` with no suffix."""
    try:
        contents = yaml.safe_load((book / "_toc.yml").read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{book / '_toc.yml'} is not valid YAML: {error}") from None
    entries = [entry.removesuffix(".ipynb") for entry in _entries(contents)]
    return [entry for entry in entries if any(form.is_file() for form in _forms(book, entry))]


def read_chapter(book: Path, name: str, notify: Callable[[str], None]) -> NotebookNode:
    """Read a paired notebook. If only one of the pair was edited, that one counts."""
    newest, *older = sorted(
        (f for f in _forms(book, name) if f.is_file()), key=lambda f: -f.stat().st_mtime_ns
    )
    notebook = _read(newest)
    if older and cells_of(_read(older[0])) != cells_of(notebook):
        notify(f"{newest.name} and {older[0].name} differ; using {newest.name}, which is newer.")
    return notebook


def cells_of(notebook: NotebookNode) -> list[tuple[str, str, list[str]]]:
    """Return what decides a notebook's page: each cell's kind, text and tags."""
    return [
        (cell.cell_type, cell.source.strip(), cell.metadata.get("tags", []))
        for cell in notebook.cells
    ]


def copy_files(root: Path, files: list[Path], target: Path) -> None:
    """Copy files from under one folder to the same places under another, as writable files."""
    for path in files:
        copy = target / path.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def copy_book(target: Path) -> None:
    """Write an editable copy of the installed book into a new or empty folder."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder; name a new one")
    copy_files(book_folder(), source_files(book_folder()), target)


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
