"""`extra_trees`: a forest with random cut points. Unless told to, it leaves no row out of bag."""

from clfbench.components.classifiers.random_forest import RandomForest


class ExtraTrees(RandomForest):
    estimator = "sklearn.ensemble.ExtraTreesClassifier"
    settings = {}
    search = None
