"""Cells that are numbers in all but their spelling or their precision."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from data_files import load, noted, refusal, rows_of, save, text_of
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.io import savemat


def table_of(cells):
    return text_of([[cell, "ab"[at % 2]] for at, cell in enumerate(cells)], ["x", "y"])


def test_open_ends_are_the_nearest_numbers_that_they_allow():
    dataset = load(table_of(["<1", ">20", "20+", "≤ 2", "<0.5", *range(1, 21)]))
    assert dataset.features["x"].tolist() == [0, 21, 20, 2, 0.4, *range(1, 21)]
    assert noted(dataset, "is read as numbers", "'<1' as 0")


def test_a_test_file_may_have_the_only_open_end():
    test = save(table_of([">20", 3]), "test.csv")
    assert load(table_of([1, 2]), test_path=test).features["x"].tolist() == [1, 2, 21, 3]


def test_an_open_end_and_a_word_among_a_few_counts_are_categories():
    dataset = load(table_of([1, 2, 3, 4] * 5 + [">4", "never"]))
    assert list(dataset.features["x"].cat.categories) == ["1", "2", "3", "4", ">4", "never"]


def test_a_stray_word_among_many_counts_is_still_refused():
    assert "this cell is 'tall'" in refusal(table_of(["<1", *range(20), "tall"]))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.integers(-99_999, -1).map(lambda tenths: tenths / 10))
def test_missing_and_positive_match_float32_values_as_they_are_typed(mark):
    columns = {"x": [1.5, mark], "code": [mark, 0.3], "y": [0.1, 0.7]}
    pd.DataFrame(columns, dtype=np.float32).to_parquet("table")
    dataset = load(Path("table"), missing=[mark], positive=0.1, categorical="code")
    assert rows_of(dataset) == [[1.5, None, "0.1"], [None, "0.3", "0.7"]]
    assert (dataset.positive, dataset.features["x"].dtype) == ("0.1", np.float64)


@pytest.mark.parametrize(
    ("kind", "cell", "mark", "read"),
    [(np.float32, -999.9, -999.9, None), (np.float64, 1e8, 99_999_999, 1e8)],
)
def test_a_mark_is_rounded_only_as_far_as_the_file_is(kind, cell, mark, read):
    savemat("table.mat", {"X": np.array([[cell, 1], [2, 3], [4, 5]], kind), "y": [0, 1, 1]})
    assert rows_of(load(Path("table.mat"), missing=[mark]))[0] == [read, 1, "0"]
