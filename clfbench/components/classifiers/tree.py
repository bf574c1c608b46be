"""`tree`: one decision tree, pruned by a tuned amount."""

from clfbench.components.classifiers.baseline import Baseline
from clfbench.components.component import Takes, Values
from clfbench.components.memory import Shape, most


class Tree(Baseline):
    estimator = "sklearn.tree.DecisionTreeClassifier"
    space = {"ccp_alpha": (0.0, 0.001, 0.003, 0.01, 0.03)}
    is_quick = True
    preprocess = ()
    takes = Takes(gaps=True, sparse=True, any_units=False)
    smaller = "Set max_depth."

    def model_size(self, shape: Shape, values: Values) -> float:
        return 3 * tree_size(shape, values)  # growing it doubles its room, and pruning copies it


def tree_size(shape: Shape, values: Values) -> float:
    """The bytes of a scikit-learn tree that has as many leaves as its parameters allow."""
    by_rows = shape.rows / max(1, min(most((each,), 1) for each in values("min_samples_leaf")))
    by_depth = 2 ** min(most(values("max_depth"), 64), 64)
    leaves = min(by_rows, by_depth, most(values("max_leaf_nodes"), shape.rows))
    return 2_000 + 2 * leaves * (64 + 8 * shape.classes)
