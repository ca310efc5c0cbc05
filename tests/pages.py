"""What every page of a built site must do in a browser."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

DRAWN = ".point, .js-line, .violin, .hm image"

# WCAG's contrast between each kind of text in view and the page behind it.
LOWEST_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3)
    .map((c) => (c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return (channels(colour)[3] ?? 1) > 0.5 ? colour : behind(element.parentElement);
  };
  const texts = "article :is(p, td, th, figcaption, output, .synthetic-banner, " +
    ".xtick text, .ytick text, .legendtext, .annotation-text)";
  return Math.min(...[...document.querySelectorAll(texts)].map((element) => {
    const style = getComputedStyle(element);
    const ink = luminance(element instanceof SVGElement ? style.fill : style.color) + 0.05;
    const paper = luminance(behind(element)) + 0.05;
    return Math.max(ink / paper, paper / ink);
  }));
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def visit(browser, base, path, **options):
    """Open a page. On leaving, assert that it logged no error and asked for nothing outside."""
    faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    with browser.new_context(**options) as context:
        context.route(lambda url: not url.startswith((f"{base}/", "data:", "blob:")), refuse)
        page = context.new_page()
        page.on("console", lambda m: m.type == "error" and faults.append(f"{m.text} {m.location}"))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(f"{base}/{path}")
        expect(page.locator("figure.explore:not([data-state])")).to_have_count(0, timeout=60_000)
        yield page
    assert not faults


def check_reading(page):
    """Equations are typeset, figures drawn, text legible, and nothing is wider than the screen."""
    if page.locator(".math").count():
        page.evaluate("MathJax.startup.promise")
    assert page.locator(".math").count() == page.locator(".math mjx-container").count()
    assert page.locator("mjx-merror").count() == 0
    prose = " ".join(page.locator("article p:not(:has(code))").all_text_contents())
    assert not re.search(r"\$|\*\*|\bnan\b|\\[a-z]{3}", prose)
    assert all(text.strip() for text in page.locator(".output.stream").all_text_contents())
    width = page.viewport_size["width"]
    for plot in page.locator(".explore-plot").all():
        assert plot.locator(DRAWN).count()
        box = plot.locator("svg.main-svg").first.bounding_box()
        assert 280 < box["width"] <= width - box["x"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5


def press(figure, slider, key):
    """Move a slider by keyboard, and wait until its figure is drawn."""
    state, value = figure.get_attribute("data-state"), slider.input_value()
    slider.press(key)
    if slider.input_value() != value:
        expect(figure).not_to_have_attribute("data-state", state)


def check_sliders(page):
    """The two ends of each slider give different pictures and sounds."""
    for figure in page.locator("figure.explore").all():
        plot, player = figure.locator(".explore-plot"), figure.locator("audio")
        for slider in figure.get_by_role("slider").all():
            pictures, sounds = set(), set()
            for key in ("Home", "End"):
                press(figure, slider, key)
                assert plot.locator(DRAWN).count()
                pictures.add(plot.screenshot())
                if player.count():
                    sounds.add(player.get_attribute("src"))
                    page.wait_for_function(
                        "audio => audio.duration > 0.1", arg=player.element_handle()
                    )
            assert len(pictures) == 2, slider.get_attribute("aria-label")
            assert len(sounds) == 2 * player.count()
