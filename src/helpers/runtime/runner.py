"""Run pure functions on many cores, and remember their results."""

import gzip
import pickle
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import joblib

from helpers.runtime.files import digest_code, write_whole

T = TypeVar("T")

# Each process files results under the code that it loaded, so an edit in mid-run cannot put
# one version's result under another's name. Nothing cached imports the parts that are skipped.
_CODE = digest_code(skip=("figures", "publishing", "cli.py", "_book"))[:16]


@dataclass(frozen=True)
class Runner:
    """How work is done; it never affects a result. The default is one core and no cache."""

    #: The folder for results.
    cache: Path | None = None
    #: The number of processes, or -1 for one a core.
    workers: int = 1
    #: Called with a label, the jobs done and the jobs in all.
    progress: Callable[[str, int, int], None] = lambda label, done, total: None

    def map(
        self, function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], label: str
    ) -> list[T]:
        """Return ``[function(*job) for job in jobs]``, computing each distinct job at most once.

        The function must be one of this package's, since no other code is part of the key.
        """
        jobs = list(jobs)
        keys = [
            joblib.hash((function.__module__, function.__qualname__, job), "sha1") for job in jobs
        ]
        results: dict[str, T] = {}
        if self.cache:
            for key in set(keys):
                with suppress(OSError, EOFError, zlib.error, pickle.UnpicklingError):
                    results[key] = pickle.loads(
                        gzip.decompress(_entry(self.cache, key).read_bytes())
                    )
        missing = {key: job for key, job in zip(keys, jobs, strict=True) if key not in results}
        if missing:
            self.progress(label, 0, len(missing))
            workers = self.workers if len(missing) > 1 else 1
            finished = joblib.Parallel(workers, return_as="generator_unordered", max_nbytes=None)(
                joblib.delayed(_compute)(function, job, self.cache, key)
                for key, job in missing.items()
            )
            for done, (key, result) in enumerate(finished, start=1):
                results[key] = result
                self.progress(label, done, len(missing))
        return [results[key] for key in keys]


def _entry(cache: Path, key: str) -> Path:
    return cache / _CODE / f"{key}.pickle.gz"


def _compute(
    function: Callable[..., T], job: tuple[Any, ...], cache: Path | None, key: str
) -> tuple[str, T]:
    result = function(*job)
    if cache:
        write_whole(_entry(cache, key), gzip.compress(pickle.dumps(result), compresslevel=1))
    return key, result
