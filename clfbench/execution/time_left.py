"""How long a run still needs, from the trials that have ended.

One trial may take a thousand times as long as another, so counting them would mislead. A trial is
expected to take as long as those of its kind did: the same method on as many rows of the same data.
Until one of its kind has ended, its time is scaled by rows alone, which fits the times of the
published runs better than rows by columns does.
"""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from clfbench.evaluation.task import Task


class _Kind(NamedTuple):
    method: str
    settings: str
    data: str
    rows: float  # for training, rounded so that folds are alike


def _kind_of(task: Task) -> _Kind:
    rows = float(f"{len(task.split.train) or 1:.2g}")
    settings = json.dumps([task.method.resolved(), task.protocol.search, task.protocol.budget])
    return _Kind(task.method.name, settings, task.dataset.checksum, rows)


class TimeLeft:
    def __init__(self, waiting: Iterable[Task]) -> None:
        self._waiting = Counter(map(_kind_of, waiting))
        self._seconds: dict[_Kind, float] = defaultdict(float)
        self._counts: Counter[_Kind] = Counter()
        self._history = [(0.0, 0.0)]  # the clock, and the work done by then

    def learn(self, task: Task, seconds: float) -> None:
        """Add a reused trial's duration to the estimate."""
        self._seconds[kind := _kind_of(task)] += seconds
        self._counts[kind] += 1

    def ended(self, task: Task, seconds: float, elapsed: float) -> None:
        """Add a trial that took `seconds` of work, and ended `elapsed` seconds into the run."""
        self.learn(task, seconds)
        self._waiting -= Counter([_kind_of(task)])
        self._history.append((elapsed, self._history[-1][1] + seconds))

    def _pace(self) -> float | None:
        """Return the seconds on the clock for a second of work, with any number of workers.

        It is taken from the later half of the run, so that imports and compiling drop out.
        """
        now, worked = self._history[-1]
        at = bisect_right(self._history, now / 2, key=itemgetter(0)) - 1
        then, before = self._history[at]
        is_starting = at == 0 and worked < now / 2
        return None if is_starting or worked == before else (now - then) / (worked - before)

    def seconds(self) -> float | None:
        """Return the time left, or None until the run is under way and each method has a trial."""
        means = {kind: self._seconds[kind] / count for kind, count in self._counts.items()}
        per_row: dict[str, dict[float, float]] = defaultdict(dict)
        for kind, mean in means.items():
            per_row[kind.method][kind.rows] = mean / kind.rows
        pace = self._pace()
        if pace is None or any(kind.method not in per_row for kind in self._waiting):
            return None

        def expected(kind: _Kind) -> float:
            if kind in means:
                return means[kind]
            rates = per_row[kind.method]  # scaled from the size that is nearest to its own
            nearest = min(rates, key=lambda rows: max(rows / kind.rows, kind.rows / rows))
            return rates[nearest] * kind.rows

        work = sum(count * expected(kind) for kind, count in self._waiting.items())
        return work * pace
