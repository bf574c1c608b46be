"""`search: halving` (Jamieson and Talwalkar, 2016): drop most candidates on samples first."""

import math
from collections.abc import Iterator

from clfbench.components.tuner import DEFAULT_BUDGET, Scorer, SearchSpace, Tuner, best_first

_GROWTH = 3
_FIRST_ROWS = 1_000
_FINALISTS = 4


class Halving(Tuner):
    """Starts from a whole grid, or from a sample if there is a range or a budget."""

    description = "successive halving [@jamieson2016]"

    def whole_grid(self, space: SearchSpace, budget: int | None) -> bool:
        return (space.is_grid and not budget) or super().whole_grid(space, budget)

    def search(self, space: SearchSpace, score: Scorer, budget: int | None, seed: int) -> None:
        whole = self.whole_grid(space, budget)
        alive = space.grid() if whole else space.sample(budget or DEFAULT_BUDGET, seed)
        for rows, kept in _rounds(score.n_rows, len(alive)):
            alive = [alive[at] for at in sorted(best_first(score(alive, rows))[:kept])]
        score.decide_among(alive)


def _rounds(n_rows: int, n_candidates: int) -> Iterator[tuple[int, int]]:
    """Yield for each round before the last: its rows, and the candidates that it keeps."""
    if n_candidates > _FINALISTS:
        count = max(1, int(math.log(max(1, n_rows / _FIRST_ROWS), _GROWTH)))
        for done in range(1, count + 1):
            kept = n_candidates * (_FINALISTS / n_candidates) ** (done / count)
            yield n_rows // _GROWTH ** (count + 1 - done), round(kept)
