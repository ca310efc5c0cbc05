"""Measuring the Results page's tables again."""

from collections.abc import Iterator
from pathlib import Path

from measuring import Row, cold_and_warm


def rows(scratch: Path) -> Iterator[Row]:
    words, cache = ("speakerbook", "results", "--check"), scratch / "cache"
    yield cold_and_warm("results", "results", "Every corpus", *words, SPEAKERBOOK_CACHE=cache)
