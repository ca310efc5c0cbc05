"""The Results page's tables of how well likelihood ratios do."""

import pandas as pd

from helpers.corpora.sentences import Sentences
from helpers.identification.features import FRAME_ORDER
from helpers.publishing.verdicts import performance_table
from helpers.runtime.runner import Runner
from helpers.verification.evaluation import acted_design, headline_outcomes, read_design
from helpers.verification.rivals import side_by_side


def measure_ratios(sentences: Sentences, runner: Runner) -> dict[str, pd.DataFrame]:
    """Measure the Results page's tables."""
    outcomes = headline_outcomes(sentences, runner)
    headline = performance_table({name: each.performance() for name, each in outcomes.items()})
    designs = {
        "same sentence": acted_design(sentences, same_text=True),
        "across chapters": read_design(sentences),
    }
    columns: dict[str, pd.Series[str]] = {}
    for pairs, design in designs.items():
        rivals = side_by_side(sentences, design, runner, order=FRAME_ORDER)
        table = performance_table({name: each.performance() for name, each in rivals.items()})
        columns |= {f"{measure}, {pairs}": table[measure] for measure in ("EER (%)", "Cllr")}
    return {
        "ratios": headline.reset_index(),
        "rivals": pd.DataFrame(columns).rename_axis("System").reset_index(),
    }
