import sys
from pathlib import Path

import pandas as pd
from data_files import CLEAN, HEADER, ROWS, load, refusal, rows_of

PATH = Path("table.parquet")


def test_it_gives_the_same_table_as_csv_without_the_unnamed_index():
    pd.DataFrame(ROWS, [9, 4, 7, 1, 3, 2], HEADER).to_parquet(PATH)
    assert load(PATH).checksum == load(CLEAN).checksum


def test_a_named_index_is_not_the_label_and_categories_stay_categories():
    frame = pd.DataFrame({"key": [7.5, 3], "grade": pd.Categorical(["1", "2"]), "y": [0, 1]})
    frame.set_index("key").to_parquet(PATH)
    assert rows_of(load(PATH)) == [[7.5, "1", "0"], [3, "2", "1"]]


def test_lists_must_be_dropped():
    pd.DataFrame({"tags": [[1], [2, 3]], "x": [1.5, None], "y": ["a", "b"]}).to_parquet(PATH)
    assert "'tags' holds lists" in refusal(PATH)
    assert rows_of(load(PATH, drop="tags")) == [[1.5, "a"], [None, "b"]]


def test_a_damaged_file_or_a_missing_extra_is_named(monkeypatch):
    assert "cannot be read as Parquet" in refusal(b"PAR1 and no more")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install pyarrow" in refusal(b"PAR1")
