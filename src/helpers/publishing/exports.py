"""Tables for a spreadsheet, and segment times for Praat."""

import csv
import io
from collections import Counter
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from helpers.identification.extraction import Extraction
from helpers.identification.features import BANDS, MEL_CEPSTRA, Takes

_PARTS = ("start", "middle", "end")
_CELLS = 500_000


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Write a table in UTF-8, with an apostrophe before text that would run as a formula."""
    file, rows = io.StringIO(), max(_CELLS // len(table.columns), 1)
    writer = csv.writer(file)
    writer.writerow(table.columns)
    # pandas takes four times as long over the million rows of a large validation.
    for start in range(0, len(table), rows):
        columns = (_cells(column) for _, column in table.iloc[start : start + rows].items())
        writer.writerows(zip(*columns, strict=True))
    text = file.getvalue()
    # Excel needs the byte-order mark to read accents.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cells(column: "pd.Series[Any]") -> list[Any]:
    values = column.tolist()
    if column.dtype.kind == "f":
        return [f"{value:.8g}" if value == value else "" for value in values]
    if column.dtype.kind in "iub":
        return values
    texts = {value: "" if pd.isna(value) else str(value) for value in set(values)}
    safe = {v: "'" * text.lstrip().startswith(tuple("=+-@")) + text for v, text in texts.items()}
    return [safe[value] for value in values]


def feature_table(takes: Takes) -> pd.DataFrame:
    """Return the labels and every system's features of takes that came from audio."""
    graph = [
        f"degree_{part}_{side}_{band}"
        for part in _PARTS
        for side in ("lower", "higher")
        for band in range(1, BANDS + 1)
    ]
    cepstra = [f"mfcc_{part}_{n}" for part in _PARTS for n in range(1, MEL_CEPSTRA + 1)]
    cepstra += [f"mfcc_sd_{n}" for n in range(1, MEL_CEPSTRA // 2 + 1)]
    lpc = takes.features.lpc[:, 1:]
    tables = [
        takes.table,
        pd.DataFrame(lpc, columns=[f"lpc_{n}" for n in range(1, lpc.shape[1] + 1)]),
        pd.DataFrame(takes.features.graph, columns=graph),
        pd.DataFrame(takes.features.cepstra, columns=cepstra),
    ]
    return pd.concat(tables, axis=1)


def textgrids(found: Extraction) -> dict[str, bytes]:
    """Return a TextGrid for each recording, under its name with another ending."""
    stems = {name: str(PurePosixPath(name).with_suffix("")) for name in found.files.index}
    uses = Counter(stem.casefold() for stem in stems.values())
    rows, sounds = found.sounds.groupby("file").indices, found.sounds.to_numpy()
    grids = {}
    for name, seconds in zip(found.files.index, found.files["seconds"], strict=True):
        own = sounds[rows.get(name, [])]
        tiers = {
            "takes": [(start, end, unit) for _, unit, _, start, end, why in own if not why],
            "dropped": [(start, end, why) for *_, start, end, why in own if why],
        }
        stem = stems[name] if uses[stems[name].casefold()] == 1 else name
        grids[f"{stem}.TextGrid"] = textgrid(seconds, tiers).encode()
    return grids


def textgrid(seconds: float, tiers: dict[str, list[tuple[float, float, str]]]) -> str:
    """Write interval tiers in Praat's long text format. Each tier's intervals are in order."""
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    lines += [
        "xmin = 0",
        f"xmax = {seconds}",
        "tiers? <exists>",
        f"size = {len(tiers)}",
        "item []:",
    ]
    for number, (name, labelled) in enumerate(tiers.items(), start=1):
        # Praat wants a tier with no holes.
        intervals, reached = [], 0.0
        for start, end, label in [*labelled, (seconds, seconds, "")]:
            intervals += [
                each for each in ((reached, start, ""), (start, end, label)) if each[0] < each[1]
            ]
            reached = end
        lines += [f"    item [{number}]:"]
        tier = [
            'class = "IntervalTier"',
            f"name = {_quoted(name)}",
            "xmin = 0",
            f"xmax = {seconds}",
        ]
        tier += [f"intervals: size = {len(intervals)}"]
        for place, (start, end, label) in enumerate(intervals, start=1):
            tier += [f"intervals [{place}]:", f"    xmin = {start}", f"    xmax = {end}"]
            tier += [f"    text = {_quoted(label)}"]
        lines += [f"        {line}" for line in tier]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
