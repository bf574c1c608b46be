import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlwt
from data_files import CLEAN, HEADER, ROWS, load, noted, refusal, rows_of, text_of


def workbook(name="book.xlsx", **sheets):
    path = Path(name)
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for title, rows in sheets.items():
            sheet = book.add_sheet(title)
            for line, row in enumerate(rows):
                for at, cell in enumerate(row):
                    sheet.write(line, at, cell)
        book.save(name)
        return path
    with pd.ExcelWriter(path) as writer:
        for title, rows in sheets.items():
            frame = pd.DataFrame([dict(enumerate(row)) for row in rows])
            frame.to_excel(writer, sheet_name=title, header=False, index=False)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("name", ["book.xlsx", "book.xls", "book.ods"])
@pytest.mark.parametrize("above", [[], [["Patients"], []]])
def test_a_sheet_gives_the_same_table_as_csv(name, above):
    dataset = load(workbook(name, notes=[["Read me"]], data=[*above, HEADER, *ROWS]))
    assert dataset.checksum == load(CLEAN).checksum
    assert f"sheet 'data', header on row {len(above) + 1}" in dataset.read_as


def test_numbers_typed_as_text_are_numbers_beside_real_ones():
    rows = [["x", "y"], ["1,5", 1], [2.125, 0], ["1.234,5", "1"], ["NA", 0]]
    expected = [[1.5, "1"], [2.125, "0"], [1234.5, "1"], [None, "0"]]
    assert rows_of(load(workbook(data=rows))) == expected


def test_several_tables_need_the_sheet_key_which_can_join_them():
    path = workbook(a=[HEADER, *ROWS[:3]], b=[row[::-1] for row in [HEADER, *ROWS[3:]]])
    assert "`sheet`" in refusal(path)
    assert rows_of(load(path, sheet="A")) == ROWS[:3]
    assert rows_of(load(path, sheet=["a", "b"])) == ROWS
    assert "Choose from: a, b" in refusal(path, sheet="c")


def test_a_fault_names_the_sheet_and_row():
    path = workbook(a=[HEADER, *ROWS], b=[[], HEADER, *ROWS, [1, "tall", 2, "Lyon", "mild"]])
    assert "sheet 'b', row 9: column 'body mass'" in refusal(path, sheet=["a", "b"])


def test_remarks_beside_the_table_are_left_out():
    dataset = load(workbook(data=[[*HEADER, None, "Key"], [*ROWS[0], None, "in kg"], *ROWS[1:]]))
    assert rows_of(dataset) == ROWS
    assert noted(dataset, "remarks")


def test_dates_are_noted():
    rows = [[datetime.datetime(2024, 1, day), day % 3, "ab"[day % 2]] for day in range(1, 9)]
    assert noted(load(workbook(data=[["seen", "x", "y"], *rows])), "date", "'seen'")


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory():
    book = openpyxl.load_workbook(workbook(data=[HEADER, *ROWS]))
    book.active["XFD1048576"].number_format = "0.00"
    book.save("book.xlsx")
    assert rows_of(load(Path("book.xlsx"))) == ROWS
    book.active["XFD1048576"] = "x"
    book.save("book.xlsx")
    assert "past the limit" in refusal(Path("book.xlsx"))


def test_what_is_no_workbook_is_refused():
    assert "cannot be read as a workbook" in refusal(workbook(a=ROWS).read_bytes()[:900], "a.xlsx")


@pytest.mark.parametrize(("merged", "is_noted"), [("A1:E1", False), ("D5:D6", True)])
def test_merged_cells_are_noted_unless_they_are_a_title(merged, is_noted):
    book = openpyxl.load_workbook(workbook(data=[["Patients"], HEADER, *ROWS]))
    book.active.merge_cells(merged)
    book.save("book.xlsx")
    assert noted(load(Path("book.xlsx")), "row 5: has merged cells") == is_noted


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#VALUE!", "#REF!"])
def test_an_error_is_missing_in_a_csv_as_it_is_in_a_workbook(error):
    rows = [[1.5, "u", "a"], [error, "v", "b"], [2.5, error, "a"], [3.5, "u", error]]
    expected = [[1.5, "u", "a"], [None, "v", "b"], [2.5, None, "a"]]
    assert rows_of(load(workbook(data=[["x", "t", "y"], *rows]))) == expected
    assert rows_of(load(text_of(rows, ["x", "t", "y"]))) == expected


def test_sheets_with_other_columns_are_not_joined():
    path = workbook(a=[HEADER, *ROWS], b=[["years", *HEADER[1:]], *ROWS])
    message = refusal(path, sheet=["a", "b"])
    assert "sheet 'b': has other columns" in message
    assert "`sheet`" in message
