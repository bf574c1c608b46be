"""From a config's `preprocess`, `kernel`, `classifier` and `methods` to checked Methods."""

import json
from dataclasses import dataclass
from typing import Any

from clfbench.config import catalogue
from clfbench.config.base import as_text
from clfbench.config.catalogue import Parameter
from clfbench.config.document import Document, Keys, plain
from clfbench.config.experiment import MOST_CANDIDATES, Component, Method
from clfbench.errors import suggest

METHOD_DEFAULTS = {"preprocess": ["normalize"], "kernel": "rbf", "classifier": "svm"}
METHOD_KEYS = tuple(METHOD_DEFAULTS)
_TAKE_A_KERNEL = ("svm", *catalogue.PERCEPTRON_FORMS)
_KERNEL_KEYS = {
    key
    for table in (catalogue.KERNELS, catalogue.DISTANCES)
    for own in table.values()
    for key in own
}


@dataclass(frozen=True)
class _Given:
    """A value, and the keys that lead to it."""

    value: Any
    keys: Keys


@dataclass(frozen=True)
class _Written:
    """A component before its parameters are checked."""

    name: str
    params: dict[str, _Given]
    keys: Keys


def read_methods(document: Document) -> tuple[Method, ...]:
    top = document.values
    defaults = {key: _Given(top[key], (key,)) for key in METHOD_KEYS if key in top}
    if "methods" not in top:
        return (_method(document, None, defaults, {}),)
    if not (isinstance(top["methods"], dict) and top["methods"]):
        example = "as in `methods: {plain: {}, linear: {kernel: linear}}`"
        raise document.error(("methods",), f"give each method a name and its keys, {example}.")
    methods = []
    for name, own in top["methods"].items():
        keys, own = ("methods", name), {} if own is None else own
        if not str(name).strip() or not isinstance(own, dict):
            raise document.error(keys, "give a name and a mapping, as in `a: {classifier: svm}`.")
        for key in own:
            if key not in METHOD_KEYS:
                raise document.error((*keys, key), f"unknown key. {suggest(key, METHOD_KEYS)}")
        given = {key: _Given(value, (*keys, key)) for key, value in own.items()}
        methods.append(_method(document, str(name), defaults, given))
    return tuple(methods)


def _default(key: str) -> _Given:
    return _Given(METHOD_DEFAULTS[key], (key,))


def _method(
    document: Document, name: str | None, defaults: dict[str, _Given], own: dict[str, _Given]
) -> Method:
    given = defaults | own
    written = given.get("classifier", _default("classifier"))
    classifier = _written(document, written, catalogue.CLASSIFIERS)
    if "classifier" in own and "kernel" not in own and classifier.name != "svm":
        given.pop("kernel", None)
    kernel = _kernel(document, given.get("kernel"), classifier)

    steps = given.get("preprocess", _default("preprocess"))
    if isinstance(steps.value, list):
        items = [_Given(step, (*steps.keys, i)) for i, step in enumerate(steps.value)]
    else:
        items = [] if steps.value is None else [steps]
    preprocess = [_written(document, item, catalogue.PREPROCESSORS) for item in items]

    grid = {"C": catalogue.C_GRID} if classifier.name == "svm" else {}
    method = Method(
        name or classifier.name.rpartition(".")[2],
        tuple(_checked(document, s, catalogue.PREPROCESSORS.get(s.name), {}) for s in preprocess),
        kernel,
        _checked(document, classifier, catalogue.CLASSIFIERS.get(classifier.name), grid),
    )
    if method.n_candidates > MOST_CANDIDATES:
        raise document.error(
            ("methods", name) if name else (),
            f"the grid has {method.n_candidates:,} points, over the limit of {MOST_CANDIDATES:,}. "
            "Tune fewer values.",
        )
    return method


