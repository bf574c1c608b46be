"""`lightgbm`: LightGBM, on the same space as `boosting`."""

from typing import Any

from clfbench.components.classifiers.baseline import ROUNDS, SharingBaseline, boosted_size
from clfbench.components.classifiers.booster import Booster
from clfbench.components.component import Values
from clfbench.components.memory import Shape, most


class LightGBM(SharingBaseline, Booster):
    estimator = "lightgbm.LGBMClassifier"
    wrapper = "clfbench.learn.baselines.libraries.LightGBM"
    libraries = ("lightgbm",)
    space = {"num_leaves": (4, 31), "min_child_samples": (20, 5), "n_estimators": ROUNDS}
    shared = frozenset({"n_estimators"})
    shortcut = "clfbench.learn.baselines.libraries.predict_held_out"
    smaller = "Lower num_leaves."

    def model_size(self, shape: Shape, values: Values) -> float:
        leaves = min(shape.rows, most(values("num_leaves"), 31))
        return boosted_size(shape, most(values("n_estimators"), 100), leaves, per_bin=16)

    def runs_in_threads(self, estimator: Any) -> bool:
        return not any(map(callable, estimator.get_params().values()))
