"""The parameters that refer to a dataset's columns."""

from collections.abc import Iterable, Iterator
from typing import Any

from clfbench.components.component import Context, Params
from clfbench.components.import_paths import BY_CLASS, path_in


def named_columns(variants: Iterable[Params], context: Context) -> list[str]:
    """Return the dataset's columns that stand in a list, or as a key, among any parameters."""
    found = {name for params in variants for name in _listed_names(params, are_parameters=True)}
    return [name for name in context.columns if name in found]


def _listed_names(value: Any, *, are_parameters: bool = False) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from [item] if isinstance(item, str) else _listed_names(item)
    elif isinstance(value, dict):
        if not (are_parameters or path_in(value)):
            yield from value
        for key, item in value.items():
            yield from () if key in BY_CLASS else _listed_names(item)
