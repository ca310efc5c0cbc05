"""Sentences and tables whose numbers come from the run that prints them."""

from collections.abc import Iterable

import pandas as pd
from IPython.display import HTML, Markdown, display


def say(*paragraphs: str) -> None:
    """Show Markdown paragraphs as part of the chapter's prose."""
    display(Markdown("\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)))


def tabulate(table: pd.DataFrame, number_format: str = ".3f") -> None:
    """Show a table, with its index as ordinary columns."""
    display(HTML(table_html(table, number_format)))


def table_html(table: pd.DataFrame, number_format: str) -> str:
    """Return `tabulate`'s HTML, in which every cell is plain text."""
    html = table.reset_index(allow_duplicates=True).to_html(
        index=False, border=0, float_format=lambda v: format(v, number_format), na_rep=""
    )
    return f'<div class="computed-table tex2jax_ignore mathjax_ignore" tabindex="0">{html}</div>'


def listing(items: Iterable[object]) -> str:
    """Join items as prose does.

    Examples
    --------
    >>> listing([10, 11, 12]), listing("a"), listing([])
    ('10, 11 and 12', 'a', 'none')
    """
    *most, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(most)} and {last}" if most else last
