"""From the folders and options that a user names to the comparisons to show."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from clfbench.analysis.comparison import Comparison, compare
from clfbench.analysis.lineup import Lineup, group_runs, line_up
from clfbench.errors import InputError, suggest
from clfbench.experiment.results import RUN, TRIALS, Results, load_results


def run_folders(folder: Path) -> list[Path]:
    """`folder` if it is a run, or else the runs at any depth below it."""
    # A folder with only one of the two is a damaged run, which must not be passed over.
    if (folder / RUN).exists() or (folder / TRIALS).exists():
        return [folder]
    inside = sorted(folder.iterdir()) if folder.is_dir() else []
    return [
        run
        for path in inside
        if path.is_dir() and not path.name.startswith(".") and not _leads_back(path)
        for run in run_folders(path)
    ]


def load_runs(folders: Iterable[Path]) -> list[Results]:
    found: dict[Path, Path] = {}
    for folder in folders:
        for path in run_folders(folder) or [folder]:  # load_results says what is wrong with it
            found.setdefault(path.resolve(), path)
    return [load_results(path) for path in found.values()]


def check_choices(runs: Sequence[Results], metric: str | None, datasets: Collection[str]) -> None:
    metrics = dict.fromkeys(name for run in runs for name in run.metrics)
    if metric is not None and metric not in metrics:
        raise InputError(
            f"--metric: these runs did not store {metric!r}. {suggest(metric, metrics)} "
            "For another, add it to the config's metrics and run that again."
        )
    known = dict.fromkeys(
        name for run in runs for name in (*run.run.datasets, *run.run.unavailable)
    )
    for name in datasets:
        if name not in known:
            raise InputError(f"--dataset: these runs have no {name!r}. {suggest(name, known)}")


def comparisons_of(
    folders: Sequence[Path],
    metric: str | None = None,
    baseline: str | None = None,
    datasets: Collection[str] = (),
    *,
    named: bool = True,
) -> list[Comparison]:
    """One comparison for each group of runs. `named` says that the user listed `folders`."""
    runs = load_runs(folders)
    check_choices(runs, metric, datasets)
    groups = group_runs(runs, [run for run in runs if named and run.path in folders])
    lineups = [line_up(group, datasets) for group in groups]
    lineups = [
        lineup
        for lineup in lineups
        if (lineup.rows or lineup.unavailable) and (metric is None or metric in lineup.metrics)
    ]
    if not lineups:
        raise InputError("no run has both that dataset and that metric. Leave one option out.")
    if baseline is not None and not any(_column(lineup, baseline) for lineup in lineups):
        labels = dict.fromkeys(label for lineup in lineups for label in lineup.methods)
        raise InputError(
            f"--baseline: there is no method {baseline!r}. {suggest(baseline, labels)}"
        )
    return [
        compare(lineup, metric or lineup.metrics[0], _column(lineup, baseline))
        for lineup in lineups
    ]


def _column(lineup: Lineup, name: str | None) -> str | None:
    """The column with this label, or else the first one of the method with this name."""
    if name in lineup.methods:
        return name
    return next((label for label, method in lineup.methods.items() if method == name), None)


def _leads_back(path: Path) -> bool:
    return path.resolve() in (parent.resolve() for parent in path.parents)
