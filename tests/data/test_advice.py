"""Where a refusal proposes a key, following it gives the right table."""

import io

import pandas as pd
import pytest
from data_files import load, refusal, rows_of, save
from scipy.io import savemat

AB = [[1, "a"], [2, "b"]]
PLAIN = "x,y\n1,a\n2,b\n"
ARFF = "@relation r\n@attribute y {a,b}\n@attribute x real\n"
ORANGE = "x\tu\ty\nc\td\td\n\tclass\tclass\n1\tp\ta\n2\tq\tb\n"


def lines(header, row, count):
    return header + "".join(row.format(n=n, ab="ab"[n % 2]) + "\n" for n in range(count))


def written(write):
    content = io.BytesIO()
    write(content)
    return content.getvalue()


def two_sheets(content):
    with pd.ExcelWriter(content) as writer:
        for name in "pq":
            pd.DataFrame(AB * 2, columns=["x", "y"]).to_excel(writer, sheet_name=name, index=False)


def mat(**variables):
    return written(lambda content: savemat(content, variables))


LISTS = written(pd.DataFrame({"t": [[1], []], "x": [1, 2], "y": ["a", "b"]}).to_parquet)
GRID = [[1, 5], [2, 6], [3, 7]]
STRAY = 'see you\tham\n"Later she said\tham\nwin\tspam\nfree"\tspam\nhi\tham\n'

# The file, the keys that it has already, the keys that the refusal proposes, and the first rows.
CASES = {
    "header or data": ("400,kind\n" + "1,a\n2,b\n" * 2, {}, {"header": True}, AB),
    "data or header": ("400,c\n" + "1,a\n2,b\n" * 2, {}, {"header": False}, [[400, "c"]]),
    "header below": ("Sizes,Kinds\n" + PLAIN + "3,a\n", {}, {"header": 2}, AB),
    "names twice": (
        "u,u,a\n1,2,b\n3,4,a\n",
        {"categorical": [1, 2]},
        {"header": False},
        [["u", "u", "a"]],
    ),
    "two separators": ("1,5;a\n2,5;b\n3,5;a\n", {}, {"separator": ";"}, [[1.5, "a"]]),
    "odd separator": ("x:y\n1:a\n2:b\n", {}, {"separator": ":"}, AB),
    "wrong separator": (
        "x:t u:y\n1:v w:a\n2:v:b\n3:v w:a\n",
        {},
        {"separator": ":"},
        [[1, "v w", "a"]],
    ),
    "decimal": ("x;y\n1.234;a\n2.345;b\n", {}, {"decimal": "."}, [[1.234, "a"]]),
    "late decimal": (
        lines("x;y\n", "1;{ab}", 20_000) + "1,5;a\n",
        {},
        {"decimal": ","},
        [[1, "a"]],
    ),
    "decimal of time": ("t\tx\ty\n1,500\t1\ta\n2\t2\tb\n", {"time": "t"}, {"decimal": ","}, AB),
    "mark for a gap": (PLAIN + "-,a\n", {}, {"missing": "-"}, [*AB, [None, "a"]]),
    "word as category": (PLAIN + "3b,a\n", {}, {"categorical": "x"}, [["1", "a"]]),
    "word dropped": ("n,x,y\n1,1,a\n2,2,b\n3b,3,a\n", {}, {"drop": "n"}, AB),
    "unit": (lines("x,y\n", "{n} kg,{ab}", 20), {}, {"categorical": "x"}, [["0 kg", "a"]]),
    "infinity": (
        PLAIN + "inf,a\n-inf,b\n",
        {},
        {"missing": "inf"},
        [*AB, [None, "a"], [None, "b"]],
    ),
    "continuous label": (lines("y,x\n", "{ab},{n}.5", 9), {}, {"label": "y"}, [[0.5, "a"]]),
    "many classes": (lines("x,y\n", "1,{n}", 40), {}, {"categorical": "y"}, [[1, "0"]]),
    "one class": ("y,x\na,1\nb,1\n", {}, {"label": "y"}, [[1, "a"]]),
    "label dropped": ("y,x,n\na,1,7\nb,2,8\n", {"drop": "n"}, {"label": "y"}, AB),
    "binary": (PLAIN.encode("utf-16-le"), {}, {"encoding": "utf-16-le"}, AB),
    "not utf-8": (
        "x,y\n1,č\n2,b\n".encode("cp1250"),
        {"encoding": "utf-8"},
        {"encoding": "cp1250"},
        [[1, "č"]],
    ),
    "markup": ("<!x,y\n1,a\n2,b\n", {}, {"format": "delimited"}, AB),
    "open quote": (
        STRAY.replace('free"', "free"),
        {},
        {"quotes": False},
        [["see you", "ham"], ['"Later she said', "ham"]],
    ),
    "two stray quotes": (
        STRAY,
        {},
        {"quotes": False},
        [["see you", "ham"], ['"Later she said', "ham"], ["win", "spam"]],
    ),
    "one long cell": (
        STRAY,
        {},
        {"quotes": True},
        [["see you", "ham"], ["Later she said\tham\nwin\tspam\nfree", "spam"]],
    ),
    "sheets": (written(two_sheets), {}, {"sheet": "q"}, AB),
    "lists": (LISTS, {}, {"drop": "t"}, AB),
    "arff's class": (ARFF + "@data\na,1\nb,2\n", {}, {"label": "y"}, AB),
    "sparse text": (
        ARFF + "@attribute t string\n@data\n{1 1,2 u}\n{0 b,1 2}\n",
        {"label": "y"},
        {"drop": "t"},
        AB,
    ),
    "orange's classes": (ORANGE, {}, {"label": "y"}, AB),
    "orange's text": (
        "t\ty\nstring\td\n\tclass\nu\ta\nv\tb\n",
        {},
        {"categorical": "t"},
        [["u", "a"]],
    ),
    "two matrices": (mat(A=GRID, B=GRID, y=[0, 1, 0]), {}, {"sheet": ["B", "y"]}, [[1, 5, "0"]]),
    "two vectors": (mat(A=GRID, p=[0, 1, 0], q=[3, 4, 4]), {}, {"label": "q"}, [[1, 5, "3"]]),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_proposed_key_gives_the_table(case):
    content, keys, advice, rows = CASES[case]
    assert all(f"`{key}" in refusal(content, **keys) for key in advice)
    assert rows_of(load(content, **keys | advice))[: len(rows)] == rows


@pytest.mark.parametrize(
    ("test", "keys", "advice"),
    [
        ("n,x,y\n7,1,A1\n8,2,B1\n", {"drop": "n"}, {"classes": {"A1": "a", "B1": "b"}}),
        ("n,x,y\n5,1,a\n8,2,b\n", {"group": "n"}, {"group": None, "drop": "n"}),
        ("n,x,y\n5,1,a\n8,2,b\n", {"time": "n"}, {"time": None, "drop": "n"}),
    ],
    ids=["labels", "group", "time"],
)
def test_so_does_the_advice_on_a_test_file(test, keys, advice):
    train, keys = "n,x,y\n5,1,a\n6,2,b\n", {**keys, "test_path": save(test, "test.csv")}
    assert all(f"`{key}" in refusal(train, **keys) for key in advice)
    assert rows_of(load(train, **keys | advice)) == AB * 2
