"""Set our results beside the ones that Bocaccio et al. published."""

import numpy as np
import pandas as pd

from helpers.corpora.vowels import Published
from helpers.identification.scores import confusion, speaker_scores
from helpers.identification.selection import groups
from helpers.identification.study import Study
from helpers.settings import LPC_ORDERS, METRICS, THRESHOLDS

#: Metrics closer than this count as equal.
TOLERANCE = 1e-9

# The authors' mean F1 in the two sweeps of their Figure 5. Quoted: nothing here computes them.
PAPER_F1_BY_ORDER = pd.Series(
    [0.893, 0.932, 0.918, 0.947, 0.928, 0.920, 0.873, 0.880, 0.872, 0.855, 0.866], LPC_ORDERS
)
PAPER_F1_BY_THRESHOLD = pd.Series(
    [0.917, 0.917, 0.917, 0.917, 0.905, 0.912, 0.913, 0.934, 0.947, 0.933], THRESHOLDS
)


def metric_differences(study: Study, published: Published) -> pd.DataFrame:
    """Return the size of the difference in each metric, for each order and segment."""
    differences = {
        order: (table[list(METRICS)] - published.metrics[order]).abs()
        for order, table in study.tables(LPC_ORDERS).items()
    }
    return pd.concat(differences, names=["order", "segment"])


def selection_agreement(study: Study, published: Published) -> pd.DataFrame:
    """Count the segments kept, and the groups that differ, at each published setting."""
    rows = groups(study.vowels.segments).values()
    counts = {}
    for setting, theirs in published.kept.items():
        ours = study.kept(*setting)
        counts[setting] = (
            theirs.sum(),
            ours.sum(),
            sum((ours != theirs)[group].any() for group in rows),
        )
    index = pd.MultiIndex.from_tuples(counts, names=["order", "threshold"])
    return pd.DataFrame(
        list(counts.values()), index, ["paper keeps", "we keep", "groups that differ"]
    )


def published_scores(study: Study, published: Published) -> pd.DataFrame:
    """Score the authors' own predictions, as `Study.scores` does ours."""
    confusions = (
        confusion(np.repeat(np.arange(len(rows)), rows.shape[1]), rows.ravel())
        for rows in published.predictions
    )
    return speaker_scores(confusions, study.vowels.speakers)
