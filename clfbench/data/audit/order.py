"""Checking that a score on shuffled rows can be promised for new rows.

A random split gives a test row its neighbours to train on: other rows of its subject, its batch or
its week. New rows come without them. So one forest is scored on shuffled folds, and again on folds
that keep neighbours together, and the two scores should be the same. A split in time has no such
fault, but its score holds later only if a forest does as well long after its rows as just after.
"""

from collections.abc import Iterator, Mapping
from itertools import cycle, islice

import numpy as np
import pandas as pd

from clfbench.data.audit.column_kinds import as_times, kind_of
from clfbench.data.audit.forest import FOLDS, Sample
from clfbench.data.quoting import quoted, yaml_text
from clfbench.notes import ORDER, Note

# The least fall of `Score.skill` that counts, which with two classes is 5 or 10 points. Any score
# falls a little on rows that are far away in time or in their numbers, so those take the larger.
_FALL, _LARGE_FALL = 0.1, 0.2
_MOST_DATES = 3
_FEWEST_BATCHES, _MOST_STRETCHES = 10, 40
_MEASURED_VALUES = 20  # a column with more different numbers is a measurement
_CLUSTERS_OF_A_CLASS = 8  # or a fold would take most of a class away


def neighbour_checks(
    sample: Sample, unused: Mapping[str, pd.Series], *, only_dates: bool
) -> Iterator[Note | None]:
    """Make each check in turn, and yield its note, or None if the score does not clearly fall.

    `unused` has the sample's columns that are no features.
    """
    times = ((name, as_times(name, each)) for name, each in {**sample.columns, **unused}.items())
    tried: set[bytes] = set()  # a file is often in the order of its dates

    def along(places: np.ndarray, who: str, date: str = "") -> Iterator[Note | None]:
        periods = sample.folds_along(places)
        if periods.tobytes() not in tried:
            tried.add(periods.tobytes())
            yield _fall(sample, periods, who, date)
            yield drift(sample, periods, date)

    for name, dates in islice((pair for pair in times if pair[1] is not None), _MOST_DATES):
        places = pd.factorize(dates, sort=True)[0]
        yield from along(places, f"rows that are close in {quoted(name)}", name)
    if only_dates:
        return
    who = "rows that are close in the file"
    if key := _sorted_by(sample):
        yield _fall(sample, _stretches(sample, key), who, key=key)
    else:
        yield from along(np.arange(len(sample.labels)), who)
    if (clusters := _clusters(sample)) is not None:
        yield _fall(sample, clusters, "rows with nearly the same numbers", least=_LARGE_FALL)


def _fall(
    sample: Sample, folds: np.ndarray, who: str, date: str = "", key: str = "", least: float = _FALL
) -> Note | None:
    """Score the forest on shuffled folds and on these, and report a clear fall.

    Columns that go with the folds, such as a batch's number, are offered to the trees as often as
    all others together, or they would overlook what a tuned method finds there.
    """
    rising = [name for name in sample.columns if name == key or _rises(sample, name, folds)]
    names = [*sample.columns, *islice(cycle(rising), len(sample.columns))]
    shuffled = sample.score(sample.shuffled_folds, names) if rising else sample.shuffled_score
    apart = sample.score(folds, _lasting(sample, names, folds))
    if not shuffled.clearly_beats(apart, least):
        return None
    finding = (
        f"the scores lean on {who}: a quick forest has a balanced accuracy of {shuffled} on "
        f"shuffled folds, but {apart} on folds that keep such rows together"
    )
    remedy = "If they share a subject, a batch or a period, name its column as `group` or `time`."
    accept = f" If new rows will have such neighbours among these, set `accept: [{ORDER}]`."
    return _note(finding, (_set_time(date) or remedy) + accept, date)


def drift(sample: Sample, periods: np.ndarray, date: str = "") -> Note | None:
    """Fit the forest on the first of the `periods`, and score it on the second and on the last.

    `date` is the column that gives the periods, unless it is the `time` already.
    """
    found = sample.score(np.where(periods == 0, -1, 0), _lasting(sample, [*sample.codes], periods))
    soon, late = found.of(periods == 1), found.of(periods == FOLDS - 1)
    if not soon.clearly_beats(late, _LARGE_FALL):
        return None
    finding = (
        "the rule drifts, so a model may go stale: fitted on the first quarter of the rows, a "
        f"quick forest has a balanced accuracy of {soon} on the second, but {late} on the last"
    )
    accept = f"If you will refit often, or the rows are only sorted, set `accept: [{ORDER}]`."
    return _note(finding, _set_time(date) or accept, date)


def _note(finding: str, remedy: str, date: str) -> Note:
    return Note(ORDER, "", finding, "notice", columns=(date,) if date else (), remedy=remedy)


def _set_time(date: str) -> str:
    return date and f"To test on later rows, set `time: {yaml_text(date)}`."


def _rises(sample: Sample, name: str, folds: np.ndarray) -> bool:
    """Say whether a column's values go up, or down, from each fold to the next."""
    codes = sample.codes[name]
    return bool(np.ptp(codes) and abs(np.corrcoef(codes, folds)[0, 1]) > 0.9)


def _is_date_or_id(sample: Sample, name: str) -> bool:
    column = sample.columns[name]
    return as_times(name, column) is not None or kind_of(name, column) == "id"


def _lasting(sample: Sample, names: list[str], folds: np.ndarray) -> list[str]:
    """Leave out the dates and ids that rise with the folds, since new rows will have new ones."""
    passing = {n for n in set(names) if _rises(sample, n, folds) and _is_date_or_id(sample, n)}
    return [name for name in names if name not in passing]


def _sorted_by(sample: Sample) -> str | None:
    """Find a feature that only rises, or only falls, within each class."""
    by_class = np.argsort(sample.labels, kind="stable")
    in_one_class = np.diff(sample.labels[by_class]) == 0
    for name, codes in sample.codes.items():
        steps = np.diff(codes[by_class])[in_one_class]
        fewer, more = sorted([(steps > 0).sum(), (steps < 0).sum()])
        if fewer == 0 and more > 1 and not _is_date_or_id(sample, name):
            return name
    return None


def _stretches(sample: Sample, key: str) -> np.ndarray:
    """Deal a file that is sorted by a feature to the folds, in short stretches.

    Any score would fall if a fold took a long range of that feature, or one of its few values. As
    it is, the score falls only if each of many values has an effect of its own, as a batch does.
    """
    codes, labels = sample.codes[key], sample.labels
    if (count := codes.max() + 1) >= _FEWEST_BATCHES:
        return codes * min(count, _MOST_STRETCHES) // count % FOLDS
    is_by_class = np.count_nonzero(np.diff(labels)) < count * (labels.max() + 1)
    places = pd.Series(codes).groupby([codes, labels * is_by_class]).rank("first", pct=True)
    return (codes + np.ceil(places * FOLDS).to_numpy(int)) % FOLDS


def _clusters(sample: Sample) -> np.ndarray | None:
    """Deal clusters of rows with like measurements to the folds, wherever in the file they are."""
    from scipy.cluster.hierarchy import fcluster, ward

    ranks = [
        column.rank(na_option="top")
        for column in sample.columns.values()
        if column.dtype.kind == "f" and column.nunique() > _MEASURED_VALUES
    ]
    if len(ranks) < 4:  # among fewer, a cluster is a whole region, which no rule can bridge
        return None
    count = _CLUSTERS_OF_A_CLASS * (sample.labels.max() + 1)
    return sample.folds_of_groups(fcluster(ward(np.column_stack(ranks)), count, "maxclust"))
