import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import LinearSVC

from clfbench.learn.adaptive import transforms
from clfbench.learn.adaptive.machines import fit_machines
from clfbench.learn.adaptive.pool import exponential_ridge, gaussian_svm
from clfbench.learn.adaptive.scales import fit_scales
from clfbench.learn.adaptive.solvers import solve_squared_hinge
from clfbench.learn.adaptive.stacking import (
    fit_inverse_temperature,
    probabilities,
    stack,
    with_absent_classes,
)
from clfbench.learn.svm.pairwise import class_pairs

seeds = st.integers(0, 10_000)


def noisy_classes(seed, n_rows=60, n_classes=2):
    random = np.random.default_rng(seed)
    labels = np.arange(n_rows) % n_classes
    return random.normal(size=(n_rows, 3)) + labels[:, None], labels


def squared_hinge(gram, signs, penalties):
    alphas, intercepts = np.empty((len(penalties), len(signs))), np.empty(len(penalties))
    solve_squared_hinge(gram, np.arange(len(signs)), signs, np.array(penalties), alphas, intercepts)
    return alphas, intercepts


def test_squared_hinge_agrees_with_liblinear():
    X, labels = noisy_classes(0)
    [alpha], [intercept] = squared_hinge(X @ X.T, 2.0 * labels - 1, [0.25])
    peer = LinearSVC(C=2, dual=False, tol=1e-10, intercept_scaling=1000).fit(X, labels)
    assert X @ X.T @ alpha + intercept == pytest.approx(peer.decision_function(X), abs=1e-3)


@given(seeds, st.sampled_from([(1.0,), (1e-7,), (0.5, 1e-3, 1e-7)]), st.sampled_from([0.01, 1]))
def test_squared_hinge_meets_the_conditions_for_a_minimum(seed, penalties, gamma):
    X, labels = noisy_classes(seed)
    gram, signs = np.exp(-gamma * cdist(X, X, "sqeuclidean")), 2.0 * labels - 1
    for penalty, alpha, b in zip(penalties, *squared_hinge(gram, signs, penalties), strict=True):
        slack = np.maximum(1 - signs * (gram @ alpha + b), 0)
        assert penalty * alpha == pytest.approx(signs * slack, abs=1e-5)
        assert penalty * alpha.sum() == pytest.approx(0, abs=1e-9)


def test_a_ridge_machine_is_kernel_ridge_regression():
    X, labels = noisy_classes(1, n_classes=3)
    [(_, outputs)] = fit_machines([exponential_ridge(2, (0.3,))], X, labels, X[:9] + 0.1, 100)
    width = 2 * cdist(X, X).mean()
    peer = KernelRidge(alpha=0.3, kernel="precomputed")
    peer.fit(np.exp(-cdist(X, X) / width), np.eye(3)[labels] - 1 / 3)
    assert outputs == pytest.approx(peer.predict(np.exp(-cdist(X[:9] + 0.1, X) / width)) + 1 / 3)


@pytest.mark.parametrize(
    ("recipe", "landmarks", "tolerance"),
    [
        (gaussian_svm(16, (0.5, 0.03)), 100, 1e-6),  # each pair of classes is still exact
        (gaussian_svm(16, (0.5, 0.03)), 60, 0.03),
        (exponential_ridge(2, (1.0, 0.3)), 140, 0.04),
    ],
)
def test_large_solvers_come_close_to_the_exact_ones(recipe, landmarks, tolerance):
    X, labels = noisy_classes(2, n_rows=300, n_classes=3)
    exact, large = (
        np.array([outputs for _, outputs in fit_machines([recipe], X, labels, X + 0.2, count)])
        for count in (300, landmarks)
    )
    assert np.abs(large - exact).mean() < tolerance


