"""Scoring candidates on the inner folds, and picking the best.

Only the classifier ever runs in a thread. Steps and metrics, which may be the user's own, do not.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from clfbench.components.classifier import SharesFits
from clfbench.components.component import Params
from clfbench.components.own_code import describe
from clfbench.components.tuner import best_first
from clfbench.evaluation.building import Builder
from clfbench.evaluation.rows import Rows
from clfbench.evaluation.tuning.batches import Answer, batches_by_steps, predict_batch, prepare_fold
from clfbench.evaluation.tuning.objective import Objective, is_clear_gain
from clfbench.evaluation.tuning.racing import ScoreSheet, eliminate, mean_scores, race
from clfbench.evaluation.tuning.threads import in_threads
from clfbench.learn.folds import InnerFold, sample

_WORTH_THREADS = 1_000  # rows of a fold; on fewer, most of a fit's time goes to Python
_ENOUGH_ROWS = 2_000  # held out and not of the commonest class; a quick search needs no more

Folds = Sequence[InnerFold | None]  # None stands for all rows, scored out of bag
Cells = tuple[list[int], int]  # of a sheet: a batch's candidates, and a fold


class CandidateScorer:
    """What a Tuner calls. It remembers the finalists, which are those scored on all rows."""

    def __init__(
        self,
        builder: Builder,
        rows: Rows,
        folds: Sequence[InnerFold],
        objective: Objective,
        threads: int = 1,
    ) -> None:
        self.builder, self.rows, self.folds, self.objective = builder, rows, folds, objective
        self.n_rows = len(folds[0].train)
        self.tried: set[str] = set()
        self.capped = False  # whether a solver stopped at its iteration cap
        self.errors: list[str] = []  # why candidates were left out
        self.out_of_bag = self._can_score_out_of_bag()
        self.threads = threads if threads > 1 and self._can_use_threads() else 1
        if self.threads > 1:
            builder.method.learner.warm_up()  # here, where compiling stops the trial's clock
        self._is_quick = False
        self._final_folds: Folds = [None] if self.out_of_bag else folds
        self._finalists: list[Params] = []
        self._sheets: list[ScoreSheet] = []

    def __call__(self, candidates: Sequence[Params], rows: int | None = None) -> np.ndarray:
        """Return the candidates' mean scores; with `rows`, on that many from each fold."""
        if rows is None:
            self._add_finalists(candidates, racing=False)
            return self.scores()[-len(candidates) :]
        y = self.rows.y
        folds = [InnerFold(sample(fit, y, rows), sample(held, y, rows)) for fit, held in self.folds]
        return mean_scores(self._try(candidates, folds, racing=False).scores)

    def decide_among(self, candidates: Sequence[Params]) -> None:
        """Score the last batch, and stop scoring any candidate that can no longer win."""
        self._add_finalists(candidates, racing=not self._finalists)

    def decide_quickly(self, candidates: Sequence[Params]) -> None:
        """Score with cheaper fits on as few folds as will do, and drop those that are behind."""
        self._is_quick = True
        if self.rows.are_independent and not self.out_of_bag:
            labels = (self.rows.y[fold.held_out] for fold in self.folds)
            n_minority = np.cumsum([len(y) - np.bincount(y).max() for y in labels])
            self._final_folds = self.folds[: 1 + int(n_minority.searchsorted(_ENOUGH_ROWS))]
        self._add_finalists(candidates, racing=False)

    @property
    def folds_used(self) -> int:
        """How many folds a finalist is scored on, or 0 if it is scored out of bag."""
        return 0 if self.out_of_bag else len(self._final_folds)

    def scores(self) -> np.ndarray:
        """Return each finalist's mean over the folds, or NaN if it failed or was dropped."""
        return mean_scores(np.vstack([sheet.scores for sheet in self._sheets]))

    def best(self) -> Params:
        """Return the best finalist: in a tie, the first that is not clearly less accurate."""
        if np.isnan(scores := self.scores()).all():
            cause = [*self.errors, "the first metric cannot be computed on the inner folds"][0]
            raise ValueError(f"No candidate could be tuned: {cause}")
        top = round(float(scores[best_first(scores.tolist())[0]]), 12)
        tied = [at for at, score in enumerate(scores.tolist()) if round(score, 12) == top]
        accuracies = np.vstack([sheet.accuracies for sheet in self._sheets])
        most = max((accuracies[at] for at in tied), key=np.sum)
        return next(self._finalists[at] for at in tied if not is_clear_gain(most - accuracies[at]))

    def best_with(self, name: str, value: object) -> list[Params]:
        """Return the best finalist that has this value, if any such has a score."""
        scores = zip(self._finalists, self.scores(), strict=True)
        found = [pair for pair in scores if pair[0][name] == value and not np.isnan(pair[1])]
        return [max(found, key=lambda pair: pair[1])[0]] if found else []

    def by_fold(self, candidate: Params) -> np.ndarray:
        """Return a candidate's score on every fold, without making it a finalist."""
        rows = (
            row for sheet in self._sheets for row in zip(sheet.scores, sheet.known, strict=True)
        )
        for finalist, (scores, known) in zip(self._finalists, rows, strict=True):
            if finalist == candidate and known.all():
                return scores
        return self._fill([candidate], self._final_folds, racing=False).scores[0]

    def _can_score_out_of_bag(self) -> bool:
        learner, steps = self.builder.method.learner, self.builder.method.steps
        return (
            isinstance(learner, SharesFits)
            and self.rows.are_independent
            and self.rows.weights is None  # a heavy row may be drawn into every tree
            and not any(step.uses_labels for step in steps)
            and self._holds_for_all(learner.has_out_of_bag)
        )

    def _can_use_threads(self) -> bool:
        learner = self.builder.method.learner
        return (
            isinstance(learner, SharesFits)
            and self.n_rows >= _WORTH_THREADS
            and self._holds_for_all(learner.runs_in_threads)
        )

    def _holds_for_all(self, test: Callable[[object], bool]) -> bool:
        points = self.builder.method.space.each_value_once()
        return all(test(self.builder.classifier(each)) for each in points)

    def _add_finalists(self, candidates: Sequence[Params], *, racing: bool) -> None:
        self._sheets.append(self._try(candidates, self._final_folds, racing=racing))
        self._finalists += candidates

    def _try(self, candidates: Sequence[Params], folds: Folds, *, racing: bool) -> ScoreSheet:
        """Score the candidates, and keep their errors and iteration caps for the notes."""
        sheet = self._fill(candidates, folds, racing=racing)
        counted = sheet.in_contention() if racing else sheet.known
        self.tried.update(map(repr, candidates))
        self.capped |= bool(sheet.capped[counted].any())
        self.errors += [why for at, why in sorted(sheet.errors.items()) if counted[at]]
        return sheet

    def _fill(self, candidates: Sequence[Params], folds: Folds, *, racing: bool) -> ScoreSheet:
        """Return a sheet of the candidates' scores on these folds."""
        sheet = ScoreSheet(len(candidates), len(folds), self.objective.highest)
        by_steps = batches_by_steps(self.builder, candidates)
        batch = np.empty(len(candidates), int)
        for members in (members for batches in by_steps for members in batches):
            batch[members] = members[0]

        def score(wanted: np.ndarray, indices: Sequence[int]) -> None:
            fits = (
                fit
                for index in indices
                for batches in by_steps
                if (
                    todo := [b for b in batches if wanted[b].any() and not sheet.known[b[0], index]]
                )
                for fit in self._fits(sheet, candidates, todo, index, folds[index])
            )
            for (cells, held), answers in in_threads(fits, self.threads):
                self._write(sheet, cells, held, answers)

        if self._is_quick:
            eliminate(sheet, batch, score)
        elif racing and np.isfinite(sheet.highest) and np.ptp(batch):
            race(sheet, batch, score, self.threads)
        else:
            score(np.ones(len(candidates), bool), range(len(folds)))
        return sheet

    def _fits(
        self,
        sheet: ScoreSheet,
        candidates: Sequence[Params],
        batches: list[list[int]],
        index: int,
        fold: InnerFold | None,
    ) -> Iterator[tuple[tuple[Cells, Rows], Callable[[], list[Answer]]]]:
        """Preprocess the fold once, and yield for each batch the call that predicts it."""
        try:
            prepared = prepare_fold(self.builder, candidates[batches[0][0]], self.rows, fold)
        except ValueError as error:
            for member in (member for members in batches for member in members):
                _write_failure(sheet, (member, index), error)
            return
        for members in batches:
            own = [candidates[at] for at in members]
            call = partial(
                predict_batch, self.builder, own, prepared, self.objective, self._is_quick
            )
            yield ((members, index), prepared.held), call

    def _write(self, sheet: ScoreSheet, cells: Cells, held: Rows, answers: list[Answer]) -> None:
        members, index = cells
        seen: dict[bytes | int, tuple[float, float]] = {}  # many candidates give the same labels
        for member, answer in zip(members, answers, strict=True):
            at = member, index
            if isinstance(answer, ValueError):
                _write_failure(sheet, at, answer)
                continue
            if (key := answer.labels.tobytes() if answer.scores is None else member) not in seen:
                try:
                    score = self.objective(held, answer.labels, answer.scores)
                except ValueError as error:
                    _write_failure(sheet, at, error)
                    continue
                seen[key] = score, np.average(answer.labels == held.y, weights=held.weights)
            sheet.scores[at], sheet.accuracies[at] = seen[key]
            sheet.capped[at], sheet.known[at] = answer.capped, True


def _write_failure(sheet: ScoreSheet, at: tuple[int, int], error: ValueError) -> None:
    sheet.known[at], sheet.errors[at] = True, describe(error, with_type=False)
