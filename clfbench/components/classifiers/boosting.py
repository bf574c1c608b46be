"""`boosting`: scikit-learn's histogram gradient boosting."""

from typing import Any

from clfbench.components.classifiers.baseline import ROUNDS, SharingBaseline, boosted_size
from clfbench.components.component import Context, Params, Takes, Values
from clfbench.components.memory import Shape, most


class Boosting(SharingBaseline):
    estimator = "sklearn.ensemble.HistGradientBoostingClassifier"
    settings = {"early_stopping": False}  # the rounds are tuned, on folds that respect groups
    space = {"max_leaf_nodes": (4, 31), "min_samples_leaf": (20, 5), "max_iter": ROUNDS}
    search = "quick"
    preprocess = ()
    takes = Takes(gaps=True, categories=True)
    shared = frozenset({"max_iter"})
    shortcut = "clfbench.learn.baselines.boosting.predict_held_out"
    smaller = "Lower max_leaf_nodes."

    def construct(self, params: Params, context: Context) -> Any:
        from clfbench.learn.baselines.boosting import HistogramBoosting

        return HistogramBoosting(**super().construct(params, context).get_params(deep=False))

    def shortened(self, estimator: Any, held_out_labels: Any) -> Any:
        from clfbench.learn.baselines.boosting import Watched

        # One that is swapped, or that stops early by itself, is left as it is.
        may_watch = (
            held_out_labels is not None and estimator.get_params().get("early_stopping") is False
        )
        return Watched(estimator, held_out_labels) if may_watch else estimator

    def model_size(self, shape: Shape, values: Values) -> float:
        leaves = min(shape.rows, most(values("max_leaf_nodes"), shape.rows))
        return boosted_size(shape, most(values("max_iter"), 100), leaves, per_bin=20)
