"""Encode a table twice: for trees, and for the models that need meaningful distances.

              a number             a category
    trees     as it is, NaN too    its rank by frequency, and class shares beyond 16 levels
    filled    NaN gets the median  one-hot up to 16 levels, and class shares beyond

The boosters take a rank as a category, and the forest as a number. Trees also get the class shares
of pairs of categories, and, last, the differences of columns that are alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from clfbench.learn.auto.differences import alike_columns, differences
from clfbench.learn.auto.shares import (
    FEW_LEVELS,
    PAIR_SHARES,
    CategoryPair,
    fit_pairs,
    level_shares,
    row_shares,
)
from clfbench.learn.folds import InnerFold

MOST_SHARES = 10  # columns for one category; they are the commonest classes'
_LAST_CODE = 254  # a booster takes 255 categories, so the rarer levels share this one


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
    pairs: Sequence[CategoryPair] = ()  # a saved model may lack these two
    alike: Sequence[tuple[int, int]] = ()

    def __call__(self, columns: Columns) -> Views:
        given = zip(self.categories, columns.categories, strict=True)
        codes = [category.codes(column) for category, column in given]
        shares = [each.shares[own] for each, own in zip(self.categories, codes, strict=True)]
        pair_shares = [pair.shares[pair.codes(codes)] for pair in self.pairs]
        return self.assemble(columns.numbers, codes, shares, pair_shares)

    def assemble(
        self,
        numbers: np.ndarray,
        codes: list[np.ndarray],
        shares: list[np.ndarray],
        pair_shares: list[np.ndarray],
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
            filled.append(encoded if count > FEW_LEVELS else own[:, None] == np.arange(count))
        for_trees = np.hstack([*trees, *pair_shares, differences(trees[0], self.alike)])
        is_code = np.isin(np.arange(for_trees.shape[1]), places)
        return Views(for_trees, np.hstack(filled, dtype=float), is_code)


@dataclass(eq=False)
class TrainingTable:
    """The training rows, ready to be encoded so that no row's shares hold its own label."""

    maker: ViewMaker
    numbers: np.ndarray
    codes: list[np.ndarray]
    targets: np.ndarray
    folds: list[InnerFold]

    def views(self, secret: np.ndarray | None = None) -> Views:
        """Encode the rows. The labels of the rows `secret` go into no level's shares.

        Deep trees could read a held-out row's label from the shares of the rows that they train on.
        """
        folds = self.folds
        if secret is not None:
            folds = [f._replace(train=f.train[~np.isin(f.train, secret)]) for f in folds]
            folds = [fold for fold in folds if len(fold.train)]
        shares = [row_shares(own, self.targets, folds) for own in self.codes]
        pair_shares = [
            row_shares(pair.codes(self.codes), self.targets[:, :PAIR_SHARES], folds)
            for pair in self.maker.pairs
        ]
        return self.maker.assemble(self.numbers, self.codes, shares, pair_shares)


def fit_encodings(columns: Columns, labels: np.ndarray, folds: list[InnerFold]) -> TrainingTable:
    missing = np.isnan(columns.numbers)
    medians = np.nanmedian(np.where(missing.all(axis=0), 0, columns.numbers), axis=0)
    commonest = np.argsort(-np.bincount(labels), kind="stable")
    targets = labels[:, None] == commonest[: 1 if len(commonest) == 2 else MOST_SHARES]
    categories, codes = [], []
    for column in columns.categories:
        found, values = pd.factorize(column)
        counts = np.bincount(found % (len(values) + 1))
        names = [*values.tolist(), None]
        levels = [names[place] for place in np.argsort(-counts, kind="stable")]
        category = Category(levels, np.empty(0))
        codes.append(category.codes(column))
        category.shares = level_shares(codes[-1], targets, len(levels))
        categories.append(category)
    marked = np.flatnonzero(missing.any(axis=0))
    pairs, alike = fit_pairs(codes, targets, folds), alike_columns(columns.numbers)
    maker = ViewMaker(medians, marked, categories, FEW_LEVELS, _LAST_CODE, pairs, alike)
    return TrainingTable(maker, columns.numbers, codes, targets, folds)
