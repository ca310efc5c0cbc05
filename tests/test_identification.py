from itertools import combinations
from math import factorial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from helpers.corpora.synthetic import synthetic_vowels
from helpers.identification import importance
from helpers.identification.forest import best_cell, refit, score_grid
from helpers.identification.runs import run_split
from helpers.identification.scores import confusion, estimate, macro, rank_sum_tests, speaker_scores
from helpers.identification.selection import rank_communities, select_representative
from helpers.identification.splits import TooFewSegments, Vectors, combine, split_segments
from helpers.identification.spread import spectral_spread
from helpers.identification.study import Study
from helpers.identification.trees import forest_votes
from helpers.runtime.runner import Runner
from helpers.settings import DEPTHS, METRICS, PARTS


def made_up(takes, units="ae", separation=1.0):
    """Three speakers' segments in no order, with metrics that tell them apart imperfectly."""
    rng = np.random.default_rng(takes)
    rows = [
        (f"S{s}", unit, *rng.normal(separation * s, 1, 4))
        for s in range(3)
        for unit in units
        for _ in range(takes)
    ]
    table = pd.DataFrame(rows, columns=["speaker", "unit", *METRICS])
    return table.sample(frac=1, random_state=0).reset_index(drop=True)


def split_of(table, seed=0):
    return split_segments(table, np.ones(len(table), dtype=bool), seed=seed)


def blobs(seed, rows=300):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 3, rows)
    return Vectors(rng.normal(0.8 * y[:, None], 1, (rows, 6)).astype(np.float32), y)


def test_selection_keeps_the_largest_family_of_each_group():
    rng = np.random.default_rng(0)
    family = np.array([0, 1, 0, 1, 0, 2, 0, 1, 1, 0, 1, 0])
    spectra = rng.normal(size=(3, 512))[family] + rng.normal(0, 0.1, (12, 512))
    segments = pd.DataFrame({"speaker": list("AAAAAAABBBBB"), "unit": "a"})
    kept = select_representative(spectra, segments, threshold=0.9)
    assert np.flatnonzero(kept).tolist() == [0, 2, 4, 6, 7, 8, 10]


def test_ranks_put_size_first_then_links_and_leave_out_the_unlinked():
    correlation = np.eye(7)
    for a, b in [(0, 1), (1, 2), (4, 5), (5, 6), (4, 6)]:
        correlation[a, b] = correlation[b, a] = 0.95
    assert rank_communities(correlation, 0.9).tolist() == [1, 1, 1, -1, 0, 0, 0]
    assert rank_communities(correlation, 0.95).tolist() == [-1] * 7


@pytest.mark.parametrize(
    ("takes", "sizes"), [(4, [1, 2, 1]), (10, [4, 3, 3]), (19, [7, 7, 5]), (35, [14, 11, 10])]
)
def test_a_split_rounds_down_training_and_test_in_every_group(takes, sizes):
    table = made_up(takes)
    counts = pd.crosstab([table["speaker"], table["unit"]], split_of(table))[list(PARTS)]
    assert counts.to_numpy().tolist() == [sizes] * 6


def test_a_split_uses_only_kept_segments_and_names_a_group_that_is_too_small():
    table = made_up(12)
    kept = table.groupby(["speaker", "unit"]).cumcount().to_numpy() < 9
    np.testing.assert_array_equal(split_segments(table, kept, seed=0) != "", kept)
    kept[np.flatnonzero(kept & (table["speaker"] == "S1") & (table["unit"] == "e"))[3:]] = False
    with pytest.raises(TooFewSegments, match="but S1 /e/ keeps 3;"):
        split_segments(table, kept, seed=0)


@pytest.mark.parametrize("seed", range(3))
def test_vectors_join_one_speakers_segments_from_one_part(seed):
    table = made_up(11).assign(density=np.arange(66))  # Density names the segment.
    split = split_of(table, seed)
    for part, (X, y) in zip(PARTS, combine(table, split, seed=seed), strict=True):
        used = X[:, ::4].astype(int)
        assert np.bincount(y).tolist() == [1000] * 3
        assert set(used.ravel()) == set(np.flatnonzero(split == part))
        speakers = table["speaker"].to_numpy()[used]
        assert (speakers == [[f"S{s}"] for s in y]).all()
        assert (table["unit"].to_numpy()[used] == ["a", "e"]).all()
        np.testing.assert_allclose(X, table[list(METRICS)].to_numpy()[used].reshape(X.shape), 1e-6)


