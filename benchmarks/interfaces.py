"""Each command as a whole process, with an empty cache and then again."""

from collections.abc import Iterator
from pathlib import Path

import inputs
from measuring import Row, cold_and_warm, process


def rows(scratch: Path) -> Iterator[Row]:
    few, many = (inputs.word_folder(scratch / f"{count} speakers", count) for count in (3, 30))
    for count in (20, 250):
        inputs.reading_folder(scratch / f"{count} files", count, seconds=4)
    one, other = (
        inputs.save(scratch / f"{n}.wav", inputs.speech(4, 48000, n), 48000) for n in (200, 201)
    )
    long = inputs.save(scratch / "long.wav", inputs.speech(600, 48000, 130), 48000, 2)
    probes = [
        inputs.save(scratch / f"{unit}_probe.wav", takes[0])
        for (_, unit), takes in list(inputs.words().items())[:5]
    ]
    out, compiled = ("--out", scratch / "out"), scratch / "compiled"
    commands = {
        ("study", "150 files, and Numba's compilation"): (few, "--json"),
        ("compare", "Two of 4 s, compiling what study left"): (one, other, "--json"),
        ("formants", "4 s, compiling what those left"): (one,),
        ("--help", ""): (),
        ("data", "Checks every corpus"): (),
        ("formants", "4 s"): (one,),
        ("formants", "10 minutes"): (long,),
        ("study", "150 files"): (few, "--json"),
        ("study", "1,500 files"): (many, "--json"),
        ("study --out", "1,500 files"): (many, *out),
        ("identify", "150 files, 5 probes"): (few, *probes),
        ("identify", "1,500 files, 5 probes"): (many, *probes),
        ("compare", "Two of 4 s"): (one, other, "--json"),
        ("compare --out", "Two of 4 s"): (one, other, *out),
        ("compare", "4 s and 10 minutes"): (one, long, "--json"),
        ("compare --reference", "250 files"): (one, other, "--reference", scratch / "250 files"),
        ("validate", "20 files"): (scratch / "20 files", "--json"),
        ("validate", "250 files"): (scratch / "250 files", "--json"),
        ("validate --out", "250 files"): (scratch / "250 files", *out),
    }
    for number, ((work, given), words) in enumerate(commands.items()):
        folders = {"SPEAKERBOOK_CACHE": scratch / f"cache {number}", "NUMBA_CACHE_DIR": compiled}
        yield cold_and_warm(
            "commands", work, given, "speakerbook", work.split()[0], *words, **folders
        )
    yield Row("commands", "init", "", *process("speakerbook", "init", scratch / "book"))
