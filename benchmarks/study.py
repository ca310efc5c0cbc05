"""Time whole `speakerbook study` and `identify` processes, and measure their peak memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from report import report, wants_saving
from scipy.io import wavfile

from helpers import load_audio
from helpers.audio.examples import join_sounds
from helpers.corpora.folder import Recording
from helpers.corpora.registry import find_corpus
from helpers.corpora.store import Store
from helpers.corpora.words import read_arabic_words

COMMAND = Path(sys.executable).with_name("speakerbook")


def measure(label: str, words: list[object], environment: dict[str, str]) -> dict[str, str]:
    """Run a command, adding up the memory of it and its workers five times a second."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([COMMAND, *map(str, words)], env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            sizes = [member.memory_full_info() for member in family]
            # Linux shares out the libraries that several processes have in memory once.
            peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"{label} failed")
    seconds = time.perf_counter() - start
    return {"Command": label, "Seconds": f"{seconds:.1f}", "Peak memory (MB)": f"{peak / 1e6:.0f}"}


def write_long_files(files: list[Recording], folder: Path) -> None:
    """Give seven speakers a stereo 48 kHz file of thirty takes of each word, as a phone might."""
    for speaker, unit in sorted({file[:2] for file in files})[:35]:
        takes = [load_audio(file.path, 48000)[0] for file in files if file[:2] == (speaker, unit)]
        samples, _ = join_sounds(takes * 3, 48000, 30, seed=0)
        (folder / speaker).mkdir(parents=True, exist_ok=True)
        stereo = (np.c_[samples, samples] * 20000).astype(np.int16)
        wavfile.write(folder / speaker / f"{unit}.wav", 48000, stereo)


def main() -> None:
    save = wants_saving(__doc__)
    files = read_arabic_words(
        Store.from_environment().fetch(find_corpus("arabic-commands"), print)
    ).files
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        words, long = scratch / "words", scratch / "long"
        for file in files:
            (words / file.speaker).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.path, words / file.name)
        write_long_files(files, long)
        probes = [file.path for file in files[:50:10]]
        for probe in probes:
            shutil.copyfile(probe, scratch / f"{probe.parent.name}.wav")

        def run(label: str, cache: str, *arguments: object) -> dict[str, str]:
            folders = {"SPEAKERBOOK_CACHE": cache, "NUMBA_CACHE_DIR": "compiled"}
            environment = os.environ | {key: str(scratch / f) for key, f in folders.items()}
            return measure(label, list(arguments), environment)

        rows = [
            run("study --json, 1500 files, first run ever", "first", "study", words, "--json"),
            run("The same, with kernels compiled", "second", "study", words, "--json"),
            run("The same, with results cached", "second", "study", words, "--json"),
            run("Then with --out", "second", "study", words, "--out", scratch / "out"),
            run("Then identify, 5 probes", "second", "identify", words, *scratch.glob("*.wav")),
            run("study --json, 35 half-minute files", "second", "study", long, "--json"),
        ]
    report("study_speed", rows, save)


if __name__ == "__main__":
    main()
