"""A labelled table, as the runner receives it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    # A frame's columns are float64 (NaN where missing) or categorical text (NaN where missing).
    features: pd.DataFrame | sparse.csr_matrix
    feature_names: tuple[str, ...]
    labels: np.ndarray  # indices into `classes`
    classes: tuple[str, ...]
    positive: str | None  # None unless the source names one or there are two classes
    rows: np.ndarray  # each row's place among the data rows of its own file, from 0
    groups: np.ndarray | None  # an integer for each row
    is_test: np.ndarray | None  # with `test_path`: True for that file's rows, which come last
    checksum: str  # of the table, not of the file
    read_as: str  # one line on how the file was read
    notes: tuple[str, ...]
