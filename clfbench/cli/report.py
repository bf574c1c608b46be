"""`clfbench report`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench.cli import console
from clfbench.cli.stored_runs import (
    BaselineOption,
    DatasetOption,
    Folders,
    MarginOption,
    MethodOption,
    MetricOption,
    ScoresOption,
    TestOption,
    chosen_comparisons,
)
from clfbench.errors import InputError
from clfbench.files import write_text
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.report.document import Document

_PAGE_ENDINGS = (".html", ".htm")


class ReportFormat(StrEnum):
    html = "html"
    latex = "latex"


def report(
    folders: Folders = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="The page, or the folder. By default report.html, or report/."
        ),
    ] = None,
    format: Annotated[
        ReportFormat, typer.Option("--format", help="A web page, or a folder for a paper.")
    ] = ReportFormat.html,
    metric: MetricOption = None,
    baseline: BaselineOption = None,
    dataset: DatasetOption = None,
    method: MethodOption = None,
    margin: MarginOption = None,
    test: TestOption = None,
    scores: ScoresOption = None,
) -> None:
    """Write stored runs as one offline HTML page, or as a paper's experiments in LaTeX.

    \b
    Examples:
      clfbench report results/wine --out wine.html
      clfbench report results/wine --format latex --out paper
    """
    is_page = format == ReportFormat.html
    out = out or Path("report.html" if is_page else "report")
    if is_page and out.suffix.lower() not in _PAGE_ENDINGS:
        raise InputError(
            f"--out {out}: name an .html file, such as {out.name or 'report'}.html. For a "
            "paper's folder, add --format latex."
        )
    if not is_page and (out.is_file() or out.suffix.lower() in (*_PAGE_ENDINGS, ".tex", ".pdf")):
        raise InputError(f"--out {out}: LaTeX is written as several files. Name a folder.")

    from clfbench.analysis.selection import Choices
    from clfbench.report.assembly import build_document

    choices = Choices(metric or (), dataset or (), method or (), baseline, margin, test, scores)
    document = build_document(chosen_comparisons(folders, choices), "page" if is_page else "paper")
    if is_page:
        from clfbench.report.render.html import render_html

        write_text(out, render_html(document))
        console.say(f"wrote {out}")
    else:
        _write_paper(document, out)


def _write_paper(document: "Document", out: Path) -> None:
    from clfbench.report.render.latex.paper import WARNINGS, render_paper
    from clfbench.report.render.latex.writing import MAIN, write_folder

    paper = render_paper(document)
    for name in write_folder(out, paper.files):
        console.note(f"{out / name} has your own text, so it was left as it is")
    if paper.notes:
        count = counted(len(paper.notes), "remark")
        console.note(f"read {out / WARNINGS} before you publish: it has {count}")
    console.say(f"wrote {out}; compile {out / MAIN} with pdflatex and bibtex")
