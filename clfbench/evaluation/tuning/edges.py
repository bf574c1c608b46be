"""Finding the tuned parameters whose best value may lie beyond their grid."""

from dataclasses import replace
from typing import Any

from clfbench.components.component import Params
from clfbench.components.tuner import Dimension, Range
from clfbench.errors import InputError
from clfbench.evaluation.building import Builder
from clfbench.evaluation.tuning.objective import is_clear_gain
from clfbench.evaluation.tuning.scorer import CandidateScorer

_NONSENSE = -(10**9)  # a parameter that takes this is one whose values nothing checks


def rising_edges(scorer: CandidateScorer, chosen: Params) -> dict[str, str]:
    """Return "higher" or "lower" for each parameter that is worth trying further that way.

    It was chosen at an end, it can go further, and it clearly beat the value next to it.
    """
    method, edges = scorer.builder.method, {}
    for name, dimension in method.space.dimensions.items():
        is_default = method.classifier.tune.get(name, ()) == method.learner.space.get(name)
        if is_default and not method.learner.warns_at_edge:
            continue
        for direction, (end, inside) in _ends(dimension).items():
            if (
                chosen[name] == end
                and _can_go_further(scorer.builder, chosen, name, 1 if end > inside else -1)
                and is_clear_gain(scorer.by_fold(chosen) - scorer.by_fold(chosen | {name: inside}))
            ):
                edges[name] = direction
    return edges


def _ends(dimension: Dimension) -> dict[str, tuple[float, float]]:
    """Return each open end and the value next to it. Two values have none, as both are ends."""
    if isinstance(dimension, Range):
        low, high = dimension.low, dimension.high
        near = (dimension.at(0.1), dimension.at(0.9))
        values = {low, high, *near, *((low + 1, high - 1) if dimension.whole else ())}
    else:
        values = {each for each in dimension if type(each) in (int, float)}
    if len(ordered := sorted(values)) < 3:
        return {}
    ends = {"lower": (ordered[0], ordered[1]), "higher": (ordered[-1], ordered[-2])}
    if not isinstance(dimension, Range) and None in dimension:  # "no limit", as of a tree's depth
        del ends["higher"]
    return ends


def _can_go_further(builder: Builder, chosen: Params, name: str, step: int) -> bool:
    """Say whether a value just beyond is valid. 0 is a bound, and so is 1 if nothing checks."""
    end = chosen[name]
    if end == 0 or (end == 1 and _is_valid(builder, chosen, name, _NONSENSE)):
        return False
    beyond = [end + step * abs(end) / 100, *([end + step] if isinstance(end, int) else [])]
    return any(_is_valid(builder, chosen, name, value) for value in beyond)


def _is_valid(builder: Builder, chosen: Params, name: str, value: Any) -> bool:
    """Ask the rule that the parameter declares, or else build its part as a config's check does."""
    for part, names in zip(builder.method.parts, builder.method.tuned_names, strict=True):
        for key, rule in (part.component.parameters or {}).items():
            if names.get(key) == name:
                return rule.accepts(value)
    checking = replace(builder, context=replace(builder.context, notes=[]))
    try:
        for place in range(len(builder.method.preprocess)):
            checking.step(place, chosen | {name: value})
        checking.classifier(chosen | {name: value})
    except InputError:
        return False
    return True
