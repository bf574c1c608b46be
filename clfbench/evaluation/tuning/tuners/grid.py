"""`search: grid`: every point."""

from clfbench.components.tuner import Scorer, SearchSpace, Tuner


class Grid(Tuner):
    description = "grid search"
    takes_ranges = takes_budget = False

    def whole_grid(self, space: SearchSpace, budget: int | None) -> bool:
        return True

    def search(self, space: SearchSpace, score: Scorer, budget: int | None, seed: int) -> None:
        score.decide_among(space.grid())
