"""Positions at which to draw a visibility graph."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.graphs.visibility import visibility_graph


def force_layout(series: ArrayLike, seed: int) -> NDArray[np.float64]:
    """Return an (x, y) row for each point, by networkx's Fruchterman-Reingold layout."""
    import networkx as nx

    graph = visibility_graph(series)
    positions = nx.spring_layout(graph, iterations=100, seed=seed, method="force")
    return np.array([positions[node] for node in graph], dtype=np.float64)
