"""What the commands that show stored runs share: their options, and the runs shown by default."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench import shipped
from clfbench.cli import console
from clfbench.config.verdict import TestName

if TYPE_CHECKING:
    from clfbench.analysis.comparison import Comparison
    from clfbench.analysis.selection import Choices

Folders = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[DIR]...",
        show_default=False,
        help="Runs, or folders of runs. By default your runs in ./results, or else the paper's.",
    ),
]
MetricOption = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        help="By default the config's first. May be repeated, all, or seconds.",
    ),
]
BaselineOption = Annotated[
    str | None,
    typer.Option("--baseline", metavar="METHOD", help="Test against this, not the first method."),
]
DatasetOption = Annotated[
    list[str] | None,
    typer.Option("--dataset", metavar="NAME", help="Only this dataset. May be repeated."),
]
MethodOption = Annotated[
    list[str] | None,
    typer.Option("--method", metavar="NAME", help="Only this method. May be repeated."),
]
TestOption = Annotated[
    TestName | None,
    typer.Option("--test", help="The test on one dataset. By default the config's, or rows."),
]
MarginOption = Annotated[
    float | None,
    typer.Option(
        "--margin",
        metavar="X",
        help="Smaller differences do not matter: 0.01 is one point. By default the config's.",
    ),
]
ScoresOption = Annotated[
    Path | None,
    typer.Option(
        "--scores", metavar="FILE", help="Add a table of scores from elsewhere, or show it alone."
    ),
]


def chosen_comparisons(folders: list[Path] | None, choices: "Choices") -> "list[Comparison]":
    from clfbench.analysis.selection import comparisons_of

    chosen = folders or ([] if choices.scores else _default_folders())
    return comparisons_of(chosen, choices, named=bool(folders))


def _default_folders() -> list[Path]:
    from clfbench.analysis.runs.folders import run_folders
    from clfbench.store.results import RUNS_FOLDER

    published = RUNS_FOLDER / "published"
    if own := [path for path in run_folders(RUNS_FOLDER) if not path.is_relative_to(published)]:
        console.note(f"showing your runs: {', '.join(map(str, own))}")
        return own
    console.note(
        f"you have no runs in ./{RUNS_FOLDER}, so this is the published run of the paper: its "
        "Table 3, with C and gamma tuned. `clfbench reproduce` makes the rest."
    )
    return [shipped.PAPER_RESULTS / "table3-tuned"]
