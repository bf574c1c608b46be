"""Small tables for the tests of reading, and ways to load them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from clfbench.config.source import Source
from clfbench.data.load import load_dataset
from clfbench.errors import InputError

HEADER = ["age", "body mass", "income", "town", "outcome"]
ROWS = [
    [34, 70.5, 1234.5, "Zürich", "Sévère"],
    [51, 82.25, 250000, "New York", "mild"],
    [29, None, 980.75, "Lyon", "None"],
    [62, 91.0, 15300, "Lyon", "Sévère"],
    [45, 66.125, -42.5, "Zürich", "mild"],
    [38, 74.0, 2750.25, "New York", "None"],
]


def text_of(rows=ROWS, header=HEADER, separator=",", number=str, gap=""):
    def cell(value):
        text = gap if value is None else value if isinstance(value, str) else number(value)
        return f'"{text}"' if separator in text else text

    return "".join(separator.join(map(cell, row)) + "\n" for row in [header, *rows] if row)


CLEAN = text_of()


def save(content, name="table.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def load(content, name="table.csv", **keys):
    return load_dataset(
        Source(path=content if isinstance(content, Path) else save(content, name), **keys)
    )


def refusal(content, name="table.csv", **keys):
    with pytest.raises(InputError) as refused:
        load(content, name, **keys)
    return str(refused.value)


def rows_of(dataset):
    """Each row as a list, its label last and None for a missing cell."""
    features = dataset.features
    cells = features.astype(object) if isinstance(features, pd.DataFrame) else features.toarray()
    return [
        [*(None if pd.isna(cell) else cell for cell in row), dataset.classes[label]]
        for row, label in zip(np.asarray(cells), dataset.labels, strict=True)
    ]


def noted(dataset, *words):
    return any(all(word in note.sentence for word in words) for note in dataset.notes)


def brief(value):
    """A test id in which a file's content does not show: gzip's bytes change with the clock."""
    return (
        "file" if isinstance(value, bytes) or "\n" in str(value) or len(str(value)) > 70 else None
    )
