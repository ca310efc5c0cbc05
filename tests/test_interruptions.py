"""Ctrl-C, a kill, a full disk and a second run leave whole files, and work to carry on from."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import jobs
import psutil
import pytest
from commands import BIN, speakerbook, wait_until
from sounds import VOICES, recording, save_wav

from helpers import InputError
from helpers.publishing.delivery import deliver
from helpers.publishing.output import install
from helpers.runtime.cache import UNUSED_DAYS, recall
from helpers.runtime.runner import Runner
from helpers.runtime.writing import PARTIAL

resource = pytest.importorskip("resource", reason="needs POSIX's signals and limits")


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    """Enough sound for a run to start workers."""
    root = tmp_path_factory.mktemp("voices")
    for n in range(36):
        sound = recording(VOICES[n % 3], "ai"[n % 2], sr=48000, seed=n)
        save_wav(root / f"{n % 3}/{'ai'[n % 2]}_{n}.wav", sound, 48000)
    return root


@pytest.fixture(scope="module")
def expected(voices, tmp_path_factory):
    with start(tmp_path_factory.mktemp("whole"), "study", voices, "--workers", 1) as process:
        return json.loads(process.communicate()[0])


def start(cache, *words):
    return psutil.Popen(
        [BIN / "speakerbook", *map(str, words), "--json"],
        env=os.environ | {"SPEAKERBOOK_CACHE": str(cache)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs inherit an order to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def entries(cache):
    return {path: path.stat().st_mtime_ns for path in cache.glob("results/*/[!.]*")}


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def room_for(size):
    """Let no file grow past this size, which fails a write part-way as a full disk does."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def contents(folder):
    return {
        p.name: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".json"
    }


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_takes_its_workers_with_it_and_the_next_carries_on(
    voices, expected, tmp_path, monkeypatch, how
):
    number = getattr(signal, how)
    with start(tmp_path, "study", voices, "--workers", 2, "--out", tmp_path / "out") as process:
        wait_until(lambda: len(entries(tmp_path)) >= 5)
        workers = process.children()
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if how == "SIGINT" else os.kill)(process.pid, number)
        printed, errors = process.communicate(timeout=60)
    assert process.returncode in (128 + number, -number)
    assert not printed
    assert "Traceback" not in errors
    assert how == "SIGKILL" or "Warning" not in errors
    assert len(workers) >= 2
    wait_until(lambda: all(map(ended, workers)))
    finished = entries(tmp_path)
    assert all(map(recall, finished))
    assert not (tmp_path / "out").exists()
    monkeypatch.setenv("SPEAKERBOOK_CACHE", str(tmp_path))
    assert json.loads(speakerbook("study", voices, "--json")[0]) == expected
    assert finished.items() < entries(tmp_path).items()


def test_two_runs_share_a_cache_and_agree_whatever_their_workers(voices, expected, tmp_path):
    runs = [start(tmp_path, "study", voices, "--workers", count) for count in (2, 3)]
    assert [json.loads(run.communicate()[0]) for run in runs] == [expected] * 2
    assert all(map(recall, tmp_path.glob("results/*/*")))


def test_a_killed_worker_is_a_clear_error():
    with pytest.raises(InputError, match="a worker was killed"):
        Runner(workers=2).map(jobs.die, [(1,), (2,)], "x")


def test_a_full_cache_costs_a_run_nothing_but_a_note(tmp_path, caplog):
    with room_for(10**6):
        small, large = Runner(tmp_path).map(os.urandom, [(10,), (2 * 10**6,)], "x")
    assert len(large) == 2 * 10**6
    assert "Results are not being kept" in caplog.text
    assert len(list(tmp_path.glob("*/*"))) == 1
    assert Runner(tmp_path).map(os.urandom, [(10,)], "x") == [small]


def test_a_full_disk_leaves_the_last_report_and_its_tables_as_they_were(tmp_path):
    old = {"a.csv": b"old", "gone.csv": b"old", "report.html": b"old"}
    new = {"a.csv": b"new", "report.html": bytes(2 * 10**6)}
    deliver(tmp_path, old)
    with room_for(10**6), pytest.raises(OSError, match=r"report\.html"):
        deliver(tmp_path, new)
    assert contents(tmp_path) == old
    (tmp_path / PARTIAL.replace("*", "killed")).write_bytes(b"half")
    deliver(tmp_path, new)
    assert contents(tmp_path) == new


def test_a_full_disk_leaves_the_last_site_as_it_was(tmp_path):
    site, out = tmp_path / "site", tmp_path / "out"
    deliver(site, {"a.html": b"old", "index.html": b"old"})
    install(site, out, "old")
    old = contents(out)
    deliver(site, {"a.html": b"new", "index.html": bytes(2 * 10**6)})
    with room_for(10**6), pytest.raises(OSError, match=r"index\.html"):
        install(site, out, "new")
    assert contents(out) == old != {}


def test_a_full_disk_leaves_no_part_of_a_formant_table(tmp_path):
    path = save_wav(tmp_path / "in" / "a.wav", recording(count=40))
    speakerbook("formants", path, "--preset", "paper", "--out", tmp_path / "whole.csv")
    with room_for(10**6):
        words = "formants", path, "--preset", "paper", "--out", tmp_path / "cut.csv"
        assert "too large" in speakerbook(*words, status=2)[1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "whole.csv"]


def test_the_cache_loses_only_abandoned_parts_and_long_unused_versions(tmp_path):
    Runner(tmp_path / "first").map(jobs.fresh, [()], "x")
    (own,) = (tmp_path / "first").rename(tmp_path / "cache").iterdir()
    ages = {own / PARTIAL.replace("*", "old"): 1, own / PARTIAL.replace("*", "new"): 0}
    ages |= {own.with_name(16 * "a"): UNUSED_DAYS + 1, own.with_name(16 * "b"): UNUSED_DAYS - 1}
    ages |= {own.with_name("mine"): 99}
    for path, days in ages.items():
        (path.touch if path.parent == own else path.mkdir)()
        os.utime(path, (time.time() - 86400 * days,) * 2)
    Runner(own.parent).map(jobs.fresh, [()], "x")
    assert [path.exists() for path in ages] == [False, True, False, True, True]