def test_test_segments_never_reach_the_choice_of_forest():
    table = made_up(10)
    split = split_of(table)
    spoilt = table.copy()
    spoilt.loc[split == "test", list(METRICS)] *= -1
    run, spoilt_run = run_split(table, split, 0), run_split(spoilt, split, 0)
    pd.testing.assert_frame_equal(run.grid, spoilt_run.grid)
    assert spoilt_run.confusion.trace() < 0.5 * 3000 < run.confusion.trace()


def test_shuffled_labels_leave_nothing_to_learn():
    table = made_up(100, separation=4)
    assert run_split(table, split_of(table), 0).confusion.trace() > 0.97 * 3000
    assert run_split(table, split_of(table), 0, permute=True).confusion.trace() < 0.5 * 3000


def test_each_grid_cell_is_the_largest_forest_cut_down():
    train, validation = blobs(0), blobs(1, 200)
    grid = score_grid(train, validation, seed=3)
    trees = RandomForestClassifier(50, max_depth=15, random_state=3).fit(*train).estimators_
    paths = [
        np.split(p.indices, p.indptr[1:-1]) for p in (t.decision_path(validation.X) for t in trees)
    ]
    for depth in DEPTHS:
        shares = [
            t.tree_.value[[path[: depth + 1][-1] for path in each], 0]
            for t, each in zip(trees, paths, strict=True)
        ]
        expected = (np.cumsum(shares, axis=0).argmax(axis=2) == validation.y).mean(axis=1)
        np.testing.assert_array_equal(grid.loc[depth], expected[4::5])


@pytest.mark.parametrize("seed", range(12))
def test_the_trees_are_scikit_learns_whatever_ties_and_constants_the_features_have(seed):
    rng = np.random.default_rng(seed)
    count, width, speakers = rng.integers([20, 1, 2], [400, 30, 9])
    y = rng.permutation(np.arange(2 * count) % speakers)
    X = rng.normal(0.5 * y[:, None], 1, (2 * count, width))
    # Distinct values, ties, steps too fine to split on, and columns that never vary.
    X = np.where(rng.random(width) < 0.3, X, X.round() * rng.choice([1, 7e-8, 0], width))
    train, rows = Vectors(X[:count].astype(np.float32), y[:count]), X[count:].astype(np.float32)
    depth = rng.integers(1, 16)
    *_, votes = forest_votes(train, rows, [depth], 8, seed)
    peer = RandomForestClassifier(8, max_depth=depth, random_state=seed).fit(*train)
    np.testing.assert_array_equal(votes[0][:, peer.classes_] / 8, peer.predict_proba(rows))


def test_a_stump_cuts_where_the_gini_impurity_is_least():
    x, y = np.random.default_rng(0).normal(size=60).astype(np.float32), np.arange(60) % 3
    x += y
    own = np.random.RandomState(5).randint(2**31 - 1)
    drawn = np.random.RandomState(own).randint(0, 60, 60)

    def sides(cut):
        return [
            np.bincount(y[drawn][side], minlength=3) for side in (x[drawn] <= cut, x[drawn] > cut)
        ]

    values = np.unique(x[drawn]).astype(float)
    cuts = (values[1:] + values[:-1]) / 2
    cut = min(cuts, key=lambda cut: sum(n.sum() - n @ n / n.sum() for n in sides(cut)))
    (votes,) = forest_votes(Vectors(x[:, None], y), x[:, None], [1], 1, 5)
    np.testing.assert_allclose(votes[0], np.array([n / n.sum() for n in sides(cut)])[1 * (x > cut)])


def test_the_grid_agrees_with_grid_search_cv():
    train, validation = blobs(0), blobs(1, 2000)
    X, y = map(np.concatenate, zip(train, validation, strict=True))
    folds = PredefinedSplit([-1] * len(train.y) + [0] * len(validation.y))
    cells = {"max_depth": [5, 15], "n_estimators": [5, 25]}
    ours, theirs = [], []
    for seed in range(8):
        search = GridSearchCV(
            RandomForestClassifier(random_state=seed), cells, cv=folds, refit=False
        )
        theirs.append(search.fit(X, y).cv_results_["mean_test_score"].reshape(2, 2))
        ours.append(score_grid(train, validation, seed=seed).loc[*cells.values()])
    # At full depth they are the same forests. Cut down, they are equal only in distribution.
    np.testing.assert_allclose(np.array(ours)[:, 1], np.array(theirs)[:, 1], atol=1e-12)
    np.testing.assert_allclose(np.mean(ours, axis=0), np.mean(theirs, axis=0), atol=0.01)


