"""Both presets of `track_formants`, against their definition, known formants and Praat."""

import tracemalloc
from io import StringIO

import numpy as np
import pandas as pd
import parselmouth
import pytest
from commands import speakerbook
from known_formants import GROUPS, gross_errors, known_vowels
from scipy import linalg, signal
from sounds import VOICES, recording, save_wav

from helpers import InputError, track_formants, track_pitch
from helpers.audio.synthesis import Voice, synthesise
from helpers.spectra.roots import resonances


def by_definition(samples, sr, pitch_floor=90, overlap=0.9, order=None, bandwidth=400):
    window, order = round(0.45 / pitch_floor * sr), order or 4 + round(sr / 1000)
    rows = []
    for start in range(0, len(samples) - window + 1, round(window * (1 - overlap))):
        frame = samples[start : start + window] * np.hanning(window)
        lags = np.correlate(frame, frame, "full")[window - 1 : window + order]
        roots = np.roots(np.r_[1, -linalg.solve_toeplitz(lags[:-1], lags[1:])]) if lags[0] else []
        roots = np.array([z for z in roots if z.imag > 0], complex)
        hertz, widths = np.angle(roots) * sr / (2 * np.pi), -np.log(np.abs(roots)) * sr / np.pi
        rows.append(np.sort(hertz[(hertz > pitch_floor) & (widths < bandwidth)])[:19])
    most = max(map(len, rows))
    return [np.r_[row, [np.nan] * (most - len(row))] for row in rows]


