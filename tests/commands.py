"""Run the installed commands as a user does."""

import io
import os
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import joblib
import pytest

from helpers import cli

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent


def run(command, *words, cwd=ROOT, status=0, **environment):
    """Return what the command printed, having checked its exit status."""
    result = subprocess.run(
        [BIN / command, *map(str, words)],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert result.returncode == status, result.stdout
    return result.stdout


def speakerbook(*words, status=0):
    """Run the command in this process, which saves its start, and return both of its streams."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch("sys.argv", ["speakerbook", *map(str, words)]),
        patch.dict(os.environ),
        patch("signal.signal"),
        joblib.parallel_config("sequential"),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        cli.main()
    assert stop.value.code == status, err.getvalue()
    return out.getvalue(), err.getvalue()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
