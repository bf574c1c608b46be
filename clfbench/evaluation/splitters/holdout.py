"""One stratified split for each trial."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter
from clfbench.evaluation.splitters.stratified import (
    draw,
    groups_sentence,
    percent,
    split_stream,
)
from clfbench.learn.folds import shuffled
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset

_TURNS = 5  # a rare class is tested at least once in so many trials, which is the default number


class Holdout(Splitter):
    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return protocol.test_size is not None

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        share, labels = protocol.test_size, dataset.labels[rows]
        assert share is not None
        rng = split_stream(protocol.seed, trial)
        groups = None if dataset.groups is None else dataset.groups[rows]
        if groups is None:
            is_test = draw(
                labels, math.ceil(round(share * len(rows), 9)), rng.permutation(len(rows))
            )
        else:
            shares = np.array([1 - share, share])
            is_test = shuffled(labels, groups, rng).deal_groups(shares) == 1
        units = np.arange(len(rows)) if groups is None else groups
        for label in _rare_classes(labels, units, share)[trial % _TURNS :: _TURNS]:
            if not is_test[labels == label].any():
                is_test |= _spare_unit(label, labels, units, is_test, rng)
        return [(rows[~is_test], rows[is_test])]

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        return (
            f"We draw {counted(protocol['trials'], 'stratified random split')} "
            f"(seed {protocol['seed']}), with {percent(protocol['test_size'])} of the rows held "
            f"out for testing.{groups_sentence(source)}"
        )


def _rare_classes(labels: np.ndarray, units: np.ndarray, share: float) -> list[int]:
    """Return the classes whose share of a test set is under one row or group, by their first rows.

    A class of a single row or group is not among them, as testing it would leave none to train on.
    """
    classes, first_rows = np.unique(labels, return_index=True)
    counts = {label: len(np.unique(units[labels == label])) for label in classes}
    in_order = classes[np.argsort(first_rows)]
    return [
        label for label in in_order if counts[label] > 1 and round(counts[label] * share, 9) < 1
    ]


def _spare_unit(
    label: int,
    labels: np.ndarray,
    units: np.ndarray,
    is_test: np.ndarray,
    rng: np.random.RandomState,
) -> np.ndarray:
    """Mark one of the class's rows or groups that training can spare without losing a class."""
    own = units[labels == label]
    for unit in own[rng.permutation(len(own))]:
        marked = units == unit
        if np.isin(labels[marked], labels[~is_test & ~marked]).all():
            return marked
    return np.zeros_like(is_test)
