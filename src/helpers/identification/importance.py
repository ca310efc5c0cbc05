"""Which features a run's forest relies on, by SHAP values."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.identification.forest import refit
from helpers.identification.runs import Run
from helpers.identification.splits import Vectors, combine
from helpers.settings import METRICS

#: Vectors a speaker. The cost of interventional values grows with the product of the two.
EXPLAINED = 30
BACKGROUND = 10


def shap_importance(table: pd.DataFrame, run: Run) -> dict[str, NDArray[np.float64]]:
    """Return mean |SHAP| over test vectors and speakers' outputs, by unit and metric.

    The result has both kinds: "interventional", against a background of training and validation
    vectors, and "path-dependent".
    """
    import shap

    train, validation, test = combine(table, run.split, seed=run.seed)
    forest = refit(run.grid, train, validation, seed=run.seed)
    background = np.concatenate([_sample(part, BACKGROUND // 2) for part in (train, validation)])
    masker = shap.maskers.Independent(background, max_samples=len(background))
    explainers = {
        "interventional": shap.TreeExplainer(forest, masker, feature_perturbation="interventional"),
        "path-dependent": shap.TreeExplainer(forest, feature_perturbation="tree_path_dependent"),
    }
    rows = _sample(test, EXPLAINED)
    return {
        kind: np.abs(explainer.shap_values(rows)).mean(axis=(0, 2)).reshape(-1, len(METRICS))
        for kind, explainer in explainers.items()
    }


def importance_table(values: NDArray[np.float64], units: list[str]) -> pd.DataFrame:
    """Label an array of runs by units by metrics."""
    index = pd.MultiIndex.from_product([range(len(values)), units], names=["run", "unit"])
    return pd.DataFrame(values.reshape(len(index), -1), index, list(METRICS))


def _sample(vectors: Vectors, each: int) -> NDArray[np.float32]:
    """Take each speaker's first vectors, which are a random sample because all are random."""
    return np.concatenate(
        [vectors.X[vectors.y == speaker][:each] for speaker in np.unique(vectors.y)]
    )
