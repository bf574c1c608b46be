"""Finding rows that are repeated more often than chance would repeat them."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from clfbench.data.audit.forest import columns_at
from clfbench.data.audit.matches import pairs_of, share_with_a_match
from clfbench.data.dataset import Dataset
from clfbench.data.row_hashes import cell_hashes, column_factors, row_hashes
from clfbench.notes import Note

COPIES = "duplicates"
_MANY = 0.05  # of the test rows, beyond chance
_ALLOWANCE = 2  # a changed row is a less usual one, so it finds a match less often
_ROWS_CHANGED = 2000
_LONG_TEXT = 30  # characters, from which two people seldom write the same


def copied_rows(dataset: Dataset, skip: Collection[str]) -> Iterator[Note]:
    """Compare the share of rows that have a copy, label and all, with what chance gives."""
    of_features = row_hashes(dataset, skip)
    hashes = of_features + pd.util.hash_array(dataset.labels)
    if not (share := share_with_a_match(dataset, pd.factorize(hashes)[0])):
        return
    amount = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    if dataset.is_test is None:
        fact = f"{amount} of the rows have a duplicate"
    else:
        fact = f"{amount} of the test rows have a duplicate among the training rows"
    if (
        share >= _MANY
        and share - _ALLOWANCE * _chance_of_a_match(dataset, hashes, skip) >= _MANY
        and _labels_agree(dataset, of_features)
    ):
        fact += ", far more than chance gives. That narrows intervals, and rewards memorising"
        remedy = f"Delete the copies, or set `accept: [{COPIES}]` if they are separate cases."
        yield Note(COPIES, "", fact, "voids", columns=(COPIES,), remedy=remedy)
    else:
        why = "too few to matter" if share < _MANY else "as chance gives for so few possible rows"
        yield Note(COPIES, "", f"{fact}, {why}", columns=(COPIES,))


def _labels_agree(dataset: Dataset, of_features: np.ndarray) -> bool:
    """Say whether equal rows mostly have one label, as copies do and chance repeats need not."""
    first, second = np.split(dataset.labels[pairs_of(dataset, pd.factorize(of_features)[0])], 2)
    shares = np.bincount(dataset.labels) / len(dataset.labels)
    return bool((first != second).mean() < (1 - shares @ shares) / 2)


def _chance_of_a_match(dataset: Dataset, hashes: np.ndarray, skip: Collection[str]) -> float:
    """Estimate how often a new row would equal one of the table's.

    A new row is made from an old one, by giving one column another row's value. This keeps the
    dependence among the other columns. The column that finds the most matches counts.
    """
    drawn = np.random.default_rng(0).integers(len(hashes), size=_ROWS_CHANGED)
    columns, own = columns_at(dataset, drawn, skip), hashes[drawn]
    known = pd.Index(hashes if dataset.is_test is None else hashes[~dataset.is_test]).unique()
    factors, rates = column_factors(dataset), []
    for name, column in columns.items():
        part = cell_hashes(column) * factors[name]
        changed = own - part + np.roll(part, 1)
        is_new = (changed != own) & (changed != np.roll(own, 1))
        if is_new.sum() >= 0.01 * len(drawn):
            found = (known.get_indexer(changed[is_new]) >= 0).sum()
            # A standard error is taken off, or the largest of many rates would be too large.
            rates.append((found - np.sqrt(found)) / is_new.sum())
    if rates and sum(column.nunique() > 1 for column in columns.values()) > 1:
        return float(max(rates))
    # The values of a lone column repeat by their nature, unless they are long texts.
    texts = (column.astype("string").str.len().median() for column in columns.values())
    return float(not any(length >= _LONG_TEXT for length in texts if pd.notna(length)))
