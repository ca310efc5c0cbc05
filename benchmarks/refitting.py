"""Fitting `compare`'s background model again."""

from collections.abc import Iterator
from pathlib import Path

from measuring import Row, process


def rows(scratch: Path) -> Iterator[Row]:
    fitting = process("speakerbook", "fit", scratch / "model.npz")
    yield Row("refitting", "fit", "253 speakers", *fitting)
