"""The error measures and the calibration, against their definitions and scikit-learn."""

import numpy as np
import pytest
from scipy import stats
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss, roc_curve

import helpers
from helpers.verification.calibration import empirical_bounds
from helpers.verification.metrics import draw_speakers
from helpers.verification.rivals import two_covariance


def trials(seed, count=400, gap=2.0):
    """Scores with many ties."""
    rng = np.random.default_rng(seed)
    same = rng.random(count) < 0.2
    return np.round(rng.normal(gap * same - 1), seed % 3), same


def balanced(same):
    return np.where(same, 1 / same.sum(), 1 / (~same).sum())


def test_the_measures_worked_by_hand():
    log10_lrs, same = np.log10([3, 1 / 3, 1, 1 / 7]), [1, 1, 0, 0]
    by_hand = (np.log2(4 / 3) + 2 + 1 + np.log2(8 / 7)) / 4
    assert helpers.cllr(log10_lrs, same) == pytest.approx(by_hand)
    assert helpers.cllr_min(log10_lrs, same) == 0.5
    assert helpers.eer(log10_lrs, same) == 0.5
    assert helpers.cllr([400, -400], [0, 1]) == pytest.approx(400 * np.log2(10))
    assert helpers.eer([1, 2], [0, 1]) == helpers.cllr_min([1, 2], [0, 1]) == 0
    assert (helpers.eer([5, 5, 5], [0, 1, 1]), helpers.cllr_min([5, 5, 5], [0, 1, 1])) == (0.5, 1)


@pytest.mark.parametrize("seed", range(9))
def test_the_measures_equal_scikit_learns(seed):
    scores, same = trials(seed)
    weights = balanced(same)
    cost = log_loss(same, 1 / (1 + 10**-scores), sample_weight=weights) / np.log(2)
    assert helpers.cllr(scores, same) == pytest.approx(cost)
    best = IsotonicRegression().fit_transform(scores, same, sample_weight=weights)
    least = log_loss(same, best, sample_weight=weights) / np.log(2)
    assert helpers.cllr_min(scores, same) == pytest.approx(least)
    passed, hit, _ = roc_curve(same, scores)
    assert helpers.eer(scores, same) == pytest.approx(np.interp(0, passed + hit - 1, passed))
    # Separation does not depend on calibration.
    assert helpers.cllr_min(np.exp(scores), same) == pytest.approx(least)
    assert least <= min(cost, 1)


def test_intervals_are_those_of_copying_the_drawn_speakers_pairs():
    rng = np.random.default_rng(0)
    first, second = rng.integers(8, size=(2, 300))
    same = first == second
    values = np.round(rng.normal(1.5 * same - 0.5), 1)
    found = helpers.performance(values, [f"s{n}" for n in first], [f"s{n}" for n in second])
    assert (found.same, found.different) == (same.sum(), (~same).sum())
    assert found.eer.mean == pytest.approx(helpers.eer(values, same))
    assert found.misleading[10].mean == pytest.approx((values[~same] >= 1).mean())
    assert found.misleading[100].high > 0
    copies = [
        np.repeat(np.arange(300), drawn[first] * np.where(same, 1, drawn[second]))
        for drawn in draw_speakers(8, 500).astype(int)
    ]
    for estimate, measure in ((found.cllr, helpers.cllr), (found.cllr_min, helpers.cllr_min)):
        slow = [measure(values[rows], same[rows]) for rows in copies]
        assert estimate.mean == pytest.approx(measure(values, same))
        assert [estimate.low, estimate.high] == pytest.approx(np.percentile(slow, [2.5, 97.5]))


@pytest.mark.parametrize(
    ("scores", "same", "cause"),
    [
        ([1, 2], [1, 1], "both"),
        ([], [], "both"),
        ([1, np.nan], [0, 1], "NaN"),
        ([1, 2, 3], [0, 1], "equally long"),
        ([1, 2], [-1, 1], "labels must"),
        ([1, 2], ["no", "yes"], "labels must"),
    ],
)
def test_bad_trials_are_refused(scores, same, cause):
    for function in (helpers.eer, helpers.cllr, helpers.cllr_min, helpers.fit_calibration):
        with pytest.raises(helpers.InputError, match=cause):
            function(scores, same)


@pytest.mark.parametrize("scale", [1, -250])
def test_calibration_recovers_the_true_ratio_of_two_gaussians(scale):
    rng = np.random.default_rng(0)
    same = rng.random(200_000) < 0.1
    calibration = helpers.fit_calibration(scale * rng.normal(2.0 * same), same)
    x = np.array([-1.0, 1, 3])
    true = np.log10(stats.norm.pdf(x, 2) / stats.norm.pdf(x))
    assert calibration(scale * x) == pytest.approx(true, abs=0.03)


def test_few_trials_cannot_support_a_large_ratio():
    scores, same = np.r_[np.arange(99), 1000 + np.arange(9)], np.arange(108) >= 99
    low, high = helpers.fit_calibration(scores, same)([-1e9, 1e9])
    assert -1 <= low < -0.9
    assert 1.9 < high <= 2
    assert helpers.fit_calibration(scores, same, independent=(9, 9)).high < 1
    assert helpers.fit_calibration(np.zeros(108), same)([-5, 5]).tolist() == [0, 0]


@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_are_where_the_ratio_stops_beating_neutrality(seed):
    scores, same = trials(seed + 2, gap=2.5)
    ones, twos = np.r_[scores[same], -np.inf], np.r_[scores[~same], np.inf]

    def helps(threshold):
        cost = (ones <= threshold).mean() + 10**threshold * (twos > threshold).mean()
        return cost < min(1, 10**threshold)

    low, high = empirical_bounds(scores[same], scores[~same], (same.sum(), (~same).sum()))
    steps = np.arange(round(100 * low) - 1, round(100 * high) + 2) / 100
    assert low < 0 < high
    assert [helps(t) for t in steps] == [False, *[True] * (len(steps) - 2), False]


def test_two_covariance_is_the_ratio_of_two_gaussian_densities():
    rng = np.random.default_rng(0)
    between, within = np.array([[4, 1], [1, 2.0]]), np.array([[1, -0.3], [-0.3, 0.8]])
    means = rng.multivariate_normal([5, -3], between, (20_000, 1))
    background = means + rng.multivariate_normal([0, 0], within, (20_000, 2))
    one, other = background[:50, 0], background[:50, 1]
    total, pairs, centre = between + within, np.c_[one, other], [5, -3] * 2
    true = [
        stats.multivariate_normal(centre, np.block([[total, cross], [cross, total]])).logpdf(pairs)
        for cross in (between, 0 * between)
    ]
    assert two_covariance(background, one, other, 0) == pytest.approx(true[0] - true[1], abs=0.1)
