import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special
from sklearn.metrics import log_loss

from clfbench.learn.auto import growing, symmetric_booster
from clfbench.learn.auto.symmetric_booster import SymmetricBooster
from clfbench.learn.trees import symmetric

pytestmark = pytest.mark.filterwarnings("error")
few = settings(max_examples=8, deadline=None, derandomize=True)


def test_one_stump_takes_the_newton_step_worked_out_on_paper(monkeypatch):
    """Each side has 20 residuals of ±1/2, and curvatures of 1/4: 10 / (5 + 3) = 1.25."""
    monkeypatch.setattr(symmetric_booster, "_ROW_SHARE", 1)
    y = np.arange(40) % 2
    booster = SymmetricBooster(depth=1, learning_rate=1, max_iter=1).fit(3.0 * y[:, None], y)
    predicted = booster.predict_proba(np.array([[-9], [1.5], [1.6], [9]]))[:, 1]
    assert predicted == pytest.approx(special.expit([-1.25, -1.25, 1.25, 1.25]))


@few
@given(seed=st.integers(0, 999), n_residuals=st.sampled_from([1, 3]))
def test_each_level_asks_the_question_that_trying_all_finds_best(seed, n_residuals):
    random = np.random.default_rng(seed)
    codes = random.integers(1, 5, size=(3, 90), dtype=np.uint8)
    moments = np.column_stack([random.random(60), random.normal(size=(60, n_residuals))])
    rows = np.sort(random.choice(90, 60, replace=False)).astype(np.uint32)
    orders = growing.Orders(np.arange(3), np.tile(np.minimum(np.arange(256) / 5, 1), (3, 1)))
    leaves, answers = np.zeros(90, np.uint8), np.zeros((3, 256), np.uint8)
    offers = np.tile(np.arange(3), (3, 1)), np.zeros((3, 3))
    growing.grow(
        codes, orders, rows, moments.astype("f4"), *offers, np.zeros(3, int), answers, leaves
    )

    def gain(leaves):
        sums = np.array([moments[leaves[rows] == leaf].sum(axis=0) for leaf in range(8)])
        return (sums[:, 1:] ** 2 / (sums[:, :1] + growing.L2_PENALTY)).sum()

    for level in range(3):
        before = leaves >> (3 - level)
        best = max(gain(2 * before + (column > cut)) for column in codes for cut in range(4))
        assert gain(leaves >> (2 - level)) == pytest.approx(best, rel=1e-4)


@few
@given(seed=st.integers(0, 999), n_classes=st.integers(2, 5))
def test_it_learns_numbers_missing_values_and_categories(seed, n_classes):
    random = np.random.default_rng(seed)
    number, level = random.normal(size=900), random.integers(6, size=900)
    number[random.random(900) < 0.2] = np.nan
    y = np.where(np.isnan(number), 0, (level % 2 + 2 * (number > 0) + 1) % n_classes) + 7
    X = np.column_stack([number, level, np.ones(900), np.full(900, np.nan)])
    booster = SymmetricBooster(4, 0.5, 60, categorical_features=np.arange(4) == 1)
    predicted = booster.fit(X[:600], y[:600]).predict_proba(X[600:])
    assert np.mean(booster.classes_[predicted.argmax(axis=1)] == y[600:]) > 0.96


def test_it_keeps_the_rounds_with_the_least_held_out_loss(monkeypatch):
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 3))
    y = random.random(400) < special.expit(2 * X[:, 0])
    stopped = SymmetricBooster(3, 0.05, 500).fit(X[:200], y[:200], X[200:], y[200:])
    monkeypatch.setattr(symmetric, "_BLOCK_PATHS", 700)  # the blocks must change nothing
    losses = {
        rounds: log_loss(
            y[200:], SymmetricBooster(3, 0.05, rounds).fit(X[:200], y[:200]).predict_proba(X[200:])
        )
        for rounds in range(10, 130, 10)
    }
    assert losses[stopped.n_iter_] < min(losses.values()) + 1e-4 < min(losses[10], losses[120])
    monkeypatch.undo()
    assert log_loss(y[200:], stopped.predict_proba(X[200:])) == pytest.approx(
        losses[stopped.n_iter_]
    )
