"""What the three libraries of the extra `boosting` have in common."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from clfbench.components.classifiers.baseline import Baseline
from clfbench.components.component import Context, Params, Takes
from clfbench.components.constructors import implied_arguments
from clfbench.errors import InputError


class Booster(Baseline):
    wrapper: str  # the import path of the estimator that stands in for the library's
    aliases: Mapping[str, str]  # for each parameter of the space, the library's other names
    extra = "boosting"
    preprocess = ()
    takes = Takes(gaps=True, categories=True, sparse=True, any_units=False)

    def build(self, params: Params, context: Context) -> Any:
        for name, others in self.aliases.items():
            for other in params.keys() & others.split():  # it would silently override the tuning
                raise InputError(f"{self.name} knows '{other}' as '{name}'. Write that.")
        given = dict(params)
        weights = given.pop("class_weight", None)
        if isinstance(weights, dict):
            weights = context.weights_by_index(weights)
        elif weights not in (None, "balanced"):
            raise InputError("class_weight must be `balanced`, or a weight for each class.")
        checked = super().build(given, context)
        resolved = checked.get_params()
        arguments = implied_arguments(type(checked), given, context.seed)
        arguments |= {key: resolved.get(key, value) for key, value in given.items()}
        return resolve_name(self.wrapper)(weights, **arguments)
