"""The splits that a dataset's `split_column`, `splits_path` or OpenML task gives."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter
from clfbench.data.given_splits import TEST, TRAIN
from clfbench.notes import Note
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset


class Given(Splitter):
    """Folds, repeats or both. All are run, unless `protocol.trials` asks for fewer repeats."""

    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return dataset.given_splits is not None

    def n_trials(self, dataset: Dataset, protocol: Protocol) -> int:
        assert dataset.given_splits
        given = dataset.given_splits.n_trials
        return min(given, protocol.trials) if protocol.sets_trials else given

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        assert dataset.given_splits
        folds = dataset.given_splits.parts[dataset.given_splits.trials == trial][:, rows]
        return [(rows[parts == TRAIN], rows[parts == TEST]) for parts in folds]

    def notes(self, dataset: Dataset, protocol: Protocol, tests: list[np.ndarray]) -> list[Note]:
        assert dataset.given_splits
        given, sentences = dataset.given_splits.n_trials, []
        if protocol.folds:
            sentences.append("its splits are given, so protocol.folds is not used")
        if protocol.sets_trials and protocol.trials != given:
            sentences.append(
                f"protocol.trials is {protocol.trials}, so it runs {min(given, protocol.trials)} "
                f"of its {counted(given, 'given trial')}"
            )
        return [Note("splits", dataset.name, each, "notice") for each in sentences]

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        trials, folds = protocol["trials"], protocol["folds"]
        splits = counted(trials * folds, "split")
        if folds > 1:
            splits = f"{trials} repeats of {folds} folds" if trials > 1 else f"{folds} folds"
        origin = "by the OpenML task" if source.get("openml") else "with the data"
        return f"We use {splits}, as given {origin}."


class GivenForward(Given):
    """The same for a dataset with a `time`, where every split was checked to train on the past."""

    dependence = "forward"

    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return super().applies(dataset, protocol) and dataset.times is not None

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        return f"{super().describe(protocol, source)} Each tests on rows later than it trains on."
