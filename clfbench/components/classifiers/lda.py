"""`lda`: linear discriminant analysis, with its covariance shrunk by a tuned amount."""

from typing import Any

from clfbench.components.classifiers.baseline import Baseline
from clfbench.components.component import Context, Params, Values
from clfbench.components.memory import Shape
from clfbench.errors import InputError


class LDA(Baseline):
    estimator = "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"
    space = {"shrinkage": (None, 0.01, 0.1, 0.3, 0.6)}
    is_quick = True
    preprocess = ("standardize",)
    instead_of_class_weight = "Give `priors`, a share for each class."

    def construct(self, params: Params, context: Context) -> Any:
        # Only svd copes with collinear columns unshrunk, and only the others can shrink.
        shrinks = params.get("shrinkage") is not None
        if shrinks and params.get("solver") == "svd":
            raise InputError("the solver svd cannot shrink. Remove it, or add `shrinkage: null`.")
        return super().construct({"solver": "lsqr" if shrinks else "svd"} | params, context)

    def model_size(self, shape: Shape, values: Values) -> float:
        shrinks = any(values("shrinkage")) or set(values("solver")) - {None, "svd"}
        side = shape.columns if shrinks else min(shape.rows, shape.columns)
        return 8 * (7 * side**2 + 4 * shape.classes * shape.columns)
