"""Holdouts and folds for a dataset with an `id`, where a row's side depends on its id alone.

A hash of the id, or of the row's group, deals it to a part. So no row moves when others come or
go, and the classes are in proportion only on average.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter
from clfbench.evaluation.splitters.stratified import SPLIT, groups_sentence, percent, uniform
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset

_NEVER_TESTED = -1


class ById(Splitter):
    """Holdouts take turns: with a `test_size` of 0.2, five trials test each row once.

    That evens out, over the trials, what one holdout has too much or too little of.
    """

    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return dataset.ids is not None

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        if protocol.test_size:
            width = protocol.test_size
            deal, turn = divmod(trial, _whole_parts(width))
            tested = [turn]
        else:
            assert protocol.folds
            width, deal, tested = 1 / protocol.folds, trial, list(range(protocol.folds))
        part = _deal(dataset, rows, width, [protocol.seed, SPLIT, deal])
        return [(rows[part != each], rows[part == each]) for each in tested]

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        trials = protocol["trials"]
        if protocol["test_size"]:
            splits = (
                f"We draw {counted(trials, 'split')}, which take turns to hold out about "
                f"{percent(protocol['test_size'])} of the rows for testing."
            )
        else:
            repeated = f", repeated {trials} times" if trials > 1 else ""
            splits = f"We use {protocol['folds']}-fold cross-validation{repeated}."
        unit = "group" if source.get("group") else "id"
        return (
            f"{splits} Rows are assigned by a hash of their {unit} (seed {protocol['seed']})."
            f"{groups_sentence(source)}"
        )


def _whole_parts(width: float) -> int:
    return int(round(1 / width, 9))


def _deal(dataset: Dataset, rows: np.ndarray, width: float, stream: list[int]) -> np.ndarray:
    """Give each row a part, of which each has the share `width`, but for a smaller last one."""
    labels = dataset.labels[rows]
    hashes = dataset.id_hashes if dataset.group_hashes is None else dataset.group_hashes
    # A unit is a row or a group. They are numbered in the order of their draws.
    draws, unit = np.unique(uniform(hashes[rows], stream), return_inverse=True)
    n_parts = max(2, _whole_parts(width))
    part = _spread((draws / width).astype(int), n_parts)
    classes, counts = np.unique(labels, return_counts=True)
    lone = []
    for label, count in sorted(zip(classes, counts, strict=True), key=lambda each: -each[1]):
        own = np.unique(unit[labels == label])
        if count == 1 and dataset.groups is None:
            lone.append(own[0])
        else:
            part[own] = _spread(part[own], n_parts)
    part[lone] = _NEVER_TESTED
    return part[unit]


def _spread(part: np.ndarray, n_parts: int) -> np.ndarray:
    """Give each part that has none of these units one, from the part that has the most.

    Without this a rare class could be missing from a test set, or from the training rows.
    """
    sizes = np.bincount(part, minlength=n_parts)
    for empty in np.flatnonzero(sizes[:n_parts] == 0):
        if sizes[fullest := sizes.argmax()] < 2:
            break
        part[np.argmax(part == fullest)] = empty
        sizes[fullest] -= 1
    return part
