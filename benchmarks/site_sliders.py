"""The sliders of this checkout's site."""

from collections.abc import Iterator
from pathlib import Path

import pages
from commands import ROOT
from measuring import Row, process
from playwright.sync_api import sync_playwright
from sliders import slowest

from helpers.publishing.notebooks import chapter_names


def rows(scratch: Path) -> Iterator[Row]:
    process("speakerbook", "build", cwd=ROOT)
    with sync_playwright() as playwright, pages.launch(playwright) as browser:
        for name in chapter_names(ROOT):
            with pages.visit(browser, (ROOT / "_build/html").as_uri(), f"{name}.html") as page:
                seconds = slowest(page.get_by_role("slider"), 100)
            yield Row("static sliders", Path(name).name, "", seconds)
