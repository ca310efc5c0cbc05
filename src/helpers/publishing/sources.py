"""The book's source files: find them and copy them."""

from pathlib import Path

from helpers.errors import InputError
from helpers.runtime.files import book_folder, matching_files
from helpers.runtime.writing import write_together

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
    write_together({target / path.relative_to(root): path.read_bytes() for path in files})


def copy_book(target: Path) -> None:
    """Write an editable copy of the installed book into a new or empty folder."""
    if target.exists() and (not target.is_dir() or any(p.is_file() for p in target.rglob("*"))):
        raise InputError(f"{target} is not an empty folder; name a new one")
    copy_files(book_folder(), source_files(book_folder()), target)
