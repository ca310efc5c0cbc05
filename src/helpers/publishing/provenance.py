"""The parts of a report that say what went into it."""

import platform
import shlex
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from helpers.audio.channels import Channel
from helpers.publishing.report import Block
from helpers.runtime.files import digest_file
from helpers.verification.reference import Reference
from helpers.verification.system.model import SHIPPED
from helpers.verification.system.speech import CLEAN

MOST_ROWS = 15


def versions(*more: str) -> str:
    """Name the versions of Python, this package and the libraries that a result depends on."""
    libraries = ["speakerbook", *sorted(["av", "numpy", "scikit-learn", "scipy", "soxr", *more])]
    named = [f"Python {platform.python_version()}"] + [f"{n} {version(n)}" for n in libraries]
    return f"Versions: {', '.join(named)}."


def quality_table(files: pd.DataFrame, more: list[str]) -> pd.DataFrame:
    """Format a `recording_table`, keeping some `more` of its columns."""
    columns: dict[str, Any] = {
        "Length (s)": files["seconds"].map("{:.1f}".format),
        "Speech (s)": files["net_speech"].map("{:.1f}".format),
        "SNR (dB)": files["snr_db"].map(lambda snr: "≥ " * (snr >= CLEAN) + f"{snr:.0f}"),
        "Band (Hz)": [f"{a:.0f} to {b:.0f}" for a, b in files[["low_hz", "high_hz"]].to_numpy()],
    }
    return files[more].assign(**columns).set_axis(pd.Index(files["file"], name="File"))


def ignored_blocks(ignored: dict[str, str]) -> list[Block]:
    """List the first few files that were not used, if there are any."""
    table = pd.DataFrame({"Reason": ignored}).rename_axis("File")
    return [f"Files that were ignored: {len(table)}.", table.head(MOST_ROWS)] if ignored else []


def repeat_blocks(
    words: Sequence[str], reference: Reference | None, channel: Channel
) -> list[Block]:
    """Give the command, and the digests and versions of all that it depends on."""
    options = ["--reference", reference.name] if reference else []
    options += [] if channel is None else ["--channel", str(channel)]
    digests = {"Background model": digest_file(SHIPPED)}
    digests |= {"Listing of the reference's files": reference.sha256} if reference else {}
    return [
        f"Command: {shlex.join(['speakerbook', *words, *options])}",
        pd.DataFrame({"SHA-256": digests}).rename_axis("Part"),
        versions("numba"),
    ]
