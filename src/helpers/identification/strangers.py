"""Measure `enrolment` on speakers whom it has met and on ones it has not."""

import numpy as np
import pandas as pd

from helpers.identification.enrolment import enrol
from helpers.identification.features import Takes
from helpers.identification.scores import Estimate, estimate
from helpers.runtime.runner import Runner
from helpers.settings import RUNS

#: The last takes of each speaker and unit are probes, and the earlier ones are enrolled.
PROBES = 3


def stranger_trials(takes: Takes, runner: Runner, *, seed: int) -> pd.DataFrame:
    """Leave a third of the speakers out, ten times over, and put everyone's probes to the rest.

    A probe has one take of each of some `units`. A row gives its `speaker`, whether they were
    `enrolled`, the best `score`, the `threshold`, and whether anyone was `named` and was `right`.
    """
    jobs = [(takes, (seed, run)) for run in range(RUNS)]
    return pd.concat(runner.map(_trials, jobs, "Strangers"), ignore_index=True)


def stranger_rates(trials: pd.DataFrame) -> dict[str, Estimate]:
    """Return the mean rates over speakers, with intervals from the speakers and their probes."""
    enrolled, strangers = trials[trials["enrolled"]], trials[~trials["enrolled"]]
    outcomes = {
        "right": enrolled["right"],
        "wrong": enrolled["named"] & ~enrolled["right"],
        "stranger": strangers["named"],
    }
    rates = {name: each.groupby(trials["speaker"]).mean() for name, each in outcomes.items()}
    return {name: estimate(each, trials=PROBES * len(each)) for name, each in rates.items()}


def _trials(takes: Takes, seed: tuple[int, int]) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    known = rng.permutation(takes.speakers)[len(takes.speakers) // 3 :]
    from_end = takes.segments.groupby(["speaker", "unit"]).cumcount(ascending=False)
    enrolment = enrol(takes.where(takes.segments["speaker"].isin(known) & (from_end >= PROBES)))
    probes = takes.where(from_end < PROBES)
    scores, said = enrolment.scores(probes), probes.segments["unit"].to_numpy()
    sets = probes.segments.groupby(["speaker", from_end[from_end < PROBES].to_numpy()]).indices
    rows, order = [], rng.permutation(takes.units)
    for count in range(1, len(order) + 1):
        for own in sets.values():
            speaker = probes.segments["speaker"].iloc[own[0]]
            used = np.compress(np.isin(said[own], order[:count]), own)
            answer = enrolment.decide(scores[used], said[used], files=said[used])
            named = answer.speaker
            found = answer.scores.max(), answer.threshold, named is not None, named == speaker
            rows.append((count, speaker, speaker in known, *found))
    columns = ["units", "speaker", "enrolled", "score", "threshold", "named", "right"]
    return pd.DataFrame(rows, columns=columns)
