"""Name a call by its content, so that equal calls share a cache entry."""

import hashlib
import pickle
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd


def call_key(function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    """Digest a call. `joblib.hash` would too, but takes a second over a large table of names."""
    digest = hashlib.sha256()
    pickler = _ByContent(SimpleNamespace(write=digest.update), 4)
    pickler.fast = True  # An object that recurs is then written as an equal one would be.
    pickler.dump((function.__module__, function.__qualname__, arguments))
    return digest.hexdigest()[:40]


class _ByContent(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Leave out how an array or a table lies in memory."""
        if isinstance(value, pd.DataFrame):
            return slice, ("table", value.index, list(value.items()))
        if isinstance(value, pd.Series | pd.Index):
            labels = value.index if isinstance(value, pd.Series) else list(value.names)
            return slice, (str(value.dtype), labels, value.to_numpy())
        if isinstance(value, np.ndarray):
            flat = value.ravel()
            content = flat.tolist() if value.dtype.hasobject else hashlib.sha256(flat.data).digest()
            return slice, (str(value.dtype), value.shape, content)
        return NotImplemented