def _kernel(document: Document, given: _Given | None, classifier: _Written) -> Component | None:
    """Kernel parameters written on the classifier, as its constructor has them, move here."""
    given = given if given and given.value is not None else None
    if classifier.name not in _TAKE_A_KERNEL:
        if given:
            remedy = "Remove the kernel, or move it into the methods that use it."
            raise document.error(given.keys, f"{classifier.name} takes no kernel. {remedy}")
        return None
    is_svm = classifier.name == "svm"
    given = classifier.params.pop("kernel", given)
    if given is None and not is_svm:
        return None
    kernel = _written(document, given or _default("kernel"), catalogue.KERNELS, False)
    for key in [key for key in classifier.params if key in _KERNEL_KEYS]:
        if key in kernel.params and kernel.keys[:-1] == classifier.keys[:-1]:
            raise document.error((*classifier.keys, key), "the kernel has it too. Keep one.")
        kernel.params[key] = classifier.params.pop(key)

    table = dict(catalogue.KERNELS[kernel.name])
    if "distance" in table:
        distances = ["sqeuclidean"]
        if "distance" in kernel.params:
            distances = _values(document, kernel.params["distance"], table["distance"])[0]
        for distance in distances:
            table |= catalogue.DISTANCES[distance]
    if not is_svm:
        del table["landmarks"]
    for key, value in kernel.params.items():
        users = [name for name, own in catalogue.DISTANCES.items() if key in own]
        if users and key not in table and "distance" in table:
            raise document.error(value.keys, f"it needs `distance: {' or '.join(users)}`.")

    grid = {"gamma": catalogue.GAMMA_GRID} if is_svm and "gamma" in table else {}
    checked = _checked(document, kernel, table, grid)
    if kernel.name == "multiquadric" and (not is_svm or any(checked.values("landmarks"))):
        raise document.error(
            kernel.keys,
            "multiquadric is only conditionally positive definite, which suits the exact SVM but "
            "not a perceptron or landmarks. Use inverse_multiquadric.",
        )
    return checked


def _written(
    document: Document, given: _Given, known: dict[str, Any], importable: bool = True
) -> _Written:
    value = {"name": given.value} if isinstance(given.value, str) else given.value
    if not (isinstance(value, dict) and isinstance(name := value.get("name"), str)):
        shape = "give one name, or a mapping of `name` and its parameters"
        raise document.error(given.keys, f"{shape}. To compare several, use `methods`.")
    if name not in known and not (importable and "." in name):
        other = " Or give a scikit-learn class's import path." if importable else ""
        raise document.error(given.keys, f"'{name}' is not known. {suggest(name, known)}{other}")
    params = {key: _Given(item, (*given.keys, key)) for key, item in value.items() if key != "name"}
    return _Written(name, params, given.keys)


def _checked(
    document: Document,
    written: _Written,
    table: dict[str, Parameter] | None,
    grid: dict[str, tuple[float, ...]],
) -> Component:
    """`table` is None for an import path, whose parameters are checked once it is imported."""
    params = {key: parameter.default for key, parameter in (table or {}).items()}
    tune = {key: values for key, values in grid.items() if key not in written.params}
    for key, given in written.params.items():
        if table is not None and key not in table:
            remedy = suggest(key, table) if table else "Remove it."
            raise document.error(given.keys, f"{written.name} has no such parameter. {remedy}")
        values, tuned = _values(document, given, table[key] if table else None)
        if tuned:
            tune[key] = tuple(values)
        else:
            params[key] = values[0]
    fixed = {key: value for key, value in params.items() if key not in tune}
    return Component(written.name, fixed, tune, document.where(written.keys))


def _values(document: Document, given: _Given, parameter: Parameter | None) -> tuple[list, bool]:
    """The parameter's values, and whether they are to be tuned."""
    tuned = isinstance(given.value, dict) and "tune" in given.value
    values = [given.value]
    if tuned:
        values = given.value["tune"]
        values = values.tolist() if hasattr(values, "tolist") else values
        if len(given.value) > 1 or not (isinstance(values, list | tuple) and values):
            raise document.error(given.keys, "write `{tune: [a, b]}`, with at least one value.")
    values = [plain(as_text(v) if parameter and given.keys[-1] == "column" else v) for v in values]
    for value in values:
        try:
            written = json.dumps(value, ensure_ascii=False, allow_nan=False)
        except (TypeError, ValueError):
            raise document.error(given.keys, f"got {value!r}. Give a number or text.") from None
        if parameter and isinstance(value, list):
            remedy = f"To search these values, write {{tune: {written}}}."
            raise document.error(given.keys, f"it takes one value, not a list. {remedy}")
        if parameter and (complaint := parameter.complaint(value)):
            raise document.error(given.keys, complaint)
    return values, tuned
