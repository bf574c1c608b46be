"""New results against old ones, for a CI job.

The gate fails closed: a result passes only if both sides have all of its scores.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Literal

import numpy as np

from clfbench.analysis.contrast import Contrast, chosen_test, judge, margin_for
from clfbench.analysis.estimates import split_scores
from clfbench.analysis.matching import by_point, matches
from clfbench.analysis.pairs import ONE_SPLIT, OnOneDataset, Untested
from clfbench.analysis.runs.method_results import MethodResults, on_shared_ids
from clfbench.analysis.runs.metric import DECIMALS, StoredMetric, stored_metric
from clfbench.analysis.runs.points import row_label
from clfbench.analysis.runs.settings import protocol_differences
from clfbench.analysis.selection import ALL_METRICS, Choices
from clfbench.phrases import listing
from clfbench.store.results import PREDICTIONS, Results

Passing = Literal["same", "ok", "better", "new", "undefined"]
Failing = Literal["worse", "past max-drop", "missing", "void", "different"]
Status = Passing | Failing | Literal["unjudged"]
FAILING: tuple[Failing, ...] = ("worse", "past max-drop", "missing", "void", "different")


@dataclass(frozen=True)
class Change:
    dataset: str
    method: str
    metric: StoredMetric
    status: Status
    old: float | None = None
    new: float | None = None
    old_run: str | None = None  # the folders
    new_run: str | None = None
    notes: tuple[str, ...] = ()  # each follows the method's name
    contrast: Contrast | None = None
    pair: OnOneDataset | None = None  # until it has been judged

    def marked(self, status: Status, note: str | None = None) -> "Change":
        return replace(self, status=status, notes=(*self.notes, note) if note else self.notes)

    @property
    def moved(self) -> float | None:
        return None if self.old is None or self.new is None else self.new - self.old

    @property
    def drop(self) -> float:
        return round(-self.metric.sign * (self.moved or 0), DECIMALS)


def shortfall(results: MethodResults, metric: StoredMetric) -> str | None:
    """Say why a gate cannot rely on the mean, if it cannot."""
    return results.score(metric).problem if results.run.run.complete else "was interrupted"


def void_reason(results: MethodResults) -> str | None:
    """Say which findings on the data void the result. One that `accept` names voids nothing."""
    kinds = list(dict.fromkeys(note.kind for note in results.info.findings if note.voids))
    remedy = "Mend the data, or name the finding in the dataset's `accept`"
    return f"is void ({listing(kinds)}). {remedy}" if kinds else None


@dataclass(frozen=True)
class Gate:
    """Each old result is judged in each of the chosen metrics, or else in its run's first."""

    choices: Choices
    max_drop: float | None = None
    exact: bool = False

    def changes(
        self, new: Sequence[Results], old: Sequence[Results], named: Collection[Path] = ()
    ) -> list[Change]:
        """Judge every result of either side. `named` are the folders that the user listed."""
        found = []
        for after, before, point in by_point(new, old, named):
            changes = [
                change
                for match in matches(after, before)
                if self._is_chosen(next(filter(None, match)))
                for change in self._of_match(*match)
            ]
            for change in [*self._judged(changes), *self._never_run(before)]:
                label = row_label(change.dataset, point) if point else change.dataset
                found.append(replace(change, dataset=label))
        return found

    def _is_chosen(self, results: MethodResults) -> bool:
        return self._keeps(results.dataset, results.method)

    def _keeps(self, dataset: str, method: str) -> bool:
        datasets, methods = self.choices.datasets, self.choices.methods
        return (not datasets or dataset in datasets) and (not methods or method in methods)

    def _of_match(self, new: MethodResults | None, old: MethodResults | None) -> Iterator[Change]:
        sides = [side for side in (old, new) if side]
        for name in self.choices.metrics_among(sides[0].run.metrics):
            metric = stored_metric([side.run for side in sides], name)
            change = Change(sides[0].dataset, sides[0].method, metric, "missing")
            if old:
                change = replace(change, old=old.score(metric).mean, old_run=str(old.run.path))
            if new:
                change = replace(change, new=new.score(metric).mean, new_run=str(new.run.path))
            yield self._checked(change, new, old) if new else change

    def _checked(self, change: Change, new: MethodResults, old: MethodResults | None) -> Change:
        """Settle all that needs no test."""
        metric = change.metric
        if void := void_reason(new):
            return change.marked("void", void)
        if old is None:
            is_whole = new.run.run.complete and not new.score(metric).failed
            added: Status = "different" if self.exact else "new"
            return change.marked(added if is_whole else "missing", shortfall(new, metric))
        if self._is_excused(old, metric):
            return change.marked("undefined", old.score(metric).problem)
        if problem := shortfall(new, metric):
            return change.marked("missing", problem)
        if problem := shortfall(old, metric):
            return change.marked("unjudged", f"in the old run {problem}")
        for side in (old, new):
            split_scores(side, metric)  # which refuses a damaged run
        if self.exact:
            return _exactly(change, new, old)
        of_positive = metric.definition and metric.definition.needs_positive
        if of_positive and new.info.positive != old.info.positive:
            return change.marked("unjudged", "has another positive class than before")
        return self._paired(change, new, old)

    def _is_excused(self, old: MethodResults, metric: StoredMetric) -> bool:
        """Say whether only `all` asks for a metric that the method cannot have, among others."""
        stored, asked = old.run.metrics, self.choices.metrics
        undefined = [m for m in stored if all(m in each.missing for each in old.details.values())]
        by_all = ALL_METRICS in asked and metric.name not in asked
        return by_all and metric.name in undefined and undefined != stored

    def _paired(self, change: Change, new: MethodResults, old: MethodResults) -> Change:
        """Take both means on the splits and rows that the two share, and pair them for a test."""
        metric, notes = change.metric, []
        if keys := protocol_differences(new, old):
            notes.append(f"ran under another protocol than before ({listing(keys)})")
        if new.info.feature_names != old.info.feature_names:
            notes.append("has other columns than before")
        n_splits = len(old.finished)
        if new.mismatch(old) and metric.definition:
            new, old = on_shared_ids(new, old)
            notes += ["is compared on the rows whose id both runs have"] if new.subset else []
        before, after = old.score(metric).values, new.score(metric).values
        shared = [] if new.mismatch(old) else sorted(before.keys() & after.keys())
        if shared:  # so that more trials, or fewer, are no change
            old_mean, new_mean = (fmean(side[s] for s in shared) for side in (before, after))
            change = replace(change, old=old_mean, new=new_mean)
            if len(shared) < n_splits:
                notes.append(f"is compared on {len(shared)} of its {n_splits} old splits")
        if shared and not any(round(after[s] - before[s], DECIMALS) for s in shared):
            return replace(change, status="same", notes=tuple(notes))
        test = chosen_test([old.run, new.run], self.choices.test)
        return replace(change, notes=tuple(notes), pair=OnOneDataset(metric, new, old, test))

    def _judged(self, changes: list[Change]) -> list[Change]:
        """Judge the methods that changed, together for each dataset and metric."""
        families: dict[tuple[str, StoredMetric], dict[int, OnOneDataset]] = defaultdict(dict)
        for at, change in enumerate(changes):
            if change.pair:
                families[change.dataset, change.metric][at] = change.pair
        for (_, metric), pairs in families.items():
            # The smallest counts, so that a change cannot pass by widening its own margin.
            runs = [side.run for pair in pairs.values() for side in (pair.first, pair.second)]
            margin = min(margin_for([run], metric, self.choices.margin) or 0 for run in runs)
            for at, found in judge(pairs, margin).items():
                change = replace(changes[at], pair=None)
                if isinstance(found, Contrast) and found.needs_more_splits:
                    found = Untested(ONE_SPLIT)
                if isinstance(found, Contrast):
                    verdict = found.verdict
                    status: Status = verdict if verdict in ("better", "worse") else "ok"
                    change = replace(change, status=status, contrast=found)
                else:
                    is_open = change.drop > 0 and self.max_drop is None
                    note = f"is not tested: {found.reason}"
                    change = change.marked("unjudged" if is_open else "ok", note)
                is_past = self.max_drop is not None and change.drop > self.max_drop
                changes[at] = change.marked("past max-drop") if is_past else change
        return changes

    def _never_run(self, old: Sequence[Results]) -> Iterator[Change]:
        """Yield what an old run was meant to hold, and no old run does."""
        stored = {(line.dataset, line.method) for results in old for line in results.details}
        for results in old:
            run = results.run
            metric = stored_metric([results], self.choices.metrics_among(results.metrics)[0])
            lacking = {} if run.complete else dict.fromkeys(run.datasets, "its run did not finish")
            lacking |= dict.fromkeys(run.unavailable, "the data were unavailable")
            for dataset, reason in lacking.items():
                for method in results.methods:
                    if (dataset, method) not in stored and self._keeps(dataset, method):
                        change = Change(
                            dataset, method, metric, "unjudged", old_run=str(results.path)
                        )
                        yield change.marked("unjudged", f"has no old result: {reason}")


