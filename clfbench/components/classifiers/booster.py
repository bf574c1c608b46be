"""What the three libraries of the extra `boosting` have in common."""

from importlib.util import find_spec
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

    def name_in_space(self, key: str) -> str:
        if key in self.space or find_spec(self.estimator.partition(".")[0]) is None:
            return key  # a missing library is reported when the estimator is built
        kind = self.estimator_class()
        return next((name for name in self.space if key in aliases(kind, name)), key)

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
