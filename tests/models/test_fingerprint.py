import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from clfbench.models.fingerprint import fingerprint_of

ROWS = pd.DataFrame(
    {
        "x": [0.1, np.nan, -0.0],
        "town": pd.Categorical(["a", None, "b"]),
        "remark": pd.array(["so so", "fine", None], "string"),
        "day": np.array(["2024-01-01", "NaT", "1999-12-31"], "datetime64[us]"),
    }
)


def test_a_row_is_recognised_by_all_its_cells_and_its_label():
    stored = fingerprint_of(ROWS, "pqp")
    assert stored.share_seen(ROWS[::-1].assign(x=np.float32([0, np.nan, 0.1])), "pqp") == (1, 3)
    assert stored.share_seen(ROWS, "qpq") == (0, 3)
    for name in ROWS:
        assert stored.share_seen(ROWS.assign(**{name: ROWS[name].array[[1, 2, 0]]}), "pqp")[0] == 0


def test_the_hashes_never_change():
    assert fingerprint_of(ROWS, "pqp").hashes == "aYjVSm3dpBc4vnUobBYIGVlRop4dzUjB"


def test_a_large_table_is_sampled_and_may_be_sparse():
    values = np.random.default_rng(0).normal(size=(40_000, 4)).clip(0)
    values[:, 0] += np.arange(len(values))
    stored = fingerprint_of(pd.DataFrame(values[:20_000]), "a" * 20_000)
    assert len(stored.model_dump_json()) < 23_000
    share, _ = stored.share_seen(sparse.csr_matrix(values[15_000:35_000]), "a" * 20_000)
    assert share == pytest.approx(0.25, abs=0.03)
