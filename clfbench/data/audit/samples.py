"""Taking a sample of a table, dense or sparse, so that the audit is quick."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from clfbench.data.dataset import Dataset

_MOST_SPARSE_COLUMNS = 500


def columns_at(
    dataset: Dataset, rows: np.ndarray, skip: Collection[str] = ()
) -> dict[str, pd.Series]:
    """Return the features of some rows. Of a sparse table, only the fullest columns."""
    if isinstance(dataset.features, pd.DataFrame):
        sample = dataset.features.take(rows)
        return {str(name): column for name, column in sample.items() if name not in skip}
    sample = dataset.features[rows]
    fullest = np.sort(np.argsort(-sample.getnnz(axis=0), kind="stable")[:_MOST_SPARSE_COLUMNS])
    columns = zip(fullest, sample[:, fullest].toarray().T, strict=True)
    return {dataset.feature_names[at]: pd.Series(values) for at, values in columns}
