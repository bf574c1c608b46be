"""`sweep`: from keys with lists of values to one checked Experiment for each combination."""

import json
import math
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from clfbench.config.document import FROM_SET, Document, Keys, plain
from clfbench.config.experiment import Experiment
from clfbench.config.overrides import Override, copied, set_origin, set_value
from clfbench.config.point_names import point_identity, point_label, value_text
from clfbench.errors import InputError

MOST_POINTS = 200
MOST_TRIALS = 100_000  # over all points, datasets and methods
_EXAMPLE = "`sweep: {protocol.train_rows: [25, 50, 100]}`"


@dataclass(frozen=True)
class Point:
    values: dict[str, Any]  # by swept key
    experiment: Experiment


@dataclass(frozen=True)
class Sweep:
    name: str
    origin: str  # the config's file, for messages
    values: dict[str, list[Any]]  # by swept key
    points: tuple[Point, ...]  # the last key changes fastest

    def needs_one_point(self) -> InputError:
        first = self.points[0].values
        settings = (shlex.quote(f"{key}={value_text(value)}") for key, value in first.items())
        return InputError(
            f"{self.origin} has a sweep, and this command works on one point. Choose one, as with "
            f"--set {' --set '.join(settings)}, or leave the sweep out with --set sweep=null."
        )


def read_sweep(
    document: Document, overrides: Sequence[Override], read: Callable[[Document], Experiment]
) -> Experiment | Sweep:
    """Return the sweep, or one Experiment if nothing is swept. `read` checks one point."""
    swept, fixed = _swept(document, [each for each in overrides if each.parts[0] == "sweep"]), []
    overrides = [each for each in overrides if each.parts[0] != "sweep"]
    for override in overrides:
        if swept.pop(override.path, None):
            fixed.append(f"--set gives {override.path} one value, so it is not swept")
    if (count := math.prod(map(len, swept.values()))) > MOST_POINTS:
        raise document.error(
            ("sweep",),
            f"it has {count:,} points, over the limit of {MOST_POINTS}. List fewer values. To "
            "find the best value of a parameter, write {tune: [...]} in its place.",
        )

    points = []
    for combination in product(*swept.values()):
        chosen = dict(zip(swept, combination, strict=True))
        with at_point(values := plain(chosen)):
            experiment = read(_document_at(document, chosen, overrides))
        points.append(Point(values, replace(experiment, notes=(*fixed, *experiment.notes))))
    first = points[0].experiment
    if not swept:
        return first
    _check_size(document, points)
    _check_each_key_matters(document, points)
    return Sweep(first.name, first.origin, plain(swept), tuple(points))


@contextmanager
def at_point(values: dict[str, Any]) -> Iterator[None]:
    """Add to an InputError which point of the sweep it is about."""
    try:
        yield
    except InputError as error:
        if values:
            error.args = (f"{error}\nThat is at the sweep's point {point_label(values)}.",)
        raise


def _swept(document: Document, overrides: Sequence[Override]) -> dict[str, list[Any]]:
    """Take `sweep` out of the document. All that follows `--set sweep.` is one swept key."""
    given = document.values.pop("sweep", None)
    for override in overrides:
        key = override.path.partition(".")[2]
        others = given if isinstance(given, dict) else {}
        given = others | {key: override.value} if key else override.value
        set_origin(document, ("sweep", key) if key else ("sweep",), FROM_SET)
    if given is None:
        return {}
    if not (isinstance(given, dict) and given):
        raise document.error(("sweep",), f"give keys with lists of values, as in {_EXAMPLE}.")
    return {str(key): _values(document, str(key), values) for key, values in given.items()}


def _values(document: Document, key: str, given: Any) -> list[Any]:
    keys = ("sweep", key)
    if not all(key.split(".")) or key.partition(".")[0] == "sweep":
        raise document.error(keys, f"name another key as --set does, as in {_EXAMPLE}.")
    values = given.tolist() if hasattr(given, "tolist") else given  # numpy's, from Python
    if not (isinstance(values, list | tuple | range) and values):
        dots = "Join a key's parts with dots" if isinstance(values, dict) else "Write at least one"
        raise document.error(keys, f"give a list of values. {dots}, as in {_EXAMPLE}.")
    seen = set()
    for value in map(plain, values[: MOST_POINTS + 1]):
        try:
            text = json.dumps(value, sort_keys=True, allow_nan=False)
        except (TypeError, ValueError):
            raise document.error(keys, f"got {value!r}. Give a number or text.") from None
        if text in seen:
            raise document.error(keys, f"{value_text(value)} is given twice. Keep one.")
        seen.add(text)
    return list(values)


def _document_at(
    document: Document, chosen: dict[str, Any], overrides: Sequence[Override]
) -> Document:
    """Return one point's document. A value goes in after `--set`, but before one inside it."""
    point = Document(document.name, copied(document.values), dict(document.origins))
    inside = [o for o in overrides if any(o.path.startswith(f"{key}.") for key in chosen)]
    written: dict[Keys, str] = {}
    for override in overrides:
        if override not in inside:
            written[override.apply(point)] = f"--set {override.path}"
    for key in sorted(chosen, key=lambda key: key.count(".")):
        origin, where = document.origin(("sweep", key)), document.where(("sweep", key))
        keys = set_value(point, key.split("."), chosen[key], origin, where)
        for other, setter in written.items():
            if other[: len(keys)] == keys:
                raise InputError(f"{where}: it would undo {setter}. Spell the two keys alike.")
        written[keys] = f"the swept {key}"
    for override in inside:
        override.apply(point)
    return point


def _check_size(document: Document, points: list[Point]) -> None:
    total = sum(
        len(each.datasets) * len(each.methods) * each.protocol.trials * (each.protocol.folds or 1)
        for each in (point.experiment for point in points)
    )
    if total > MOST_TRIALS:
        raise document.error(
            ("sweep",),
            f"points × datasets × methods × splits is {total:,}, over the limit of "
            f"{MOST_TRIALS:,}. List fewer values, or ask for fewer trials.",
        )


def _check_each_key_matters(document: Document, points: list[Point]) -> None:
    work = [_work(point.experiment) for point in points]
    for key in points[0].values:
        by_others = defaultdict(set)
        for point, own in zip(points, work, strict=True):
            by_others[point_identity(point.values | {key: None})].add(own)
        if len(by_others) < len(points) and all(len(each) == 1 for each in by_others.values()):
            raise document.error(
                ("sweep", key),
                "its values change no dataset, method or split, so the points would be the same. "
                "If the methods have their own setting, sweep that: methods.NAME.KEY.",
            )
    if any(point.experiment.metrics != points[0].experiment.metrics for point in points):
        raise document.error(("sweep",), "the points of one table need the same `metrics`.")


def _work(experiment: Experiment) -> str:
    config = experiment.resolved()
    del config["protocol"]["timeout"]
    return json.dumps([config[key] for key in ("dataset", "methods", "protocol")])
