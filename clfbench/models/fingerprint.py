"""A small record of a model's training rows, by which they are recognised in another table."""

import base64
import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy import sparse

from clfbench.learn.preprocessing.encoding import Features
from clfbench.models.changed_rows import fisher_p

MOST_HASHES = 2048
FALSE_REFUSALS = 0.001  # of batches of new rows
LEAST_SHARE = 0.01  # fewer training rows than this cannot move a score by a point


class Fingerprint(BaseModel):
    """The smallest hashes of the labelled rows: all of a small table, a sample of a large one."""

    distinct: int  # rows that differ in a feature or in the label
    hashes: str  # little-endian 64-bit numbers, ascending, in base 64
    rows: int = 0
    twins: int = 0  # rows that are equal to another, as a new row may then be by chance

    def share_trained_on(self, features: Features, labels: Iterable[str]) -> float:
        """Return the share of training rows among these, or 0 if chance explains it.

        `features` has the model's columns, in its order, and `labels` are class names.
        """
        every, rows = _row_hashes(features, labels), self.rows or self.distinct
        kept = np.frombuffer(base64.b64decode(self.hashes), "<u8")
        if len(every) == rows and np.array_equal(np.unique(every)[:MOST_HASHES], kept):
            return 1.0
        sampled = every[every <= kept[-1]] if len(kept) < self.distinct else every
        share = float(np.isin(sampled, kept).mean()) if len(sampled) else 0.0
        if share < self.twins / rows + LEAST_SHARE:
            return 0.0
        # Equal rows are not independent. New ones count as one, and training's as half as many.
        tested, chance = len(np.unique(sampled)), (self.twins // 2, (rows + 1) // 2)
        return share if fisher_p(*chance, round(share * tested), tested) < FALSE_REFUSALS else 0.0


def fingerprint_of(features: Features, labels: Iterable[str]) -> Fingerprint:
    hashes, counts = np.unique(_row_hashes(features, labels), return_counts=True)
    kept = base64.b64encode(hashes[:MOST_HASHES].astype("<u8").tobytes())
    return Fingerprint(
        distinct=len(hashes),
        hashes=kept.decode(),
        rows=int(counts.sum()),
        twins=int(counts[counts > 1].sum()),
    )


def _row_hashes(features: Features, labels: Iterable[str]) -> np.ndarray:
    """Hash each row. Saved models hold these, so they must never change."""
    hashes = _text_bits(pd.Series(list(labels), dtype=object))
    if isinstance(features, pd.DataFrame):
        for place, (_, column) in enumerate(features.items()):
            hashes += _cell_hashes(_bits(column), np.array([place]))
    else:
        cells = sparse.coo_matrix(features)
        np.add.at(hashes, cells.row, _cell_hashes(_number_bits(cells.data), cells.col))
    return _mixed(hashes)


def _cell_hashes(bits: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Hash cells with their columns. A zero adds nothing, so sparse and dense rows agree."""
    return np.where(bits == 0, bits, _mixed(bits ^ _mixed(places.astype(np.uint64) + 1)))


def _bits(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "f":
        return _number_bits(column.to_numpy())
    if column.dtype.kind == "M":
        return column.to_numpy("datetime64[us]").view(np.uint64)
    return _text_bits(column)


def _number_bits(values: np.ndarray) -> np.ndarray:
    """Return the bits in single precision, which a change of file format leaves alone."""
    with np.errstate(over="ignore"):
        single = np.fmin(values.astype(np.float32) + 0, np.inf)  # one zero, and infinity for NaN
    return single.view(np.uint32).astype(np.uint64)


def _text_bits(column: pd.Series) -> np.ndarray:
    codes, texts = pd.factorize(column)
    encoded = (text.encode(errors="surrogatepass") for text in [*texts, ""])
    digests = b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in encoded)
    return np.frombuffer(digests, "<u8")[codes]


def _mixed(bits: np.ndarray) -> np.ndarray:
    """Scramble bits with the last step of the SplitMix64 generator."""
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> 31)
