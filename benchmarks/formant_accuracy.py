"""Count the gross errors of the `phonetic` preset and of Praat, and store the table."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))
from known_formants import GROUPS, gross_errors, known_vowels  # noqa: E402

if __name__ == "__main__":
    rows = []
    for group in GROUPS:
        errors = np.mean([gross_errors(v) for v in known_vowels(group, 300, seed=1)], axis=0)
        rows.append([group, *(", ".join(f"{100 * x:.1f}" for x in each) for each in errors)])
    table = pd.DataFrame(rows, columns=["Voices", "Ours: F1, F2, F3 (%)", "Praat's (%)"])
    print(table.to_string(index=False))
    table.to_csv(ROOT / "data/results/formant_accuracy.csv", index=False, lineterminator="\n")
