"""The system behind `compare`: its parts, its stored form and its fitting."""

import numpy as np
import pytest
import soxr
from scipy import signal, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sounds import vowels

from helpers import load_audio, track_formants, track_pitch
from helpers.audio import degrade
from helpers.audio.occasions import revoice
from helpers.audio.synthesis import Voice
from helpers.corpora.background import Speaker
from helpers.runtime.runner import Runner
from helpers.verification import evaluation
from helpers.verification.system import fitting, simulation, training
from helpers.verification.system.conditions import conditions
from helpers.verification.system.embedding import RELEVANCE, WINDOW, Frames, windows
from helpers.verification.system.model import SHIPPED, load_model, model_bytes
from helpers.verification.system.speech import RATE, measure_speech


def test_the_shipped_model_is_small_plain_and_survives_its_format(tmp_path):
    assert SHIPPED.stat().st_size < 5_000_000
    with np.load(SHIPPED, allow_pickle=False) as file:
        assert {array.dtype.kind for array in file.values()} <= set("if")
    (tmp_path / "again.npz").write_bytes(model_bytes(load_model()))
    ours, again = (load_model(path).views[2][1] for path in (SHIPPED, tmp_path / "again.npz"))
    assert again.directions == pytest.approx(ours.directions, rel=1e-5)


def test_no_evaluated_speaker_is_in_the_background(sentences):
    fitted = {each.speaker for each in sentences.background}
    evaluated = {each.speaker for each in sentences.chapters + sentences.read.questioned}
    assert (len(fitted), len(evaluated)) == (load_model().speakers[0], 28)
    assert not fitted & evaluated


def test_a_supervector_is_the_whitened_map_shift_of_each_mean():
    mixture, rng = load_model().views[0][0].mixture, np.random.default_rng(0)
    values = mixture.means[rng.integers(32, size=60)] + rng.normal(size=(60, 42))
    frames = Frames(values.astype(np.float32), rng.uniform(0, 0.005, 60).astype(np.float32))
    logs = [
        np.log(share) + stats.multivariate_normal(mean, np.diag(variance)).logpdf(values)
        for share, mean, variance, _ in zip(*mixture, strict=True)
    ]
    owned = np.exp(np.array(logs) / 2)
    owned *= frames.seconds / owned.sum(axis=0)
    slow = np.ravel(
        [
            ((own @ values + RELEVANCE * mean) / (own.sum() + RELEVANCE) - mean)
            @ white
            * share**0.5
            for own, share, mean, _, white in zip(owned, *mixture, strict=True)
        ]
    )
    assert mixture.supervector(frames) == pytest.approx(slow / np.linalg.norm(slow), abs=1e-4)


def test_discriminants_are_scikit_learns():
    rng, owners = np.random.default_rng(0), np.repeat(np.arange(20), 6)
    vectors = (rng.normal(size=(20, 5))[owners] + rng.normal(size=(120, 5))) @ rng.random((5, 5))
    vectors -= vectors.mean(axis=0)
    ours = vectors @ training.discriminants(vectors, owners, 0)[0]
    theirs = LinearDiscriminantAnalysis().fit_transform(vectors, owners)
    assert np.abs(stats.pearsonr(ours, theirs, axis=0).statistic) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("seconds", [0.6, 4.99, 5.01, 12, 61])
def test_windows_cover_all_the_speech_and_none_is_longer_than_was_calibrated(seconds):
    count = round(200 * seconds)
    found = list(windows([Frames(np.arange(count)[:, None], np.full(count, 0.005))]))
    assert len(np.unique(np.concatenate([each.values for each in found]))) >= count - 1
    lengths = [each.seconds.sum() for each in found]
    assert lengths == pytest.approx([min(seconds, WINDOW)] * len(found), abs=0.011)


def test_no_lack_makes_the_calibration_bolder_or_its_bounds_reach_past_its_speakers():
    clean = np.array([[5, 30, 80, 7000.0]])
    for calibrator in load_model().calibrators:
        assert (calibrator.gain[1:] <= 0).all()
        assert (calibrator.promise[1:] <= 0).all()
        assert np.abs(calibrator.bounds).max() < np.log10(sum(load_model().speakers))
        poor = np.array([[0.6, 8, 80, 7000.0]])
        wide, narrow = (np.ptp(calibrator.limits(conditions(q, q))) for q in (clean, poor))
        assert narrow < wide / 2


