"""Time our kernels beside their peers, on one thread, after compilation, and compare answers."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import igraph
import numpy as np
import ts2vg
from report import report, wants_saving
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from threadpoolctl import threadpool_limits

from helpers import graph_metrics
from helpers.identification.forest import refit, score_grid
from helpers.identification.splits import combine
from helpers.identification.study import Study
from helpers.publishing import open_study
from helpers.settings import DEPTHS, LPC_ORDER, THRESHOLD, TREE_COUNTS

Row = dict[str, str]
SPLITS = 5


def timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def row(work: str, peer: str, ours: float, theirs: float, answers: str) -> Row:
    return {
        "Work": work,
        "Peer": peer,
        "Ours (ms)": f"{1000 * ours:.2f}" if ours < 0.01 else f"{1000 * ours:.0f}",
        "Peer (ms)": f"{1000 * theirs:.1f}" if theirs < 0.1 else f"{1000 * theirs:.0f}",
        "Times faster": f"{theirs / ours:.0f}",
        "Answers": answers,
    }


def peer_metrics(series: np.ndarray) -> list[float]:
    graph = igraph.Graph(len(series), ts2vg.NaturalVG().build(series).edges)
    try:
        modularity = graph.community_leading_eigenvector().modularity
    except igraph.InternalError:  # Its eigensolver gives up on some graphs.
        modularity = np.nan
    clustering = graph.transitivity_avglocal_undirected(mode="zero")
    return [graph.density(), graph.average_path_length(), clustering, modularity]


def metrics(name: str, rows: np.ndarray) -> Row:
    graph_metrics(rows[:1])
    ours, our_values = timed(graph_metrics, rows)
    theirs, their_values = timed(lambda: [peer_metrics(series) for series in rows])
    equal = np.isclose(our_values, their_values, rtol=0, atol=1e-9)
    assert equal[:, :3].all()
    answers = f"Q equal on {equal[:, 3].sum()} of {len(rows)}, the rest on all"
    return row(
        f"Four metrics, {name}", "ts2vg + igraph", ours / len(rows), theirs / len(rows), answers
    )


def model_selection(study: Study) -> Iterator[Row]:
    table, measured = study.table(LPC_ORDER), []
    grid = {"max_depth": DEPTHS, "n_estimators": TREE_COUNTS}
    for seed, split in enumerate(study.fresh_splits(LPC_ORDER, THRESHOLD, seed=0, count=SPLITS)):
        train, validation, test = combine(table, split, seed=seed)
        X, y = map(np.concatenate, zip(train, validation, strict=True))
        folds = PredefinedSplit([-1] * len(train.y) + [0] * len(validation.y))
        score_grid(train, validation, seed=seed)
        searching, scores = timed(score_grid, train, validation, seed=seed)
        refitting, forest = timed(refit, scores, train, validation, seed=seed)
        search = GridSearchCV(RandomForestClassifier(random_state=seed), grid, cv=folds)
        total, _ = timed(search.fit, X, y)
        measured.append(
            [
                (searching, total - search.refit_time_, scores.max(axis=None), search.best_score_),
                (searching + refitting, total, forest.score(*test), search.score(*test)),
            ]
        )
    kinds = ("Model selection", "Best validation"), ("Model selection and refit", "Test")
    for (work, part), (ours, theirs, *accuracy) in zip(
        kinds, np.mean(measured, axis=0), strict=True
    ):
        answers = "{} accuracy {:.3f}; the peer's {:.3f}".format(part, *accuracy)
        yield row(f"{work}, one split", "GridSearchCV", ours, theirs, answers)


def main() -> None:
    save = wants_saving(__doc__)
    study = open_study("spanish-vowels" if save else "auto")
    rng = np.random.default_rng(0)
    with threadpool_limits(1):
        rows = [metrics("512-point spectrum", study.spectra(LPC_ORDER)[::5])]
        for length, count in ((100, 200), (5000, 3)):
            noise = rng.normal(size=(count, length))
            rows.append(metrics(f"{length} points of noise", noise))
            rows.append(metrics(f"{length}-step random walk", noise.cumsum(axis=1)))
        rows += model_selection(study)
    report("kernel_speed", rows, save)


if __name__ == "__main__":
    main()
