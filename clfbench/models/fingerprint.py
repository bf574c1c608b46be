"""A small record of a model's training rows, by which they are recognised in another table."""

import base64
import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy import sparse

from clfbench.learn.preprocessing.encoding import Features

MOST_HASHES = 2048


class Fingerprint(BaseModel):
    """The smallest hashes of the labelled rows: all of a small table, a sample of a large one."""

    distinct: int  # rows that differ in a feature or in the label
    hashes: str  # little-endian 64-bit numbers, ascending, in base 64

    def share_seen(self, features: Features, labels: Iterable[str]) -> tuple[float, int]:
        """Return the share of training rows among these, and how many rows it rests on.

        `features` has the model's columns, in its order, and `labels` are class names.
        """
        kept = np.frombuffer(base64.b64decode(self.hashes), "<u8")
        hashes = _row_hashes(features, labels)
        if len(kept) < self.distinct:
            hashes = hashes[hashes <= kept[-1]]
        return (float(np.isin(hashes, kept).mean()) if len(hashes) else 0.0), len(hashes)


def fingerprint_of(features: Features, labels: Iterable[str]) -> Fingerprint:
    hashes = np.unique(_row_hashes(features, labels))
    kept = base64.b64encode(hashes[:MOST_HASHES].astype("<u8").tobytes())
    return Fingerprint(distinct=len(hashes), hashes=kept.decode())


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
