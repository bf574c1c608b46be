"""Stratified k-fold cross-validation, repeated for each trial."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter
from clfbench.evaluation.splitters.stratified import (
    groups_sentence,
    split_stream,
)
from clfbench.learn.folds import shuffled

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset


class Folds(Splitter):
    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return protocol.folds is not None

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        assert protocol.folds
        groups = None if dataset.groups is None else dataset.groups[rows]
        rng = split_stream(protocol.seed, trial)
        part = shuffled(dataset.labels[rows], groups, rng).deal(protocol.folds)
        return [(rows[part != fold], rows[part == fold]) for fold in range(protocol.folds)]

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        repeated = f", repeated {protocol['trials']} times" if protocol["trials"] > 1 else ""
        return (
            f"We use stratified {protocol['folds']}-fold cross-validation "
            f"(seed {protocol['seed']}){repeated}.{groups_sentence(source)}"
        )
