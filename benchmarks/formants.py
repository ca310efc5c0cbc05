"""Formant tracking beside Praat and the batched regression beside statsmodels, on one thread."""

import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import parselmouth
from report import report, wants_saving
from threadpoolctl import threadpool_limits

from helpers import Reading, load_audio, track_formants
from helpers.corpora.choice import SENTENCES
from helpers.corpora.registry import find_corpus
from helpers.corpora.sentences import Sentences, read_sentences
from helpers.corpora.store import Store
from helpers.spectra.formants import PaperSettings, frame_filters
from helpers.verification.experiments import speech
from helpers.verification.ols import fit_line, prepared, regress_all

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from known_formants import GROUPS, gross_errors, known_vowels

Sounds = list[tuple[np.ndarray, int]]


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def row(work: str, peer: str, ours: float, theirs: float, answers: str) -> dict[str, str]:
    return {
        "Work": work,
        "Peer": peer,
        "Ours (ms)": f"{1000 * ours:.1f}",
        "Peer (ms)": f"{1000 * theirs:.0f}",
        "Times faster": f"{theirs / ours:.1f}",
        "Answers": answers,
    }


def worst_gap(samples: np.ndarray, sr: int) -> float:
    """Return the largest difference in Hz from `np.roots`, over every frame."""
    window, step, order = PaperSettings().framing(sr)
    ours, worst = track_formants(samples, sr).to_numpy()[:, 1:], 0.0
    filters = frame_filters(samples, step * np.arange(len(ours)), window, order)
    for found, coefficients in zip(ours, filters, strict=True):
        roots = np.roots(coefficients)
        roots = roots[(roots.imag > 0) & (np.abs(roots) > np.exp(-np.pi * 400 / sr))]
        hertz = np.sort(np.angle(roots)) * sr / (2 * np.pi)
        gaps = found[np.isfinite(found)] - hertz[hertz > 90][:19]
        worst = max(worst, np.abs(gaps).max(initial=0))
    return worst


def paper(label: str, sounds: Sounds) -> dict[str, str]:
    def praat(samples: np.ndarray, sr: int) -> object:
        # Praat's window is twice the length that it is given.
        window, step, order = PaperSettings().framing(sr)
        sound = parselmouth.Sound(samples, sr)
        return sound.to_formant_burg(step / sr, order / 2, sr / 2, window / sr / 2)

    gap = max(worst_gap(*sound) for sound in sounds)
    ours, theirs = (seconds(lambda f=f: [f(*s) for s in sounds]) for f in (track_formants, praat))
    answers = f"Within {gap:.0e} Hz of np.roots"
    return row(f"paper, {label}", "Praat", ours / len(sounds), theirs / len(sounds), answers)


def phonetic(label: str, sounds: Sounds) -> dict[str, str]:
    ours = seconds(lambda: [track_formants(*sound, "phonetic") for sound in sounds])
    theirs = seconds(lambda: [parselmouth.Sound(*sound).to_formant_burg() for sound in sounds])
    return row(f"phonetic, {label}", "Praat", ours / len(sounds), theirs / len(sounds), "See below")


def regression(sentences: Sentences) -> dict[str, str]:
    tracks = [[track_formants(*speech(each)) for each in side] for side in sentences.acted]

    def loop() -> np.ndarray:
        ys, xs = ([dict(prepared(each, Reading()).items()) for each in side] for side in tracks)
        ys, xs = ([{n: t.to_numpy() for n, t in each.items()} for each in s] for s in (ys, xs))
        p = np.full((len(ys), len(xs), 19), np.nan)
        for i, j in np.ndindex(p.shape[:2]):
            for name in ys[i].keys() & xs[j].keys():
                x, y = xs[j][name], ys[i][name]
                p[i, j, int(name[1:])] = fit_line(np.array([x[: len(y)], y[: len(x)]])).f_pvalue
        return p

    batched, looped = regress_all(*tracks, Reading()).p, loop()
    gap = np.nanmax(np.abs(batched - looped[..., : batched.shape[2]]))
    ours, theirs = seconds(lambda: regress_all(*tracks, Reading())), seconds(loop, 1)
    work = f"OLS on {batched[..., 0].size} pairs"
    return row(work, "statsmodels", ours, theirs, f"p within {gap:.0e}")


def an_hour(samples: np.ndarray, sr: int) -> None:
    hour = np.resize(samples, 3600 * sr)
    tracemalloc.start()
    start, table = time.perf_counter(), track_formants(hour, sr)
    took, extra = time.perf_counter() - start, tracemalloc.get_traced_memory()[1] - table.size * 8
    tracemalloc.stop()
    print(f"An hour at {sr} Hz: {took:.0f} s, and {extra / 1e6:.1f} MB beyond input and output")


def accuracy() -> list[dict[str, str]]:
    rows = []
    for group in GROUPS:
        errors = np.mean([gross_errors(v) for v in known_vowels(group, 300, seed=1)], axis=0)
        ours, praats = (", ".join(f"{100 * share:.1f}" for share in each) for each in errors)
        rows.append({"Voices": group, "Ours: F1, F2, F3 (%)": ours, "Praat's (%)": praats})
    return rows


def main() -> None:
    save, store = wants_saving(__doc__), Store.from_environment()
    sentences = read_sentences(*(store.fetch(find_corpus(name), print) for name in SENTENCES))
    acted, read = (
        [load_audio(each.path) for each in pairs.references[3::11]]
        for pairs in (sentences.acted, sentences.read)
    )
    with threadpool_limits(1):
        rows = [
            work(label, sounds)
            for work in (paper, phonetic)
            for label, sounds in (("a sentence at 48 kHz", acted), ("a reading at 16 kHz", read))
        ]
        report("formant_speed", [*rows, regression(sentences)], save)
        report("formant_accuracy", accuracy(), save)
        an_hour(*acted[0])


if __name__ == "__main__":
    main()
