"""Our results against the ones that the paper's authors published."""

import definitions
import numpy as np
import pytest

from helpers import visibility_matrix
from helpers.identification.reproduction import metric_differences, published_scores
from helpers.identification.scores import macro
from helpers.identification.selection import correlations, groups, rank_communities


def test_the_corpus_has_the_papers_table_1(paper):
    counts = paper.vowels.segments.value_counts(["speaker", "unit"], sort=False).unstack()
    assert counts.to_numpy().sum() == 890
    assert counts.loc["S01"].tolist() == [35, 37, 33, 34, 34]
    assert counts.loc["S07"].tolist() == [21, 19, 19, 19, 19]


def test_degrees_equal_the_published_ones(paper, spanish_folder):
    published = np.loadtxt(spanish_folder / "variables/vg_metrics/order_13/degrees.txt").T
    ours = [visibility_matrix(spectrum).sum(axis=1) for spectrum in paper.spectra(13)]
    np.testing.assert_array_equal(ours, published)


def test_metrics_equal_the_published_ones_unless_the_method_leaves_a_choice(paper):
    differences = metric_differences(paper, paper.vowels.published)
    equal = (differences <= 1e-9).all(axis=1)
    assert len(equal) == 11 * 890
    assert equal[13].all()
    assert equal.mean() >= 0.999
    assert differences.drop(columns="modularity").to_numpy().max() <= 1e-9
    for order, segment in equal.index[~equal]:
        assert definitions.communities(visibility_matrix(paper.spectra(order)[segment]))[1]


def test_selection_equals_the_published_one_unless_the_method_leaves_a_choice(paper):
    segments, published = paper.vowels.segments, paper.vowels.published.kept
    for (order, threshold), theirs in published.items():
        ours, matrices = paper.kept(order, threshold), correlations(paper.spectra(order), segments)
        if order == 13 and threshold <= 0.85:
            np.testing.assert_array_equal(ours, theirs)
        for key, rows in groups(segments).items():
            if (ours != theirs)[rows].any():
                ranks = rank_communities(matrices[key], threshold)
                linked = (matrices[key] > threshold) & ~np.eye(len(rows), dtype=bool)
                tie = (ranks == 0).sum() == (ranks == 1).sum()
                assert tie or ranks.min() < 0 or definitions.communities(linked)[1]


def test_the_published_splits_and_predictions_are_read_rightly(paper):
    published = paper.vowels.published
    assert len(published.splits) == 10
    for split in published.splits:
        np.testing.assert_array_equal(split != "", published.kept[13, 0.9])
    means = macro(published_scores(paper, published)).mean()
    assert means.round(3).tolist() == [0.951, 0.948, 0.947]


def test_the_headline_result_is_reproduced(paper):
    runs = paper.run(13, paper.authors_splits(13, 0.9), seed=0)
    assert macro(paper.scores(runs))["f1"].mean() == pytest.approx(0.947, abs=0.02)
    assert paper.importance(13, runs)["interventional"].mean().idxmax() == "modularity"


def test_the_authors_splits_serve_only_their_own_settings(paper):
    assert paper.authors_splits(16, 0.9) == paper.authors_splits(13, 0.8) == []
