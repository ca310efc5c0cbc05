"""The three systems and enrolment: their kernels, their protocol and their scores."""

from dataclasses import replace

import definitions
import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sounds import VOICES, vowels
from ts2vg import NaturalVG

from helpers.graphs.visibility import sided_degrees
from helpers.identification import gaussian
from helpers.identification.comparison import Comparison, compare_systems
from helpers.identification.enrolment import Answer, enrol
from helpers.identification.extraction import Options, extract
from helpers.identification.features import Features, Takes, describe_audio
from helpers.identification.forest import predict
from helpers.identification.scores import estimate
from helpers.identification.splits import Vectors, hold_out
from helpers.identification.strangers import stranger_rates, stranger_trials
from helpers.identification.systems import filter_tests, run_systems, select_for_training
from helpers.runtime.runner import Runner
from helpers.spectra import frames

TAKE = vowels(VOICES[0], "e", 1, 11025)[0]


def made_up(centres, takes=8, seed=0):
    """Takes of two units, scattered by 1 around each speaker's centre."""
    rng = np.random.default_rng(seed)
    rows = [(f"s{s}", unit) for s in range(len(centres)) for unit in "ab" for _ in range(takes)]
    means = np.repeat(centres, 2 * takes, axis=0)
    graph, cepstra = means + rng.normal(size=(2, *means.shape))
    lpc = np.c_[np.ones(len(rows)), rng.normal([-0.5, 0, 0], 0.12, (len(rows), 3))]
    features = Features(lpc, graph[:, :4].copy(), graph, cepstra)
    segments = pd.DataFrame(rows, columns=["speaker", "unit"])
    return Takes(segments.assign(file=segments["unit"]), features)


CENTRES = np.random.default_rng(1).normal(0, 1.2, (9, 40))


@pytest.mark.parametrize("n", [2, 63, 64, 65, 130])
def test_sided_degrees_follow_the_definition_and_ts2vg(n):
    rows = np.random.default_rng(n).normal(size=(2, n)).cumsum(axis=1)
    for row, (left, right) in zip(rows, sided_degrees(rows), strict=True):
        linked, peer = definitions.visibility(row), NaturalVG(directed="left_to_right").build(row)
        assert list(left) == list(np.tril(linked).sum(axis=1)) == list(peer.degrees_in)
        assert list(right) == list(np.triu(linked).sum(axis=1)) == list(peer.degrees_out)


def test_frame_lpc_solves_the_normal_equations():
    filters = frames.frame_lpc(frames.power_frames(TAKE), 20)
    assert len(filters) == (len(TAKE) - 330) // 165 + 1
    windows = [TAKE[165 * i :][:330] * np.hamming(330) for i in range(len(filters))]
    mean_power = np.mean(np.abs(np.fft.rfft(windows, 512)) ** 2)
    for window, ours in zip(windows, filters, strict=True):
        lags = np.correlate(window, window, "full")[329:350]
        lags[0] += frames.FLOOR * mean_power
        np.testing.assert_allclose(-ours[1:], linalg.solve_toeplitz(lags[:-1], lags[1:]), atol=1e-8)


def test_mel_cepstra_are_librosas(librosa):
    power = frames.power_frames(TAKE)
    mel = librosa.feature.melspectrogram(S=power.T, sr=11025, n_mels=60, htk=True, norm=None)
    peer = librosa.feature.mfcc(S=10 * np.log10(mel), n_mfcc=41)[1:].T
    np.testing.assert_allclose(frames.mel_cepstra(power, 40), peer, atol=1e-4)


def test_no_feature_depends_on_the_gain():
    for loud, quiet in zip(
        describe_audio([TAKE], 13), describe_audio([TAKE / 37], 13), strict=True
    ):
        np.testing.assert_allclose(loud, quiet, atol=1e-8)


def test_without_shrinkage_the_classifier_is_scikit_learns_lda(monkeypatch):
    monkeypatch.setattr(gaussian, "SHRINKAGE", 0)
    rng = np.random.default_rng(0)
    speakers, units = np.repeat(range(3), 50), np.full(150, "a")
    rows = (rng.normal(size=(150, 5)) + speakers[:, None] / 2) @ rng.normal(size=(5, 5))
    squares = np.exp(gaussian.fit_gaussians(rows, speakers, units).log_distances(rows, units))
    peer = LinearDiscriminantAnalysis(store_covariance=True).fit(rows, speakers)
    offsets = rows[:, None] - peer.means_
    unbiased = np.linalg.inv(peer.covariance_ * 150 / 147)
    np.testing.assert_allclose(squares, np.einsum("nsi,ij,nsj->ns", offsets, unbiased, offsets))
    np.testing.assert_array_equal(squares.argmin(axis=1), peer.predict(rows))


def test_a_forest_grown_in_batches_is_scikit_learns():
    rng = np.random.default_rng(0)
    train = Vectors(rng.normal(size=(6000, 3)).astype(np.float32), np.arange(6000) % 300)
    rows = rng.normal(size=(200, 3)).astype(np.float32)
    peer = RandomForestClassifier(5, max_depth=6, random_state=3).fit(*train)
    np.testing.assert_array_equal(predict(train, rows, 6, 5, seed=3), peer.predict(rows))


