"""The form in which the kernels hold an undirected graph.

A node of a smooth spectrum has over a hundred neighbours, but they form only two or three runs
of consecutive indices. The kernels walk those runs and never list the edges.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from helpers.runtime.kernels import kernel


class Adjacency(NamedTuple):
    """Each node's neighbours and the node itself, both as bits and as runs."""

    #: Bit ``v % 64`` of ``bits[v // 64, u]`` is set if ``v`` is ``u`` or one of its neighbours.
    bits: NDArray[np.uint64]
    #: The runs of node ``u`` are ``runs[first[u]:first[u + 1]]``.
    first: NDArray[np.uint32]
    #: The start and stop of each run, as in a slice.
    runs: NDArray[np.uint32]
    degrees: NDArray[np.int64]


def from_bits(bits: NDArray[np.uint64]) -> Adjacency:
    """Complete an adjacency from its bits."""
    return Adjacency(bits, *_find_runs(bits))


def from_matrix(linked: NDArray[np.bool_]) -> Adjacency:
    """Convert a symmetric Boolean matrix, whose diagonal is ignored."""
    n = len(linked)
    padded = np.zeros((n, -(-n // 64) * 64), dtype=bool)
    padded[:, :n] = linked | np.eye(n, dtype=bool)
    words = np.packbits(padded, axis=1, bitorder="little").view("<u8")
    return from_bits(np.ascontiguousarray(words.T))


def to_matrix(graph: Adjacency) -> NDArray[np.bool_]:
    """Return the Boolean adjacency matrix, with an empty diagonal."""
    octets = np.ascontiguousarray(graph.bits.T, dtype="<u8").view(np.uint8)
    linked = np.unpackbits(octets, axis=1, count=len(octets), bitorder="little").view(bool)
    np.fill_diagonal(linked, False)
    return linked


@kernel()
def _find_runs(
    bits: NDArray[np.uint64],
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.int64]]:
    words, n = bits.shape
    one = np.uint64(1)
    first = np.zeros(n + 1, np.uint32)
    degrees = np.full(n, -1)
    bounds = np.empty(8 * n, np.uint32)
    count = 0
    for node in range(n):
        if count + n + 1 > len(bounds):
            bounds = np.concatenate((bounds, bounds))
        carry = np.uint64(0)
        for w in range(words):
            word = bits[w, node]
            changes = word ^ ((word << one) | carry)
            carry = word >> np.uint64(63)
            while changes:
                lowest: np.uint64 = trailing_zeros(changes)  # type: ignore[call-arg]
                bounds[count] = 64 * w + np.int64(lowest)
                count += 1
                changes &= changes - one
        if carry:
            bounds[count] = n
            count += 1
        first[node + 1] = count // 2
        for i in range(2 * np.int64(first[node]), count, 2):
            degrees[node] += np.int64(bounds[i + 1] - bounds[i])
    return first, bounds[:count].reshape(-1, 2), degrees
