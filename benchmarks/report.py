"""Print a benchmark's table and, given --save, store it for the Results page."""

import argparse
from pathlib import Path

import pandas as pd


def wants_saving(description: str | None) -> bool:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--save", action="store_true", help="write the table to data/results")
    return parser.parse_args().save


def report(name: str, rows: list[dict[str, str]], save: bool) -> None:
    table = pd.DataFrame(rows)
    print(table.to_string(index=False))
    if save:
        path = Path(__file__).parent.parent / "data" / "results" / f"{name}.csv"
        table.to_csv(path, index=False, lineterminator="\n")
