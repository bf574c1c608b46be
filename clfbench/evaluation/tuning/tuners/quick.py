"""`search: quick`: every point from cheaper fits, and the better ones on more folds."""

from clfbench.components.tuner import Scorer, SearchSpace
from clfbench.evaluation.tuning.tuners.grid import Grid


class Quick(Grid):
    description = "a grid search with shortened fits and early elimination"

    def search(self, space: SearchSpace, score: Scorer, budget: int | None, seed: int) -> None:
        score.decide_quickly(space.grid())
