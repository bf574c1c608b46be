"""What the built-in splitters share: drawing rows in proportion to their classes, and phrases.

It uses only numpy's legacy generator, whose stream is frozen, so no upgrade moves a split.
The argument `shuffled` is the places of the rows, in a random order.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

# Each purpose has its own stream of random numbers.
SAMPLE, SPLIT, METHODS, TRAIN_ROWS, NOISE = range(5)


def groups_sentence(source: Mapping[str, Any]) -> str:
    """Return the sentence, if any, that follows a splitter's description of itself."""
    return " The rows of a group stay on one side of every split." if source.get("group") else ""


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def split_stream(seed: int, trial: int) -> np.random.RandomState:
    return np.random.RandomState([seed, SPLIT, trial])


def uniform(hashes: np.ndarray, stream: list[int]) -> np.ndarray:
    """Return a random number in [0, 1) for each hash, which depends on it and `stream` alone."""
    mixed = hashes ^ np.frombuffer(np.random.RandomState(stream).bytes(8), "<u8")
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64's
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return (mixed >> np.uint64(12)) / 2**52


def nested_order(labels: np.ndarray, shuffled: np.ndarray) -> np.ndarray:
    """Return an order whose first few rows are always in proportion. One of each class leads."""
    members = _by_class(labels, shuffled)
    places = [np.append(0, (np.arange(1, len(own)) + 0.5) / len(own)) for own in members]
    return np.concatenate(members)[np.argsort(np.concatenate(places), kind="stable")]


def _by_class(labels: np.ndarray, shuffled: np.ndarray) -> list[np.ndarray]:
    """Return each class's rows, shuffled, with the classes in an order that ignores their names."""
    classes, first_seen = np.unique(labels[shuffled], return_index=True)
    return [shuffled[labels[shuffled] == label] for label in classes[np.argsort(first_seen)]]


def draw(labels: np.ndarray, size: int, shuffled: np.ndarray) -> np.ndarray:
    """Mark `size` rows, in proportion by largest remainder. Every class keeps one unmarked."""
    members = _by_class(labels, shuffled)
    counts = np.array([len(own) for own in members])
    exact = counts * size / len(labels)
    taken = exact.astype(int)
    while taken.sum() < size and (open_ := taken < counts - 1).any():
        taken[np.where(open_, exact - taken, -np.inf).argmax()] += 1
    marked = np.zeros(len(labels), bool)
    for own, count in zip(members, taken, strict=True):
        marked[own[:count]] = True
    return marked
