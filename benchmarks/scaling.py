"""How time and memory grow, up to ten times the usual size."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from shutil import rmtree

import inputs
from measuring import Row, process


def rows(scratch: Path) -> Iterator[Row]:
    cache = scratch / "cache"
    command = partial(process, "speakerbook", SPEAKERBOOK_CACHE=cache)

    def run(work: str, given: str, share: float, *words: object, cold: bool = True) -> Row:
        if cold:
            rmtree(cache, ignore_errors=True)
        return Row("scaling", work, given, *command(*words), share=share)

    out = "--out", scratch / "out"
    short = inputs.save(scratch / "short.wav", inputs.speech(4, 48000, 200), 48000)
    for share in (0.1, 0.3, 1):
        speakers, files, trials, minutes = (round(share * n) for n in (300, 15_000, 10**6, 60))
        words = inputs.word_folder(scratch / "words", speakers)
        given = f"{speakers} speakers, {files:,} files"
        yield run("study --out", given, share, "study", words, *out)
        probe = inputs.save(
            scratch / f"{next(iter(inputs.words()))[1]}_new.wav", inputs.repeated_word(3)
        )
        yield run("Then identify", given, share, "identify", words, probe, cold=False)
        added = probe.rename(min(words.iterdir()) / probe.name)
        yield run("Then study, one file added", given, share, "study", words, "--json", cold=False)
        added.unlink()

        names = inputs.reading_folder(scratch / "readers", files)
        listing = "--trials", inputs.trial_list(scratch / "trials.txt", names, trials)
        given = f"{files:,} files, {trials:,} trials"
        yield run("validate --out", given, share, "validate", scratch / "readers", *listing, *out)

        given = f"{minutes} minutes, 48 kHz stereo"
        stereo = partial(inputs.save, sr=48000, channels=2)
        stereo(scratch / "long/Ana/a.wav", inputs.repeated_word(60 * minutes, 48000))
        stereo(scratch / "long/Bruno/a.wav", inputs.repeated_word(30, 48000, 5))
        long = [
            stereo(scratch / f"{n}.wav", inputs.speech(60 * minutes, 48000, n)) for n in (0, 99)
        ]
        yield run("study, one long file", given, share, "study", scratch / "long", "--json")
        yield run("compare with 4 s", given, share, "compare", short, long[0], "--json")
        yield run("compare, two such files", given, share, "compare", *long, "--json")
        yield run("formants", given, share, "formants", long[0])
