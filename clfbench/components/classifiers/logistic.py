"""`logistic`: logistic regression with a tuned ridge penalty."""

from clfbench.components.classifiers.baseline import SharingBaseline
from clfbench.components.component import Takes, Values
from clfbench.components.memory import Shape


class Logistic(SharingBaseline):
    estimator = "sklearn.linear_model.LogisticRegression"
    settings = {"max_iter": 1000}
    space = {"C": (1.0, 0.3, 3.0, 0.1, 10.0, 0.03, 100.0, 0.01, 1000.0)}  # ties go toward 1
    is_quick = True
    preprocess = ("standardize",)
    takes = Takes(sparse=True, ngrams=True)
    shared = frozenset({"C"})
    shortcut = "clfbench.learn.baselines.logistic.predict_held_out"

    def model_size(self, shape: Shape, values: Values) -> float:
        weights = shape.columns * (shape.classes if shape.classes > 2 else 1)
        has_hessian = "newton-cholesky" in values("solver")
        return 8 * weights * (40 + 3 * weights * has_hessian)  # L-BFGS keeps 25 copies
