import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from clfbench import KernelSVM, Perceptron, SubspaceWeighting
from clfbench.learn.preprocessing.scaling import Normalize, Standardize


@pytest.mark.slow
@parametrize_with_checks(
    [
        Normalize(),
        Standardize(),
        SubspaceWeighting(),
        SubspaceWeighting(overlap="leave_one_out", entropy="marginal"),
        KernelSVM(),
        KernelSVM(kernel="rational_quadratic", distance="reweighted_l1", gamma="mean"),
        KernelSVM(landmarks=50),
        Perceptron(),
        Perceptron(form="averaged", epochs=10),
        Perceptron(form="voted", epochs=10),
        Perceptron(form="voted", vote="accuracy", kernel="rbf", epochs=10),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)
