"""Which candidate wins a tie, and when a grid's edge is reported."""

import json

import numpy as np
import pytest
from running import write_table
from sklearn.datasets import make_moons

from clfbench import run_experiment

ONCE = {"protocol": {"trials": 1}}


def chosen(results):
    return json.loads(results.trials["params"].item())


def one_marker():
    """With one feature, every C ranks the rows alike. A seventh of the rows are ill."""
    rng = np.random.RandomState(0)
    ill = np.arange(350) % 7 == 0
    X = (rng.normal(size=350) + 3 * ill)[:, None]
    return {"path": write_table("marker.csv", X, np.where(ill, "ill", "well")), "positive": "ill"}


def test_a_tie_goes_to_the_value_listed_first():
    path = write_table("easy.csv", np.repeat([[0.0], [1.0]], 25, axis=0), ["a"] * 25 + ["b"] * 25)
    svm = {"name": "svm", "C": {"tune": [100, 1, 10]}, "gamma": {"tune": [4, 2]}}
    results = run_experiment({"dataset": path, "classifier": svm} | ONCE)
    assert chosen(results) == {"C": 100, "gamma": 4}
    assert results.details[0].grid_edges == []  # flat scores are no edge


@pytest.mark.slow
@pytest.mark.parametrize("grid", [{}, {"C": {"tune": [0.0001, 0.001, 1, 10]}}])
def test_a_tie_in_ranks_never_goes_to_a_model_that_finds_no_positive_row(grid):
    config = {"dataset": one_marker(), "classifier": {"name": "logistic", **grid}}
    results = run_experiment(config | {"metrics": ["roc_auc", "sensitivity"]} | ONCE)
    assert chosen(results) == {"C": 1}
    assert results.trials["sensitivity"].item() >= 0.6


def stripes():
    """Eight stripes, which take a deep tree or a close neighbour."""
    x = np.random.RandomState(0).random_sample(300)
    return write_table("stripes.csv", x[:, None], (8 * x).astype(int) % 2)


TREE = {"name": "tree", "ccp_alpha": 0}
KNN = {"name": "knn", "weights": "uniform", "p": 2}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("classifier", "name", "values", "best", "direction"),
    [
        (TREE, "max_depth", [1, 2, 5], 5, "higher"),
        (TREE, "max_depth", {"from": 1, "to": 5}, 5, "higher"),
        (TREE, "ccp_alpha", [0.001, 0.3, 0.6], 0.001, "lower"),
        (TREE, "ccp_alpha", [0, 0.3, 0.6], 0, None),
        (TREE, "max_depth", [1, 20, 30], 20, None),
        (KNN, "n_neighbors", [2, 60, 90], 2, "lower"),
        (KNN, "n_neighbors", [1, 60, 90], 1, None),
        ({"name": "svm", "C": 100}, "gamma", [0.1, 1, 100], 100, "higher"),
    ],
)
def test_an_edge_is_named_only_if_the_score_rises_and_the_parameter_can_go_on(
    classifier, name, values, best, direction
):
    config = {"dataset": stripes(), "classifier": classifier | {name: {"tune": values}}}
    results = run_experiment(config | ONCE)
    assert chosen(results) == {name: best}
    details = results.details[0]
    assert details.grid_directions == ({name: direction} if direction else {})
    assert details.grid_edges == list(details.grid_directions)


@pytest.mark.slow
@pytest.mark.parametrize(("costs", "directions"), [([0.3], {"gamma": "higher"}), ([0.3, 1e3], {})])
def test_an_edge_is_no_gain_if_another_parameter_makes_up_for_it(costs, directions):
    X, y = make_moons(300, noise=0.15, random_state=0)
    svm = {"name": "svm", "C": {"tune": costs}, "gamma": {"tune": [0.01, 4, 16]}}
    results = run_experiment({"dataset": write_table("moons.csv", X, y), "classifier": svm} | ONCE)
    assert chosen(results)["gamma"] == 16
    assert results.details[0].grid_directions == directions
