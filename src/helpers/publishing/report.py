"""A report is sections of blocks. A notebook shows them, and a command writes them as one page."""

from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go
from IPython.display import HTML, display
from plotly.offline import get_plotlyjs

from helpers.publishing.controls import explore, make_sliders
from helpers.publishing.prose import table_html
from helpers.publishing.states import static_html

REPORT = "report.html"

_STATIC = Path(__file__).parent / "static"
# Nothing in a report can fetch or send anything.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)


class Picture(NamedTuple):
    """What `explore` takes."""

    draw: Callable[..., go.Figure]
    caption: str
    choices: dict[str, Iterable[Any]]
    start: dict[str, Any] | None = None


#: A string is a paragraph of plain text, so it may hold a user's names.
Block = str | pd.DataFrame | Picture


def present(blocks: Iterable[Block]) -> None:
    """Show a section in a notebook."""
    for block in blocks:
        if isinstance(block, Picture):
            explore(
                block.draw, caption=block.caption, start=block.start, sound=None, **block.choices
            )
        else:
            display(HTML(_html(block)))


def report_page(title: str, sections: dict[str, list[Block]]) -> bytes:
    """Return one HTML file that needs no other."""
    style, script = (
        "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)
        for names in (("speakerbook.css", "report.css"), ("explore.js",))
    )
    body = "\n".join(
        f"<h2>{escape(heading)}</h2>\n" + "\n".join(map(_html, blocks))
        for heading, blocks in sections.items()
    )
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title><style>{style}</style></head>
<body><main><article class="bd-content"><h1>{escape(title)}</h1>
{body}
</article></main><script>{get_plotlyjs()}</script><script>{script}</script></body></html>
""".encode()


def _html(block: Block) -> str:
    if isinstance(block, Picture):
        sliders = make_sliders(block.choices, block.start or {})
        return static_html(block.draw, None, sliders, block.caption)
    if isinstance(block, pd.DataFrame):
        return table_html(block, ".2f")
    return f'<p class="tex2jax_ignore mathjax_ignore">{escape(block)}</p>'
