"""Our functions' work, done with other libraries."""

import bct
import igraph
import numpy as np
import parselmouth
import ts2vg
from scipy.signal import freqz
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss, roc_curve
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from helpers.identification.splits import Vectors
from helpers.settings import DEPTHS, TREE_COUNTS
from helpers.spectra.formants import PaperSettings


def spectra(filters: np.ndarray) -> np.ndarray:
    return np.array([2 * np.log10(np.abs(freqz(1, each, 512)[1])) for each in filters])


def built(series: np.ndarray, **options: bool) -> ts2vg.NaturalVG:
    return ts2vg.NaturalVG().build(series, **options)


def communities(graph: igraph.Graph) -> igraph.VertexClustering | None:
    try:
        return graph.community_leading_eigenvector()
    except igraph.InternalError:  # Its eigensolver gives up on some graphs.
        return None


def igraph_metrics(series: np.ndarray) -> list[float]:
    graph = igraph.Graph(len(series), built(series).edges)
    found = communities(graph)
    clustering = graph.transitivity_avglocal_undirected(mode="zero")
    modularity = np.nan if found is None else found.modularity
    return [graph.density(), graph.average_path_length(), clustering, modularity]


def bctpy_metrics(series: np.ndarray, labels: np.ndarray) -> list[float]:
    """Its search for communities fails on current NumPy, so it only scores the given ones."""
    linked = built(series).adjacency_matrix().astype(float)
    return [
        bct.density_und(linked)[0],
        bct.charpath(bct.distance_bin(linked))[0],
        bct.clustering_coef_bu(linked).mean(),
        bct.modularity_und(linked, kci=labels + 1)[1],
    ]


def grid_search(train: Vectors, validation: Vectors, seed: int) -> GridSearchCV:
    folds = PredefinedSplit([-1] * len(train.y) + [0] * len(validation.y))
    grid = {"max_depth": DEPTHS, "n_estimators": TREE_COUNTS}
    search = GridSearchCV(RandomForestClassifier(random_state=seed), grid, cv=folds)
    return search.fit(*map(np.concatenate, zip(train, validation, strict=True)))


def praat_like_the_paper(samples: np.ndarray, sr: int) -> parselmouth.Formant:
    window, step, order = PaperSettings().framing(sr)
    # Praat's window is twice the length that it is given.
    return parselmouth.Sound(samples, sr).to_formant_burg(
        step / sr, order / 2, sr / 2, window / sr / 2
    )


def eer(scores: np.ndarray, same: np.ndarray) -> float:
    passed, hit, _ = roc_curve(same, scores)
    return np.interp(0, passed + hit - 1, passed)


def cllr(log10_lrs: np.ndarray, same: np.ndarray) -> float:
    return log_loss(same, 1 / (1 + 10**-log10_lrs), sample_weight=_even(same)) / np.log(2)


def cllr_min(scores: np.ndarray, same: np.ndarray) -> float:
    best = IsotonicRegression().fit_transform(scores, same, sample_weight=_even(same))
    return log_loss(same, best.clip(0, 1), sample_weight=_even(same)) / np.log(2)


def _even(same: np.ndarray) -> np.ndarray:
    return np.where(same, 1 / same.sum(), 1 / (~same).sum())
