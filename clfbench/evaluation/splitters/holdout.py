"""One stratified split for each trial."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold
from clfbench.evaluation.splitters.stratified import (
    Stratified,
    deal_groups,
    draw,
    groups_sentence,
    percent,
    split_stream,
)
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.config.experiment import Protocol
    from clfbench.data.dataset import Dataset


class Holdout(Stratified):
    def applies(self, dataset: Dataset, protocol: Protocol) -> bool:
        return protocol.test_size is not None

    def outer(
        self, dataset: Dataset, protocol: Protocol, rows: np.ndarray, trial: int
    ) -> list[Fold]:
        share, labels = protocol.test_size, dataset.labels[rows]
        assert share is not None
        rng = split_stream(protocol.seed, trial)
        if dataset.groups is None:
            is_test = draw(labels, math.ceil(round(share * len(rows), 9)), rng)
        else:
            shares = np.array([1 - share, share])
            is_test = deal_groups(labels, dataset.groups[rows], shares, rng) == 1
        return [(rows[~is_test], rows[is_test])]

    def describe(self, protocol: Mapping[str, Any], source: Mapping[str, Any]) -> str:
        return (
            f"We draw {counted(protocol['trials'], 'stratified random split')} "
            f"(seed {protocol['seed']}), with {percent(protocol['test_size'])} of the rows held "
            f"out for testing.{groups_sentence(source)}"
        )
