"""`majority`: always the commonest training class."""

from typing import Any

from clfbench.components.classifier import Classifier
from clfbench.components.component import Context, Params, Takes


class Majority(Classifier):
    estimator = "sklearn.dummy.DummyClassifier"
    is_quick = True
    takes = Takes(sparse=True)

    def build(self, params: Params, context: Context) -> Any:
        return super().build({"strategy": "most_frequent"}, context)
