"""Keep two processes from writing Numba's cache at once."""

import hashlib
import importlib
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock

COMPILING = "Compiling with Numba. This takes some seconds, and only the first time."


def compiler_lock() -> FileLock:
    """Return the lock that this user's processes hold to compile in this environment.

    An entry of Numba's cache is two files. If two processes write them together, the files may not
    match, and every later call crashes until they are deleted.
    """
    owner = hashlib.sha256(os.fsencode(f"{sys.prefix} {Path.home()}")).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir()) / f"speakerbook-{owner}.lock", is_singleton=True)


@cache
def load_librosa() -> None:
    """Load the parts of librosa that we use, which compile on their first import."""
    with compiler_lock():
        for part in ("util.utils", "core.audio", "core.pitch", "sequence"):
            importlib.import_module(f"librosa.{part}")
