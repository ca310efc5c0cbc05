"""The OLS test, its rates and its repairs, and the degradations that it is tried under."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats
from sklearn.metrics import roc_curve
from sounds import VOICES, likeness, recording

from helpers import InputError, Reading, regress_tracks, track_formants
from helpers.audio import degrade
from helpers.audio.synthesis import synthesise
from helpers.runtime.runner import Runner
from helpers.spectra.formants import PaperSettings
from helpers.verification.alignment import contour, distance
from helpers.verification.dependence import effective_frames
from helpers.verification.experiments import EXPERIMENTS, aligned_distances, run_experiments
from helpers.verification.ols import f_test, prepared, regress_all
from helpers.verification.rules import RULES, Trials, accepts


def table(*tracks):
    columns = {f"F{n}": track for n, track in enumerate(tracks)}
    return pd.DataFrame({"time": np.arange(len(tracks[0])) / 1000} | columns)


def random_tracks(rng):
    length = rng.integers(60, 200)
    walks = 5000 + 90 * rng.normal(size=(3, length)).cumsum(axis=1)
    walks[rng.random((3, length)) > np.c_[[1, 0.6, rng.choice([0.03, 0.3])]]] = np.nan
    return table(*walks, np.full(length, 9000.1))


@pytest.mark.parametrize(
    "reading",
    [
        Reading(),
        Reading(smoothing=0.01, presence=0),
        Reading(missing="drop"),
        Reading(smoothing=0.01, missing="drop", lengths="pad"),
        Reading(lengths="pad"),
    ],
    ids=str,
)
def test_the_batched_regression_is_a_loop_over_statsmodels(reading):
    rng = np.random.default_rng(0)
    questioned, references = ([random_tracks(rng) for _ in range(n)] for n in (4, 5))
    batch = np.array(regress_all(questioned, references, reading))
    for i, j in np.ndindex(4, 5):
        one = regress_tracks(questioned[i], references[j], reading).drop(columns="stars")
        expected = one.reindex([f"F{n}" for n in range(4)]).T
        np.testing.assert_allclose(batch[:, i, j], expected, rtol=1e-6, atol=1e-9)


def test_the_table_regresses_the_questioned_track_on_the_reference():
    y, x = [1.0, 3, np.nan, 8, 7, 99], [1.0, 2, 3, 4, 5]
    for reading, pair in (
        (Reading(), (x, [1, 3, 0, 8, 7])),
        (Reading(missing="drop"), ([1, 2, 4, 5], [1, 3, 8, 7])),
        (Reading(lengths="pad"), ([*x, 0], [1, 3, 0, 8, 7, 99])),
    ):
        row, peer = regress_tracks(table(y), table(x), reading).loc["F0"], stats.linregress(*pair)
        expected = [len(pair[0]), peer.slope, peer.rvalue**2, peer.pvalue]
        assert list(row[["frames", "slope", "r2", "p"]]) == pytest.approx(expected)


def test_the_average_spans_the_stated_time_and_rare_formants_are_left_out():
    pulse = np.where(np.arange(40) == 20, 50.0, np.nan)
    assert prepared(table(pulse), Reading()).empty
    smooth = prepared(table(pulse), Reading(smoothing=0.005, presence=0))["F0"].to_numpy()
    np.testing.assert_allclose(smooth[17:24], [0, 10, 10, 10, 10, 10, 0], atol=1e-12)


def test_a_recording_fits_itself_silence_fits_nothing_and_other_rates_are_refused():
    tracks = track_formants(recording(count=1), 16000)
    assert set(regress_tracks(tracks, tracks)["stars"]) == {"***"}
    silent = track_formants(np.zeros(9000), 16000)
    with pytest.raises(InputError, match="is one silent"):
        regress_tracks(tracks, silent)
    assert not accepts(regress_all([tracks], [silent], Reading()).p, 1).any()
    with pytest.raises(InputError, match="at the lower rate"):
        regress_tracks(tracks, track_formants(recording(count=1, sr=48000), 48000))
    with pytest.raises(InputError, match="smoothing must be"):
        Reading(smoothing=50)


def test_the_rules_judge_rows_of_the_papers_tables_as_it_does():
    def row(marks):
        return np.array([{"3": 0.005, "2": 0.03, "1": 0.07, "0": 0.5}[mark] for mark in marks])

    for marks, strict, loose in (
        ("333333333333223233", True, True),
        ("33333333322211000", False, True),  # Table 6, 64 kbps
        ("30332", False, True),  # Table 10, the true speaker
        ("32200", False, False),  # Table 10, the runner-up
        ("23333", False, False),
    ):
        assert [accepts(row(marks), RULES[rule]) for rule in RULES] == [strict, loose]


def grid(speakers, copies=1):
    numbers = np.tile(np.arange(speakers), copies)
    return Trials(np.ones((len(numbers),) * 2, bool), numbers, numbers)


def test_an_interval_counts_speakers_and_not_their_many_pairs():
    trials = grid(10, copies=8)
    by_speaker = np.broadcast_to(trials.questioned[:, None] < 5, trials.used.shape)
    for among in (trials.same, trials.different):
        rate = trials.rate(by_speaker, among)
        assert rate.mean == 0.5
        assert (rate.low, rate.high) == pytest.approx((0.2, 0.8), abs=0.07)
    assert grid(10).rate(np.ones((10, 10)), grid(10).same).low == pytest.approx(0.025**0.1)


@pytest.mark.parametrize("decimals", [0, 6])
def test_the_equal_error_rate_lies_on_scikit_learns_roc(decimals):
    trials = grid(12, copies=3)
    scores = (np.random.default_rng(0).normal(size=(36, 36)) + 2 * trials.same).round(decimals)
    false_accepts, hits, _ = roc_curve(trials.same.ravel(), scores.ravel())
    eer = trials.equal_error_rate(scores)
    assert eer.mean == pytest.approx(np.interp(0, false_accepts + hits - 1, false_accepts))
    assert eer.low < stats.norm.cdf(-1) < eer.high
    assert trials.equal_error_rate(0 * scores).mean == 0.5


def test_effective_frames_follow_bartlett_and_restore_the_tests_level():
    noise = np.random.default_rng(0).normal(size=(2, 60, 3000))
    ys, xs = ([table(row) for row in side] for side in signal.lfilter([1], [1, -0.95], noise))
    found = regress_all(ys, xs, Reading())
    frames = effective_frames(ys, xs, Reading(), found)
    assert np.median(frames) == pytest.approx(3000 * (1 - 0.95**2) / (1 + 0.95**2), rel=0.1)
    assert np.mean(found.p <= 0.01) > 0.5
    assert 0.004 < np.mean(f_test(found.r2, frames)[1] <= 0.01) < 0.018


def test_the_distance_forgives_pace_but_not_another_voice():
    def said(voice, durations):
        pairs = zip("aiou", durations, strict=True)
        takes = [synthesise(voice, v, sr=16000, duration=d, variation=0).samples for v, d in pairs]
        return contour(np.concatenate(takes), 16000)

    usual = said(VOICES[0], [0.2] * 4)
    assert distance(usual, usual) == 0
    assert distance(usual, said(VOICES[0], [0.4, 0.1, 0.3, 0.15])) < 0.015
    assert distance(usual, said(VOICES[2], [0.2] * 4)) > 0.1


def test_on_real_speech_the_repairs_meet_their_targets(sentences):
    runner, books = Runner(workers=-1), {"books": EXPERIMENTS["Read books"]}
    (result,) = run_experiments(sentences, books, runner, PaperSettings()).values()
    assert (result.trials.same.sum(), result.trials.different.sum()) == (22, 462)
    for found in result.grids.values():
        assert result.trials.three_stars(found.p).mean > 0.15
        assert result.trials.three_stars(found.repaired_p).mean <= 0.02
    acted = Trials.of(sentences.acted, same_text=True)
    assert (acted.same.sum(), acted.different.sum()) == (48, 1104)
    assert acted.equal_error_rate(-aligned_distances(sentences.acted, runner)).mean <= 0.1


SPEECH = recording(count=1, sr=48000)


def test_a_codec_keeps_the_timing_and_loses_more_at_a_lower_rate():
    losses = [(degrade.aac(SPEECH, 48000, kbps) - SPEECH).std() for kbps in (256, 128, 64)]
    assert 0 < losses[0] < losses[1] < losses[2] < 0.3 * SPEECH.std()
    for sr in (16000, 48000):
        samples = recording(count=1, sr=sr)
        assert 0.8 < np.corrcoef(degrade.voice_note(samples, sr), samples)[0, 1] < 0.9999


def test_a_telephone_keeps_only_its_band():
    noise = np.random.default_rng(0).normal(size=96000)
    hertz, power = signal.welch(degrade.telephone(noise, 48000), 8000)
    inside = power[(hertz > 600) & (hertz < 3000)].mean()
    assert inside == pytest.approx(1 / 24000, rel=0.1)
    assert power[(hertz < 100) | (hertz > 3800)].max() < inside / 300


@pytest.mark.parametrize("factor", [0.31, 1.41])
def test_a_change_of_speed_keeps_the_pitch(factor):
    tone = np.sin(np.arange(32000) * 2 * np.pi * 200 / 16000)
    changed = degrade.change_speed(tone, 16000, factor)
    assert len(changed) == pytest.approx(32000 / factor, rel=0.03)
    assert likeness(changed[4000:8000], tone[:4000]) > 0.95


@pytest.mark.parametrize(("colour", "slope"), [("white", 0), ("pink", -1), ("brown", -2)])
def test_noise_has_its_colour_and_its_level(colour, slope):
    tone = np.sqrt(2) * np.sin(np.arange(160_000) / 3)
    noise = degrade.add_noise(tone, 16000, 20, seed=0, colour=colour) - tone
    hertz, power = (each[8:-8] for each in signal.welch(noise, 16000, nperseg=1024))
    assert np.polyfit(np.log(hertz), np.log(power), 1)[0] == pytest.approx(slope, abs=0.05)
    assert noise.std() == pytest.approx(0.1, rel=0.02)
