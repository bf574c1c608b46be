import numpy as np
import pandas as pd
import pytest
import skops.io
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier

from clfbench.learn.baselines.boosting import HistogramBoosting
from clfbench.learn.trees import arrays
from clfbench.learn.trees.ensembles import copy_forest

few = settings(max_examples=8, deadline=None, derandomize=True)


def table(seed, n_classes):
    """Rows to train on and new rows. The new ones have unseen levels, and new missing values."""
    random = np.random.default_rng(seed)
    numbers, level = random.normal(size=(260, 3)), random.integers(40, size=260)
    numbers[random.random(260) < 0.2, 0] = np.nan
    y = (level + np.isnan(numbers[:, 0]) + (numbers[:, 1] > 0)) % n_classes
    names = np.where(level == 7, None, level.astype(str))
    names[-5:], numbers[-9:, 1] = "unseen", np.nan
    X = pd.DataFrame(numbers).add_prefix("x")
    X.insert(1, "name", pd.Categorical(names))
    X["code"] = pd.Categorical(level % 3)
    return X[:200], y[:200], X[200:]


@pytest.mark.slow
@few
@given(seed=st.integers(0, 999), n_classes=st.integers(2, 4), leaves=st.integers(2, 30))
def test_a_booster_as_arrays_predicts_as_scikit_learn(seed, n_classes, leaves):
    X, y, new = table(seed, n_classes)
    params = {"max_iter": 4, "max_leaf_nodes": leaves, "min_samples_leaf": 2}
    ours = HistogramBoosting(**params).fit(X, y)
    theirs = HistGradientBoostingClassifier(**params).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-12)
    np.testing.assert_allclose(ours.decision_function(new), theirs.decision_function(new))
    assert (ours.predict(new) == theirs.predict(new)).all()


@few
@given(seed=st.integers(0, 999), n_classes=st.integers(2, 4))
def test_a_forest_as_arrays_predicts_as_scikit_learn(seed, n_classes):
    X, y, new = table(seed, n_classes)
    X, new = (each.select_dtypes("float").to_numpy() for each in (X, new))
    forest = ExtraTreesClassifier(4, min_samples_leaf=2, random_state=seed).fit(X, y)
    np.testing.assert_allclose(copy_forest(forest).predict_proba(new), forest.predict_proba(new))


def test_the_size_of_the_blocks_changes_nothing(monkeypatch):
    X, y, new = table(0, 3)
    model = HistogramBoosting(max_iter=5).fit(X, y)
    at_once = model.predict_proba(new)
    monkeypatch.setattr(arrays, "_BLOCK_ROWS", 7)
    monkeypatch.setattr(arrays, "_BLOCK_PATHS", 50)
    np.testing.assert_allclose(model.predict_proba(new), at_once)


def test_a_saved_booster_holds_no_class_of_another_library():
    saved = skops.io.dumps(HistogramBoosting(max_iter=2).fit(*table(0, 2)[:2]))
    assert b'"__module__": "sklearn' not in saved
    assert b'"__module__": "clfbench.learn.trees.arrays' in saved


@pytest.mark.parametrize(
    ("name", "value"),
    [("children", 10**6), ("children", -1), ("column", 10), ("column", -1), ("roots", 10**6),
     ("subset", 10**6)],
)  # fmt: skip
def test_arrays_with_a_bad_index_are_refused_as_they_are_loaded(name, value):
    trees = HistogramBoosting(max_iter=2).fit(*table(0, 2)[:2]).trees_.trees
    getattr(trees, name).flat[0] = value
    with pytest.raises(ValueError, match=r"a tree has a \w+ index out of range"):
        skops.io.loads(skops.io.dumps(trees), trusted=[arrays.Trees])
