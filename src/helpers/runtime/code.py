"""Which version of the code this process is running, so that no cached result goes stale."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from helpers.runtime.files import PACKAGE, digest_files, matching_files, sha256

# Nothing whose result is cached imports these.
_PRESENTATION = ("figures", "publishing", "cli")
#: The libraries that a job's result can depend on.
NUMERICAL = (
    *("av", "librosa", "llvmlite", "networkx", "noisereduce", "numba", "numpy", "pandas"),
    *("scikit_learn", "scipy", "shap", "soxr"),
)


def digest_code(skip: tuple[str, ...] = ()) -> str:
    """Digest Python's version, every installed library's, and this package less some parts."""
    return sha256(repr((sys.version, _libraries(), digest_files(PACKAGE, _files(skip)))).encode())


def computing_version() -> str | None:
    """Name the code that computes results, or return None if it has changed since it was loaded.

    Modules load one by one, so after an edit a process may hold any mixture of two versions.
    """
    return _computing_digest() if _unchanged() else None


def essentials() -> frozenset[str] | None:
    """Name what two processes must share to compute alike, or None as `computing_version` does."""
    return _essentials() if _unchanged() else None


def _libraries() -> list[str]:
    return sorted({i.name for entry in sys.path if entry for i in Path(entry).glob("*.*-info")})


def _files(skip: tuple[str, ...]) -> list[Path]:
    files = matching_files(PACKAGE, ["**/*"])
    return [path for path in files if path.relative_to(PACKAGE).parts[0] not in (*skip, "_book")]


def _unchanged() -> bool:
    with suppress(FileNotFoundError):
        return all(os.stat(path).st_mtime_ns == stamp for path, stamp in _STAMPS.items())  # noqa: PTH116
    return False


@cache
def _computing_digest() -> str:
    return digest_code(_PRESENTATION)[:16]


@cache
def _essentials() -> frozenset[str]:
    named = (name.rpartition(".")[0].split("-")[:2] for name in _libraries())
    return frozenset(
        [
            "Python {}.{}".format(*sys.version_info),
            f"speakerbook {digest_files(PACKAGE, _files(_PRESENTATION))[:8]}",
            *(" ".join(each) for each in named if each[0] in NUMERICAL),
        ]
    )


_STAMPS = {str(path): path.stat().st_mtime_ns for path in _files(_PRESENTATION)}
