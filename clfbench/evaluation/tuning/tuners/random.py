"""`search: random` (Bergstra and Bengio, 2012): `budget` different points, drawn evenly."""

from clfbench.components.tuner import DEFAULT_BUDGET, Scorer, SearchSpace, Tuner


class Random(Tuner):
    description = "random search [@bergstra2012]"

    def search(self, space: SearchSpace, score: Scorer, budget: int | None, seed: int) -> None:
        score.decide_among(space.sample(budget or DEFAULT_BUDGET, seed))
