"""Whole builds of a copy of the book, and the sliders of the site that they make."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pages
from measuring import Row, process
from playwright.sync_api import sync_playwright
from sliders import slowest

from helpers.corpora.registry import registry
from helpers.corpora.store import Store
from helpers.publishing.notebooks import chapter_names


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
    with sync_playwright() as playwright, pages.launch(playwright) as browser:
        for name in chapter_names(book):
            with pages.visit(browser, (book / "_build/html").as_uri(), f"{name}.html") as page:
                seconds = slowest(page.get_by_role("slider"), 100)
            yield Row("static sliders", Path(name).name, "", seconds)
