"""A parameter's other names, as LightGBM, XGBoost and CatBoost themselves give them."""

import json
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any


def libraries_of(kind: type) -> set[str]:
    """Return the top-level packages that a class and its bases come from."""
    return {base.__module__.partition(".")[0] for base in kind.__mro__}


def aliases(kind: type, name: str) -> set[str]:
    """Return all the names of one of the class's parameters, with this one."""
    found = (_ALIASES[library](name) for library in libraries_of(kind) & _ALIASES.keys())
    return {name}.union(*found)


def _in_lightgbm(name: str) -> set[str]:
    from lightgbm.basic import _ConfigAliases

    return _ConfigAliases.get_by_alias(name)


def _in_catboost(name: str) -> set[str]:
    main_names = _catboost_main_names()
    return {each for each, main in main_names.items() if main == main_names.get(name)}


@cache
def _catboost_main_names() -> dict[str, str]:
    from inspect import signature

    from catboost import CatBoostClassifier
    from catboost.core import _process_synonyms_groups

    found = {}
    for name in signature(CatBoostClassifier).parameters:
        _process_synonyms_groups(params := {name: 1})
        found[name] = next(iter(params))
    return found


@cache
def _in_xgboost(name: str) -> set[str]:
    """XGBoost lists no aliases. They are the settings that change together with this one."""
    if name not in (usual := _xgboost_settings()):
        return set()
    changed = _xgboost_settings(**{name: "7"})
    return {key for key, value in changed.items() if value == "7" != usual.get(key)}


@cache
def _xgboost_settings(**params: str) -> dict[str, Any]:
    import xgboost

    try:
        with warnings.catch_warnings(action="ignore"), xgboost.config_context():
            rows = xgboost.DMatrix([[0.0], [1.0]], [0, 1], nthread=1)
            return dict(_leaves(json.loads(xgboost.Booster(params, [rows]).save_config())))
    except ValueError:  # 7 is no value of this one
        return {}


def _leaves(settings: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        yield from _leaves(value) if isinstance(value, dict) else [(key, value)]


_ALIASES: dict[str, Callable[[str], set[str]]] = {
    "lightgbm": _in_lightgbm,
    "xgboost": _in_xgboost,
    "catboost": _in_catboost,
}
