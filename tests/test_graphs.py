import definitions
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import ts2vg

import helpers
from helpers import InputError, graph_metrics, visibility_communities, visibility_matrix
from helpers.graphs.adjacency import from_matrix, to_matrix
from helpers.graphs.communities import find_communities
from helpers.graphs.sight import ROUNDING

SHAPES = {
    "noise": lambda i, rng: rng.normal(size=len(i)),
    "walk": lambda i, rng: rng.normal(size=len(i)).cumsum(),
    "ties": lambda i, rng: rng.integers(0, 3, len(i)),
    "integer walk": lambda i, rng: rng.integers(-1, 2, len(i)).cumsum(),
    "plateaus": lambda i, rng: np.repeat(rng.integers(0, 5, len(i)), 5)[: len(i)],
    "flat": lambda i, rng: 0 * i,
    "ramp": lambda i, rng: 3 * i - 7,
    "bowl": lambda i, rng: (i - len(i) // 3) ** 2,
    "dome": lambda i, rng: -((i - len(i) // 3) ** 2),
    "vee": lambda i, rng: np.abs(2 * i - len(i) + 1),
    "spike": lambda i, rng: (i == len(i) // 2) * 1,
    "comb": lambda i, rng: i % 2,
    "sawtooth": lambda i, rng: i % 7,
    "mirror": lambda i, rng: (x := rng.integers(0, 99, len(i))) + x[::-1],
    "vast range": lambda i, rng: 10.0 ** rng.integers(-250, 250) * 3.0 ** (i - 60.0).clip(max=70),
}


def series(shape, n, seed=0):
    return SHAPES[shape](np.arange(n), np.random.default_rng([seed, n]))


@pytest.mark.parametrize("shape", SHAPES)
def test_metrics_follow_the_definitions(shape):
    for n in [*range(2, 14), 31, 63, 64, 65, 129]:
        values = series(shape, n)
        linked = definitions.visibility(values)
        np.testing.assert_array_equal(visibility_matrix(values), linked)
        np.testing.assert_allclose(
            graph_metrics([values]).iloc[0], definitions.metrics(linked), rtol=0, atol=1e-12
        )


@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"vast range"}))
def test_long_series_get_the_dense_solvers_communities(shape):
    values = series(shape, 701)
    labels = visibility_communities(values)
    ours = [set(np.flatnonzero(labels == label).tolist()) for label in range(labels.max() + 1)]
    assert ours == definitions.communities(visibility_matrix(values))[0]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scale", [1, 0.1])
def test_passing_over_hidden_stretches_changes_no_link_or_degree(shape, scale):
    values = scale * series(shape, 1300) + 0.0
    y = values - values[0] * (values == values.round()).all()
    y /= 2.0 ** np.frexp(np.abs(y).max())[1]
    linked = np.zeros((len(y), len(y)), bool)
    for a in range(len(y) - 1):  # The documented rule, on every pair.
        per_step = 1 / np.arange(1, len(y) - a)
        slopes = (y[a + 1 :] - y[a]) * per_step
        margins = ROUNDING * (np.abs(y[a + 1 :]) + len(y) * np.abs(slopes)) * per_step
        linked[a, a + 1 :] = slopes > np.r_[-np.inf, np.maximum.accumulate(slopes + margins)[:-1]]
    linked |= linked.T
    np.testing.assert_array_equal(visibility_matrix(values), linked)
    np.testing.assert_array_equal(helpers.visibility_degrees([values])[0], linked.sum(axis=1))


def test_communities_of_any_graph_follow_the_definition():
    rng = np.random.default_rng(0)
    for _ in range(400):
        n = rng.integers(2, 40)
        linked = np.triu(rng.random((n, n)) < rng.choice([0.05, 0.3, 0.9, 0.98]), 1)
        linked[0, 1] = True
        linked |= linked.T
        graph = from_matrix(linked)
        np.testing.assert_array_equal(to_matrix(graph), linked)
        labels, _ = find_communities(graph)
        ours = [set(np.flatnonzero(labels == label).tolist()) for label in np.unique(labels)]
        assert ours == definitions.communities(linked)[0]


@pytest.mark.parametrize(("shape", "n"), [("noise", 5000), ("walk", 5000), ("plateaus", 2000)])
def test_ts2vg_and_igraph_agree(shape, n):
    values = series(shape, n).astype(float)
    edges = ts2vg.NaturalVG().build(values).edges
    assert nx.utils.edges_equal(helpers.visibility_graph(values).edges, edges)
    peer = igraph.Graph(n, edges)
    expected = [
        peer.density(),
        peer.average_path_length(),
        peer.transitivity_avglocal_undirected(mode="zero"),
        peer.modularity(visibility_communities(values).tolist()),
    ]
    np.testing.assert_allclose(graph_metrics([values]).iloc[0], expected, rtol=0, atol=1e-11)


def test_igraph_finds_the_same_modularity_on_a_spectrum():
    poles = 0.97 * np.exp(1j * np.array([0.4, 0.7, 1.4, 2.0, 2.6]))
    spectrum = helpers.lpc_spectra(np.poly([*poles, *poles.conj()]).real)
    peer = igraph.Graph(512, ts2vg.NaturalVG().build(spectrum).edges)
    expected = peer.community_leading_eigenvector().modularity
    assert graph_metrics([spectrum])["modularity"][0] == pytest.approx(expected, abs=1e-12)


def test_the_longest_chain_and_the_fullest_graph():
    n = 5000
    chain, full = graph_metrics([np.linspace(-1, 1, n), series("bowl", n)]).to_numpy()
    np.testing.assert_allclose(chain[:3], [2 / n, (n + 1) / 3, 0])
    # Halving a chain pays until there are 64 pieces.
    assert chain[3] == pytest.approx(1 - 63 / (n - 1) - 1 / 64, abs=1e-3)
    np.testing.assert_array_equal(full, [1, 1, 1, 0])


@pytest.mark.parametrize(
    "ramp",
    [
        0.1 * np.arange(999),
        np.linspace(-0.7, 0.3, 999),
        np.cumsum([0.1] * 999),
        1e6 + np.arange(999) / 3,
    ],
)
def test_rounding_gives_a_ramp_no_long_links(ramp):
    assert visibility_matrix(ramp).sum() == 2 * 998


@pytest.mark.parametrize("shape", ["noise", "ties", "integer walk", "sawtooth", "vee"])
def test_scaling_shifting_tilting_and_reversing_keep_the_graph(shape):
    values = series(shape, 200)
    expected = visibility_matrix(values)
    for changed in (
        0.1 * values,
        1e305 * values,
        1e-305 * values,
        values + 0.3 + np.arange(200) / 7,
    ):
        np.testing.assert_array_equal(visibility_matrix(changed), expected)
    np.testing.assert_array_equal(visibility_matrix(values[::-1]), expected[::-1, ::-1])


def test_whole_numbers_stay_exact_under_any_offset():
    values = series("mirror", 60)
    expected = definitions.visibility(values)
    for moved in (values + 2.0**52, values + 1_700_000_000 * 10**9, (values - 99).astype(np.int8)):
        np.testing.assert_array_equal(visibility_matrix(moved), expected)


def test_the_ends_of_the_float_range():
    largest, smallest = np.finfo(float).max, 5e-324
    for values in (np.array([1, -1, 0, -1, 1]) * largest, np.array([3, 1, 2, 0, 3]) * smallest):
        np.testing.assert_array_equal(visibility_matrix(values), definitions.visibility(values))


def test_an_open_choice_is_settled_the_same_way_whatever_came_before():
    star = series("spike", 41)
    assert definitions.communities(visibility_matrix(star))[1]
    rows = [star, series("noise", 41), star, series("ties", 41), star]
    assert len(graph_metrics(rows).iloc[::2].drop_duplicates()) == 1


def test_tables_keep_their_index_and_arrays_are_left_alone():
    rows = np.asfortranarray(series("noise", 60).reshape(3, 20))
    rows.flags.writeable = False
    table = graph_metrics(pd.DataFrame(rows, index=list("xyz")))
    assert list(table.index) == list("xyz")
    assert list(table.columns) == ["density", "aspl", "clustering", "modularity"]
    np.testing.assert_array_equal(table, graph_metrics(rows))
    assert graph_metrics(np.empty((0, 9))).shape == (0, 4)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1, 2, 3], [1, 2, np.nan]], r"rows\[1, 2\] is NaN"),
        (np.ma.masked_equal([[1, 2, 3]], 2), r"rows\[0, 1\] is NaN"),
        ([[1, None, 3]], "NaN"),
        (pd.DataFrame([[1, None, 3]], dtype="Float64"), "NaN"),
        ([[1, -np.inf, 3]], "infinite"),
        ([1, 2, 3], "must be 2-D"),
        ([[1, 2, 3], [1, 2]], "same length"),
        ([[1j, 2]], "complex"),
        ([["a", "b"]], "real numbers"),
        ([[10**400, 1]], "too large"),
        ([[1]], "2 to 20,000 values, got 1"),
        (np.zeros((1, 20_001)), "got 20,001"),
    ],
)
def test_bad_rows_are_refused_by_name(rows, message):
    with pytest.raises(InputError, match=message):
        graph_metrics(rows)


def test_a_graph_refuses_nan():
    with pytest.raises(ValueError, match=r"series\[1\] is NaN"):
        helpers.visibility_graph([0, np.nan, 1])
