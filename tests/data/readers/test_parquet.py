import sys
from pathlib import Path

import pandas as pd
import pytest
from data_files import CLEAN, HEADER, ROWS, load, refusal, rows_of

PATH = Path("table.parquet")


def test_it_gives_the_same_table_as_csv_without_the_unnamed_index():
    pd.DataFrame(ROWS, [9, 4, 7, 1, 3, 2], HEADER).to_parquet(PATH)
    assert load(PATH).checksum == load(CLEAN).checksum


def test_a_named_index_is_no_feature_and_categories_stay_categories():
    frame = pd.DataFrame({"key": [7.5, 3], "grade": pd.Categorical(["1", "2"]), "y": [0, 1]})
    frame.set_index("key").to_parquet(PATH)
    assert rows_of(load(PATH)) == [["1", "0"], ["2", "1"]]
    assert load(PATH, id="key").ids.tolist() == ["7.5", "3"]


def test_lists_must_be_dropped():
    pd.DataFrame({"tags": [[1], [2, 3]], "x": [1.5, None], "y": ["a", "b"]}).to_parquet(PATH)
    assert "'tags' holds lists" in refusal(PATH)
    assert rows_of(load(PATH, drop="tags")) == [[1.5, "a"], [None, "b"]]


def test_a_damaged_file_or_a_missing_extra_is_named(monkeypatch):
    assert "cannot be read as Parquet" in refusal(b"PAR1 and no more")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install pyarrow" in refusal(b"PAR1")


def test_bytes_are_text_and_durations_are_seconds():
    waits = pd.to_timedelta([1.5, None, 90], "s")
    pd.DataFrame({"wait": waits, "y": [b"a", "é".encode(), b"a"]}).to_parquet(PATH)
    assert rows_of(load(PATH)) == [[1.5, "a"], [None, "é"], [90, "a"]]


def test_a_folder_of_parts_is_one_table():
    PATH.mkdir()
    (PATH / "_SUCCESS").touch()
    for number, rows in ((2, ROWS[:2]), (3, []), (10, ROWS[2:])):
        pd.DataFrame(rows, columns=HEADER).to_parquet(PATH / f"part-{number}.parquet")
    assert rows_of(load(PATH)) == ROWS
    pd.DataFrame({"other": [1]}).to_parquet(PATH / "part-11.parquet")
    assert "part-11.parquet: has other columns" in refusal(PATH)


@pytest.mark.parametrize("column", ["town", "outcome"])
def test_a_partition_is_a_column_in_its_old_place(column):
    pd.DataFrame(ROWS, columns=HEADER).to_parquet(PATH, partition_cols=[column])
    assert sorted(rows_of(load(PATH)), key=lambda row: row[0]) == sorted(ROWS)


def test_parts_match_their_columns_by_name_as_sheets_do():
    PATH.mkdir()
    pd.DataFrame(ROWS[:2], columns=HEADER).to_parquet(PATH / "1")
    later = pd.DataFrame(ROWS[2:], columns=HEADER).rename(columns=str.upper)
    later.iloc[:, ::-1].to_parquet(PATH / "2")
    assert rows_of(load(PATH)) == ROWS
