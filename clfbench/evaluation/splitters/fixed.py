"""The split that a dataset's `test_path` fixes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter
from clfbench.notes import Note
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset


class Fixed(Splitter):
    dependence = "same_rows"

    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return dataset.is_test is not None

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        assert dataset.is_test is not None
        return [(rows, np.flatnonzero(dataset.is_test))]

    def notes(self, dataset: Dataset, protocol: Protocol, tests: list[np.ndarray]) -> list[Note]:
        unused = "its test file fixes the split, so protocol.folds is not used"
        return [Note("splits", dataset.name, unused, "notice")] if protocol.folds else []

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        seeds = counted(protocol["trials"], "seed")
        return f"We train with {seeds} and test on a fixed set of test rows."
