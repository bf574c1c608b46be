"""Encode a table twice: for trees, and for the models that need meaningful distances.

              a number             a category
    trees     as it is, NaN too    its rank by frequency, and class shares beyond 16 levels
    filled    NaN gets the median  one-hot up to 16 levels, and class shares beyond

The boosters take a rank as a category, and the forest as a number.
A level's class shares (target encoding) are those of its training rows, shrunk towards the overall
ones. A training row's own come from other folds, so they never hold its label.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from clfbench.learn.folds import InnerFold

MOST_ONE_HOT = 16
MOST_SHARES = 10  # columns for one category; they are the commonest classes'
_LAST_CODE = 254  # a booster takes 255 categories, so the rarer levels share this one
_PRIOR_ROWS = 10


class Columns(NamedTuple):
    numbers: np.ndarray
    categories: list[pd.Series]


class Views(NamedTuple):
    trees: np.ndarray
    filled: np.ndarray
    is_code: np.ndarray  # for each column of `trees`


@dataclass(eq=False)
class Category:
    levels: list  # the commonest first; None stands for a missing value
    shares: np.ndarray  # a row for each level, and a last one for levels that were not seen

    def codes(self, column: pd.Series) -> np.ndarray:
        """Return each row's index in `levels`, or −1."""
        found, values = pd.factorize(column)
        place = {level: index for index, level in enumerate(self.levels)}
        return np.array([place.get(value, -1) for value in [*values, None]])[found]


@dataclass(eq=False)
class ViewMaker:
    medians: np.ndarray  # of the numeric columns
    marked: np.ndarray  # those that had missing values, and so get an indicator
    categories: list[Category]
    most_plain_codes: int
    last_code: float

    def __call__(self, columns: Columns) -> Views:
        pairs = list(zip(self.categories, columns.categories, strict=True))
        codes = [category.codes(column) for category, column in pairs]
        shares = [each.shares[own] for each, own in zip(self.categories, codes, strict=True)]
        return self.assemble(columns.numbers, codes, shares)

    def assemble(
        self, numbers: np.ndarray, codes: list[np.ndarray], shares: list[np.ndarray]
    ) -> Views:
        largest = float(np.finfo(np.float32).max)  # a forest works in float32
        trees = [np.clip(numbers, -largest, largest)]
        missing = np.isnan(numbers)
        filled = [np.where(missing, self.medians, numbers), missing[:, self.marked]]
        places = []
        for category, own, encoded in zip(self.categories, codes, shares, strict=True):
            count = len(category.levels)
            places.append(sum(each.shape[1] for each in trees))
            trees.append(np.where(own < 0, np.nan, np.minimum(own, self.last_code))[:, None])
            if count > self.most_plain_codes:
                trees.append(encoded)
            filled.append(encoded if count > MOST_ONE_HOT else own[:, None] == np.arange(count))
        for_trees = np.hstack(trees)
        is_code = np.isin(np.arange(for_trees.shape[1]), places)
        return Views(for_trees, np.hstack(filled, dtype=float), is_code)


def fit_views(
    columns: Columns, labels: np.ndarray, folds: list[InnerFold]
) -> tuple[ViewMaker, Views]:
    """Fit the encodings. Return the encoder of new rows, and the training rows' own views."""
    missing = np.isnan(columns.numbers)
    medians = np.nanmedian(np.where(missing.all(axis=0), 0, columns.numbers), axis=0)
    commonest = np.argsort(-np.bincount(labels), kind="stable")
    targets = labels[:, None] == commonest[: 1 if len(commonest) == 2 else MOST_SHARES]
    categories, codes, shares = [], [], []
    for column in columns.categories:
        found, values = pd.factorize(column)
        counts = np.bincount(found % (len(values) + 1))
        names = [*values.tolist(), None]
        levels = [names[place] for place in np.argsort(-counts, kind="stable")]
        category = Category(levels, np.empty(0))
        own = category.codes(column)
        category.shares = _shares(own, targets, len(levels))
        encoded = np.tile(category.shares[-1], (len(labels), 1))
        for train, held_out in folds:
            encoded[held_out] = _shares(own[train], targets[train], len(levels))[own[held_out]]
        categories.append(category)
        codes.append(own)
        shares.append(encoded)
    maker = ViewMaker(
        medians, np.flatnonzero(missing.any(axis=0)), categories, MOST_ONE_HOT, _LAST_CODE
    )
    return maker, maker.assemble(columns.numbers, codes, shares)


def _shares(codes: np.ndarray, targets: np.ndarray, n_levels: int) -> np.ndarray:
    sums = np.column_stack([np.bincount(codes, target, n_levels + 1) for target in targets.T])
    counts = np.bincount(codes, minlength=n_levels + 1)[:, None]
    return (sums + _PRIOR_ROWS * targets.mean(axis=0)) / (counts + _PRIOR_ROWS)
