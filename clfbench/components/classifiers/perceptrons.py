"""`perceptron`, `averaged_perceptron` and `voted_perceptron`: three forms of one estimator."""

from typing import TYPE_CHECKING, Any

from clfbench.components.classifier import KernelClassifier
from clfbench.components.classifiers.kernel_machine import (
    data_size,
    stored_distances,
    warm_up_kernels,
)
from clfbench.components.component import Context, Params, Takes, Values
from clfbench.components.memory import Need, Shape, beyond_allowance, most
from clfbench.learn.kernels.parameters import not_positive_definite
from clfbench.learn.parameters import Parameter, declared
from clfbench.learn.perceptron.parameters import PerceptronParameters

if TYPE_CHECKING:
    from clfbench.components.details import FitView


def _all_but(*names: str) -> dict[str, Parameter]:
    return {key: rule for key, rule in declared(PerceptronParameters).items() if key not in names}


class Plain(KernelClassifier):
    form = "plain"
    estimator = "clfbench.learn.perceptron.classifier.Perceptron"
    parameters = _all_but("form", "kernel", "vote")
    takes = Takes(sparse=True)

    def build(self, params: Params, context: Context) -> Any:
        return super().build(params | {"form": self.form}, context)

    def takes_as_built(self, estimator: Any) -> Takes:
        return Takes(sparse=True, ngrams=estimator.kernel is None)

    def objection(self, kernel: str | None, values: Values) -> str | None:
        return not_positive_definite(kernel, "a perceptron")

    def memory(self, shape: Shape, values: Values) -> Need:
        machines, has_kernel = shape.classes if shape.classes > 2 else 1, any(values("kernel"))
        weights = 8 * 8 * machines * (shape.rows if has_kernel else shape.columns)
        if has_kernel or self.form == "voted":  # blocks of kernel values, as it predicts
            weights += 3 * 8 * min(shape.rows**2, 2**20)
        data = data_size(shape) if has_kernel else super().memory(shape, values).size
        need = (has_kernel and stored_distances(shape, values)) or Need(data)
        if self.form != "voted":
            return Need(need.size + beyond_allowance(weights), need.remedy)
        # Every update is kept. At worst, a row makes about two in each epoch.
        history = 40 * shape.rows * min(machines, 2) * int(most(values("epochs"), 1))
        return Need(
            need.size + beyond_allowance(weights + history),
            f"Use fewer epochs. {need.remedy}",
            at_worst=True,
        )

    def details(self, estimator: Any, view: "FitView") -> dict[str, Any]:
        history = {
            "mistakes": estimator.mistakes_.tolist(),
            "loss": estimator.loss_.round(8).tolist(),
        }
        return super().details(estimator, view) | history

    def warm_up(self) -> None:
        import numpy as np
        from scipy import sparse

        from clfbench.learn.perceptron.classifier import Perceptron

        warm_up_kernels()
        X, y = np.random.RandomState(0).random_sample((20, 2)), np.arange(20) % 2
        for rows, kernel in ((X, None), (X, "rbf"), (sparse.csr_matrix(X), None)):
            Perceptron(form=self.form, kernel=kernel, epochs=1).fit(rows, y).predict(rows)


class Averaged(Plain):
    form = "averaged"


class Voted(Plain):
    form = "voted"
    parameters = _all_but("form", "kernel")
