import os
import shutil
import subprocess
import sys
import uuid
from types import SimpleNamespace

import filelock
import numpy as np
import pytest

from helpers.runtime import libraries
from helpers.runtime.files import PACKAGE
from helpers.runtime.runner import Runner
from helpers.runtime.writing import write_whole


def fresh(*arguments):
    """Return something new at each call, which shows when a result was computed again."""
    return uuid.uuid4()


def test_results_are_filed_by_content(tmp_path):
    seen = []
    runner = Runner(tmp_path, progress=lambda *step: seen.append(step))
    a, b, c, again = runner.map(
        fresh, [(np.ones(3), 1), (np.ones(3), 2), (np.zeros(3), 1), (np.ones(3), 1)], "x"
    )
    assert len({a, b, c}) == 3
    assert again == a
    assert runner.map(fresh, [(np.zeros(3), 1), (np.ones(3), 2)], "x") == [c, b]
    assert seen == [("x", done, 3) for done in range(4)]


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b"", lambda b: b[:-20] + bytes([b[-20] ^ 1]) + b[-19:]]
)
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    runner = Runner(tmp_path)
    first = runner.map(fresh, [()], "x")
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(damage(entry.read_bytes()))
    second = runner.map(fresh, [()], "x")
    assert first != second == runner.map(fresh, [()], "x")


def test_an_edit_to_the_code_or_a_new_library_retires_results_but_a_new_figure_does_not(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "helpers", ignore=shutil.ignore_patterns("__pycache__"))
    program = (
        "import pathlib, uuid; from helpers.runtime.runner import Runner;"
        "print(Runner(pathlib.Path('cache')).map(uuid.uuid4, [()], 'x'))"
    )

    def result_after_editing(name):
        with (tmp_path / name).open("a") as file:
            file.write("# edited\n")
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=environment
        )

    first = result_after_editing("notes.txt")
    assert result_after_editing("helpers/figures/style.py") == first
    second = result_after_editing("helpers/graphs/counting.py")
    assert len({first, second, result_after_editing("numpy-99.dist-info")}) == 3


def test_a_process_that_has_seen_two_versions_of_the_code_stores_nothing(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "helpers", ignore=shutil.ignore_patterns("__pycache__"))
    program = (
        "import os, pathlib, uuid, helpers; os.utime('helpers/spectra/lpc.py', (0, 0));"
        "from helpers.runtime.runner import Runner;"
        "Runner(pathlib.Path('cache')).map(uuid.uuid4, [()], 'x')"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    assert not (tmp_path / "cache").exists()


def test_workers_keep_the_order_of_the_jobs():
    assert Runner(workers=2).map(pow, [(n, 2) for n in range(20)], "x") == [
        n * n for n in range(20)
    ]


def test_a_failed_write_keeps_the_old_file_and_leaves_no_part(tmp_path):
    write_whole(tmp_path / "file", b"old")
    with pytest.raises(TypeError):
        write_whole(tmp_path / "file", "not bytes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_librosa_is_loaded_under_a_lock_that_other_processes_wait_for(tmp_path, monkeypatch):
    def importing(name):
        (lock,) = tmp_path.glob("*.lock")
        with pytest.raises(filelock.Timeout):
            filelock.FileLock(lock).acquire(blocking=False)
        loaded.append(name)

    loaded = []
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(libraries, "importlib", SimpleNamespace(import_module=importing))
    libraries.load_librosa.__wrapped__()
    assert "librosa.core.pitch" in loaded