def test_quality_follows_what_is_done_to_a_recording(sentences):
    samples = load_audio(sentences.chapters[0].path, RATE)[0]

    def measured(sound, sr=RATE):
        return measure_speech(soxr.resample(sound, sr, RATE)).quality

    clean = measured(samples)
    assert (clean.band, clean.snr > 25) == (2, True)
    paused = np.r_[samples, np.zeros(3 * RATE), samples]
    assert measured(paused).net_speech == pytest.approx(2 * clean.net_speech, rel=0.02)
    narrow = measured(degrade.narrowed(samples, RATE), 8000)
    assert (narrow.band, 3700 < narrow.high < 4200) == (1, True)
    assert measured(degrade.telephone(samples, RATE), 8000).band == 0
    for snr in (10, 20):
        noisy = degrade.add_noise(samples, RATE, snr, seed=0, colour="pink")
        assert measured(noisy).snr == pytest.approx(snr + 2, abs=4)
    muffled = signal.sosfilt(signal.butter(12, 1200, fs=RATE, output="sos"), samples)
    assert "Hz is needed" in measured(muffled).shortfall()


def test_revoicing_moves_the_pitch_and_the_formants_apart():
    (vowel,) = vowels(Voice(pitch=110), "e", 1)

    def measured(sound):
        formants = track_formants(sound, RATE, "phonetic", maximum_formant=5000)
        return np.array([track_pitch(sound, RATE)["pitch"].median(), formants["F2"].median()])

    for tract, pitch in ((1, 1.15), (1.08, 1 / 1.08)):
        moved = measured(revoice(vowel, RATE, tract=tract, pitch=pitch)) / measured(vowel)
        assert moved[0] == pytest.approx(tract * pitch, rel=0.01)
        assert abs(moved[1] / tract - 1) < abs(pitch - 1) / 2


def test_fitting_is_repeatable_and_never_calibrates_on_a_speaker_it_fitted(sentences, monkeypatch):
    monkeypatch.setattr(training, "COMPONENTS", 2)
    monkeypatch.setattr(training, "_MOST_FRAMES", 1000)
    monkeypatch.setattr(simulation, "TRACTS", (1.0,))
    monkeypatch.setattr(fitting, "FOLDS", 2)
    monkeypatch.setattr(fitting, "GRADES", 1)
    for module in (simulation, fitting):
        monkeypatch.setattr(module, "SETTINGS", ["as recorded", "own room", "one microphone"])
    fitted, held, trials = [], [], fitting._trials

    def spy(clips, groups, pair, *rest):
        fitted.append(len(pair[0].cohort))
        held.append(len(clips))
        return trials(clips, groups, pair, *rest)

    monkeypatch.setattr(fitting, "_trials", spy)
    speakers = [Speaker(each.speaker, "F", [each.path]) for each in sentences.background[:11]]
    one, other = (fitting.fit_model(speakers[:9], speakers[9:], Runner()) for _ in range(2))
    assert model_bytes(one) == model_bytes(other)
    assert (fitted[:2], held[:2]) == ([4, 5], [6, 5])
    same, different = one.calibrators[2].quantiles[0]
    assert np.median(same) > np.median(different)


def test_the_default_is_safe_on_a_corpus_it_never_saw_and_good_once_recalibrated(
    sentences, tmp_path
):
    runner = Runner(tmp_path)
    unseen = evaluation.by_default(evaluation.acted_design(sentences, same_text=False), runner)
    found = unseen.performance()
    assert unseen.refused == 0
    assert found.cllr.mean <= 0.5
    assert found.misleading[10].mean <= 0.1
    assert found.misleading[100].mean <= 0.01
    design = evaluation.acted_design(sentences, same_text=True)
    found = evaluation.recalibrated(design, runner).performance()
    assert found.eer.mean <= 0.02
    assert found.cllr.mean <= 0.08
