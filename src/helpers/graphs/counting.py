"""Triangles and shortest paths, counted 64 nodes at a time."""

import numpy as np
from numpy.typing import NDArray

from helpers.graphs.adjacency import Adjacency
from helpers.runtime.kernels import kernel


def mean_clustering(graph: Adjacency) -> float:
    """Average the local clustering coefficients; a node with one neighbour counts as 0."""
    return _mean_clustering(*graph)


def mean_distance(graph: Adjacency) -> float:
    """Average the shortest path lengths between distinct nodes of a connected graph."""
    n = len(graph.degrees)
    return int(_total_distance(graph.bits, graph.first, graph.runs)) / (n * (n - 1))


@kernel()
def _popcount(x: np.uint64) -> np.int64:
    """Count set bits, in the form that LLVM turns into one instruction."""
    x = x - ((x >> np.uint64(1)) & np.uint64(0x5555555555555555))
    x = (x & np.uint64(0x3333333333333333)) + ((x >> np.uint64(2)) & np.uint64(0x3333333333333333))
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((x * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel()
def _mean_clustering(
    bits: NDArray[np.uint64],
    first: NDArray[np.uint32],
    runs: NDArray[np.uint32],
    degrees: NDArray[np.int64],
) -> float:
    words, n = bits.shape
    total = 0.0
    for node in range(n):
        k = degrees[node]
        if k < 2:
            continue
        ones = np.int64(0)
        for w in range(words):
            mine = bits[w, node]
            if mine:
                for r in range(first[node], first[node + 1]):
                    for other in range(np.uint64(runs[r, 0]), np.uint64(runs[r, 1])):
                        ones += _popcount(mine & bits[w, other])
        # The count took in the diagonal, and the node's own row and column.
        total += (ones - 3 * k - 1) / (k * (k - 1))
    return float(total / n)


@kernel()
def _total_distance(
    bits: NDArray[np.uint64], first: NDArray[np.uint32], runs: NDArray[np.uint32]
) -> np.int64:
    """Search breadth first from 64 sources at once, one to a bit."""
    words, n = bits.shape
    reached = np.empty(n, np.uint64)
    offered = np.empty(n, np.uint64)
    touched = np.empty(words, np.bool_)
    frontier = np.empty(n, np.uint32)
    arrivals = np.empty(n, np.uint64)
    total, one = np.int64(0), np.uint64(1)
    for w in range(words):
        sources = min(64, n - 64 * w)
        reached[:] = 0
        for i in range(sources):
            reached[64 * w + i] = np.uint64(1) << np.uint64(i)
        for node in range(n):
            offered[node] = bits[w, node]
        touched[:] = True
        missing = sources * (n - 1)
        for distance in range(1, n):
            size = 0
            for block in range(words):
                if not touched[block]:
                    continue
                touched[block] = False
                for node in range(np.uint64(64 * block), np.uint64(min(n, 64 * block + 64))):
                    new = offered[node] & ~reached[node]
                    reached[node] |= new
                    frontier[size], arrivals[size] = node, new
                    size += new != 0
                    found = _popcount(new)
                    total += distance * found
                    missing -= found
            if missing == 0:
                break
            for i in range(size):
                node, new = frontier[i], arrivals[i]
                for r in range(first[node], first[node + 1]):
                    start, stop = np.uint64(runs[r, 0]), np.uint64(runs[r, 1])
                    # Most runs of a noisy series are this short, and need no loop.
                    offered[start] |= new
                    offered[(start + stop) >> one] |= new
                    offered[stop - one] |= new
                    if stop - start > 3:
                        for other in range(start, stop):
                            offered[other] |= new
                low, high = runs[first[node], 0], runs[first[node + 1] - 1, 1]
                for block in range(np.int64(low) >> 6, (np.int64(high) + 63) >> 6):
                    touched[block] = True
    return total
