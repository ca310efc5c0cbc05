"""Whole builds of a copy of the book."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import Row, process

from helpers.corpora.registry import registry
from helpers.corpora.store import Store


def rows(scratch: Path) -> Iterator[Row]:
    book = scratch / "book"
    process("speakerbook", "data", *registry())
    process("speakerbook", "init", book)
    build = partial(
        process,
        "speakerbook",
        "build",
        cwd=book,
        SPEAKERBOOK_DATA=Store.from_environment().folder,
        SPEAKERBOOK_CACHE=scratch / "cache",
        NUMBA_CACHE_DIR=scratch / "compiled",
    )
    yield Row("build", "build", "Cold, with Numba's compilation", *build())
    yield Row("build", "build", "Unchanged", *build())
    with (book / "notebooks" / "identification.py").open("a", encoding="utf-8") as chapter:
        chapter.write("\n# %%\nprint('An edit')\n")
    yield Row("build", "build", "After an edit to one chapter", *build())