def _exactly(change: Change, new: MethodResults, old: MethodResults) -> Change:
    """Hold the new result to the old one's data, splits and predictions."""
    if new.info.checksum != old.info.checksum:
        return change.marked("different", "ran on other data")
    new_splits, old_splits = ({s: d.split for s, d in side.details.items()} for side in (new, old))
    if new_splits != old_splits:
        return change.marked("different", "ran on other splits")
    if not (new.predictions and old.predictions):
        return change.marked("unjudged", f"cannot be confirmed without {PREDICTIONS}")
    for split, predictions in new.predictions.items():
        ours, theirs = predictions.outcome, old.predictions[split].outcome
        fields = ("predicted", "scores", "probabilities")
        if not all(_agree(getattr(ours, name), getattr(theirs, name)) for name in fields):
            return change.marked("different", f"has other predictions in trial {split[0]}")
    if abs(change.moved or 0) > 1e-6:
        return change.marked("different", "has other scores")
    return change.marked("same")


def _agree(first: np.ndarray | None, second: np.ndarray | None) -> bool:
    """Compare to six decimals, since another processor may round a score differently."""
    if first is None or second is None or first.shape != second.shape:
        return first is second
    return bool(np.allclose(first, second, rtol=0, atol=1e-6, equal_nan=True))
