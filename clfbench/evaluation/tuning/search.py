"""Running a tuner, and reporting what it chose and which grids may be too narrow."""

from dataclasses import dataclass, field, replace
from typing import Any

from clfbench.components import registry
from clfbench.components.component import Params
from clfbench.components.tuner import Dimension, Range
from clfbench.errors import InputError
from clfbench.evaluation.building import Builder
from clfbench.evaluation.tuning.objective import is_clear_gain
from clfbench.evaluation.tuning.scorer import CandidateScorer
from clfbench.learn.folds import INNER_FOLDS

_NONSENSE = -(10**9)  # if a parameter accepts this, nothing checks its values


@dataclass(frozen=True)
class Tuning:
    """The parameters that a search chose, and its notes for the user."""

    params: Params
    candidates: int = 1  # how many it tried
    tuner: str | None = None
    inner_folds: int | None = None  # 0 where out-of-bag scores took their place
    grid_directions: dict[str, str] = field(default_factory=dict)  # see `rising_edges`
    notes: list[str] = field(default_factory=list)

    @property
    def grid_edges(self) -> list[str]:
        return list(self.grid_directions)


def search(scorer: CandidateScorer, tuner: str, budget: int | None, seed: int) -> Tuning:
    """Let the tuner of this name propose candidates, and choose the best."""
    registry.tuner(tuner).search(scorer.builder.method.space, scorer, budget, seed)
    best, n_folds, notes = scorer.best(), scorer.folds_used, []
    if n_folds and len(scorer.folds) < INNER_FOLDS:
        notes.append(f"tuned on {len(scorer.folds)} folds, as the rows allow no more")
    if scorer.capped:
        notes.append("the solver stopped at its iteration cap at some points of the grid")
    if scorer.errors:
        notes.append(f"some points of the grid were left out: {scorer.errors[0]}")
    return Tuning(best, len(scorer.tried), tuner, n_folds, rising_edges(scorer, best), notes)


def rising_edges(scorer: CandidateScorer, chosen: Params) -> dict[str, str]:
    """Return "higher" or "lower" for each parameter that is worth trying further that way.

    It was chosen at an end, it can go further, and it clearly beat the value next to it, also with
    the other parameters that suit that value best. A lower γ, for one, needs a higher C.
    """
    method, edges = scorer.builder.method, {}
    for name, dimension in method.space.dimensions.items():
        is_default = method.classifier.tune.get(name, ()) == method.learner.space.get(name)
        if is_default and not method.learner.warns_at_edge:
            continue
        for direction, (end, inside) in _ends(dimension).items():
            step = 1 if end > inside else -1
            if chosen[name] == end and _can_go_further(scorer.builder, chosen, name, step):
                rivals = [*scorer.best_with(name, inside), chosen | {name: inside}]
                if all(is_clear_gain(scorer.by_fold(chosen) - scorer.by_fold(r)) for r in rivals):
                    edges[name] = direction
    return edges


def _ends(dimension: Dimension) -> dict[str, tuple[float, float]]:
    """Return each end of a grid with the value next to it, or nothing for under three values."""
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
    """Say whether the value is valid, by the parameter's rule or by building the estimator."""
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
