"""Positions at which to draw a visibility graph."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.graphs.visibility import visibility_graph


def force_layout(series: ArrayLike) -> NDArray[np.float64]:
    """Return an (x, y) row for each point, by Kamada and Kawai's spring layout.

    It keeps a valley's nodes apart, where Fruchterman and Reingold's shrinks them to a dot.
    """
    import networkx as nx

    graph = visibility_graph(series)
    distances = dict(nx.all_pairs_shortest_path_length(graph))
    positions = nx.kamada_kawai_layout(graph, dist=distances)
    return np.array([positions[node] for node in graph], dtype=np.float64)
