"""Fixed test rows: those of a `test_path`, or of given splits that all test the same ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter
from clfbench.data.given_splits import TRAIN
from clfbench.notes import Note
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset


class Fixed(Splitter):
    dependence = "same_rows"

    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return dataset.is_test is not None

    def n_trials(self, dataset: Dataset, protocol: Protocol) -> int:
        """Train on each given set of training rows once. A lone one is run with several seeds."""
        given = dataset.given_splits
        if given and given.n_trials > 1 and not protocol.sets_trials:
            return given.n_trials
        return protocol.trials

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        assert dataset.is_test is not None
        if given := dataset.given_splits:
            rows = rows[given.parts[trial % given.n_trials, rows] == TRAIN]
        return [(rows, np.flatnonzero(dataset.is_test))]

    def notes(self, dataset: Dataset, protocol: Protocol, tests: list[np.ndarray]) -> list[Note]:
        unused = "its test rows are fixed, so protocol.folds is not used"
        return [Note("splits", dataset.name, unused, "notice")] if protocol.folds else []

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        seeds = counted(protocol["trials"], "seed")
        rows = ", on the given training rows," if source.get("splits_path") else ""
        return f"We train with {seeds}{rows} and test on a fixed set of test rows."
