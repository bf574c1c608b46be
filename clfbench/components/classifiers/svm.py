"""`svm`: KernelSVM, tuned on LIBSVM's grid with all its values of C and γ solved together."""

from collections.abc import Iterator, Sequence
from typing import Any

from clfbench.components.classifier import KernelClassifier
from clfbench.components.classifiers.kernel_machine import (
    data_size,
    stored_distances,
    warm_up_kernels,
)
from clfbench.components.component import Context, Params, Takes, Values
from clfbench.components.memory import FEWER_ROWS, Need, Shape, beyond_allowance
from clfbench.components.shared_fits import Predicted, SharesFits
from clfbench.learn.kernels.parameters import not_positive_definite
from clfbench.learn.parameters import Parameter, declared
from clfbench.learn.svm.parameters import SVMParameters

C_GRID = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_GRID = tuple(2.0**power for power in range(-15, 4, 2))


def _of_estimator(params: Params) -> Params:
    return {key: value for key, value in params.items() if key != "probability"}


class SVM(SharesFits, KernelClassifier):
    estimator = "clfbench.learn.svm.classifier.KernelSVM"
    parameters = {key: rule for key, rule in declared(SVMParameters).items() if key != "kernel"}
    parameters["probability"] = Parameter(False, lambda x: isinstance(x, bool), "true or false")
    space = {"C": C_GRID, "gamma": GAMMA_GRID}
    takes = Takes(sparse=True)
    default_kernel = "rbf"
    on_kernel = ("landmarks",)
    shared = frozenset(space)
    warns_at_edge = True

    @property
    def defaults(self) -> Params:
        return _of_estimator(super().defaults)

    def build(self, params: Params, context: Context) -> Any:
        return super().build(_of_estimator(params), context)

    def objection(self, kernel: str | None, values: Values) -> str | None:
        return not_positive_definite(kernel, "landmarks") if any(values("landmarks")) else None

    def predict_many(
        self,
        estimator: Any,
        points: Sequence[Params],
        X: Any,
        y: Any,
        held_out: Any,
        with_scores: bool,
    ) -> Iterator[Predicted]:
        from clfbench.learn.svm.classifier import predict_over_grid

        pairs = [
            (each.get("C", estimator.C), each.get("gamma", estimator.gamma)) for each in points
        ]
        grid = predict_over_grid(estimator, X, y, held_out, pairs, with_scores=with_scores)
        for index, labels in enumerate(grid.predicted):
            scores = None if grid.scores is None else grid.scores[index]
            yield Predicted(labels, scores, grid.capped[index])

    def runs_in_threads(self, estimator: Any) -> bool:
        return not callable(estimator.kernel) and not callable(estimator.distance)

    def memory(self, shape: Shape, values: Values) -> Need:
        from clfbench.learn.svm.classifier import LIBSVM_ROWS
        from clfbench.learn.svm.pairwise import BATCH_MACHINES, BATCH_VALUES

        rows, pairs = shape.rows, shape.classes * (shape.classes - 1) // 2
        points = len(values("C")) * len(values("gamma"))
        votes = shape.answers(points) + 2 * shape.classes * points * (rows // 4)
        if all(landmarks := values("landmarks")):
            count = min(rows, max(landmarks))
            machines = 8 * pairs * len(values("C")) * (5 * count + 3 * 64)
            size = 4 * rows * count + 48 * count**2 + beyond_allowance(machines + votes)
            return Need(data_size(shape) + size, f"Use fewer landmarks. {FEWER_ROWS}")
        # Two batches of machines, and their decisions on a block of rows; then the fitted model.
        batch = min(points * rows * (shape.classes - 1), max(BATCH_VALUES, points * rows))
        grid = votes + 16 * batch + 16 * 128 * min(pairs * points, BATCH_MACHINES)
        model = 60 * rows * (shape.classes - 1) + 3 * 8 * 64 * pairs
        # LIBSVM's whole Gram matrix; above its limit, the Newton step's block is no larger.
        need = stored_distances(shape, values) or Need(
            data_size(shape) + 8 * min(rows, LIBSVM_ROWS) ** 2
        )
        return Need(need.size + beyond_allowance(max(grid, model)), need.remedy)

    def warm_up(self) -> None:
        import numpy as np

        from clfbench.learn.svm.classifier import KernelSVM, predict_over_grid

        warm_up_kernels()
        X, y = np.random.RandomState(0).random_sample((20, 2)), np.arange(20) % 2
        predict_over_grid(KernelSVM(), X, y, X, [(1.0, 1.0)])
