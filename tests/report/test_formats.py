import csv
import html
import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len
from stored_runs import AWKWARD_NAMES, store_run

from clfbench.report.document import Cell, Table, cells, document_of
from clfbench.report.render.markdown import render_markdown
from clfbench.report.render.records import render_json
from clfbench.report.render.terminal import render_terminal


@pytest.fixture
def printed(cli):
    scores = {
        m: [0.1 * i + 0.3, 0.1 * i + 0.31, 0.12 * i + 0.3] for i, m in enumerate(AWKWARD_NAMES)
    }
    store_run("r", dict.fromkeys([*AWKWARD_NAMES, r"*\x{~^#$&}"], scores))
    return lambda format: cli("compare", "r", "--format", format).out


def test_names_stay_text_in_the_terminal_and_json(printed):
    lines = printed("table").splitlines()
    assert all(any(line.startswith(name) for line in lines) for name in AWKWARD_NAMES)
    rows = json.loads(printed("json"))["tables"][0]["rows"]
    assert [row["method"] for row in rows[:5]] == AWKWARD_NAMES


def test_csv_holds_no_formula_and_keeps_negative_numbers(cli, printed):
    text = cli("compare", "r", "--format", "csv", "--baseline", "=1+1").out
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["method"] for row in rows[:5]] == [*AWKWARD_NAMES[:4], "'=1+1"]
    assert float(rows[0]["difference"]) < 0


@given(st.text(r"ab1_*`[]<>|&~\!()#=$-;", min_size=1))
@example("5% a_b")
@example("<script>")
@example("&amp;")
def test_markdown_shows_any_name_as_it_is(name):
    table = Table("t", "t", [name, "x"], [cells(name, "1")])
    page = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(render_markdown(document_of([table])))
    )
    found = re.findall(r"<t[hd] [^>]*>([^<]*)</t[hd]>", page)
    assert list(map(html.unescape, found)) == [name, "x", name, "1"]


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no LaTeX")
def test_latex_compiles_and_shows_the_names(printed):
    opening = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    Path("t.tex").write_text(f"{opening}\n{printed('latex')}\\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "t.pdf", "-"], text=True)
    assert all(name in text for name in ["5% a", "[red]", "<script>", "a|b", "=1+1"])


@pytest.mark.parametrize("width", [24, 22])
def test_a_heading_breaks_inside_a_name_only_if_nothing_else_fits(width):
    row = [Cell("m"), Cell("92.3", "1.5"), Cell("0.04", "0.1")]
    table = Table("t", "t", ["method", "roc_auc (%)", "brier (lower is better)"], [row])
    assert "roc_auc" in render_terminal(document_of([table]), width)


def test_json_has_no_nan():
    table = Table("t", "t", [], [], records=[{"x": float("nan")}])
    assert json.loads(render_json(document_of([table])))["tables"][0]["rows"] == [{"x": None}]


@given(
    st.integers(40, 140), st.lists(st.text("ab_ 赵\n\x1b", max_size=60), min_size=2, max_size=14)
)
def test_the_terminal_cuts_no_number_and_overflows_no_line(width, names):
    numbers = [f"{i}.7" for i in range(101, 100 + len(names))]
    row = [Cell(names[0]), *(Cell(number, "1.5", "+!", best=True) for number in numbers)]
    text = render_terminal(document_of([Table("t", names[0], names, [row], notes=names)]), width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert all(text.count(number) == 1 for number in numbers)
    assert text.count("1.5") == (0 if "deviations" in text else len(numbers))
    assert "\x1b" not in text
