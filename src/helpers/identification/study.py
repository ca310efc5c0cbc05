"""The whole method on one corpus, at any of its settings."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.corpora.vowels import Vowels
from helpers.graphs.metrics import graph_metrics
from helpers.identification.features import Takes, describe_filters
from helpers.identification.importance import importance_table, shap_importance
from helpers.identification.runs import Run, run_split
from helpers.identification.scores import macro, speaker_scores
from helpers.identification.selection import select_representative
from helpers.identification.splits import Split, TooFewSegments, split_segments
from helpers.runtime.runner import Runner
from helpers.settings import LPC_ORDER, RUNS, THRESHOLD
from helpers.spectra.lpc import lpc_spectra

#: Ten splits leave the mean F1 uncertain by about 0.03, so the headline figure uses more.
HEADLINE_RUNS = 40


@dataclass(frozen=True)
class Study:
    """Each step of the paper, with the long ones handed to a runner."""

    vowels: Vowels
    runner: Runner = field(default_factory=Runner)

    def spectra(self, order: int) -> NDArray[np.float64]:
        """Return a row of 512 values of log10 power for each segment."""
        return lpc_spectra(self.vowels.lpc[order])

    def kept(self, order: int, threshold: float) -> NDArray[np.bool_]:
        """Mark the representative segments."""
        return select_representative(self.spectra(order), self.vowels.segments, threshold=threshold)

    def tables(self, orders: Iterable[int]) -> dict[int, pd.DataFrame]:
        """Return, by order, each segment's labels beside the four metrics of its graph."""
        orders = list(orders)
        metrics = self.runner.map(
            _measure, [(self.vowels.lpc[o],) for o in orders], "Visibility graphs"
        )
        return {
            order: self.vowels.segments.join(each)
            for order, each in zip(orders, metrics, strict=True)
        }

    def table(self, order: int) -> pd.DataFrame:
        """Return one of `tables`."""
        return self.tables([order])[order]

    def takes(self, order: int) -> Takes:
        """Return the segments with the features of all three systems."""
        (features,) = self.runner.map(describe_filters, [(self.vowels.lpc, order)], "Features")
        return Takes(self.vowels.segments, features)

    def fresh_splits(
        self, order: int, threshold: float, *, seed: int, count: int = RUNS
    ) -> list[Split]:
        """Draw splits of the representative segments. A larger count extends a smaller one."""
        kept = self.kept(order, threshold)
        return [
            split_segments(self.vowels.segments, kept, seed=(seed, run)) for run in range(count)
        ]

    def authors_splits(self, order: int, threshold: float) -> list[Split]:
        """Return the ten published splits, if these are the paper's data and settings."""
        published = self.vowels.published
        return (
            published.splits if published and (order, threshold) == (LPC_ORDER, THRESHOLD) else []
        )

    def run(
        self, order: int, splits: Sequence[Split], *, seed: int, permute: bool = False
    ) -> list[Run]:
        """Select, refit and test a forest on each split."""
        jobs = _jobs(self.table(order), splits, seed, permute)
        return self.runner.map(
            run_split, jobs, "Forests on shuffled labels" if permute else "Forests"
        )

    def scores(self, runs: Iterable[Run]) -> pd.DataFrame:
        """Return precision, recall and F1 for each run and speaker."""
        return speaker_scores((run.confusion for run in runs), self.vowels.speakers)

    def importance(self, order: int, runs: Sequence[Run]) -> dict[str, pd.DataFrame]:
        """Return, for each kind of SHAP value, its mean size by run and unit, and by metric."""
        table = self.table(order)
        results = self.runner.map(shap_importance, [(table, run) for run in runs], "SHAP values")
        return {
            kind: importance_table(np.array([each[kind] for each in results]), self.vowels.units)
            for kind in results[0]
        }

    def sweep_orders(self, orders: Iterable[int], threshold: float, *, seed: int) -> pd.DataFrame:
        """Return the macro scores of ten fresh splits at each order that leaves enough segments."""
        return self._sweep("order", {order: (order, threshold) for order in orders}, seed)

    def sweep_thresholds(
        self, order: int, thresholds: Iterable[float], *, seed: int
    ) -> pd.DataFrame:
        """Return the macro scores of ten fresh splits at each threshold that leaves enough."""
        return self._sweep(
            "threshold", {threshold: (order, threshold) for threshold in thresholds}, seed
        )

    def _sweep(
        self, name: str, settings: dict[float, tuple[int, float]], seed: int
    ) -> pd.DataFrame:
        tables = self.tables({order for order, _ in settings.values()})
        jobs = {}
        for value, (order, threshold) in sorted(settings.items()):
            with suppress(TooFewSegments):
                jobs[value] = _jobs(
                    tables[order], self.fresh_splits(order, threshold, seed=seed), seed, False
                )
        if not jobs:
            raise TooFewSegments(
                f"no {name} leaves enough segments to split; try a lower threshold"
            )
        everything = [job for each in jobs.values() for job in each]
        runs = iter(self.runner.map(run_split, everything, f"Forests at each {name}"))
        scores = {
            value: macro(self.scores(next(runs) for _ in each)) for value, each in jobs.items()
        }
        return pd.concat(scores, names=[name])


def _measure(coefficients: NDArray[np.float64]) -> pd.DataFrame:
    return graph_metrics(lpc_spectra(coefficients))


def _jobs(
    table: pd.DataFrame, splits: Sequence[Split], seed: int, permute: bool
) -> list[tuple[pd.DataFrame, Split, int, bool]]:
    seeds = np.random.SeedSequence(seed).generate_state(len(splits)).tolist()
    return [(table, split, own, permute) for split, own in zip(splits, seeds, strict=True)]