@pytest.mark.parametrize("seed", range(30))
def test_a_split_uses_every_take_and_keeps_test_files_to_themselves(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 1, 2, 9], rng.integers(1, 12))
    sizes[0] += max(4 - sizes.sum(), 0)
    files = np.repeat(range(len(sizes)), sizes)
    split = hold_out(pd.DataFrame({"speaker": "s", "unit": "a", "file": files}), seed=seed)
    assert set(split) == {"train", "validation", "test"}
    if len(sizes) == 1:
        assert (split == "test").sum() == 3 * len(split) // 10
    else:
        assert len(set(files[split == "test"])) == max(3 * len(sizes) // 10, 1)
        assert not set(files[split == "test"]) & set(files[split != "test"])
    if len(sizes) > 2:
        assert not set(files[split == "train"]) & set(files[split == "validation"])


def test_a_speakers_subfolders_are_held_out_whole():
    files = [f"s/day {day}/a_{take}.wav" for day in (1, 2) for take in range(5)]
    segments = pd.DataFrame({"speaker": "s", "unit": "a", "file": files})
    tested = {tuple(np.flatnonzero(hold_out(segments, seed=seed) == "test")) for seed in range(9)}
    assert tested == {(0, 1, 2, 3, 4), (5, 6, 7, 8, 9)}


def test_no_system_learns_from_a_test_take_and_every_test_take_is_answered():
    takes = made_up(CENTRES[:3] / 6, takes=10)
    split = hold_out(takes.segments, seed=0)
    spoilt = Features(*(array.copy() for array in takes.features))
    for array in spoilt:
        array[split == "test", 1:] *= -1.5
    (usual,), (other,) = (
        run_systems(each, split, 0.9, 0, (takes.features,))
        for each in (takes, replace(takes, features=spoilt))
    )
    for system, answers in usual.answers.items():
        assert len(answers) == 18
        assert 0 < np.mean(answers == takes.labels[split == "test"]) < 1
        np.testing.assert_array_equal(answers, other.answers[system])
        np.testing.assert_array_equal(usual.confusions[system], other.confusions[system])


def test_selection_thins_only_the_parts_that_it_is_asked_to():
    takes = made_up(CENTRES[:3], takes=20)
    split = hold_out(takes.segments, seed=0)
    assert set(split[select_for_training(takes, split, 0.9) != split]) == {"train", "validation"}
    assert set(split[filter_tests(takes, split, 0.9) != split]) == {"test"}
    np.testing.assert_array_equal(select_for_training(takes, split, 1.0), split)


def test_speakers_who_do_not_differ_score_at_chance():
    takes = made_up(np.zeros((3, 40)), takes=40)
    split = hold_out(takes.segments, seed=0)
    scores = Comparison(takes, run_systems(takes, split, 0.9, 0, (takes.features,))).scores()
    assert np.abs(scores - 1 / 3).to_numpy().max() < 0.16


def test_an_interval_is_never_narrower_than_its_takes_allow():
    exact = stats.binomtest(15, 20).proportion_ci(method="exact")
    assert (
        estimate([0.75, 0.75], trials=20).brief() == f"0.750 ({exact.low:.3f} to {exact.high:.3f})"
    )
    assert estimate([0.2, 0.9, 0.4], trials=9999) == estimate([0.2, 0.9, 0.4])


def test_graph_meets_its_targets_on_the_papers_vowels(paper):
    scores = compare_systems(paper.takes(13), paper.runner).scores().groupby("system").mean()
    assert scores.loc["graph", "f1"] >= 0.995
    assert scores.loc["graph", "single"] >= 0.9
    assert scores.loc["paper", "f1"] == pytest.approx(0.89, abs=0.04)


def test_on_the_arabic_words_graph_and_identify_meet_their_targets(arabic):
    runner = Runner(workers=-1)
    takes = extract(arabic, Options(), runner).takes
    assert compare_systems(takes, runner).estimates("f1")["graph"].mean >= 0.98
    trials = stranger_trials(takes, runner, seed=0)
    five = trials[trials["units"] == 5]
    assert five["enrolled"].value_counts().to_dict() == {True: 600, False: 300}
    rates = stranger_rates(five)
    assert rates["right"].mean >= 0.9
    assert rates["stranger"].mean <= 0.05


def probe(centre, seed):
    return made_up([centre], takes=1, seed=seed)


@pytest.mark.parametrize("enrolled", [2, 6])
def test_enrolled_speakers_are_named_and_strangers_are_not(enrolled):
    enrolment = enrol(made_up(CENTRES[:enrolled]))
    names = [enrolment.identify(probe(centre, 7)).speaker for centre in CENTRES]
    assert names == [f"s{s}" for s in range(enrolled)] + [None] * (9 - enrolled)


def test_a_stranger_is_not_named_for_being_unlike_the_only_other_speaker():
    enrolment = enrol(made_up([CENTRES[0], CENTRES[0] + 30]))
    assert enrolment.identify(probe(CENTRES[1], 7)).speaker is None
    assert enrolment.identify(probe(CENTRES[0], 7)).speaker == "s0"


def test_enrolled_speakers_who_sound_alike_raise_the_threshold():
    distinct, twins = (enrol(made_up(CENTRES[rows])) for rows in ([0, 1, 2, 3], [0, 0, 2, 3]))
    assert twins.threshold(["a", "b"]) > distinct.threshold(["a", "b"]) + 0.1
    assert distinct.threshold(["a"]) > distinct.threshold(["a", "b"])


def test_probes_from_two_enrolled_speakers_name_nobody():
    enrolment = enrol(made_up(CENTRES[:4]))
    scores = np.array([[1.2, 0, 0, 0]] * 4 + [[0, 1.2, 0, 0]])
    units = np.array([*"ababa"])
    assert enrolment.decide(scores[:4], units[:4], np.array([*"1234"])).speaker == "s0"
    assert "5 fits s1" in enrolment.decide(scores, units, np.array([*"12345"])).doubt


def test_a_near_tie_names_nobody():
    def named(*scores):
        return Answer(["x", "y", "z"], np.array(scores), 0.5, ["a"]).speaker

    assert [named(0.9, 0.85, 0), named(0.7, 0.9, 0), named(0.4, 0, 0)] == [None, "y", None]
