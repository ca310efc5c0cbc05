"""Time speakerbook through each interface. Print the rows, and store them for the Results page."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
TABLE = ROOT / "data" / "results" / "speed.csv"
#: Each is a module beside this one, whose `rows` takes a scratch folder.
PARTS = (
    "functions",
    "methods",
    "interfaces",
    "notebooks",
    "site_build",
    "site_sliders",
    "scaling",
    "results",
    "refitting",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--save", action="store_true", help="replace these parts' stored rows")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    sys.path.append(str(ROOT / "tests"))
    for part in options.parts or PARTS:
        rows = []
        with tempfile.TemporaryDirectory() as scratch:
            for row in import_module(part).rows(Path(scratch)):
                rows.append(row.cells())
                print(" | ".join(f"{k}: {v}" for k, v in rows[-1].items() if v), flush=True)
        if options.save:
            table = pd.DataFrame(rows)
            if TABLE.exists():
                stored = pd.read_csv(TABLE, dtype=str)
                table = pd.concat([stored[~stored["Section"].isin(table["Section"])], table])
            table = table.sort_values("Section", kind="stable")
            table.to_csv(TABLE, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
