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
    assert stored.share_trained_on(ROWS[::-1].assign(x=np.float32([0, np.nan, 0.1])), "pqp") == 1
    assert stored.share_trained_on(ROWS, "qpq") == 0
    for name in ROWS:
        moved = ROWS.assign(**{name: ROWS[name].array[[1, 2, 0]]})
        assert stored.share_trained_on(moved, "pqp") == 0


def test_the_hashes_never_change():
    assert fingerprint_of(ROWS, "pqp").hashes == "aYjVSm3dpBc4vnUobBYIGVlRop4dzUjB"


def test_a_large_table_is_sampled_and_may_be_sparse():
    values = np.random.default_rng(0).normal(size=(40_000, 4)).clip(0)
    values[:, 0] += np.arange(len(values))
    stored = fingerprint_of(pd.DataFrame(values[:20_000]), "a" * 20_000)
    assert len(stored.model_dump_json()) < 23_000
    share = stored.share_trained_on(sparse.csr_matrix(values[15_000:35_000]), "a" * 20_000)
    assert share == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("levels", [2, 6, 12, 40])
def test_new_rows_that_look_like_old_ones_by_chance_are_not_taken_for_them(levels):
    rng = np.random.default_rng(levels)
    for _ in range(20):
        old, new = (rng.integers(levels, size=(n, 3)).astype(float) for n in (1000, 500))
        stored = fingerprint_of(old, "a" * 1000)
        assert stored.share_trained_on(new, "a" * 500) == 0
        assert stored.share_trained_on(old[::-1], "a" * 1000) == 1
        if levels > 6:
            assert stored.share_trained_on(old[:200], "a" * 200) == 1
