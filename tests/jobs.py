"""Jobs that other processes can import."""

import os
import time
import uuid

import numpy as np
import threadpoolctl

from helpers import InputError


def fresh(*arguments):
    """Return something new at each call, which shows when a result was computed again."""
    return uuid.uuid4()


def read(path, digest):
    if not path.exists() or path.read_text() == "bad":
        raise InputError(f"{path}: it is bad")
    return path.read_text(), uuid.uuid4()


def meddle(path, digest):
    path.write_text("changed")


def threads(number):
    return {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}


def long_sum(seed):
    values = np.random.default_rng(seed).normal(size=10**6)
    return values @ values


def slow_total(values, folder):
    """Leave this process's id in the folder, and take a while."""
    (folder / f"{os.getpid()} {uuid.uuid4()}").touch()
    time.sleep(0.2)
    return values.sum()


def die(number):
    os._exit(1)
