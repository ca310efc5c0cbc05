"""The book's source files: find them and copy them."""

import shutil
from pathlib import Path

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
