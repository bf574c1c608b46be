"""`clfbench compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from clfbench.cli import console
from clfbench.cli.output import Format, FormatOption, print_tables
from clfbench.cli.stored_runs import (
    BaselineOption,
    DatasetOption,
    Folders,
    MetricOption,
    chosen_comparisons,
)
from clfbench.errors import InputError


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
