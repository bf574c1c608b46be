"""Searching a method's space, and reporting what was chosen."""

from dataclasses import dataclass, field

from clfbench.components import registry
from clfbench.components.component import Params
from clfbench.evaluation.tuning.edges import rising_edges
from clfbench.evaluation.tuning.scorer import CandidateScorer
from clfbench.learn.folds import INNER_FOLDS


@dataclass(frozen=True)
class Tuning:
    """What a search chose, and what it has to say."""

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
