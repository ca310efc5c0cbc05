"""Each notebook under papermill, in the book's order with one cache, and then in JupyterLab."""

from collections.abc import Iterator
from pathlib import Path

import pages
from measuring import Row, cold_and_warm, process
from playwright.sync_api import sync_playwright
from sliders import slowest

from helpers.corpora.store import Store
from helpers.publishing.notebooks import chapter_names


def rows(scratch: Path) -> Iterator[Row]:
    book = scratch / "book"
    process("speakerbook", "init", book)
    folders = {
        "SPEAKERBOOK_CACHE": scratch / "cache",
        "SPEAKERBOOK_DATA": Store.from_environment().folder,
    }
    for name in chapter_names(book):
        words = "papermill", book / f"{name}.ipynb", scratch / "out.ipynb"
        yield cold_and_warm("notebooks", Path(name).name, "", *words, **folders)
    yield from live_sliders(book, folders)


def live_sliders(book: Path, folders: dict[str, Path]) -> Iterator[Row]:
    with (
        sync_playwright() as playwright,
        pages.launch(playwright) as browser,
        pages.jupyter_lab(book, **folders) as server,
    ):
        for name in chapter_names(book):
            with pages.running(browser, *server, f"{name}.ipynb") as page:
                seconds = slowest(page.locator(".jp-OutputArea").get_by_role("slider"), 500)
            yield Row("live sliders", Path(name).name, "", seconds)