def test_the_simplest_best_cell_is_refitted_on_training_and_validation():
    grid = pd.DataFrame([[0.1, 0.2, 0.3], [0.2, 0.9, 0.9], [0.9, 0.9, 0.1]], [5, 6, 7], [5, 10, 15])
    assert best_cell(grid) == (6, 10)
    forest = refit(grid, blobs(0), blobs(1, 200), seed=0)
    assert (forest.max_depth, len(forest.estimators_)) == (6, 10)
    assert forest.estimators_[0].tree_.weighted_n_node_samples[0] == 500


def test_scores_equal_scikit_learns():
    rng = np.random.default_rng(0)
    true, predicted = rng.integers(0, 4, 500), rng.integers(0, 3, 500)  # Nobody names the last.
    scores = speaker_scores([confusion(true, predicted)], list("ABCD"))
    expected = precision_recall_fscore_support(true, predicted, average=None, zero_division=0)[:3]
    np.testing.assert_allclose(scores.T, expected)
    np.testing.assert_allclose(macro(scores).iloc[0], np.mean(expected, axis=1))


def test_the_interval_is_students():
    values = [0.80, 0.91, 0.85, 0.88, 0.83]
    ours = estimate(values)
    assert (ours.low, ours.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
    assert estimate([0.9, 1, 1]).high == 1


def test_rank_sum_tests_give_the_value_worked_by_hand():
    index = pd.MultiIndex.from_product([[12, 13], range(3)], names=["order", "run"])
    p_values = rank_sum_tests(pd.DataFrame({"f1": [1, 2, 3, 4, 5, 6]}, index), 13)["f1"]
    assert p_values.tolist() == pytest.approx([2 * stats.norm.cdf((6 - 10.5) / 5.25**0.5), 1])


def test_interventional_importance_follows_shapleys_formula():
    table = made_up(12, units="a")
    run = run_split(table, split_of(table), 0)
    train, validation, test = combine(table, run.split, seed=0)
    forest = refit(run.grid, train, validation, seed=0)
    background = np.concatenate(
        [part.X.reshape(3, -1, 4)[:, :5] for part in (train, validation)]
    ).reshape(-1, 4)
    rows = test.X.reshape(3, -1, 4)[:, :30].reshape(-1, 4)

    def worth(known):
        mixed = np.where(np.isin(range(4), known), rows[:, None], background)
        return forest.predict_proba(mixed.reshape(-1, 4)).reshape(len(rows), -1, 3).mean(axis=1)

    def shapley(j):
        return sum(
            factorial(k) * factorial(3 - k) / 24 * (worth([*known, j]) - worth(known))
            for k in range(4)
            for known in combinations({0, 1, 2, 3} - {j}, k)
        )

    expected = [np.abs(shapley(j)).mean() for j in range(4)]
    ours = importance.shap_importance(table, run)["interventional"]
    np.testing.assert_allclose(ours, [expected], atol=1e-6)


def test_spread_recovers_known_deviations():
    segments = pd.DataFrame({"speaker": np.repeat(list("ABC"), 3), "unit": "a"})
    levels = np.repeat([0, 0.4, 0.8], 3) + np.tile([-0.1, 0, 0.1], 3)
    np.testing.assert_allclose(
        spectral_spread(np.outer(levels, np.ones(512)), segments), [[4, 1]] * 512
    )


def test_a_sweep_on_synthetic_voices_is_the_runs_at_each_setting_that_can_be_split(tmp_path):
    runner = Runner(tmp_path, workers=-1)
    study = Study(synthetic_vowels(runner), runner)
    assert study.vowels.published is None
    assert study.authors_splits(13, 0.9) == []
    sweep = study.sweep_thresholds(13, [0.8, 0.99999], seed=1)
    assert sweep.index.unique("threshold").tolist() == [0.8]
    assert sweep["f1"].mean() > 0.5  # Chance is 1/7.
    assert sweep["f1"].nunique() == 10
    alone = Study(study.vowels)
    runs = alone.run(13, alone.fresh_splits(13, 0.8, seed=1, count=2), seed=1)
    np.testing.assert_array_equal(macro(alone.scores(runs)), sweep.loc[0.8][:2])
