"""Predictions as CSV, in which users' text stays text."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from clfbench.errors import InputError
from clfbench.user_text import inert, printable


def check_replaceable(path: Path) -> None:
    """Refuse a file that holds anything but predictions. A FIFO or a device holds nothing."""
    if path.is_dir():
        raise InputError(f"--out {path} is a folder. Name a file.")
    if not (path.is_file() and path.stat().st_size):
        return
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = next(csv.reader([file.readline(csv.field_size_limit())]))
    names = [name for name in header if not name.startswith(("probability_", "score_"))]
    if names[-1:] != ["predicted"]:
        raise InputError(
            f"--out {path} exists and is no file of predictions, so it is left alone. "
            "Name another file."
        )


def as_cell(text: str) -> str:
    return inert(printable(text, keep="\t\n"))


def as_csv(batches: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    for number, batch in enumerate(batches):
        columns = {
            at: column if column.dtype.kind == "f" else column.map(as_cell, na_action="ignore")
            for at, (_, column) in enumerate(batch.items())
        }
        header = [as_cell(name) for name in batch.columns] if number == 0 else False
        yield pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\n").encode()
