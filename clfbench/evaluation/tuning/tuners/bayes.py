"""`search: bayes`: Optuna's tree-structured Parzen estimator (Bergstra et al., 2011)."""

import math
from typing import Any

from clfbench.components.component import Params
from clfbench.components.tuner import DEFAULT_BUDGET, Dimension, Range, Scorer, SearchSpace, Tuner

_AT_RANDOM = 10  # before there is anything to model
_REPEATS = 5  # on a grid it may propose a point again; it stops after this many times the budget


class Bayes(Tuner):
    description = "a tree-structured Parzen estimator [@bergstra2011]"
    extra = ("optuna", "bayes")

    def search(self, space: SearchSpace, score: Scorer, budget: int | None, seed: int) -> None:
        budget = budget or DEFAULT_BUDGET
        if self.whole_grid(space, budget):
            score.decide_among(space.grid())
            return
        import optuna

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        at_random = min(_AT_RANDOM, max(2, budget // 3))
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=at_random)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        known: dict[str, float] = {}
        while len(known) < budget and len(study.trials) < _REPEATS * budget:
            trials = [study.ask() for _ in range(1 if known else min(at_random, budget))]
            points = [_propose(trial, space) for trial in trials]
            if new := {repr(point): point for point in points if repr(point) not in known}:
                known |= dict(zip(new, score(list(new.values())), strict=True))
            for trial, point in zip(trials, points, strict=True):
                value = float(known[repr(point)])
                study.tell(trial, -math.inf if math.isnan(value) else value)


def _propose(trial: Any, space: SearchSpace) -> Params:
    return {name: _value(trial, name, each) for name, each in space.dimensions.items()}


def _value(trial: Any, name: str, dimension: Dimension) -> Any:
    if isinstance(dimension, Range):
        return dimension.at(trial.suggest_float(name, 0, 1))
    if all(type(value) in (int, float) for value in dimension):  # near values score alike
        return sorted(dimension)[trial.suggest_int(name, 0, len(dimension) - 1)]
    return dimension[trial.suggest_categorical(name, range(len(dimension)))]
