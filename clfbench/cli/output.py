"""Printing a document in the format that the user chose."""

import shutil
import sys
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench.cli import console
from clfbench.notes import Note

if TYPE_CHECKING:
    from clfbench.report.document import Block, Document
    from clfbench.store.results import Results


class OutputFormat(StrEnum):
    table = "table"
    markdown = "markdown"
    latex = "latex"
    csv = "csv"
    json = "json"


FormatOption = Annotated[OutputFormat, typer.Option("--format", help="How to print the tables.")]
VerboseOption = Annotated[bool, typer.Option("--verbose", "-v", help="Print every note and table.")]


def print_document(document: "Document", format: OutputFormat) -> None:
    """Print a command's whole output at once, so that CSV and JSON are one document."""
    from clfbench.report.render.latex.tables import render_latex
    from clfbench.report.render.markdown import render_markdown
    from clfbench.report.render.records import render_csv, render_json, sentences
    from clfbench.report.render.terminal import render_terminal

    if format == OutputFormat.table:
        width = shutil.get_terminal_size().columns
        text = render_terminal(document, width, styled=sys.stdout.isatty())
        # A terminal that lacks a character shows its code; a document is always UTF-8.
        encoded = text.encode(sys.stdout.encoding, "backslashreplace")
    else:
        renderers = {"markdown": render_markdown, "latex": render_latex}
        renderers |= {"csv": render_csv, "json": render_json}
        encoded = renderers[format](document).encode()
    typer.echo(encoded, nl=False)
    if format == OutputFormat.csv:
        for sentence in sentences(document):
            console.say(sentence)


def print_blocks(blocks: "Sequence[Block]", format: OutputFormat) -> None:
    from clfbench.report.document import document_of

    print_document(document_of(blocks), format)


def print_run(
    results: "Sequence[Results]",
    format: OutputFormat,
    *,
    verbose: bool = False,
    told: Collection[Note] = (),
) -> bool:
    """Print each run's or sweep's comparison, and return whether all its `expect:` checks held."""
    from clfbench.analysis.comparison import compare
    from clfbench.analysis.expectations import check_expectations
    from clfbench.analysis.runs.points import points_of
    from clfbench.analysis.selection import lineups_of
    from clfbench.report.assembly import build_document

    lineups = [lineup for each in results for lineup in lineups_of(points_of(each))]
    comparisons = [compare(lineup, lineup.metrics[0]) for lineup in lineups]
    print_document(
        build_document(comparisons, "verbose" if verbose else "brief", told=told), format
    )
    runs = (run for lineup in lineups for run in lineup.runs)
    return all(check.held for run in runs for check in check_expectations(run))
