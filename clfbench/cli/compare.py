"""`clfbench compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench import shipped
from clfbench.cli import console
from clfbench.cli.output import Format, FormatOption, print_tables
from clfbench.errors import InputError

if TYPE_CHECKING:
    from clfbench.analysis.comparison import Comparison

RESULTS = Path("results")

Folders = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[DIR]...",
        show_default=False,
        help="Runs, or folders of runs. By default your runs in ./results, or else the paper's.",
    ),
]
MetricOption = Annotated[
    str | None, typer.Option("--metric", metavar="NAME", help="By default the config's first.")
]
BaselineOption = Annotated[
    str | None,
    typer.Option("--baseline", metavar="METHOD", help="Test against this, not the first method."),
]
DatasetOption = Annotated[
    list[str] | None,
    typer.Option("--dataset", metavar="NAME", help="Only this dataset. May be repeated."),
]


def compare(
    folders: Folders = None,
    metric: MetricOption = None,
    baseline: BaselineOption = None,
    dataset: DatasetOption = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Exit 1 if a result is worse than in DIR, or is gone."),
    ] = None,
    max_drop: Annotated[
        float | None,
        typer.Option(
            metavar="X", help="With --against, also fail on any drop past X: 0.02 is two points."
        ),
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Compare stored runs: datasets by methods, with statistics.

    \b
    Examples:
      clfbench compare
      clfbench compare results/wine --metric f1_macro --format latex
      clfbench compare results/new --against results/old --max-drop 0.02
    """
    if against is not None:
        if baseline is not None:
            raise InputError("--against pairs each method with its old self: leave out --baseline.")
        _gate(folders or [], against, metric, dataset or [], max_drop, format)
        return
    if max_drop is not None:
        raise InputError("--max-drop needs the old results to measure from: add --against DIR.")

    from clfbench.report.score_tables import comparison_tables

    comparisons = chosen_comparisons(folders, metric, baseline, dataset)
    print_tables([table for found in comparisons for table in comparison_tables(found)], format)


def chosen_comparisons(
    folders: list[Path] | None, metric: str | None, baseline: str | None, datasets: list[str] | None
) -> "list[Comparison]":
    from clfbench.analysis.selection import comparisons_of

    chosen = folders or _default_folders()
    return comparisons_of(chosen, metric, baseline, datasets or (), named=bool(folders))


def _own_runs() -> list[Path]:
    from clfbench.analysis.selection import run_folders

    return [path for path in run_folders(RESULTS) if not path.is_relative_to(RESULTS / "published")]


def _default_folders() -> list[Path]:
    if own := _own_runs():
        console.note(f"showing your runs: {', '.join(map(str, own))}")
        return own
    console.note(
        f"you have no runs in ./{RESULTS}, so this is the published run of the paper: its Table 3, "
        "with C and gamma tuned. `clfbench reproduce` makes the rest."
    )
    return [shipped.PAPER_RESULTS / "table3-tuned"]


def _gate(
    folders: Sequence[Path],
    against: Path,
    metric: str | None,
    datasets: Sequence[str],
    max_drop: float | None,
    format: Format,
) -> None:
    from clfbench.analysis.regressions import REGRESSIONS, find_changes
    from clfbench.analysis.scores import metric_named
    from clfbench.analysis.selection import check_choices, load_runs
    from clfbench.report.gate_tables import changes_table

    if not folders:
        raise InputError(f"name the new results too: clfbench compare NEW --against {against}")
    old = load_runs([against])
    old_paths = {run.path.resolve() for run in old}
    new = load_runs(folders)
    if against.resolve() not in (folder.resolve() for folder in folders):
        # The old runs may be kept inside the folder of the new ones, and must not stand for them.
        new = [run for run in new if run.path.resolve() not in old_paths]
    check_choices(old, metric, datasets)
    fractions = all(metric_named(metric or run.metrics[0]).is_fraction for run in old)
    if max_drop is not None and not 0 <= max_drop < (1 if fractions else float("inf")):
        raise InputError(f"--max-drop is {max_drop:g}. Give it as a fraction: 0.02 is two points.")
    changes = find_changes(new, old, metric, max_drop, datasets)
    if all(change.old is None for change in changes):
        raise InputError(f"{against} holds no score to compare with. Run its config again.")
    print_tables([changes_table(changes, ", ".join(map(str, folders)), str(against))], format)
    if any(change.status in REGRESSIONS for change in changes):
        raise typer.Exit(console.GATE_FAILED)
    if any(change.status == "unjudged" for change in changes):
        raise InputError(
            f"a drop could not be tested. Make {against} again on the same data and splits, with "
            "its predictions, or give --max-drop to judge by the means alone."
        )
