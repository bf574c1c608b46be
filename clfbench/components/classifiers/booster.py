"""What the three libraries of the extra `boosting` have in common."""

from pkgutil import resolve_name
from typing import Any

from clfbench.components.aliases import aliases
from clfbench.components.classifiers.baseline import Baseline
from clfbench.components.component import Context, Params, Takes
from clfbench.components.import_paths import arguments_for
from clfbench.errors import InputError


class Booster(Baseline):
    wrapper: str  # the import path of the estimator that stands in for the library's
    extra = "boosting"
    preprocess = ()
    takes = Takes(gaps=True, categories=True, sparse=True, any_units=False)

    def construct(self, params: Params, context: Context) -> Any:
        given, kind = dict(params), self.estimator_class()
        weights = given.pop("class_weight", None)
        if isinstance(weights, dict):
            weights = context.weights_by_index(weights)
        elif weights not in (None, "balanced"):
            raise InputError("class_weight must be `balanced`, or a weight for each class.")
        for key in given.keys() & {"cat_features", *aliases(kind, "categorical_feature")}:
            _check_categories(key, given.pop(key), context)
        if context.notes is not None:
            super().construct(given, context)  # which checks them
        return resolve_name(self.wrapper)(weights, **arguments_for(kind, given, context))


def _check_categories(key: str, listed: Any, context: Context) -> None:
    """Refuse a column that is no category. The library is told of all that are."""
    names, categories = list(context.columns), context.columns_of("category")
    for each in listed if isinstance(listed, list) else [listed]:
        if (names[each] if each in range(len(names)) else each) not in categories:
            raise InputError(
                f"{key}: {each!r} is no column of categories. List it under the dataset's "
                f"`categorical`, and remove {key}."
            )
