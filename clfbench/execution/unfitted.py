"""The answers of a method for which nothing is fitted, taken and checked before the run starts."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from clfbench.components.own_code import file_digest
from clfbench.config.experiment import Experiment
from clfbench.config.method import UnfittedMethod
from clfbench.data.dataset import Dataset
from clfbench.data.table import FileTable
from clfbench.errors import InputError
from clfbench.evaluation.metrics.outcome import Outcome
from clfbench.evaluation.prediction_file import outcomes_in, read_prediction_file
from clfbench.evaluation.preflight import check_metrics
from clfbench.evaluation.splits import Split
from clfbench.evaluation.task import Answers
from clfbench.notes import Note


class Unfitted:
    """One such method of an experiment. Its file is read once, for all the datasets."""

    def __init__(self, experiment: Experiment, method: UnfittedMethod) -> None:
        if not method.path.is_file():
            raise InputError(f"{method.where}: {method.path} was not found. Name a file.")
        self.experiment, self.method = experiment, method
        self.digest = file_digest(method.path)

    def answers(
        self, dataset: Dataset, splits: Sequence[Split]
    ) -> tuple[list[Answers], list[Note]]:
        """Return what it gives for each split, and what the user should know of that."""
        check_metrics(self.experiment, dataset)
        outcomes = self._from_predictions(dataset, splits)
        first = self.experiment.metrics[0]
        if outcomes[0].scores is None and first.metric().reads != "labels":
            raise InputError(
                f"{self.method.where}: {self.method.path} gives no probabilities, which "
                f"{first.name} needs. Add probability_CLASS columns, or put another metric first."
            )
        return [Answers(each, self.digest, {}) for each in outcomes], [*self._notes(dataset)]

    @cached_property
    def _table(self) -> FileTable:
        return read_prediction_file(self.method.path)

    def _from_predictions(self, dataset: Dataset, splits: Sequence[Split]) -> list[Outcome]:
        if self.experiment.protocol.label_noise:
            raise InputError(
                f"{self.method.where}: these were made without protocol.label_noise, which would "
                "handicap the other methods alone. Remove one of the two."
            )
        return outcomes_in(self._table, dataset, splits, is_only=len(self.experiment.datasets) == 1)

    def _notes(self, dataset: Dataset) -> Iterator[Note]:
        for key in ("training_scores", "importance"):
            if getattr(self.experiment, key):
                sentence = f"`{key}` leaves out {self.method.name}, which is not fitted here"
                yield Note("method", dataset.name, sentence, "notice")
