"""The papers' long steps beside the same steps in stock libraries, on one thread."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
import numpy as np
import peers
from measuring import Row, allocated, timed

from helpers import Reading, graph_metrics, track_formants
from helpers.corpora.choice import SPANISH
from helpers.corpora.spanish import read_spanish_vowels
from helpers.identification.forest import score_grid
from helpers.identification.runs import run_split
from helpers.identification.splits import combine
from helpers.identification.study import Study
from helpers.runtime.runner import Runner
from helpers.settings import LPC_ORDER, LPC_ORDERS, RUNS, THRESHOLD, THRESHOLDS
from helpers.verification.experiments import speech
from helpers.verification.ols import fit_line, prepared, regress_all

#: The stock pipeline is timed on this many splits, and on one graph in this many.
SPLITS, STRIDE = 4, 50
SEED = 2027


def identification(scratch: Path) -> Iterator[Row]:
    study = Study(read_spanish_vowels(inputs.corpus(SPANISH)))
    table, searches, runs = study.table(LPC_ORDER), [], []
    for seed, split in enumerate(study.fresh_splits(LPC_ORDER, THRESHOLD, seed=SEED, count=SPLITS)):
        train, validation, test = combine(table, split, seed=seed)
        searching, running = (
            partial(score_grid, train, validation, seed=seed),
            partial(run_split, table, split, seed),
        )
        run = running()
        fitting, search = timed(partial(peers.grid_search, train, validation, seed))
        testing, accuracy = timed(partial(search.score, *test))
        best, right = run.grid.max(axis=None), run.confusion.trace() / run.confusion.sum()
        searches.append(
            (timed(searching)[0], fitting - search.refit_time_, best, search.best_score_)
        )
        runs.append((timed(running)[0], fitting + testing, right, accuracy))
    for work, kind, call, measured in (
        ("Model selection", "Best validation", searching, searches),
        ("With the refit and the test", "Test", running, runs),
    ):
        ours, a_split, *scores = np.mean(measured, axis=0)
        answers = "{} accuracy {:.3f}; the peer's {:.3f}".format(kind, *scores)
        yield Row(
            "methods",
            work,
            "A split",
            ours,
            allocated(call),
            None,
            "GridSearchCV",
            a_split,
            answers,
        )

    def explained(study: Study) -> None:
        splits = study.fresh_splits(LPC_ORDER, THRESHOLD, seed=SEED)
        study.importance(LPC_ORDER, study.run(LPC_ORDER, splits, seed=SEED))

    def sweeps(study: Study) -> None:
        study.sweep_orders(LPC_ORDERS, THRESHOLD, seed=SEED)
        study.sweep_thresholds(LPC_ORDER, THRESHOLDS, seed=SEED)

    fresh = Study(study.vowels, Runner(scratch / "timed"))
    sweeping, explaining = (timed(partial(step, fresh), 0)[0] for step in (sweeps, explained))
    filters = [each for order in LPC_ORDERS for each in study.vowels.lpc[order]]
    graphing, theirs = timed(
        lambda: [peers.igraph_metrics(x) for x in peers.spectra(filters[::STRIDE])]
    )
    equal = np.isclose(graph_metrics(peers.spectra(filters[::STRIDE])), theirs, 0, 1e-9).all(axis=1)
    splits = RUNS * (len(LPC_ORDERS) + len(THRESHOLDS) - 1)
    yield Row(
        "methods",
        "The whole study",
        f"{len(filters)} graphs, {splits} splits, and SHAP on {RUNS}",
        sweeping + explaining,
        allocated(partial(sweeps, study)),
        peer="ts2vg, igraph, GridSearchCV",
        theirs=graphing * len(filters) / len(equal) + a_split * splits + explaining,
        answers=f"Metrics equal on {equal.sum()} of {len(equal)}",
    )


def regression() -> Row:
    tracks = [[track_formants(*speech(each)) for each in side] for side in inputs.sentences().acted]

    def loop() -> np.ndarray:
        ys, xs = ([dict(prepared(each, Reading()).items()) for each in side] for side in tracks)
        ys, xs = ([{n: t.to_numpy() for n, t in each.items()} for each in s] for s in (ys, xs))
        p = np.full((len(ys), len(xs), 19), np.nan)
        for i, j in np.ndindex(p.shape[:2]):
            for name in ys[i].keys() & xs[j].keys():
                x, y = xs[j][name], ys[i][name]
                p[i, j, int(name[1:])] = fit_line(np.array([x[: len(y)], y[: len(x)]])).f_pvalue
        return p

    batch = partial(regress_all, *tracks, Reading())
    (ours, found), (theirs, p) = timed(batch), timed(loop)
    answers = f"p within {np.nanmax(np.abs(found.p - p[..., : found.p.shape[2]])):.0e}"
    given = f"{p[..., 0].size} pairs"
    return Row(
        "methods",
        "The OLS test",
        given,
        ours,
        allocated(batch),
        None,
        "statsmodels",
        theirs,
        answers,
    )


def rows(scratch: Path) -> Iterator[Row]:
    yield from identification(scratch)
    yield regression()
