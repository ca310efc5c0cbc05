"""The project's folders, and digests and safe writes of the files in them."""

import hashlib
import os
import sys
import uuid
from collections.abc import Iterable
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent.parent


def book_folder() -> Path:
    """Return the book's sources: inside an installed wheel, or else the checkout."""
    packaged = PACKAGE / "_book"
    return packaged if packaged.is_dir() else PACKAGE.parent.parent


def cache_folder() -> Path:
    """Return the folder for downloads and results, which `SPEAKERBOOK_CACHE` can name."""
    named = os.environ.get("SPEAKERBOOK_CACHE")
    return Path(named or platformdirs.user_cache_dir("speakerbook")).expanduser().absolute()


def results_folder() -> Path:
    """Return the part of the cache that holds computed results."""
    return cache_folder() / "results"


def matching_files(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """List the files that match any glob, less hidden ones and Python's caches."""
    found = {path for pattern in patterns for path in folder.glob(pattern) if path.is_file()}
    return sorted(
        path
        for path in found
        if not any(part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts)
    )


def digest_files(folder: Path, files: Iterable[Path]) -> str:
    """Return the SHA-256 of what `sha256sum` prints for the files, sorted by relative path."""
    names = sorted(path.relative_to(folder).as_posix() for path in files)
    listing = "".join(f"{sha256((folder / name).read_bytes())}  {name}\n" for name in names)
    return sha256(listing.encode())


def digest_code(skip: tuple[str, ...] = ()) -> str:
    """Digest Python's version, every installed library's, and this package less some parts."""
    parts = [
        p for p in matching_files(PACKAGE, ["**/*"]) if p.relative_to(PACKAGE).parts[0] not in skip
    ]
    libraries = {info.name for entry in sys.path if entry for info in Path(entry).glob("*.*-info")}
    return sha256(repr((sys.version, sorted(libraries), digest_files(PACKAGE, parts))).encode())


def sha256(content: bytes) -> str:
    """Return a digest in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that no reader, and no later run, can find a part of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
