"""The tables of what goes beyond the paper, which chapters and the Results page share."""

import pandas as pd

from helpers.corpora.folder import Recordings
from helpers.corpora.joined import segmenter_counts
from helpers.identification.comparison import Comparison, by_noise, compare_systems, selection_worth
from helpers.identification.extraction import Options, extract
from helpers.identification.scores import estimate
from helpers.identification.strangers import stranger_rates, stranger_trials
from helpers.identification.study import Study
from helpers.settings import LPC_ORDER, SYSTEMS, THRESHOLD

#: The signal-to-noise ratios at which the segmenter is measured, and the systems.
SEGMENTER_SNRS = (10, 20)
TEST_SNRS = (30, 20, 10, 0)


def measure_systems(study: Study, words: Recordings, *, seed: int) -> dict[str, pd.DataFrame]:
    """Measure the Results page's tables, at the default settings."""
    runner = study.runner
    found = extract(words, Options(), runner, TEST_SNRS)
    corpora = {"Spanish vowels": study.takes(LPC_ORDER), "Arabic words": found.takes}
    vowels, spoken = corpora.values()
    systems = {
        name: score_table(compare_systems(takes, runner, seed=seed))
        for name, takes in corpora.items()
    }
    tables = {
        "systems": pd.concat(systems, names=["Corpus"]),
        "selection": worth_table(selection_worth(vowels, runner, threshold=THRESHOLD, seed=seed)),
        "noise": noise_table(by_noise(spoken, found.noisy, runner, threshold=THRESHOLD, seed=seed)),
        "strangers": stranger_table(stranger_trials(spoken, runner, seed=seed)),
        "segmenter": segmenter_table(segmenter_counts(words, SEGMENTER_SNRS, runner, seed=seed)),
    }
    return {name: table.reset_index() for name, table in tables.items()}


def score_table(comparison: Comparison) -> pd.DataFrame:
    """Return each system's mean scores over the splits, with their 95% intervals."""
    columns = {"F1 from a take of every unit": "f1", "Accuracy from one take": "single"}
    table = {
        name: {system: each.brief() for system, each in comparison.estimates(score).items()}
        for name, score in columns.items()
    }
    return pd.DataFrame(table).rename_axis("System")


def worth_table(worth: pd.DataFrame) -> pd.DataFrame:
    """Summarise `selection_worth`, with each use's gain on selecting among training takes."""
    gains = worth.sub(worth["training takes"], axis=0).drop(columns="training takes")
    table = {
        "Macro F1": {use: estimate(worth[use]).brief() for use in worth},
        "Gain on the second row": {use: estimate(gains[use], lowest=-1).brief() for use in gains},
    }
    names = {
        "every take": "All takes, as in the paper",
        "training takes": "Training takes only",
        "no take": "None",
    }
    return pd.DataFrame(table).fillna("").rename(names).rename_axis("Selection")


def noise_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Summarise the accuracy from one take in the result of `by_noise`."""
    single = scores["single"]
    rows = {snr: {s: estimate(single[snr][s]).brief() for s in SYSTEMS} for snr in TEST_SNRS}
    return pd.DataFrame(rows).T.rename_axis("SNR (dB)")


def stranger_table(trials: pd.DataFrame) -> pd.DataFrame:
    """Summarise `stranger_trials` by the number of units in a probe."""
    names = {"right": "Enrolled, named rightly", "wrong": "Enrolled, named wrongly"}
    rates = {
        units: {
            names.get(kind, "Stranger, named"): rate.brief()
            for kind, rate in stranger_rates(own).items()
        }
        for units, own in trials.groupby("units")
    }
    return pd.DataFrame(rates).T.rename_axis("Units")


def segmenter_table(counts: pd.DataFrame) -> pd.DataFrame:
    """Summarise `segmenter_counts`."""
    shares = {
        name.capitalize(): [
            f"{n} ({n / of:.1%})" for n, of in zip(counts[name], counts["takes"], strict=True)
        ]
        for name in ("found", "extra")
    }
    return pd.DataFrame({"Takes": counts["takes"]} | shares).rename_axis("SNR (dB)")
