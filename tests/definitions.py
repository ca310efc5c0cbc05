"""Slow versions of the graph kernels, written from their definitions."""

from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np

from helpers.graphs.communities import ZERO_ENTRY, reference_vector


def visibility(series):
    """Test every triple in exact arithmetic."""
    y = [Fraction(value) for value in np.asarray(series).tolist()]
    linked = np.zeros((len(y), len(y)), dtype=bool)
    for a, b in combinations(range(len(y)), 2):
        linked[a, b] = linked[b, a] = all(
            (y[c] - y[a]) * (b - a) < (y[b] - y[a]) * (c - a) for c in range(a + 1, b)
        )
    return linked


def communities(linked):
    """Bisect with a dense eigensolver. Also say whether the method ever left a choice open."""
    degrees = linked.sum(axis=1)
    whole = linked - np.outer(degrees, degrees) / degrees.sum()
    pending, found, open_choice = [np.arange(len(linked))], [], False
    while pending:
        group = pending.pop()
        matrix = whole[np.ix_(group, group)]
        matrix -= np.diag(matrix.sum(axis=1))
        values, vectors = np.linalg.eigh(matrix)
        leading = vectors[:, values > values[-1] - 1e-11]
        reference = reference_vector(len(group))
        vector = leading @ (reference @ leading)
        decided = np.abs(vector) > ZERO_ENTRY * np.abs(vector).max()
        open_choice |= values[-1] > 1e-9 and (leading.shape[1] > 1 or not decided.all())
        signs = np.sign(np.where(decided, vector, reference))
        if signs @ matrix @ signs > 1e-9:
            pending += [group[signs > 0], group[signs < 0]]
        else:
            found.append(set(group.tolist()))
    return sorted(found, key=min), open_choice


def metrics(linked):
    graph = nx.from_numpy_array(linked)
    return [
        nx.density(graph),
        nx.average_shortest_path_length(graph),
        nx.average_clustering(graph),
        nx.community.modularity(graph, communities(linked)[0]),
    ]
