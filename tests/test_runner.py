import os
import pickle
import shutil
import subprocess
import sys
from types import SimpleNamespace

import filelock
import jobs
import numpy as np
import pandas as pd
import pytest
import threadpoolctl
from jobs import fresh

from helpers import InputError
from helpers.runtime import libraries
from helpers.runtime.files import PACKAGE
from helpers.runtime.keys import call_key
from helpers.runtime.runner import Runner
from helpers.runtime.writing import write_whole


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


def test_a_key_follows_every_value_label_and_type_but_not_the_layout_in_memory():
    def key(value):
        return call_key(fresh, (value,))

    array = np.arange(6.0).reshape(2, 3)
    table = pd.DataFrame(array, columns=list("abc")).assign(name=["x", "y"])
    assert key(array) == key(np.asfortranarray(array)) == key(np.repeat(array, 2, axis=1)[:, ::2])
    assert key([array, array]) == key([array, array.copy()])
    assert key(table) == key(pickle.loads(pickle.dumps(table))) == key(pd.DataFrame(dict(table)))
    others = [array, array.T, array.reshape(3, 2), array.view(int), array + 1e-15, array.tolist()]
    others += [table, table.assign(name=["x", "z"]), table.rename(columns={"a": "A"})]
    others += [table.set_axis([1, 2]), table.rename_axis("row"), table[["b", "a", "c", "name"]]]
    others += [table["a"], np.array(["a", "b"]), np.array(["a", "c"]), np.array([]), 1, 1.0, True]
    assert len(set(map(key, others))) == len(others)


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


def test_a_job_gets_one_thread_so_that_even_its_rounding_is_the_same_with_any_workers():
    work = [(n,) for n in range(4)]
    with threadpoolctl.threadpool_limits(2):
        for workers in (1, 2, 1):
            assert Runner(workers=workers).map(jobs.threads, work, "x") == [{1}] * 4
        sums = [Runner(workers=n).map(jobs.long_sum, work, "x") for n in (1, 2)]
        assert jobs.threads(0) == {2}
    assert sums[0] == sums[1]


def test_only_a_new_or_changed_file_is_read_again_wherever_the_folder_is(tmp_path):
    runner, folder = Runner(tmp_path / "cache"), tmp_path / "here"
    folder.mkdir()
    for name in "abc":
        (folder / name).write_text(name)
    a, b, _ = runner.map_files(jobs.read, sorted(folder.iterdir()), "x")
    folder = folder.rename(tmp_path / "there")
    for name in "cd":
        (folder / name).write_text(name.upper())
    *kept, c, d = runner.map_files(jobs.read, sorted(folder.iterdir()), "x")
    assert (kept, c[0], d[0]) == ([a, b], "C", "D")


def test_every_bad_file_is_named_and_no_fault_is_remembered(tmp_path):
    paths = [tmp_path / name for name in ("good", "one", "twin", "missing")]
    for path, text in zip(paths, ("good", "bad", "bad"), strict=False):
        path.write_text(text)
    with pytest.raises(InputError) as error:
        Runner(tmp_path / "cache").map_files(jobs.read, paths, "x")
    assert str(error.value).splitlines() == [f"{path}: it is bad" for path in paths[1:]]
    with pytest.raises(InputError, match="good: it changed during the run"):
        Runner(tmp_path / "cache").map_files(jobs.meddle, paths[:1], "x")
    assert len(list(tmp_path.glob("cache/*/*"))) == 1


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
