"""`normalize` and `standardize`."""

from clfbench.components.component import Takes
from clfbench.components.step import Step


class Normalizing(Step):
    estimator = "clfbench.learn.preprocessing.scaling.Normalize"
    takes = Takes(gaps=True, sparse=True)
    uses_labels = False
    only_scales = True


class Standardizing(Step):
    estimator = "clfbench.learn.preprocessing.scaling.Standardize"
    takes = Takes(gaps=True, sparse=True)
    uses_labels = False
    only_scales = True
