import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import load_breast_cancer, load_wine

from clfbench import Perceptron

FORMS = [
    ("plain", "survival"),
    ("averaged", "survival"),
    ("voted", "survival"),
    ("voted", "accuracy"),
]
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_one_update_from_given_weights():
    model = Perceptron(learning_rate=0.5)
    model.partial_fit([[-0.3, 0.96]], [1], classes=[-1, 1], coef_init=[1, 1], intercept_init=-1)
    assert model.coef_[0] == pytest.approx([0.85, 1.48])
    assert model.intercept_ == pytest.approx([-0.5])


def test_six_points():
    X, y = [[5, 2], [3, 2], [2, 7], [1, 4], [6, 1], [4, 5]], [-1, -1, 1, 1, -1, 1]
    model = Perceptron(shuffle=False).fit(X, y)
    assert (model.coef_.tolist(), model.intercept_.tolist()) == ([[-7, 6]], [-1])
    assert model.mistakes_.sum() == 5
    assert model.converged_
    assert model.mistakes_[-1] == model.loss_[-1] == 0


def test_nand_is_learned_and_xor_needs_a_kernel():
    assert Perceptron().fit(CORNERS, [1, 1, 1, 0]).predict(CORNERS).tolist() == [1, 1, 1, 0]
    flat = Perceptron().fit(CORNERS, [0, 1, 1, 0])
    assert (flat.converged_, flat.n_iter_) == (False, 100)
    curved = Perceptron(kernel="rbf").fit(CORNERS, [0, 1, 1, 0])
    assert curved.converged_
    assert curved.predict(CORNERS).tolist() == [0, 1, 1, 0]


def test_a_score_of_zero_goes_to_the_first_class():
    model = Perceptron(shuffle=False).fit([[-1], [1]], ["a", "b"])
    assert model.decision_function([[0]]) == 0
    assert model.predict([[0]]) == "a"


@pytest.mark.parametrize("loader", [load_wine, load_breast_cancer])
def test_plain_weights_equal_scikit_learns(loader):
    X, y = loader(return_X_y=True)
    ours = Perceptron(shuffle=False, epochs=15).fit(X, y)
    theirs = linear_model.Perceptron(shuffle=False, max_iter=15, tol=None).fit(X, y)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, rtol=1e-12)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_)


def naive_scores(X, signs, new, form, vote, epochs, start):
    """Keeps every weight vector."""
    X, new = (np.column_stack([rows, np.ones(len(rows))]) for rows in (X, new))
    w, steps, ends = start.copy(), [], []
    for _ in range(epochs):
        mistakes = 0
        for x, sign in zip(X, signs, strict=True):
            if sign * (w @ x) <= 0:
                w, mistakes = w + 0.5 * sign * x, mistakes + 1
            steps.append(w)
        ends.append((w, np.mean((X @ w > 0) == (signs > 0))))
        if not mistakes:
            break
    if form != "voted":
        return new @ (w if form == "plain" else np.mean(steps, axis=0))
    voters = ends if vote == "accuracy" else [(each, 1) for each in steps]
    total = sum(weight for _, weight in voters) or 1
    return sum(weight * np.where(new @ each > 0, 1, -1) for each, weight in voters) / total


@pytest.mark.slow
@pytest.mark.parametrize(("form", "vote"), FORMS)
@given(st.integers(0, 999), st.integers(2, 4), st.sampled_from(["dense", "sparse", "dual"]))
def test_every_form_equals_a_naive_implementation(form, vote, seed, n_classes, route):
    rng = np.random.default_rng(seed)
    X, new = rng.integers(-2, 3, (2, 24, 5)) * (rng.random((2, 24, 5)) < 0.6)
    y = np.where(rng.random(24) < 0.8, X[:, 0] % n_classes, 0)
    y[:n_classes] = np.arange(n_classes)
    machines = [1] if n_classes == 2 else range(n_classes)
    start = rng.integers(-1, 2, (len(machines), 6)) * float(route != "dual")
    expected = [
        naive_scores(X, np.where(y == m, 1, -1), new, form, vote, 6, w)
        for m, w in zip(machines, start, strict=True)
    ]
    kernel = "linear" if route == "dual" else None
    model = Perceptron(
        form=form, vote=vote, learning_rate=0.5, epochs=6, shuffle=False, kernel=kernel
    )
    convert = sparse.csr_matrix if route == "sparse" else np.asarray
    model.fit(convert(X), y, *([] if kernel else [start[:, :-1], start[:, -1]]))
    scores = model.decision_function(convert(new)).reshape(24, -1)
    np.testing.assert_allclose(scores, np.transpose(expected), atol=1e-9)


def noisy():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3))
    return X, (X[:, 0] + rng.normal(size=80) > 0).astype(int)


@pytest.mark.parametrize("form", ["plain", "averaged"])
def test_the_linear_dual_has_the_primal_weights_and_history(form):
    primal, dual = (
        Perceptron(form=form, kernel=k, epochs=9).fit(*noisy()) for k in (None, "linear")
    )
    for name in ("coef_", "intercept_", "mistakes_", "loss_"):
        np.testing.assert_allclose(getattr(dual, name), getattr(primal, name), atol=1e-9)


def test_loss_is_that_of_the_weights_at_the_epochs_end():
    X, y = noisy()
    model = Perceptron(form="averaged", epochs=4).fit(X, y)
    margins = (2 * y - 1) * model.decision_function(X)
    assert model.loss_[-1] == pytest.approx(np.maximum(0, -margins).mean())


@pytest.mark.parametrize(("form", "vote"), FORMS)
@pytest.mark.parametrize("kernel", [None, "rbf"])
def test_partial_fits_add_up_to_a_fit(form, vote, kernel):
    X, y = noisy()
    whole = Perceptron(form=form, vote=vote, kernel=kernel, epochs=3).fit(X, y)
    parts = Perceptron(form=form, vote=vote, kernel=kernel)
    for _ in range(3):
        parts.partial_fit(X, y, classes=[0, 1])
    np.testing.assert_allclose(parts.decision_function(X), whole.decision_function(X), atol=1e-9)


def test_the_seed_sets_the_shuffle():
    first, again, other = (Perceptron(random_state=seed).fit(*noisy()).coef_ for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_multiquadric_is_refused():
    with pytest.raises(ValueError, match="conditionally positive definite"):
        Perceptron(kernel="multiquadric").fit(*noisy())
