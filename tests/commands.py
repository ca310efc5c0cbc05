"""Run the installed commands as a user does."""

import io
import os
import subprocess
import sys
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
        joblib.parallel_config("sequential"),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        cli.main()
    assert stop.value.code == status, err.getvalue()
    return out.getvalue(), err.getvalue()
