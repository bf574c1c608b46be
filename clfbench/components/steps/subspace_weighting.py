"""`subspace_weighting`: the paper's feature weights."""

from typing import TYPE_CHECKING, Any

from clfbench.components.component import Takes
from clfbench.components.step import Step
from clfbench.learn.parameters import declared
from clfbench.learn.preprocessing.parameters import WeightingParameters

if TYPE_CHECKING:
    from clfbench.components.details import FitView


class Weighting(Step):
    estimator = "clfbench.learn.preprocessing.weighting.SubspaceWeighting"
    parameters = declared(WeightingParameters)
    takes = Takes(sparse=True)

    def takes_sparse(self, estimator: Any, n_columns: int) -> bool:
        from clfbench.learn.kernels.distances import NARROW

        return estimator.overlap != "leave_one_out" or n_columns <= NARROW

    def details(self, estimator: Any, view: "FitView") -> dict[str, Any]:
        return {"feature_weights": view.by_name(estimator.weights_)}
