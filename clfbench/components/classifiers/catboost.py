"""`catboost`: CatBoost. It sets its learning rate by the number of rounds, so no fit is shared."""

from clfbench.components.classifiers.booster import Booster
from clfbench.components.component import Values
from clfbench.components.memory import Shape, most


class CatBoost(Booster):
    estimator = "catboost.CatBoostClassifier"
    wrapper = "clfbench.learn.baselines.libraries.CatBoost"
    libraries = ("catboost",)
    space = {"depth": (6, 4)}
    smaller = "Lower depth."

    def model_size(self, shape: Shape, values: Values) -> float:
        """Return the bytes of full trees, with each leaf's histograms for every class."""
        leaves, outputs = 2 ** most(values("depth"), 6), shape.classes if shape.classes > 2 else 1
        rounds = most(values("iterations") + values("n_estimators"), 1_000)
        return outputs * leaves * (32 * 256 * shape.columns + 64 * rounds) + 30 * 2**20
