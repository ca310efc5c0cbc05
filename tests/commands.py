"""Run the installed commands as a user does."""

import os
import subprocess
import sys
from pathlib import Path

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
