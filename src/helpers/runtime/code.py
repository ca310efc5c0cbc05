"""Which version of the code this process is running, so that no cached result goes stale."""

import sys
from functools import cache
from pathlib import Path

from helpers.runtime.files import PACKAGE, digest_files, matching_files, sha256

# Nothing whose result is cached imports these.
_PRESENTATION = ("figures", "publishing", "cli")


def digest_code(skip: tuple[str, ...] = ()) -> str:
    """Digest Python's version, every installed library's, and this package less some parts."""
    libraries = {info.name for entry in sys.path if entry for info in Path(entry).glob("*.*-info")}
    return sha256(
        repr((sys.version, sorted(libraries), digest_files(PACKAGE, _files(skip)))).encode()
    )


def computing_version() -> str | None:
    """Name the code that computes results, or return None if it has changed since it was loaded.

    Modules load one by one, so after an edit a process may hold any mixture of two versions.
    """
    return _computing_digest() if _stamps() == _STAMPS_AT_IMPORT else None


def _files(skip: tuple[str, ...]) -> list[Path]:
    files = matching_files(PACKAGE, ["**/*"])
    return [path for path in files if path.relative_to(PACKAGE).parts[0] not in (*skip, "_book")]


def _stamps() -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in _files(_PRESENTATION)}


@cache
def _computing_digest() -> str:
    return digest_code(_PRESENTATION)[:16]


_STAMPS_AT_IMPORT = _stamps()
