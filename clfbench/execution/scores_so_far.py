"""The first metric of the trials that have ended, for showing while the others run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from clfbench.config.metrics import MetricChoice
from clfbench.evaluation.task import Record, Task
from clfbench.execution.scheduler import in_running_order


@dataclass(frozen=True)
class MethodSoFar:
    name: str
    mean: float | None  # of the trials that have a score
    ended: int
    failed: int
    total: int


class ScoresSoFar:
    """A view of `records`, which the run fills by the tasks' `keys`."""

    def __init__(self, keys: Mapping[Task, str], records: Mapping[str, Record]) -> None:
        self.metric: MetricChoice = next(iter(keys)).metrics[0]
        self._records = records
        self._keys: dict[str, dict[str, list[str]]] = {}  # by dataset and method
        for task in in_running_order(list(keys)):
            methods = self._keys.setdefault(task.dataset.name, {})
            methods.setdefault(task.method.name, []).append(keys[task])

    def under_way(self) -> tuple[str, list[MethodSoFar]]:
        """Return the name and the methods of the first unfinished dataset, or else of the last."""
        unfinished = (
            dataset
            for dataset, methods in self._keys.items()
            if any(key not in self._records for keys in methods.values() for key in keys)
        )
        dataset = next(unfinished, [*self._keys][-1])
        return dataset, [self._method(name, keys) for name, keys in self._keys[dataset].items()]

    def _method(self, name: str, keys: list[str]) -> MethodSoFar:
        ended = [self._records[key] for key in keys if key in self._records]
        values = [each.metrics.get(self.metric.name, math.nan) for each in ended]
        values = [value for value in values if not math.isnan(value)]
        mean = sum(values) / len(values) if values else None
        failed = sum(bool(each.error) for each in ended)
        return MethodSoFar(name, mean, len(ended), failed, len(keys))
