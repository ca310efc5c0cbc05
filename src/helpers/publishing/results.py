"""Measure the real-speech figures that the Results page shows from `data/results`."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from helpers.corpora.choice import ARABIC, SENTENCES, SPANISH
from helpers.corpora.registry import find_corpus
from helpers.corpora.sentences import read_sentences
from helpers.corpora.spanish import read_spanish_vowels
from helpers.corpora.store import Store
from helpers.corpora.vowels import Published
from helpers.corpora.words import read_arabic_words
from helpers.figures.style import METRIC_NAMES
from helpers.identification.importance import importance_table
from helpers.identification.reproduction import (
    PAPER_F1_BY_ORDER,
    PAPER_F1_BY_THRESHOLD,
    TOLERANCE,
    metric_differences,
    published_scores,
)
from helpers.identification.scores import estimate, macro, rank_sum_tests
from helpers.identification.study import HEADLINE_RUNS, Study
from helpers.publishing.ratio_tables import measure_ratios
from helpers.publishing.system_tables import measure_systems
from helpers.publishing.verification_tables import measure_verification
from helpers.runtime.runner import Runner
from helpers.settings import LPC_ORDER, LPC_ORDERS, THRESHOLD, THRESHOLDS

_SEED = 0


def stale_tables(book: Path, notify: Callable[[str], None], runner: Runner) -> dict[Path, str]:
    """Measure every table, and return the right text of each file that lacks it."""
    spanish, arabic = (
        Store.from_environment().fetch(find_corpus(n), notify) for n in (SPANISH, ARABIC)
    )
    study = Study(read_spanish_vowels(spanish), runner)
    assert study.vowels.published
    tables = _measure(study, study.vowels.published)
    tables |= measure_systems(study, read_arabic_words(arabic), seed=_SEED)
    folders = [Store.from_environment().fetch(find_corpus(name), notify) for name in SENTENCES]
    sentences = read_sentences(*folders)
    tables |= measure_verification(sentences, runner, seed=_SEED) | measure_ratios(
        sentences, runner
    )
    texts = {
        book / "data" / "results" / f"{name}.csv": table.to_csv(index=False, lineterminator="\n")
        for name, table in tables.items()
    }
    return {
        path: text
        for path, text in texts.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def _measure(study: Study, published: Published) -> dict[str, pd.DataFrame]:
    by_order = study.sweep_orders(LPC_ORDERS, THRESHOLD, seed=_SEED)
    by_threshold = study.sweep_thresholds(LPC_ORDER, THRESHOLDS, seed=_SEED)
    return {
        "identification": pd.DataFrame(
            _headlines(study, published), columns=["Figure", "Paper", "Ours"]
        ),
        "orders": _sweep("LPC order", by_order, LPC_ORDER, PAPER_F1_BY_ORDER),
        "thresholds": _sweep("Threshold", by_threshold, THRESHOLD, PAPER_F1_BY_THRESHOLD),
    }


def _headlines(study: Study, published: Published) -> Iterator[tuple[str, str, str]]:
    equal = (metric_differences(study, published) <= TOLERANCE).all(axis=1)
    for label, part in ((f"order {LPC_ORDER}", equal.loc[[LPC_ORDER]]), ("all orders", equal)):
        yield (
            f"Graphs whose four metrics equal the published ones, {label}",
            "",
            f"{part.sum()} of {len(part)}",
        )
    kept = published.kept[LPC_ORDER, THRESHOLD], study.kept(LPC_ORDER, THRESHOLD)
    yield "Representative spectra", str(kept[0].sum()), str(kept[1].sum())

    runs = study.run(LPC_ORDER, published.splits, seed=_SEED)
    theirs, ours = macro(published_scores(study, published)), macro(study.scores(runs))
    for score, name in (("precision", "precision"), ("recall", "recall"), ("f1", "F1")):
        yield (
            f"Macro {name}, the authors' splits",
            f"{theirs[score].mean():.3f}",
            str(estimate(ours[score])),
        )
    fresh = study.run(
        LPC_ORDER,
        study.fresh_splits(LPC_ORDER, THRESHOLD, seed=_SEED, count=HEADLINE_RUNS),
        seed=_SEED,
    )
    yield (
        f"Macro F1, {len(fresh)} fresh splits",
        "",
        str(estimate(macro(study.scores(fresh))["f1"])),
    )
    control = study.run(LPC_ORDER, published.splits, seed=_SEED, permute=True)
    yield (
        "Macro F1, shuffled labels",
        "about 0.2",
        str(estimate(macro(study.scores(control))["f1"])),
    )

    their_shap = importance_table(published.importances, study.vowels.units).mean()
    our_shap = study.importance(LPC_ORDER, runs)["interventional"].mean()
    for metric, name in METRIC_NAMES.items():
        yield (
            f"Mean absolute SHAP value, {name.lower()}",
            f"{their_shap[metric]:.4f}",
            f"{our_shap[metric]:.4f}",
        )


def _sweep(name: str, scores: pd.DataFrame, reference: float, paper: pd.Series) -> pd.DataFrame:
    p_values = rank_sum_tests(scores, reference)["f1"]
    rows = [
        (
            value,
            f"{paper[value]:.3f}",
            str(estimate(scores["f1"][value])),
            "" if value == reference else f"{p_values[value]:.3f}",
        )
        for value in p_values.index
    ]
    return pd.DataFrame(rows, columns=[name, "Paper's F1", "Our F1", f"p against {reference}"])
