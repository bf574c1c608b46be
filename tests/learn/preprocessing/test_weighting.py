import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse
from sklearn.datasets import load_iris

from clfbench import SubspaceWeighting
from clfbench.config.source import Source
from clfbench.data.load import load_dataset
from clfbench.learn.kernels.distances import l1_weights
from clfbench.learn.preprocessing.scaling import Normalize
from clfbench.learn.svm.svdd import intervals, sphere


def close(values):
    return pytest.approx(values, abs=0.005)


def test_iris_reference_values():
    X, y = load_iris(return_X_y=True)
    fitted = SubspaceWeighting().fit(Normalize().fit_transform(X), y)
    assert fitted.overlap_ == close([0.233, 0.327, 0.010, 0.022])
    assert fitted.entropy_ == close([0.543, 0.725, 0.148, 0.109])
    assert fitted.weights_ == close([0.246, 0.230, 0.263, 0.262])


def test_user_knowledge_reference_values(real_data):
    dataset = load_dataset(Source(name="user-knowledge"))
    X, y = Normalize().fit_transform(dataset.features.to_numpy()), dataset.labels
    fitted = SubspaceWeighting().fit(X, y)
    assert fitted.overlap_ == close([0.709, 0.752, 0.799, 0.679, 0.115])
    assert fitted.entropy_ == close([0.891, 0.904, 0.884, 0.879, 0.317])
    assert fitted.weights_ == close([0.182, 0.170, 0.163, 0.191, 0.295])
    assert l1_weights(fitted.transform(X), y, 0.1) == close([1.012, 0.989, 0.927, 0.851, 1.221])


def test_interval_of_0_to_19_is_1_to_18():
    centre, radius = intervals(np.arange(20.0)[:, None], 0.1)
    assert [*(centre - radius), *(centre + radius)] == pytest.approx([1, 18])


def svdd_cost(X, centre, radius, nu):
    slack = np.maximum(((X - centre) ** 2).sum(axis=1) - radius**2, 0)
    return radius**2 + slack.sum() / (nu * len(X))


def general_solver_cost(X, nu):
    """The optimum of the dual, which equals the primal's."""
    n, norms = len(X), (X**2).sum(axis=1)
    found = optimize.minimize(
        lambda a: (a @ X) @ (a @ X) - a @ norms,
        np.full(n, 1 / n),
        jac=lambda a: 2 * X @ (a @ X) - norms,
        bounds=[(0, 1 / (nu * n))] * n,
        constraints={"type": "eq", "fun": lambda a: a.sum() - 1},
        method="SLSQP",
        options={"ftol": 1e-12, "maxiter": 500},
    )
    return -found.fun


@pytest.mark.slow
@given(st.integers(0, 999), st.integers(1, 35), st.sampled_from([0.05, 0.1, 0.23, 0.5, 0.9]))
def test_spheres_agree_with_a_general_solver(seed, n, nu):
    X = np.random.default_rng(seed).exponential(size=(n, 3)).round(1)
    for points, find in ((X[:, :1], intervals), (X, sphere)):
        cost = svdd_cost(points, *find(points, nu), nu)
        assert cost == pytest.approx(general_solver_cost(points, nu), abs=1e-4)


def test_a_value_on_an_edge_goes_to_the_upper_bin():
    X = np.array([[0], [0.29], [0.3], [0.7 - 0.4], [1]])  # 0.7 - 0.4 is just under 0.3
    assert SubspaceWeighting().fit(X, [0, 0, 1, 1, 1]).entropy_ == pytest.approx([0])


def test_marginal_entropy_is_that_of_the_bins():
    X = np.array([[0.0], [0], [1], [1]])
    fitted = SubspaceWeighting(entropy="marginal", bins=4).fit(X, [0, 1, 0, 1])
    assert fitted.entropy_ == pytest.approx([0.5])


def test_intervals_of_no_length():
    X = np.array([[0.1, 0.1], [0.1, 0.1], [0.1, 0.7], [0.1, 0.7]])
    fitted = SubspaceWeighting().fit(X, [0, 0, 1, 1])
    assert fitted.overlap_.tolist() == [1, 0]
    assert fitted.weights_.tolist() == [0, 1]


def test_useless_features_get_equal_weights_which_change_nothing():
    X = np.full((6, 3), 0.3)
    assert SubspaceWeighting().fit_transform(X, [0, 1] * 3) == pytest.approx(X)


def test_leave_one_out_of_two_features_is_the_other_alone():
    X, y = load_iris(return_X_y=True)
    alone = SubspaceWeighting().fit(X[:, 1:3], y)
    rest = SubspaceWeighting(overlap="leave_one_out").fit(X[:, 1:3], y)
    assert rest.overlap_ == pytest.approx(alone.overlap_[::-1], abs=1e-3)
    merit = np.sqrt(1 - (1 - rest.overlap_) * rest.entropy_)
    assert rest.weights_ == pytest.approx(merit / merit.sum())


def test_sparse_input_stays_sparse_and_agrees():
    X, y = sparse.random(60, 8, 0.4, "csr", random_state=0), np.arange(60) % 3
    weighted = SubspaceWeighting().fit_transform(X, y)
    assert weighted.toarray() == pytest.approx(SubspaceWeighting().fit_transform(X.toarray(), y))
