"""New results against old ones, paired by dataset and method name."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from clfbench.analysis.pairing import Untested, difference_on_rows, paired_difference
from clfbench.analysis.scores import Series, metric_named, series_of
from clfbench.analysis.significance import ALPHA, DECIMALS, IDENTICAL, SIGN, Difference, holm
from clfbench.experiment.results import Results

Status = Literal["same", "ok", "better", "new", "unjudged", "worse", "past max-drop", "missing"]
REGRESSIONS = ("worse", "past max-drop", "missing")


@dataclass(frozen=True)
class Change:
    dataset: str
    method: str
    metric: str
    old: float | None
    new: float | None
    status: Status
    difference: Difference | None = None
    p_holm: float | None = None
    note: str | None = None


def find_changes(
    new: Sequence[Results],
    old: Sequence[Results],
    metric: str | None = None,
    max_drop: float | None = None,
    datasets: Collection[str] = (),
) -> list[Change]:
    """Each old result is judged in `metric`, or else in its run's first."""
    after, before = _by_name(new, datasets), _by_name(old, datasets)
    changes = []
    for key, olds in before.items():
        for series in olds:
            match = _counterpart(series, olds, after.get(key, []))
            changes.append(_change(match, series, metric or series.results.metrics[0], max_drop))
    changes = _with_significance(changes)
    for key, news in after.items():
        if key not in before:
            score = news[0].score(metric or news[0].results.metrics[0])
            changes.append(Change(*key, score.metric, None, score.mean, "new", note=score.problem))
    return changes


def _by_name(
    runs: Sequence[Results], datasets: Collection[str]
) -> dict[tuple[str, str], list[Series]]:
    found = defaultdict(list)
    for run in runs:
        for key, series in series_of(run).items():
            if not datasets or series.dataset in datasets:
                found[key].append(series)
    return dict(found)


def _counterpart(old: Series, olds: list[Series], news: list[Series]) -> Series | None:
    """Where several runs hold the same dataset and method, their names tell them apart."""
    if len(olds) == len(news) == 1:
        return news[0]
    namesakes = [new for new in news if new.results.run.name == old.results.run.name]
    same_folder = [new for new in namesakes if new.results.path.name == old.results.path.name]
    return next(iter(same_folder or namesakes), None)


def _change(new: Series | None, old: Series, metric: str, max_drop: float | None) -> Change:
    before = old.score(metric)
    change = Change(old.dataset, old.method, metric, before.mean, None, "missing")
    if new is None:
        return change
    after = new.score(metric)
    change = replace(change, new=after.mean)
    if after.gaps.keys() - before.gaps.keys() and (before.values or not after.values):
        return replace(change, note=after.problem)
    if not new.results.run.complete and before.values.keys() - after.values.keys():
        return replace(change, note="was interrupted")
    if not before.values:
        return replace(change, status="new" if after.values else "same", note=after.problem)
    if not after.values:
        return replace(change, note=after.problem)
    shared = sorted(before.values.keys() & after.values.keys())
    if shared and not new.mismatch(old):  # so that more trials, or fewer, are no change
        before, after = (
            replace(score, values={split: score.values[split] for split in shared})
            for score in (before, after)
        )
        change = replace(change, old=before.mean, new=after.mean)
    drop = round(before.merit - after.merit, DECIMALS)
    found = paired_difference(new, old, metric)
    if isinstance(found, Difference) and found.test == SIGN and found.p >= ALPHA:
        # The same loss in each of five trials is beyond the sign test, however large it is.
        on_rows = difference_on_rows(new, old, metric, shared[0])
        too_few = Untested("every split changed alike, and too few for the sign test")
        found = on_rows if isinstance(on_rows, Difference) else too_few
    if isinstance(found, Untested):
        status: Status = "unjudged" if drop > 0 and max_drop is None else "ok"
        change = replace(change, status=status, note=f"is not tested: {found.reason}")
    else:
        change = replace(
            change, status="same" if found.test == IDENTICAL else "ok", difference=found
        )
    past = max_drop is not None and drop > max_drop
    return replace(change, status="past max-drop") if past else change


def _with_significance(changes: list[Change]) -> list[Change]:
    """Apply Holm's correction within each dataset, over the methods whose scores changed."""
    families: dict[str, dict[int, Difference]] = defaultdict(dict)
    for i, change in enumerate(changes):
        if change.difference and change.status != "same":
            families[change.dataset][i] = change.difference
    judged = list(changes)
    for family in families.values():
        for (i, found), p in zip(family.items(), holm([d.p for d in family.values()]), strict=True):
            status = changes[i].status
            if status == "ok" and p < ALPHA:
                fell = (found.value < 0) != metric_named(changes[i].metric).lower_is_better
                status = "worse" if fell else "better"
            judged[i] = replace(changes[i], status=status, p_holm=p)
    return judged
