"""`search: quick`: which fits it shortens or leaves out, and when it is the default."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from methods import fitted
from running import write_table
from sklearn.datasets import make_classification

from clfbench.config.load import load_experiment
from clfbench.config.search import tuner_name
from clfbench.evaluation.tuning import scorer
from clfbench.evaluation.tuning.racing import ScoreSheet, eliminate, mean_scores
from clfbench.learn.baselines import boosting, forests

QUICK = {"trials": 1, "search": "quick"}


def eliminated(table):
    sheet = ScoreSheet(*table.shape, highest=1.0)

    def score(wanted, folds):
        for fold in folds:
            sheet.scores[wanted, fold], sheet.known[wanted, fold] = table[wanted, fold], True

    eliminate(sheet, np.arange(len(table)) // 2, score)
    return sheet


def test_after_two_folds_only_the_better_half_of_the_fits_goes_on():
    means = np.array([0.5, 0.6, 0.1, 0.9, 0.7, 0.7, 0.8, 0.2])
    sheet = eliminated(np.tile(means[:, None], 5))
    assert sheet.known.sum(axis=1).tolist() == [2, 2, 5, 5, 2, 2, 3, 3]


VALUES = st.sampled_from([1.0, 0.75, 0.5, 0.0, np.nan, -np.inf])


@given(arrays(float, st.tuples(st.integers(1, 9), st.integers(1, 5)), elements=VALUES))
def test_a_candidate_is_left_whenever_a_whole_search_would_leave_one(table):
    found = mean_scores(eliminated(table).scores)
    assert np.isnan(found).all() == np.isnan(mean_scores(table)).all()


@pytest.mark.parametrize(
    ("classifier", "protocol", "expected"),
    [
        ("boosting", {}, "quick"),
        ({"name": "random_forest", "max_features": 0.3}, {}, "quick"),
        ("boosting", {"search": "grid"}, "grid"),
        ({"name": "boosting", "max_iter": {"tune": [100, 900]}}, {}, "grid"),
        ("extra_trees", {}, "grid"),
    ],
)
def test_it_is_the_default_only_for_the_spaces_that_were_checked(classifier, protocol, expected):
    config = load_experiment({"dataset": "iris", "classifier": classifier, "protocol": protocol})
    assert tuner_name(config.protocol, config.methods[0]) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("search", "classes", "trees"), [("quick", 10, 50), ("quick", 11, 51), ("grid", 10, 51)]
)
def test_a_forest_is_tuned_with_few_trees_and_fitted_with_all(monkeypatch, search, classes, trees):
    X, y = np.random.RandomState(0).rand(110, 2), np.arange(110) % classes
    dataset = {"path": write_table("d.csv", X, y), "label": "label"}
    grown, vote = [], forests._vote
    monkeypatch.setattr(forests, "_vote", lambda f, *rest: grown.append(len(f)) or vote(f, *rest))
    forest = {"name": "random_forest", "n_estimators": 51, "max_features": 0.5}
    method, *_ = fitted(dataset, forest, protocol={"trials": 1, "search": search})
    assert (grown, len(method.classifier)) == ([trees], 51)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "is_watched"),
    [
        ({}, True),
        ({"metrics": ["log_loss"]}, True),
        ({"metrics": ["balanced_accuracy"]}, False),
        ({"metrics": ["balanced_accuracy"], "threshold": "balanced"}, True),
        ({"protocol": {"trials": 1, "search": "grid"}}, False),
    ],
)
def test_rounds_end_early_only_where_log_loss_is_a_guide(monkeypatch, keys, is_watched):
    watched, fit = [], boosting._fit_booster

    def spy(*arguments, **more):
        watched.append("X_val" in more)
        return fit(*arguments, **more)

    monkeypatch.setattr(boosting, "_fit_booster", spy)
    rounds = {"max_iter": {"tune": [1, 2]}, "max_leaf_nodes": 4, "min_samples_leaf": 5}
    fitted("iris", {"name": "boosting", **rounds}, **{"protocol": QUICK} | keys)
    assert watched == [is_watched] * 5 + [False]  # the final fit is the library's plain one


@pytest.mark.parametrize(
    ("share", "more", "folds"), [(0.5, {}, 2), (0.9, {}, 5), (0.5, {"group": "site"}, 5)]
)
def test_plenty_of_independent_rows_need_fewer_folds(monkeypatch, share, more, folds):
    monkeypatch.setattr(scorer, "_ENOUGH_ROWS", 25)
    X, y = make_classification(200, 4, weights=[share], random_state=0)
    dataset = {"path": write_table("d.csv", X, y, site=np.arange(200) // 4), "label": "label"}
    method, *_ = fitted(dataset | more, "naive_bayes", protocol=QUICK)
    assert (method.tuning.inner_folds, method.notes) == (folds, [])