@pytest.mark.parametrize(
    ("sr", "settings"),
    [
        (48000, {}),
        (44100, {"pitch_floor": 60, "overlap": 0.5}),
        (16000, {"order": 17, "bandwidth": 900}),
        (8000, {"order": 5}),
        (96000, {"overlap": 0}),
    ],
)
def test_the_paper_preset_is_np_roots_on_every_frame(sr, settings):
    rng = np.random.default_rng(sr)
    vowel = synthesise(VOICES[1], "e", sr=sr, duration=0.1).samples
    clipped, sparse = np.clip(vowel, -0.1, 0.1), (rng.random(sr // 30) < 0.01) / 32768
    sounds = np.r_[vowel, clipped] + rng.normal(0, 1e-3, 2 * len(vowel))
    samples = np.r_[sounds, np.zeros(sr // 50), sparse]
    ours = track_formants(samples, sr, **settings)
    assert list(ours.columns[:2]) == ["time", "F0"]
    np.testing.assert_allclose(ours.iloc[:, 1:], by_definition(samples, sr, **settings), atol=1e-3)


def test_3_8_seconds_give_the_papers_frames_at_any_level():
    noise = np.random.default_rng(0).normal(size=round(3.8 * 48000))
    tracks = track_formants(noise, 48000)
    assert len(tracks) == 7591
    np.testing.assert_allclose(tracks["time"][:2], [0.0025, 0.003])
    quiet = track_formants(1e-200 * noise[:9000], 48000)
    np.testing.assert_allclose(quiet["F3"], tracks["F3"][: len(quiet)], atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_roots_are_found_when_each_filter_is_unlike_the_last(seed):
    rng = np.random.default_rng(seed)
    hertz = np.sort(rng.uniform(100, 3900, (50, 5)))
    widths = rng.uniform(20, 900, (50, 5))
    poles = np.exp((2j * hertz - widths) * np.pi / 8000)
    filters = np.array([np.poly([*row, *row.conj(), rng.uniform(-1, 1)]).real for row in poles])
    found = resonances(filters, 8000.0, 0.0, np.inf)
    np.testing.assert_allclose(found, [hertz, widths], atol=1e-3)


@pytest.mark.parametrize("group", GROUPS)
def test_the_phonetic_preset_errs_no_more_often_than_praat_told_the_sex(group):
    ours, praats = np.mean([gross_errors(v) for v in known_vowels(group, 300, seed=11)], axis=0)
    assert ours.mean() <= praats.mean()


def test_at_one_ceiling_formants_and_bandwidths_are_praats():
    take = synthesise(Voice(pitch=100), "e", sr=44100, duration=0.5, variation=0)
    ours = track_formants(take.samples, 44100, "phonetic", maximum_formant=5000)
    assert list(ours.columns) == ["time", "F1", "F2", "F3", "F4", "B1", "B2", "B3", "B4"]
    praat = parselmouth.Sound(take.samples, 44100).to_formant_burg(maximum_formant=5000)
    for n in range(1, 5):
        hertz, width = np.median(
            [
                [praat.get_value_at_time(n, t), praat.get_bandwidth_at_time(n, t)]
                for t in praat.xs()
            ],
            axis=0,
        )
        assert ours[f"F{n}"].median() == pytest.approx(hertz, rel=0.02)
        assert ours[f"B{n}"].median() == pytest.approx(width, rel=0.35)


def test_the_ceiling_follows_the_voice_and_not_the_rate_or_level():
    def ceiling(voice, sr, gain=1):
        samples = gain * synthesise(voice, "e", sr=sr, variation=0).samples
        return track_formants(samples, sr, "phonetic").attrs["maximum_formant"]

    assert ceiling(VOICES[0], 16000) < ceiling(VOICES[1], 16000) < ceiling(VOICES[3], 16000)
    assert ceiling(VOICES[1], 16000) == ceiling(VOICES[1], 96000, 1e-60)


@pytest.mark.parametrize("voice", VOICES[:2])
def test_telephone_speech_keeps_its_lower_formants(voice):
    take = synthesise(voice, "e", sr=8000)
    tracks = track_formants(take.samples, 8000, "phonetic")
    np.testing.assert_allclose(tracks[["F1", "F2", "F3"]].median(), take.formants[:3], rtol=0.06)


@pytest.mark.parametrize("preset", ["paper", "phonetic"])
def test_silence_has_no_formant_and_no_odd_signal_gives_an_impossible_one(preset):
    assert track_formants(np.zeros(8000), 16000, preset).iloc[:, 1:].isna().all(axis=None)
    time = np.arange(4000)
    for samples in (np.sin(time / 5), signal.square(time / 9), 1 + 0 * time, time == 900):
        values = track_formants(samples, 16000, preset).filter(like="F").to_numpy()
        assert (np.isnan(values) | ((values > 0) & (values < 8000))).all()
    with pytest.raises(InputError, match="shorter than one window"):
        track_formants(np.ones(70), 16000, preset)


def test_memory_beyond_the_table_does_not_grow_with_the_sound():
    def extra(seconds):
        noise = np.random.default_rng(0).normal(size=8000 * seconds)
        tracemalloc.start()
        frames = len(track_formants(noise, 8000))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - 8 * 7 * frames

    extra(1)
    assert extra(60) < 1.2 * extra(2) < 1e6


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"preset": "praat"}, "preset must be"),
        ({"order": 80}, "longer window"),
        ({"order": 12.5}, "whole number"),
        ({"overlap": 90}, "overlap must be"),
        ({"ordr": 9}, "has no ordr"),
        ({"maximum_formant": 5000}, "has no maximum_formant"),
        ({"preset": "phonetic", "order": 9}, "has no order"),
        ({"preset": "phonetic", "maximum_formant": 5}, "maximum_formant must be"),
    ],
)
def test_a_bad_setting_is_named(bad, message):
    with pytest.raises(InputError, match=message):
        track_formants(np.ones(9000), 16000, **bad)


def test_pitch_is_the_voices_and_the_papers_f0_is_not(monkeypatch):
    take = synthesise(Voice(pitch=130), "a", sr=48000, duration=1, variation=0)
    samples = np.pad(take.samples, 24000)
    track = track_pitch(samples, 48000)
    pitch = track.set_index("time")["pitch"]
    np.testing.assert_allclose(pitch[0.6:1.4], 130, rtol=0.03)
    assert pitch[:0.4].isna().all()
    assert track_formants(take.samples, 48000)["F0"].median() > 2 * 130
    pd.testing.assert_frame_equal(track_pitch(samples + 0.3, 48000), track)
    monkeypatch.setattr("helpers.spectra.pitch._PIECE", 70)
    pd.testing.assert_frame_equal(track_pitch(samples, 48000), track, rtol=0.02)


def test_the_command_writes_the_same_tracks_as_csv_and_replaces_no_file(tmp_path):
    samples = np.round(recording(count=1) * 32768) / 32768
    path, out = save_wav(tmp_path / "a.wav", samples), tmp_path / "a.csv"
    printed = pd.read_csv(StringIO(speakerbook("formants", path)[0]))
    np.testing.assert_allclose(printed, track_formants(samples, 16000, "phonetic"), atol=0.006)
    speakerbook("formants", path, "--preset", "paper", "--out", out)
    np.testing.assert_allclose(pd.read_csv(out), track_formants(samples, 16000), atol=0.006)
    assert "exists already" in speakerbook("formants", path, "--out", path, status=2)[1]
