"""Build the site, doing only the work that a change calls for."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from helpers.corpora.choice import (
    ARABIC,
    AUTO,
    SENTENCES,
    SPANISH,
    SYNTHETIC,
    locate_sentences,
    locate_vowels,
    locate_words,
)
from helpers.corpora.registry import find_corpus
from helpers.corpora.store import Store
from helpers.errors import InputError
from helpers.publishing.channel import Progress
from helpers.publishing.output import check_free, install, is_current
from helpers.publishing.sources import copy_files, source_files
from helpers.runtime.code import digest_code
from helpers.runtime.files import digest_files, sha256
from helpers.runtime.writing import write_whole


def build_site(
    book: Path,
    out: Path,
    parameters: dict[str, Any],
    notify: Callable[[str], None],
    progress: Progress,
) -> None:
    """Execute the book's notebooks with checked parameters, and write its pages into `out`."""
    target, sources = (
        out.resolve(),
        [(book / part).resolve() for part in ("book", "data", "notebooks")],
    )
    if target == book.resolve() or any(map(target.is_relative_to, sources)):
        raise InputError(f"{out} is among the book's sources; choose another --out folder")
    check_free(out, ["index.html"])
    # Settled once, so that every chapter runs on the same voices.
    store = Store.from_environment()
    real = locate_vowels(parameters.get("corpus", AUTO), store, notify)
    corpus = SPANISH if real else SYNTHETIC
    used = [SPANISH]
    if real:
        used += [ARABIC] if locate_words(corpus, store, notify) else []
        used += SENTENCES if locate_sentences(corpus, store, notify) else []
    data = "".join(find_corpus(name).digest for name in used)

    def fingerprint(files: list[Path]) -> str:
        return digest_code() + data + digest_files(book, files)

    def site_key() -> str:
        return sha256(
            repr((fingerprint(source_files(book)), sorted(parameters.items()), corpus)).encode()
        )

    key = site_key()
    if is_current(out, key):
        return

    # Importing Jupyter's libraries takes longer than all the rest of an unchanged build.
    from helpers.publishing.execute import executed_pages
    from helpers.publishing.notebooks import chapter_inputs

    pages, agreed = executed_pages(
        book, parameters, corpus, lambda: fingerprint(chapter_inputs(book)), notify, progress
    )
    with tempfile.TemporaryDirectory(prefix="speakerbook-") as scratch:
        stage = Path(scratch)
        copy_files(
            book, [p for p in source_files(book) if p.suffix not in (".py", ".ipynb")], stage
        )
        for name, page in pages.items():
            write_whole(stage / f"{name}.ipynb", page)
        progress("pages", "Sphinx")
        site = _run_sphinx(stage)
        # The key does not describe a site whose sources were edited meanwhile, or for which file
        # times chose between the halves of a pair.
        install(site, out, key if agreed and site_key() == key else "")
        progress("pages", None)


def _run_sphinx(stage: Path) -> Path:
    program = "from jupyter_book.cli.main import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "build", ".", "-W", "--keep-going", "-q"],
        cwd=stage,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if result.returncode:
        plain = re.sub(r"\x1b\[[\d;]*m", "", result.stderr).replace(f"{stage}{os.sep}", "")
        complaints = plain.partition("Traceback (most recent call last)")[0] or plain
        raise InputError(f"the pages did not build:\n{complaints.strip()}")
    return stage / "_build" / "html"
