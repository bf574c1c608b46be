"""One trial: what goes to a worker, and what comes back."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from clfbench.components.own_code import CodeUsed
from clfbench.config.experiment import Protocol
from clfbench.config.method import AnyMethod
from clfbench.config.metrics import MetricChoice
from clfbench.data.dataset import Dataset
from clfbench.evaluation.identity import any_foreign, digest, import_paths, metrics_in_fit
from clfbench.evaluation.metrics.outcome import Outcome
from clfbench.evaluation.splits import Split


@dataclass(frozen=True, eq=False)
class Answers:
    """What a method that is not fitted gives for one split."""

    outcome: Outcome
    file: str  # a digest of the file that it came from
    params: dict[str, Any]  # a saved model's tuned values and threshold

    @property
    def digest(self) -> str:
        """Digest the answers too, since a model's depend on its code and on columns left out."""
        arrays = (self.outcome.predicted, self.outcome.scores)
        content = b"".join(each.tobytes() for each in arrays if each is not None)
        return digest([self.file, hashlib.sha256(content).hexdigest()])


@dataclass(frozen=True, eq=False)
class Task:
    dataset: Dataset
    method: AnyMethod
    split: Split
    metrics: tuple[MetricChoice, ...]
    protocol: Protocol
    training_scores: bool
    importance: bool
    code: str  # a digest of the code and libraries that must fit it: see `paths_in_fit`
    code_folder: Path | None = None  # where the user's modules are, if they are beside the config
    answers: Answers | None = None  # in place of a fit
    cache_bytes: int = 2**30  # it changes how fast a trial ends, but never its result
    threads: int = 1  # likewise; each may need the trial's memory, and `cache_bytes`

    @property
    def import_paths(self) -> list[str]:
        return import_paths(self.method, self.metrics, self.protocol)

    @property
    def metrics_in_fit(self) -> Sequence[MetricChoice]:
        return metrics_in_fit(self.method, self.metrics, self.training_scores, self.importance)

    @property
    def paths_in_fit(self) -> list[str]:
        return import_paths(self.method, self.metrics_in_fit, self.protocol)

    @property
    def runs_foreign_code(self) -> bool:
        """Say whether it runs any that is neither ours nor scikit-learn's."""
        return any_foreign(self.import_paths)

    @property
    def key(self) -> str:
        """Digest all that can change the fit or the predictions. Names are no part of it."""
        split = [self.split.digest, self.split.seed]
        method = json.dumps(self.method.resolved())  # as text: the order of tuned keys breaks ties
        metrics = [each.resolved() for each in self.metrics_in_fit]
        search = self.method.is_tuned and [self.protocol.search, self.protocol.budget]
        noise = self.protocol.label_noise and [self.protocol.label_noise, self.protocol.seed]
        settings = [method, metrics, search, noise or None, self.training_scores, self.importance]
        given = self.answers and self.answers.digest
        return digest([self.dataset.checksum, split, settings, self.code, given])


class Record(BaseModel):
    """A trial's result. Classes are indices."""

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")

    error: str = ""
    seconds: float = 0.0
    metrics: dict[str, float] = {}
    params: dict[str, Any] = {}
    predicted: list[int] = []
    scores: list[str] = []  # each test row's, as JSON
    probabilities: list[str] = []  # likewise, only where they are not the scores
    details: dict[str, Any] = {}
    code_used: CodeUsed = CodeUsed()
