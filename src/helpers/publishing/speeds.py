"""The directives that show `data/results/speed.csv` on the Results page."""

from pathlib import Path

import pandas as pd
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from helpers.publishing.prose import table_html

_TIMES = ("Time", "Warm", "Peer's time")


class _Stored(SphinxDirective):
    def rows(self, section: str) -> pd.DataFrame:
        """Return one section of the table, without its empty columns."""
        table = pd.read_csv(Path(self.env.srcdir, "data", "results", "speed.csv"))
        rows = table[table.pop("Section") == section]
        if rows.empty:
            raise self.error(f"speed.csv has no section {section!r}; run `make benchmark`")
        return rows.dropna(axis=1, how="all")


class Speeds(_Stored):
    """``{speeds} SECTION`` is a table. Of a curve, it has only the largest input."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        """Return the table."""
        rows = self.rows(self.arguments[0])
        if "Share" in rows:
            rows = rows[rows.pop("Share") == 1]
        times = {name: rows[name].map(duration, "ignore") for name in _TIMES if name in rows}
        return [
            nodes.raw("", table_html(rows.assign(**times).set_index("Work"), "g"), format="html")
        ]


class Growth(_Stored):
    """``{growth}`` draws the scaling curves, with its content as the caption."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        """Return the figure."""
        from helpers.figures.growth import growth_curves
        from helpers.publishing.states import Slider, static_html

        rows = self.rows("scaling")
        sliders = [Slider("work", "Command", list(rows["Work"].unique()), 0)]
        html = static_html(
            lambda work: growth_curves(rows[rows["Work"] == work]),
            None,
            sliders,
            " ".join(self.content),
        )
        return [nodes.raw("", html, format="html")]


def duration(seconds: float) -> str:
    """Write a time in the unit that suits it, with no break before the unit.

    Examples
    --------
    >>> [duration(seconds).split() for seconds in (0.000123, 0.25, 125)]
    [['0.123', 'ms'], ['250', 'ms'], ['125', 's']]
    """
    return (
        f"{seconds:g}\N{NO-BREAK SPACE}s"
        if seconds >= 1
        else f"{1000 * seconds:g}\N{NO-BREAK SPACE}ms"
    )
