"""Load a library that is not safe to load from two processes at once."""

import hashlib
import importlib
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock


@cache
def load_librosa() -> None:
    """Load the parts of librosa that we use, one process at a time.

    On first import they compile ufuncs into Numba's cache, each as two files. If two processes do
    that together, the files may not match, and every later call crashes until they are deleted.
    """
    owner = hashlib.sha256(os.fsencode(f"{sys.prefix} {Path.home()}")).hexdigest()[:16]
    with FileLock(Path(tempfile.gettempdir()) / f"speakerbook-librosa-{owner}.lock"):
        for part in ("util.utils", "core.audio", "core.pitch", "sequence"):
            importlib.import_module(f"librosa.{part}")
