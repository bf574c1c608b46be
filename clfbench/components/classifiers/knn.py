"""`knn`: the vote of the nearest training rows."""

from clfbench.components.classifiers.baseline import SharingBaseline
from clfbench.components.component import Takes, Values
from clfbench.components.memory import Shape, most


class KNN(SharingBaseline):
    estimator = "sklearn.neighbors.KNeighborsClassifier"
    space = {
        "p": (1, 2),
        "n_neighbors": (1, 3, 5, 7, 9, 11, 15, 21, 31, 45),
        "weights": ("uniform", "distance"),
    }
    preprocess = ("standardize",)
    takes = Takes(sparse=True)
    shared = frozenset({"n_neighbors", "weights"})
    shortcut = "clfbench.learn.baselines.neighbours.predict_held_out"
    instead_of_class_weight = "Add a sampler to `preprocess`, such as imblearn.over_sampling.SMOTE."

    def model_size(self, shape: Shape, values: Values) -> float:
        return 8 * 6 * (shape.rows // 4) * most(values("n_neighbors"), 5)
