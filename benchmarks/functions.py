"""Each public function on a small and a large input, beside its fastest peer, on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import igraph
import inputs
import librosa
import networkx as nx
import noisereduce
import numpy as np
import parselmouth
import peers
from measuring import Row, allocated, timed
from statsmodels.api import OLS, add_constant

import helpers
from helpers.runtime.libraries import load_librosa
from helpers.spectra.formants import PaperSettings, frame_filters
from helpers.verification.ols import paired

Work = Callable[[], Any]


def gap(ours: Any, theirs: Any) -> str:
    largest = np.abs(np.subtract(ours, theirs, dtype=float)).max()
    return f"Within {largest:.0e}" if largest else "Equal"


def race(
    section: str,
    work: str,
    given: str,
    ours: Work,
    peer: str = "",
    theirs: Work | None = None,
    answers: Callable[[Any, Any], str] = gap,
) -> Row:
    """Time both sides after a first call of ours, which may compile."""
    ours()
    seconds, answer = timed(ours)
    row = Row(section, work, given, seconds, allocated(ours))
    if theirs is None:
        return row
    their_seconds, their_answer = timed(theirs, patience=3)
    return row._replace(peer=peer, theirs=their_seconds, answers=answers(answer, their_answer))


def graphs(given: str, rows: np.ndarray, *, everything: bool) -> Iterator[Row]:
    def each(function: Callable[[np.ndarray], Any], count: int | None = None) -> Work:
        return lambda: [function(series) for series in rows[:count]]

    def metrics_agree(ours: Any, theirs: Any) -> str:
        equal = np.isclose(ours, theirs, rtol=0, atol=1e-9)
        assert equal[:, :3].all()
        return "Equal" if equal.all() else f"Q equal on {equal[:, 3].sum()}, the rest on all"

    def their_communities(series: np.ndarray) -> Any:
        return peers.communities(igraph.Graph(len(series), peers.built(series).edges))

    def edges_agree(ours: Any, theirs: Any) -> str:
        edges = ([graph.edges for graph in side] for side in (ours, theirs))
        return f"Equal on {sum(map(nx.utils.edges_equal, *edges))}"

    def partitions_agree(ours: Any, theirs: Any) -> str:
        pairs = zip(ours, theirs, strict=True)
        apart = [b is None or igraph.compare_communities(a.tolist(), b) > 1e-9 for a, b in pairs]
        return f"Equal on {apart.count(False)}"

    def run(work: str, *sides: Any, count: int = len(rows)) -> Row:
        return race("graphs", work, f"{count} {given}", *sides)

    metrics, degrees = (
        partial(f, rows) for f in (helpers.graph_metrics, helpers.visibility_degrees)
    )
    yield run("graph_metrics", metrics, "ts2vg + igraph", each(peers.igraph_metrics), metrics_agree)
    their_degrees = each(lambda series: peers.built(series, only_degrees=True).degrees)
    yield run("visibility_degrees", degrees, "ts2vg", their_degrees)
    if not everything:
        return
    few = min(len(rows), 10)
    if rows.shape[1] <= 512:
        labels = each(helpers.visibility_communities, few)()
        yield run(
            "graph_metrics",
            lambda: helpers.graph_metrics(rows[:few]),
            "ts2vg + bctpy",
            lambda: list(map(peers.bctpy_metrics, rows, labels)),
            metrics_agree,
            count=few,
        )
    for ours, peer, theirs, agree in (
        (helpers.visibility_matrix, "ts2vg", lambda x: peers.built(x).adjacency_matrix(), gap),
        (helpers.visibility_graph, "ts2vg", lambda x: peers.built(x).as_networkx(), edges_agree),
        (helpers.visibility_communities, "ts2vg + igraph", their_communities, partitions_agree),
    ):
        yield run(ours.__name__, each(ours, few), peer, each(theirs, few), agree, count=few)


def roots_gap(samples: np.ndarray, sr: int, tracks: Any) -> str:
    """Compare every twentieth frame with `np.roots`."""
    (window, step, order), worst = PaperSettings().framing(sr), 0.0
    filters = frame_filters(samples, step * np.arange(0, len(tracks), 20), window, order)
    for found, coefficients in zip(tracks.to_numpy()[::20, 1:], filters, strict=True):
        roots = np.roots(coefficients)
        roots = roots[(roots.imag > 0) & (np.abs(roots) > np.exp(-np.pi * 400 / sr))]
        hertz = np.sort(np.angle(roots)) * sr / (2 * np.pi)
        gaps = found[np.isfinite(found)] - hertz[hertz > 90][:19]
        worst = max(worst, np.abs(gaps).max(initial=0))
    return f"Within {worst:.0e} Hz of np.roots"


def tracks(samples: np.ndarray, sr: int) -> Iterator[Row]:
    given, sound = f"{len(samples) / sr:.0f} s at {sr // 1000} kHz", parselmouth.Sound(samples, sr)
    for work, ours, theirs, answers in (
        (
            "track_formants, paper",
            lambda: helpers.track_formants(samples, sr),
            lambda: peers.praat_like_the_paper(samples, sr),
            lambda found, _: roots_gap(samples, sr, found),
        ),
        (
            "track_formants, phonetic",
            lambda: helpers.track_formants(samples, sr, "phonetic"),
            sound.to_formant_burg,
            lambda *_: "See the errors above",
        ),
        (
            "track_pitch",
            lambda: helpers.track_pitch(samples, sr),
            lambda: sound.to_pitch(0.01, 60, 500).selected_array["frequency"],
            lambda a, b: (
                f"Median {a['pitch'].median():.0f} Hz; the peer's {np.median(b[b > 0]):.0f}"
            ),
        ),
    ):
        yield race("sound", work, given, ours, "Praat", theirs, answers)
    pair = [helpers.track_formants(half, sr) for half in np.array_split(samples, 2)]
    columns = paired(*pair, helpers.Reading()).values()
    yield race(
        "sound",
        "regress_tracks",
        f"The halves of {given}",
        lambda: helpers.regress_tracks(*pair)["r2"],
        "statsmodels",
        lambda: [OLS(y, add_constant(x)).fit().rsquared for x, y in columns],
    )


def recordings(seconds: int, scratch: Path) -> Iterator[Row]:
    run, given = partial(race, "sound"), f"{seconds} s"
    path = inputs.save(scratch / "word.wav", inputs.repeated_word(seconds, 44100, 7), 44100)
    samples, sr = helpers.load_audio(path, 11025)
    yield run(
        "load_audio",
        f"{given}, resampled",
        lambda: helpers.load_audio(path, sr)[0],
        "librosa",
        lambda: librosa.load(path, sr=sr)[0][: len(samples)],
    )
    yield run(
        "segment_recording",
        given,
        lambda: helpers.segment_recording(samples, sr).takes,
        "noisereduce + librosa",
        lambda: librosa.effects.split(noisereduce.reduce_noise(samples, sr), top_db=30),
        lambda ours, theirs: f"{len(ours)} takes; the peer's {len(theirs)}",
    )
    pieces = samples[: len(samples) // 4000 * 4000].reshape(-1, 4000)
    given, filters = f"{len(pieces)} segments", helpers.lpc_coefficients(pieces)
    fit, their_fit = partial(helpers.lpc_coefficients, pieces), partial(librosa.lpc, order=13)
    yield run("lpc_coefficients", given, fit, "librosa", lambda: list(map(their_fit, pieces)))
    ours, theirs = (partial(f, filters) for f in (helpers.lpc_spectra, peers.spectra))
    yield run("lpc_spectra", given, ours, "SciPy", theirs)


def measures(count: int, rng: np.random.Generator) -> Iterator[Row]:
    first, second = rng.integers(300, size=(2, count))
    second = np.where(rng.random(count) < 0.1, first, second)
    same, given = first == second, f"{count:,} trials"
    scores = rng.normal(2 * same - 1, 0.8)
    for name in ("eer", "cllr", "cllr_min"):
        ours, theirs = (partial(getattr(side, name), scores, same) for side in (helpers, peers))
        yield race("measures", name, given, ours, "scikit-learn", theirs)
    yield race("measures", "fit_calibration", given, lambda: helpers.fit_calibration(scores, same))
    yield race("measures", "performance", given, lambda: helpers.performance(scores, first, second))


def rows(scratch: Path) -> Iterator[Row]:
    load_librosa()
    rng = np.random.default_rng(2027)
    frames = inputs.speech(30, 11025)[: 100 * 3000].reshape(100, -1)
    spectra = helpers.lpc_spectra(helpers.lpc_coefficients(frames))
    yield from graphs("spectra of 512 points", spectra, everything=True)
    for length, count in ((100, 200), (1000, 20), (5000, 3)):
        noise = rng.normal(size=(count, length))
        yield from graphs(f"series of {length} noisy points", noise, everything=length == 5000)
        yield from graphs(f"walks of {length} steps", noise.cumsum(axis=1), everything=False)
    acted = helpers.load_audio(inputs.sentences().acted.references[17].path)
    yield from tracks(*acted)
    yield from tracks(inputs.speech(60, skip=40), inputs.RATE)
    for seconds in (10, 600):
        yield from recordings(seconds, scratch)
    for count in (1000, 1_000_000):
        yield from measures(count, rng)
