"""What a fitted method can say about itself, for details.jsonl."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from clfbench.components.details import FitView
from clfbench.components.step import Step
from clfbench.config.method import Method
from clfbench.data.dataset import Dataset
from clfbench.evaluation.fitting import Fitted
from clfbench.evaluation.rows import Rows


def findings(
    method: Method, fitted: Fitted, dataset: Dataset, train: Rows, test: Rows
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    names = dataset.feature_names
    view = FitView(names, names, train.X, train.y, test.X, test.y, fitted.prepare)
    for step, part in zip(fitted.steps, fitted.parts, strict=True):
        view = replace(view, names=_names_after(step, view.names))
        if part and not part.is_imported:
            found |= cast(Step, part.component).details(getattr(step, "step", step), view)
    return found | method.learner.details(fitted.classifier, view)


def _names_after(step: Any, names: Sequence[str] | None) -> Sequence[str] | None:
    try:
        return None if names is None else step.get_feature_names_out(names)
    except (AttributeError, TypeError, ValueError):  # an imported step need not name its output
        return None