@pytest.mark.parametrize("kernel", ["rbf", "exponential"])
def test_pilot_gradients_match_finite_differences(kernel):
    X, labels = noisy_classes(3, n_classes=3)
    metric = "sqeuclidean" if kernel == "rbf" else "euclidean"

    def gram(rows):
        return np.exp(-cdist(rows, X, metric) / (2 * cdist(X, X, metric).mean()))

    peer = KernelRidge(alpha=0.1, kernel="precomputed").fit(gram(X), np.eye(3)[labels] - 1 / 3)
    steps = 1e-5 * np.eye(3)
    slopes = np.array([peer.predict(gram(X + h) - gram(X - h)).ravel() for h in steps])
    expected = slopes @ slopes.T
    pilot = transforms.Pilot(kernel, width=2, penalty=0.1)
    root = transforms.gradient_matrix(X, labels, pilot=pilot)
    assert root @ root.T / (root**2).sum() == pytest.approx(expected / expected.trace(), abs=1e-6)
    weights = transforms.gradient_weights(X, labels, pilot=pilot, rounds=1)
    assert weights**2 / (weights**2).sum() == pytest.approx(expected.diagonal() / expected.trace())


def test_the_neighbour_loss_has_the_gradient_it_reports():
    X, labels = noisy_classes(4)
    change, same = np.linspace(-0.3, 0.3, 9), labels[:, None] == labels
    numeric = optimize.approx_fprime(change, lambda c: transforms.neighbour_loss(c, X, same)[0])
    assert transforms.neighbour_loss(change, X, same)[1] == pytest.approx(numeric, abs=1e-4)


def test_scales():
    X = np.column_stack([[1, 2, 2, 50, 900], [7, 7, 7, 7, 9], [0.1] * 5])
    scaled = {name: scale(X) for name, scale in fit_scales(X).items()}
    assert scaled["range"][:, 0] == pytest.approx((X[:, 0] - 1) / 899)
    assert scaled["standard"][:, 0] == pytest.approx(stats.zscore(X[:, 0]))
    assert scaled["rank"][:, 0] == pytest.approx(stats.zscore(stats.rankdata(X[:, 0])))
    assert np.ptp(scaled["standard"][:, 1]) == pytest.approx(2)
    assert not any(Z[:, 2].any() for Z in scaled.values())


def test_consistent_pairwise_odds_give_back_their_probabilities():
    truth = np.array([0.5, 0.3, 0.15, 0.05])
    first, second = np.triu_indices(4, 1)
    outputs = np.log(truth[first] / truth[second])[None] / 3
    assert probabilities(outputs, 3, pairwise=True)[0] == pytest.approx(truth)


def test_the_inverse_temperature_is_recovered():
    random = np.random.default_rng(0)
    outputs = random.normal(size=(5000, 1))
    labels = (random.random(5000) > special.expit(2.5 * outputs[:, 0])).astype(int)
    assert fit_inverse_temperature(outputs, labels, pairwise=True) == pytest.approx(2.5, rel=0.1)


def test_stacking_recovers_a_mixture():
    random = np.random.default_rng(0)
    first = random.random((3, 20_000))
    labels = (random.random(20_000) > 0.7 * first[0] + 0.3 * first[1]).astype(int)
    held_out = np.stack([first, 1 - first], axis=2)
    assert stack(held_out, labels, most=3) == pytest.approx([0.7, 0.3, 0], abs=0.03)
    assert stack(held_out, labels, most=1).tolist() == [1, 0, 0]


@pytest.mark.parametrize("pairwise", [True, False])
def test_absent_classes_get_no_probability_and_change_no_other(pairwise):
    outputs = np.random.default_rng(0).normal(size=(5, 3))
    widened = with_absent_classes(outputs, np.array([1, 2, 4]), 5, pairwise)
    expected = np.zeros((5, 5))
    expected[:, [1, 2, 4]] = probabilities(outputs, 0.5, pairwise)
    assert probabilities(widened, 0.5, pairwise) == pytest.approx(expected, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("landmarks", [2000, 400])
def test_a_working_set_finds_the_solution_on_all_rows(landmarks):
    X = np.random.default_rng(0).normal(size=(2300, 3))
    labels = (X[:, 0] * X[:, 1] > 0.2).astype(int)
    [(machine, outputs)] = fit_machines(
        [gaussian_svm(1, (0.01,))], X[:2100], labels[:2100], X[2100:], landmarks
    )
    peer = np.empty((1, 2100)), np.empty(1)
    [(rows, signs)] = class_pairs(labels[:2100], 2)
    solve_squared_hinge(machine.kernel(X[:2100], X[:2100]), rows, signs, np.array([0.01]), *peer)
    expected = machine.kernel(X[2100:], X[rows]) @ peer[0][0] + peer[1]
    assert outputs[:, 0] == pytest.approx(expected, abs=0.05)
