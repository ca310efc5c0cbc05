"""The four metrics that describe a visibility graph."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.graphs.adjacency import Adjacency
from helpers.graphs.communities import find_communities
from helpers.graphs.counting import mean_clustering, mean_distance
from helpers.graphs.visibility import checked_series, visibility
from helpers.settings import METRICS


def graph_metrics(rows: ArrayLike) -> pd.DataFrame:
    """Measure the natural visibility graph of each series.

    Parameters
    ----------
    rows : array of shape (series, n)
        A series a row, each of 2 to 20,000 finite values. A DataFrame keeps its index.

    Returns
    -------
    pandas.DataFrame
        A row for each series: ``density`` (the share of pairs that are linked), ``aspl`` (the
        average shortest path length, in links), ``clustering`` (the mean local coefficient) and
        ``modularity`` (Q of the partition that `visibility_communities` gives).

    Examples
    --------
    >>> graph_metrics([[3, 1, 2, 0], [0, 1, 2, 3]]).round(3)
       density   aspl  clustering  modularity
    0    0.667  1.333       0.583       0.000
    1    0.500  1.667       0.000       0.167
    """
    values = [_measure(visibility(row)) for row in checked_series(rows, "rows", ndim=2)]
    index = rows.index if isinstance(rows, pd.DataFrame) else None
    return pd.DataFrame(np.reshape(values, (-1, len(METRICS))), index, list(METRICS))


def visibility_communities(series: ArrayLike) -> NDArray[np.int64]:
    """Number each point's community from 0, in order of first appearance.

    Examples
    --------
    >>> visibility_communities([0, 1, 2, 3])
    array([0, 0, 1, 1])
    """
    labels, _ = find_communities(visibility(checked_series(series, "series", ndim=1)))
    return np.unique(labels, return_inverse=True)[1]


def _measure(graph: Adjacency) -> tuple[float, float, float, float]:
    n = len(graph.degrees)
    density = graph.degrees.sum() / (n * (n - 1))
    return density, mean_distance(graph), mean_clustering(graph), find_communities(graph)[1]
