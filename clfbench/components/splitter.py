"""The Splitter contract."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from clfbench.notes import Note
from clfbench.phrases import counted

if TYPE_CHECKING:
    import numpy as np

Fold = tuple["np.ndarray", "np.ndarray"]  # the training rows and the test rows
Dependence = Literal["overlapping", "same_rows", "forward"]


class Splitter:
    """Cuts a dataset into training and test rows. Subclass it, and add a line to the registry::

        class LeaveOneGroupOut(Splitter):
            def applies(self, dataset, protocol):
                return dataset.groups is not None and protocol.folds == dataset.groups.max() + 1

            def outer(self, dataset, protocol, rows, trial):
                groups = dataset.groups[rows]
                return [(rows[groups != g], rows[groups == g]) for g in range(protocol.folds)]

    `dependence` says how its splits depend on each other, which picks the statistical test:
    "overlapping" ones are drawn from the same rows, "same_rows" ones differ only in their seeds,
    and "forward" ones test on windows of time that do not overlap.
    """

    dependence: Dependence = "overlapping"

    def applies(self, dataset: Any, protocol: Any) -> bool:
        """Say whether this `Dataset` and `Protocol` call for this splitter."""
        raise NotImplementedError

    def n_trials(self, dataset: Any, protocol: Any) -> int:
        """Return how many trials it makes."""
        return protocol.trials

    def outer(self, dataset: Any, protocol: Any, rows: np.ndarray, trial: int) -> list[Fold]:
        """Return one trial's splits of `rows`. They may depend on the seed, but on no method."""
        raise NotImplementedError

    def notes(self, dataset: Any, protocol: Any, tests: list[np.ndarray]) -> list[Note]:
        """Return what the user should be told, given each split's test rows."""
        return []

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        """Return a sentence or two for a paper, from the stored `protocol` and dataset's keys.

        `trials` and `folds` are those that were run.
        """
        trials = counted(protocol["trials"], "trial")
        return f"We run {trials} with the splitter {type(self).__name__} (seed {protocol['seed']})."
