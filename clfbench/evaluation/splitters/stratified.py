"""Drawing rows in proportion to their classes, and the inner folds that most splitters use.

It uses only numpy's legacy generator, whose stream is frozen, so no upgrade moves a split.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from clfbench.components.splitter import Fold, Splitter

if TYPE_CHECKING:
    from clfbench.evaluation.rows import Rows

INNER_FOLDS = 5
SAMPLE, SPLIT, METHODS, TRAIN_ROWS, NOISE = range(
    5
)  # each purpose has its own stream of random numbers


class Stratified(Splitter):
    def inner(self, rows: Rows, seed: int) -> list[Fold]:
        if rows.times is not None:
            return forward_folds(rows.y, rows.times)
        return inner_folds(rows.y, rows.groups, seed)


def groups_sentence(source: Mapping[str, Any]) -> str:
    """Return the sentence, if any, that follows a splitter's description of itself."""
    return " The rows of a group stay on one side of every split." if source.get("group") else ""


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def split_stream(seed: int, trial: int) -> np.random.RandomState:
    return np.random.RandomState([seed, SPLIT, trial])


def inner_folds(labels: np.ndarray, groups: np.ndarray | None, seed: int) -> list[Fold]:
    """Five folds, or as many as the smallest class has rows. A lone row always trains."""
    counts = np.bincount(labels)
    k = int(min(INNER_FOLDS, counts[counts >= 2].min(initial=INNER_FOLDS)))
    part = deal_folds(labels, groups, k, np.random.RandomState(seed))
    if groups is None:
        part[counts[labels] == 1] = -1
    folds = [(np.flatnonzero(part != fold), np.flatnonzero(part == fold)) for fold in range(k)]
    return [(fit, held) for fit, held in folds if len(held) and len(np.unique(labels[fit])) > 1]


def instant_near(times: np.ndarray, share: float) -> int:
    """The instant with nearest to this share of the rows before it, and some if it can be."""
    instants, before = np.unique(np.sort(times), return_index=True)
    later = slice(min(1, len(instants) - 1), None)
    return int(instants[later][np.abs(before[later] - share * len(times)).argmin()])


def forward_folds(labels: np.ndarray, times: np.ndarray) -> list[Fold]:
    """The later half of the rows in five windows, each held out from all that came before it."""
    starts = sorted({instant_near(times, share) for share in np.linspace(0.5, 0.9, INNER_FOLDS)})
    folds = [
        (np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end)))
        for start, end in zip(starts, [*starts[1:], np.inf], strict=True)
    ]
    return [(fit, held) for fit, held in folds if len(np.unique(labels[fit])) > 1]


def nested_order(labels: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """An order in which any first few rows are in proportion. One row of each class leads."""
    members = _by_class(labels, rng)
    places = [np.append(0, (np.arange(1, len(own)) + 0.5) / len(own)) for own in members]
    return np.concatenate(members)[np.argsort(np.concatenate(places), kind="stable")]


def _by_class(labels: np.ndarray, rng: np.random.RandomState) -> list[np.ndarray]:
    """Each class's rows, shuffled. The classes come in an order that ignores their names."""
    shuffled = rng.permutation(len(labels))
    classes, first_seen = np.unique(labels[shuffled], return_index=True)
    return [shuffled[labels[shuffled] == label] for label in classes[np.argsort(first_seen)]]


def draw(labels: np.ndarray, size: int, rng: np.random.RandomState) -> np.ndarray:
    """Mark `size` rows, in proportion by largest remainder. Every class keeps one unmarked."""
    members = _by_class(labels, rng)
    counts = np.array([len(own) for own in members])
    exact = counts * size / len(labels)
    taken = exact.astype(int)
    while taken.sum() < size and (open_ := taken < counts - 1).any():
        taken[np.where(open_, exact - taken, -np.inf).argmax()] += 1
    marked = np.zeros(len(labels), bool)
    for own, count in zip(members, taken, strict=True):
        marked[own[:count]] = True
    return marked


def deal_folds(
    labels: np.ndarray, groups: np.ndarray | None, k: int, rng: np.random.RandomState
) -> np.ndarray:
    if groups is not None:
        return deal_groups(labels, groups, np.full(k, 1 / k), rng)
    part = np.empty(len(labels), int)
    part[np.concatenate(_by_class(labels, rng))] = np.arange(len(labels)) % k
    return part


def deal_groups(
    labels: np.ndarray, groups: np.ndarray, shares: np.ndarray, rng: np.random.RandomState
) -> np.ndarray:
    """In random order, give each group to the part that is least full of the group's classes."""
    _, first_seen, group = np.unique(groups, return_index=True, return_inverse=True)
    sizes = np.zeros((len(first_seen), labels.max() + 1))
    np.add.at(sizes, (group, labels), 1)
    quota = shares[:, None] * np.maximum(sizes.sum(axis=0), 1)
    filled, part = np.zeros_like(quota), np.empty(len(sizes), int)
    order = rng.permutation(np.argsort(first_seen))
    for left, own in zip(range(len(order), 0, -1), order, strict=True):
        fullness = ((filled + sizes[own] / 2) / quota) @ sizes[own]
        empty = ~filled.any(axis=1)
        if left <= empty.sum():  # the last groups must not leave a part with none
            fullness[~empty] = np.inf
        part[own] = fullness.argmin()
        filled[part[own]] += sizes[own]
    return part[group]
