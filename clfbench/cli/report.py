"""`clfbench report`."""

from pathlib import Path
from typing import Annotated

import typer

from clfbench.cli import console
from clfbench.cli.stored_runs import (
    BaselineOption,
    DatasetOption,
    Folders,
    MetricOption,
    chosen_comparisons,
)
from clfbench.errors import InputError
from clfbench.files import write_text


def report(
    folders: Folders = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page.")] = Path("report.html"),
    metric: MetricOption = None,
    baseline: BaselineOption = None,
    dataset: DatasetOption = None,
) -> None:
    """Write stored runs as one HTML page that works offline.

    \b
    Example:
      clfbench report results/wine --out wine.html
    """
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out}: name an .html file, such as {out.name or 'report'}.html.")
    comparisons = chosen_comparisons(folders, metric, baseline, dataset)

    from clfbench.report.page import render_page

    write_text(out, render_page(comparisons))
    console.say(f"wrote {out}")
