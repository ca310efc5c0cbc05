"""The natural visibility graph of a series."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.errors import InputError
from helpers.graphs.adjacency import Adjacency, from_bits, to_matrix
from helpers.runtime.kernels import kernel

if TYPE_CHECKING:
    import networkx as nx

MAX_LENGTH = 20_000

#: A point this close to a sight line, relative to the line's size, lies on it and blocks it.
#: Without the margin, rounding would give a ramp such as ``0.1 * arange(n)`` long edges.
ROUNDING = 4 * float(np.finfo(np.float64).eps)


def visibility_graph(series: ArrayLike) -> "nx.Graph":
    """Build the natural visibility graph of evenly spaced values.

    Two points are linked if every point between them lies strictly below the line that joins
    them. A point that is on the line to within float64 rounding blocks it.

    Parameters
    ----------
    series : array of shape (n,)
        From 2 to 20,000 finite values.

    Returns
    -------
    networkx.Graph
        Node ``i`` stands for ``series[i]``.

    Examples
    --------
    >>> list(visibility_graph([3, 1, 2, 0]).edges)
    [(0, 1), (0, 2), (1, 2), (2, 3)]
    """
    import networkx as nx

    linked = visibility_matrix(series)
    graph = nx.empty_graph(len(linked))
    for node, row in enumerate(linked):
        graph.add_edges_from(
            (node, other) for other in (np.flatnonzero(row[node:]) + node).tolist()
        )
    return graph


def visibility_matrix(series: ArrayLike) -> NDArray[np.bool_]:
    """Return the graph of `visibility_graph` as a Boolean adjacency matrix."""
    return to_matrix(visibility(checked_series(series, "series", ndim=1)))


def visibility(series: NDArray[np.float64]) -> Adjacency:
    """Return the graph of a series that has passed `checked_series`."""
    return from_bits(_sight_lines(series))


def sided_degrees(rows: ArrayLike) -> NDArray[np.int64]:
    """Count the points that each point sees on its left and on its right.

    Parameters
    ----------
    rows : array of shape (series, n)

    Returns
    -------
    array of shape (series, 2, n)

    Examples
    --------
    >>> sided_degrees([[3, 1, 2, 0]])[0]
    array([[0, 1, 2, 1],
           [2, 1, 1, 0]])
    """
    series = checked_series(rows, "rows", ndim=2)
    nodes = np.arange(series.shape[1])
    # In each word of a node's bits, those that stand for the nodes before it.
    before = np.clip(nodes - 64 * np.arange(-(-len(nodes) // 64))[:, None], 0, 64)
    earlier = np.array([2**count - 1 for count in range(65)], np.uint64)[before]
    degrees = np.empty((len(series), 2, len(nodes)), np.int64)
    batch = max(2**18 // earlier.size, 1)
    for start in range(0, len(series), batch):
        bits = np.array([_sight_lines(row) for row in series[start : start + batch]])
        degrees[start : start + batch, 0] = np.bitwise_count(bits & earlier).sum(axis=1)
        degrees[start : start + batch, 1] = np.bitwise_count(bits & ~earlier).sum(axis=1) - 1
    return degrees


def checked_series(values: ArrayLike, name: str, *, ndim: int) -> NDArray[np.float64]:
    """Return one series, or a series a row, ready for `visibility`, or say what is wrong."""
    layout = "1-D" if ndim == 1 else "2-D, with a series of the same length in each row"
    try:
        if np.iscomplexobj(values):
            raise TypeError("take the magnitude of complex values first")
        if isinstance(values, pd.DataFrame | pd.Series):
            array = values.to_numpy(np.float64, na_value=np.nan)
        else:
            array = np.ma.asarray(values, dtype=np.float64).filled(np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be real numbers and {layout}: {error}") from None
    if array.ndim != ndim:
        raise InputError(f"{name} must be {layout}, got shape {array.shape}")
    if not 2 <= array.shape[-1] <= MAX_LENGTH:
        raise InputError(f"a series must have 2 to {MAX_LENGTH:,} values, got {array.shape[-1]:,}")
    finite = np.isfinite(array)
    if not finite.all():
        where = np.unravel_index(finite.argmin(), array.shape)
        kind = "NaN" if np.isnan(array[where]) else "infinite"
        index = ", ".join(map(str, where))
        raise InputError(f"{name}[{index}] is {kind}: a visibility graph needs finite values")
    return np.ascontiguousarray(_without_offset(np.asarray(values), array))


def _without_offset(given: NDArray[Any], floats: NDArray[np.float64]) -> NDArray[np.float64]:
    """Shift each series of whole numbers: they carry no rounding for the margin to cover."""
    if given.dtype.kind in "iu":
        # Subtracting before the cast keeps 64-bit integers, such as timestamps, exact.
        lowest = given.min(axis=-1, keepdims=True)
        floats = (given.astype(np.uint64) - lowest.astype(np.uint64)).astype(np.float64)
    whole = ((floats == np.rint(floats)) & (np.abs(floats) <= 2.0**53)).all(axis=-1, keepdims=True)
    return np.asarray(floats - np.where(whole, floats[..., :1], 0))


@kernel()
def _sight_lines(series: NDArray[np.float64]) -> NDArray[np.uint64]:
    """Sweep right, keeping for each earlier point the slope that a new point must exceed."""
    n = len(series)
    # Scaling by a power of two is exact, and keeps slopes clear of overflow and underflow.
    shift = 960 - int(np.log2(max(np.abs(series).max(), 1e-290)))
    y = series * 2.0 ** (shift // 2) * 2.0 ** (shift - shift // 2)
    per_step = 1.0 / np.arange(n, 0, -1)
    horizon = np.full(n, -np.inf)
    bits = np.zeros(((n + 63) // 64, n), np.uint64)
    seen = np.zeros(len(bits) * 64, np.uint8)
    octets = seen.view(np.uint64)
    for b in range(n):
        height, row, bit = y[b], bits[b >> 6], np.uint64(1) << np.uint64(b & 63)
        inverse = per_step[n - b :]
        for a in range(b):
            slope = (height - y[a]) * inverse[a]
            visible = slope > horizon[a]
            margin = ROUNDING * (abs(height) + n * abs(slope))
            horizon[a] = max(horizon[a], slope + margin * inverse[a])
            row[a] |= bit if visible else np.uint64(0)
            seen[a] = visible
        seen[b] = 1
        for w in range((b >> 6) + 1):
            word = np.uint64(0)
            for i in range(8):
                # The product gathers the low bits of eight bytes into its top byte.
                gathered = (octets[8 * w + i] * np.uint64(0x0102040810204080)) >> np.uint64(56)
                word |= gathered << np.uint64(8 * i)
            bits[w, b] = word
    return bits
