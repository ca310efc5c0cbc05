"""Gating, splitting and dropping, on recordings whose takes are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal
from sounds import VOICES, encode, vowels

from helpers import InputError, load_audio, lpc_coefficients, lpc_spectra, segment_recording
from helpers.audio.degrade import add_noise
from helpers.audio.examples import count_found, join_sounds, with_artefacts
from helpers.audio.segments import denoise
from helpers.audio.synthesis import VOWELS, Voice, synthesise
from helpers.corpora.joined import segmenter_counts
from helpers.identification.features import describe_audio
from helpers.runtime.runner import Runner

SR = 11025
TAKES = vowels(VOICES[0], "a", 6, SR)


def kept(samples):
    table = segment_recording(samples, SR).table
    return table.loc[table["dropped"] == "", ["start", "end"]].to_numpy()


def spaced(sounds, *pauses):
    parts = [np.pad(s, (0, round(SR * pauses[i % len(pauses)]))) for i, s in enumerate(sounds)]
    return add_noise(np.concatenate([np.zeros(SR // 2), *parts, np.zeros(SR // 2)]), SR, 35, seed=0)


@pytest.mark.parametrize("seed", range(10))
def test_takes_are_found_in_place_at_any_level_and_offset(seed):
    rng = np.random.default_rng(seed)
    takes = vowels(VOICES[seed % 4], list(VOWELS)[seed % 5], 6, SR, seed)
    samples, times = join_sounds(takes, SR, rng.uniform(20, 60), seed=seed)
    found = kept(samples)
    np.testing.assert_allclose(found, times, atol=0.04)
    np.testing.assert_array_equal(kept(samples * 10 ** rng.uniform(-4, 4)), found)
    np.testing.assert_array_equal(kept(samples + 0.2), found)
    quiet = np.round(samples * 10 ** (-30 / 20) * 32768) / 32768
    np.testing.assert_allclose(kept(quiet), found, atol=0.011)


def test_real_takes_are_found_in_noise(arabic):
    counts = segmenter_counts(arabic.first(10), (20,), Runner(), seed=1).loc[20]
    assert counts["takes"] == 500
    assert counts["found"] >= 0.97 * 500
    assert counts["extra"] <= 0.02 * 500


def test_a_merged_or_halved_take_is_not_counted_as_found():
    table = pd.DataFrame({"start": [0, 4, 6, 8], "end": [3, 4.4, 7, 9], "dropped": [*"   x"]})
    table["dropped"] = table["dropped"].str.strip()
    assert count_found(np.array([[0, 1], [2, 3], [4, 5], [6, 7], [8, 9]]), table) == (1, 2)


@pytest.mark.parametrize("gain", [1, 0.03])
def test_a_click_a_breath_and_a_clipped_take_are_dropped_by_name(tmp_path, gain):
    sounds = with_artefacts(vowels(VOICES[0], "a", 4, 44100), 44100, seed=0)
    samples, _ = join_sounds(sounds, 44100, 35, seed=0)
    path = encode(tmp_path / "a.m4a", "aac", gain * samples, sr=44100)
    found = segment_recording(*load_audio(path, SR))
    assert list(found.table["dropped"]) == ["", "click", "", "breath", "clipped", ""]
    assert len(found.takes) == 3


def test_a_faint_voice_and_an_endless_one_are_dropped():
    endless = np.tile(synthesise(Voice(), "a", duration=8).samples[500:-500], 4)
    table = segment_recording(spaced([*TAKES[:3], 0.07 * TAKES[3], endless], 0.5), SR).table
    assert list(table["dropped"]) == ["", "", "", "faint", "long"]


def test_a_knock_is_dropped_and_a_creaky_vowel_is_not():
    time = np.arange(SR // 4) / SR
    knock = 0.4 * np.sin(2 * np.pi * 180 * time) * np.exp(-time / 0.04)
    pulses = np.zeros(SR // 2)
    pulses[np.cumsum(np.random.default_rng(0).integers(110, 220, 24))] = 1
    creak = signal.lfilter([0.15], [1, -1.8, 0.955], pulses)
    table = segment_recording(spaced([*TAKES[:3], knock, creak], 0.5), SR).table
    assert list(table["dropped"]) == ["", "", "", "short", ""]


@pytest.mark.parametrize("change", ["dithered padding", "fade-in", "hum from half-way"])
def test_takes_are_found_over_a_floor_that_changes(change):
    samples, times = join_sounds(TAKES * 3, SR, 20, seed=0)
    time = np.arange(len(samples)) / SR
    if change == "dithered padding":
        samples = np.r_[samples, np.random.default_rng(0).normal(0, 2e-5, 2 * SR)]
    elif change == "fade-in":
        samples, times = (
            np.r_[samples[: SR // 4].repeat(8) * time[: 2 * SR - 2] / 2, samples],
            times + 2,
        )
    else:
        samples += 0.04 * np.sin(2 * np.pi * 100 * time) * (time > time[-1] / 2)
    assert count_found(times, segment_recording(samples, SR).table) == (18, 0)


@pytest.mark.parametrize("fall", [[0, -12], [0, 0, -12, -12], [0, 0, -20, -20]])
def test_the_quiet_end_of_a_fading_vowel_is_not_a_pause(fall):
    vowel = synthesise(Voice(), "a", duration=5).samples
    vowel *= 10 ** (
        np.interp(np.linspace(0, len(fall) - 1, len(vowel)), range(len(fall)), fall) / 20
    )
    found = segment_recording(vowel, SR)
    np.testing.assert_allclose(kept(vowel), [[0, 5]], atol=0.05)
    np.testing.assert_allclose(found.samples, vowel - vowel.mean())


def test_the_pause_that_parts_takes_follows_the_speakers_pace():
    assert len(kept(spaced(TAKES, 0.16))) == 6
    assert len(kept(spaced(TAKES * 2, 0.16, 0.8))) == 6  # Words of two syllables.


def test_a_breath_does_not_join_two_takes():
    breath = with_artefacts(TAKES, SR, seed=0)[3]
    assert len(kept(spaced([TAKES[0], breath, TAKES[1]], 0.1))) == 2


def test_a_file_that_is_all_take_is_kept_whole():
    for samples in (TAKES[0], TAKES[0][600:-600]):
        found = segment_recording(samples, SR)
        np.testing.assert_allclose(kept(samples), [[0, len(samples) / SR]], atol=0.02)
        np.testing.assert_allclose(found.samples, samples - samples.mean())


@pytest.mark.parametrize(("vowel", "seconds"), [("a", 0.4), ("i", 5), ("u", 25), ("e", 55)])
def test_gating_lowers_the_noise_and_spares_a_sustained_vowel(vowel, seconds):
    clean = synthesise(Voice(), vowel, duration=seconds).samples
    noisy = add_noise(np.pad(clean, SR), SR, 20, seed=0)
    gated = denoise(noisy, SR)
    assert gated[: SR // 2].std() < noisy[: SR // 2].std() / 4
    assert gated[SR:-SR].std() == pytest.approx(clean.std(), rel=0.05)
    assert (gated[SR:-SR] - clean).std() < 0.12 * clean.std()


def test_added_noise_has_the_stated_ratio_however_long_the_pauses():
    for pause in (0, 5 * SR):
        clean = np.pad(signal.square(np.arange(SR) / 3), pause)
        assert (add_noise(clean, SR, 20, seed=0) - clean).std() == pytest.approx(0.1, rel=0.04)


def test_noise_or_silence_alone_holds_no_take():
    assert segment_recording(np.zeros(SR), SR).table.empty
    white = np.random.default_rng(0).normal(size=2 * SR)
    for noise in (white, signal.lfilter([1], [1, -0.98], white)):
        assert not len(kept(noise))


TIME = np.arange(SR)
ODD = {
    "silence": 0.0 * TIME,
    "constant": 1.0 + 0 * TIME,
    "tone": np.sin(0.25 * TIME),
    "tone between silences": np.pad(np.sin(0.03 * TIME), SR),
    "quarter-rate tone": np.sin(np.pi / 2 * TIME),
    "half-rate tone": (-1.0) ** TIME,
    "impulse": 1.0 * (TIME == 99),
    "brief": np.sin(TIME[:30]),
}


@pytest.mark.parametrize("name", ODD)
def test_no_signal_brings_nan_out_of_gating_lpc_or_the_features(name):
    found = segment_recording(ODD[name], SR)
    assert np.isfinite(found.samples).all()
    assert all(np.isfinite(part).all() for part in describe_audio([ODD[name], *found.takes], 20))
    coefficients = lpc_coefficients(ODD[name], order=20)
    assert np.abs(np.roots(coefficients)).max(initial=0) < 1.01
    assert np.isfinite(lpc_spectra(coefficients)).all()


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"samples": []}, "not empty"),
        ({"samples": np.ones((9, 2))}, "1-D"),
        ({"samples": [np.nan] * 999}, "NaN"),
        ({"sr": 100}, "sr must be"),
        ({"silence_db": -30}, "from 10 to 60"),
    ],
)
def test_a_bad_argument_is_named(bad, message):
    with pytest.raises(InputError, match=message):
        segment_recording(**{"samples": TAKES[0], "sr": SR} | bad)
