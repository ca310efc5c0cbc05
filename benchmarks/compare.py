"""Time whole `speakerbook compare` and `validate` processes, and measure their peak memory."""

import os
import tempfile
from pathlib import Path

import numpy as np
from report import report, wants_saving
from study import measure

from helpers import load_audio
from helpers.corpora.choice import SENTENCES
from helpers.corpora.registry import find_corpus
from helpers.corpora.sentences import read_sentences
from helpers.corpora.store import Store
from helpers.corpora.words import keep_files, wav_bytes


def main() -> None:
    save, store = wants_saving(__doc__), Store.from_environment()
    sentences = read_sentences(*(store.fetch(find_corpus(name), print) for name in SENTENCES))
    sounds = [load_audio(each.path)[0] for each in sentences.background]
    long = [sound for sound in sounds if len(sound) >= 8 * 16000][:125]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        files = {
            f"readers/{reader}/{half}.wav": wav_bytes(part, 16000)
            for reader, sound in enumerate(long)
            for half, part in enumerate(np.array_split(sound, 2))
        }
        files["hour.wav"] = wav_bytes(np.resize(np.concatenate(sounds), 3600 * 16000), 16000)
        for n, side in enumerate(sentences.read):
            files[f"{n}.wav"] = wav_bytes(load_audio(side[0].path, 48000)[0][: 4 * 48000], 48000)
        keep_files(scratch, files)
        pair, readers = [scratch / "0.wav", scratch / "1.wav"], scratch / "readers"
        folders = {"SPEAKERBOOK_CACHE": "cache", "NUMBA_CACHE_DIR": "compiled"}
        environment = os.environ | {key: str(scratch / each) for key, each in folders.items()}
        commands = {
            "compare --json, two 4 s files at 48 kHz, first run ever": ["compare", *pair, "--json"],
            "The same, with kernels compiled": ["compare", *pair, "--json"],
            "The same, with --out": ["compare", *pair, "--out", scratch / "case"],
            "compare --json, 4 s against an hour": [
                "compare",
                pair[0],
                scratch / "hour.wav",
                "--json",
            ],
            "validate --json, 250 files, 31,125 pairs": ["validate", readers, "--json"],
            "Then with --out": ["validate", readers, "--out", scratch / "validation"],
            "Then compare, with them as --reference": ["compare", *pair, "--reference", readers],
        }
        rows = [measure(label, words, environment) for label, words in commands.items()]
    report("compare_speed", rows, save)


if __name__ == "__main__":
    main()
