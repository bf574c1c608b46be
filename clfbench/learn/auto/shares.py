"""Class shares (target encoding) of a category's levels, and of pairs of categories.

A level's shares are those of its training rows, shrunk towards the overall ones. A training row's
own come from other folds, so they never hold its label.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from clfbench.learn.folds import InnerFold

FEW_LEVELS = 16  # up to here the models can learn each level by itself
PRIOR_ROWS = 10
PAIR_SHARES = 3  # columns for one pair, at most
MOST_PAIR_COLUMNS = 36
_MOST_PAIRED = 9  # categories; those with the most levels
_LEAST_EVIDENCE = 4.0  # standard errors


@dataclass(eq=False)
class CategoryPair:
    first: int  # places among the categories
    second: int
    keys: np.ndarray  # of the combinations that were seen
    shares: np.ndarray  # a row for each, and a last one for all others

    def codes(self, codes: list[np.ndarray]) -> np.ndarray:
        """Return each row's index in `keys`, or −1, given its codes in every category."""
        return pd.Index(self.keys).get_indexer(_keys(codes[self.first], codes[self.second]))


def level_shares(codes: np.ndarray, targets: np.ndarray, n_levels: int) -> np.ndarray:
    """Return a row of shares for each level, and a last one for levels that were not seen."""
    sums = np.column_stack([np.bincount(codes, target, n_levels + 1) for target in targets.T])
    counts = np.bincount(codes, minlength=n_levels + 1)[:, None]
    return (sums + PRIOR_ROWS * targets.mean(axis=0)) / (counts + PRIOR_ROWS)


def row_shares(codes: np.ndarray, targets: np.ndarray, folds: list[InnerFold]) -> np.ndarray:
    """Return each training row's shares, from the rows that its fold trains on."""
    shares = np.tile(targets.mean(axis=0), (len(codes), 1))
    for train, held_out in folds:
        by_level = level_shares(codes[train], targets[train], codes.max() + 1)
        shares[held_out] = by_level[codes[held_out]]
    return shares


def fit_pairs(
    codes: list[np.ndarray], targets: np.ndarray, folds: list[InnerFold]
) -> list[CategoryPair]:
    """Return the pairs of categories whose shares tell more than those of the two alone.

    Trees combine categories of few levels by themselves, so one of a pair must have many.
    """
    targets = targets[:, :PAIR_SHARES]
    largest = sorted(range(len(codes)), key=lambda place: -codes[place].max())[:_MOST_PAIRED]
    alone = {place: row_shares(codes[place], targets, folds) for place in largest}
    found = []
    for first, second in combinations(largest, 2):
        if codes[first].max() < FEW_LEVELS:
            break
        own, keys = pd.factorize(_keys(codes[first], codes[second]))
        if len(keys) < 1.1 * (codes[first].max() + 1):  # the first all but decides the second
            continue
        known = np.hstack([alone[first], alone[second]])
        evidence = _evidence(row_shares(own, targets, folds), known, targets)
        if evidence > _LEAST_EVIDENCE:
            pair = CategoryPair(first, second, keys, level_shares(own, targets, len(keys)))
            found.append((evidence, pair))
    found.sort(key=lambda each: -each[0])
    return [pair for _, pair in found[: MOST_PAIR_COLUMNS // targets.shape[1]]]


def _keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.int64) * 2**32 + second


def _evidence(new: np.ndarray, known: np.ndarray, targets: np.ndarray) -> float:
    """Return how far `new` follows the targets beyond what `known` explains, in standard errors."""
    basis = np.column_stack([known, np.ones(len(known))])
    ours, theirs = (each - basis @ np.linalg.lstsq(basis, each)[0] for each in (new, 1.0 * targets))
    products = (ours * theirs).sum(axis=1)
    return float(products.sum() / (np.linalg.norm(products) + 1e-9))
