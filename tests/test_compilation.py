"""Numba compiles a kernel once, says so, and keeps it wherever it can."""

import os
import subprocess
import sys

import pytest

from helpers.runtime.libraries import COMPILING

KERNELS = """
from helpers.runtime.kernels import kernel

@kernel()
def double(x):
    return 2 * x

@kernel()
def quadruple(x):
    return double(double(x))
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "installed").mkdir()
    (tmp_path / "installed/sums.py").write_text(KERNELS)
    environment = {
        k: v for k, v in os.environ.items() if k not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
    }
    environment |= {"HOME": str(tmp_path / "home"), "SPEAKERBOOK_CACHE": str(tmp_path / "cache")}
    return lambda: subprocess.Popen(
        [sys.executable, "-c", "import sums; assert sums.quadruple(3) == 12"],
        cwd=tmp_path / "installed",
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_of_processes_that_start_together_one_compiles_and_says_so(start):
    said = sorted(process.communicate()[1] for process in [start() for _ in range(3)])
    assert said == ["", "", f"{COMPILING}\n"]


@pytest.mark.skipif(os.name == "nt", reason="HOME does not move the user's cache")
@pytest.mark.parametrize(("blocked", "kept"), [([], "home"), (["home"], "cache")])
def test_a_read_only_install_compiles_once(start, tmp_path, blocked, kept):
    for name in ["installed/__pycache__", *blocked]:  # A file in a folder's place stops even root.
        (tmp_path / name).touch()
    assert [start().communicate()[1] for _ in range(2)] == [f"{COMPILING}\n", ""]
    assert len(list((tmp_path / kept).rglob("*.nbc"))) == 2
