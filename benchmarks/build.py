"""Time whole `speakerbook build` processes on a copy of the book, from empty caches."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from report import report, wants_saving

from helpers.corpora.registry import registry
from helpers.corpora.store import Store

COMMAND = Path(sys.executable).with_name("speakerbook")


def main() -> None:
    save = wants_saving(__doc__)
    subprocess.run([COMMAND, "data", *registry()], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        book = Path(scratch, "book")
        environment = os.environ | {
            "SPEAKERBOOK_DATA": str(Store.from_environment().folder),
            "SPEAKERBOOK_CACHE": str(Path(scratch, "cache")),
            "NUMBA_CACHE_DIR": str(Path(scratch, "compiled")),
        }

        def build(label: str) -> dict[str, str]:
            start = time.perf_counter()
            subprocess.run([COMMAND, "build"], cwd=book, env=environment, check=True)
            return {"Build": label, "Seconds": f"{time.perf_counter() - start:.1f}"}

        subprocess.run([COMMAND, "init", book], check=True)
        rows = [build("Cold, with Numba's compilation"), build("Unchanged")]
        with (book / "notebooks" / "identification.py").open("a", encoding="utf-8") as chapter:
            chapter.write("\n# %%\nprint('An edit')\n")
        rows.append(build("After an edit to the identification chapter"))
    report("build_speed", rows, save)


if __name__ == "__main__":
    main()
