"""Predictions as CSV, in which users' text stays text."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

# A spreadsheet takes a cell that starts with =, +, - or @ for a formula. These cannot compute
# anything, and are common labels: a signed number, signs alone, and a sign before a plain word.
_FORMULA = re.compile(r"\s*[-+=@]")
_HARMLESS = re.compile(r"[-+=@/]+|[-+](\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?%?|[-+] ?[^\W\d]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def inert(text: str) -> str:
    """With ' before a formula, and control codes spelled out."""
    text = _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def as_csv(batches: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    for number, batch in enumerate(batches):
        columns = {
            at: column if column.dtype.kind == "f" else column.map(inert, na_action="ignore")
            for at, (_, column) in enumerate(batch.items())
        }
        header = [inert(name) for name in batch.columns] if number == 0 else False
        yield pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\n").encode()
