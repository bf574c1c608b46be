"""No split at all: saved models need no training rows, so they are tested on every row."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter
from clfbench.notes import Note

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset


class AllRows(Splitter):
    dependence = "same_rows"

    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return dataset.is_test is not None and bool(dataset.is_test.all())

    def n_trials(self, dataset: Dataset, protocol: Protocol) -> int:
        return 1

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        return [(rows, np.arange(len(dataset.labels)))]

    def notes(self, dataset: Dataset, protocol: Protocol, tests: list[np.ndarray]) -> list[Note]:
        unused = "saved models alone are tested on every row, so `protocol` is not used"
        is_default = protocol == type(protocol)(timeout=protocol.timeout)
        return [] if is_default else [Note("splits", dataset.name, unused, "notice")]

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        return "Every row is a test row."
