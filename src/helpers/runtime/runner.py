"""Run pure functions on many cores, and remember their results."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import joblib

from helpers.runtime.code import computing_version
from helpers.runtime.files import recall, remember

T = TypeVar("T")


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
        if folder := _folder(self.cache):
            stored = {key: recall(folder / key) for key in set(keys)}
            results = {key: pickle.loads(entry) for key, entry in stored.items() if entry}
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


def _folder(cache: Path | None) -> Path | None:
    """Return the folder for this process's code. A worker's may differ from its parent's."""
    return cache / version if cache and (version := computing_version()) else None


def _compute(
    function: Callable[..., T], job: tuple[Any, ...], cache: Path | None, key: str
) -> tuple[str, T]:
    result = function(*job)
    if folder := _folder(cache):
        remember(folder / key, pickle.dumps(result))
    return key, result
