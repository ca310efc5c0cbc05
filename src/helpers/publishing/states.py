"""Every state of a figure, packed into HTML that `static/explore.js` unpacks.

States differ little, so each distinct array, trace and layout is stored once, in a pool.
"""

import base64
import gzip
import json
from collections.abc import Callable
from html import escape
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from IPython.display import Audio
from numpy.typing import NDArray
from plotly.io.json import to_json_plotly

#: Samples and their rate.
Sound = tuple[NDArray[np.float64], int]

#: Plotly's toolbar is off because it covers the legend, and can offer to upload the figure.
CONFIG = {"displayModeBar": False, "responsive": True}


class Slider(NamedTuple):
    """One argument of a figure function, and the values that the reader can give it."""

    name: str
    label: str
    values: list[Any]
    #: The index of the first value shown.
    start: int


def static_html(
    draw: Callable[..., go.Figure],
    sound: Callable[..., Sound] | None,
    sliders: list[Slider],
    caption: str,
) -> str:
    """Draw every combination of the sliders' values, and return a self-contained figure element."""
    pool, states = _Pool(), []
    for values in product(*(slider.values for slider in sliders)):
        state = {slider.name: value for slider, value in zip(sliders, values, strict=True)}
        figure = draw(**state)
        parts = {
            "data": [trace.to_plotly_json() for trace in figure.data],
            "layout": figure.layout.to_plotly_json(),
        }
        states.append(pool.add(parts | {"sound": audio_source(sound(**state)) if sound else None}))
    payload = {
        "pool": [json.loads(entry) for entry in pool.entries],
        "states": states,
        "labels": [[str(value) for value in slider.values] for slider in sliders],
        "config": CONFIG,
    }
    packed = base64.b64encode(
        gzip.compress(json.dumps(payload, separators=(",", ":")).encode(), 6, mtime=0)
    ).decode()
    controls = "".join(
        f"<label><span>{escape(slider.label)}</span>"
        f'<input type="range" min="0" max="{len(slider.values) - 1}" value="{slider.start}" '
        f'aria-label="{escape(slider.label)}" autocomplete="off"><output></output></label>'
        for slider in sliders
    )
    player = '<audio controls aria-label="The sound in this figure"></audio>' if sound else ""
    return (
        f'<figure class="explore"><div class="explore-controls">{controls}{player}</div>'
        f'<div class="explore-plot" role="img" aria-label="{escape(caption)}" '
        f'style="height: {figure.layout.height or 450}px"></div>'
        f"<figcaption>{escape(caption)}</figcaption>"
        f'<script type="application/octet-stream">{packed}</script></figure>'
    )


def audio_source(sound: Sound) -> str:
    """Return a sound as a WAV file in a data URL."""
    samples, sr = sound
    return str(Audio(samples, rate=sr, normalize=False).src_attr())


class _Pool:
    """Distinct JSON values. A value inside another is replaced by ``{"@": its index}``."""

    def __init__(self) -> None:
        self.entries: dict[str, int] = {}
        self._arrays: dict[tuple[str, bytes], Any] = {}

    def add(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iuf":
            key = value.dtype.str, value.tobytes()
            if key not in self._arrays:
                self._arrays[key] = self._store(_pack(value))
            return self._arrays[key]
        if isinstance(value, dict):
            return self._store({name: self.add(item) for name, item in value.items()})
        if isinstance(value, list | tuple | np.ndarray):
            return self._store([self.add(item) for item in value])
        return value

    def _store(self, value: Any) -> dict[str, int]:
        return {"@": self.entries.setdefault(to_json_plotly(value), len(self.entries))}


def _pack(array: NDArray[Any]) -> Any:
    """Write rounded numbers as whole-number steps, which are small on a smooth curve."""
    present = np.isfinite(array)
    values = array[present].astype(np.float64)
    if np.abs(values).max(initial=0) < 1e9:
        for scale in (10**decimals for decimals in range(7)):
            whole = np.round(values * scale)
            if np.array_equal((whole / scale).astype(array.dtype), values):
                steps = np.full(len(array), None)
                steps[present] = np.diff(whole.astype(np.int64), prepend=0)
                return {"@steps": steps.tolist(), "scale": scale}
    return array  # Plotly's encoder writes NaN as null.
