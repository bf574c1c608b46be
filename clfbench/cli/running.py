"""What the commands that run experiments share: options, notes and failures."""

import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench.cli import console
from clfbench.notes import Note
from clfbench.phrases import counted

if TYPE_CHECKING:
    from clfbench.execution.plan import Plan
    from clfbench.execution.runner import Options
    from clfbench.execution.sweep_plan import SweepPlan
    from clfbench.store.results import Results

SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a config key. May be repeated."),
]
JobsOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Trials at a time. By default, all cores.")
]


def print_plan_notes(plan: "Plan | SweepPlan", *, verbose: bool = False) -> list[Note]:
    """Print what the user may want to stop the run for, and return those notes."""
    from clfbench.execution.sweep_plan import SweepPlan

    points = plan.points if isinstance(plan, SweepPlan) else [plan]
    notes = [note for point in points for note in _plan_notes(point)]
    if isinstance(plan, SweepPlan):
        notes += [Note("sweep", "", text, "notice") for text in plan.notes]
    notes = [note for note in dict.fromkeys(notes) if verbose or note.weight != "detail"]
    for note in notes:
        console.note(str(note))
    return notes


def _plan_notes(plan: "Plan") -> Iterator[Note]:
    experiment = plan.experiment
    yield from (Note("config", experiment.origin, text, "notice") for text in experiment.notes)
    for dataset in plan.datasets:
        if experiment.source_named(dataset.name).path:
            yield Note("reading", dataset.name, dataset.read_as, "notice")
        yield from plan.run.datasets[dataset.name].findings


def run_plan(plan: "Plan | SweepPlan", folder: Path, options: "Options") -> "Results":
    """Run with a progress bar. An interrupt or a full disk ends the command."""
    from clfbench.cli.progress import showing_progress
    from clfbench.execution.runner import StorageError, execute

    try:
        with showing_progress(plan.name) as report, _terminate_as_interrupt():
            results = execute(plan, folder, options, report, console.note)
    except KeyboardInterrupt:
        console.say(f"interrupted: the finished trials are in {folder}; the same command goes on")
        raise typer.Exit(console.INTERRUPTED) from None
    except StorageError as error:
        console.error(str(error))
        raise typer.Exit(console.PARTLY_FAILED) from None
    _print_trial_notes(results)
    return results


def any_failed(results: "Results") -> bool:
    return bool((results.trials["status"] == "failed").any())


def _print_trial_notes(results: "Results") -> None:
    """Print what the fits warned of, once for each dataset, with the methods concerned."""
    methods: dict[tuple[str, str], Counter[str]] = {}
    for line in results.details:
        for note in line.notes:
            methods.setdefault((line.dataset, note), Counter())[line.method] += 1
    for (dataset, note), counts in methods.items():
        trials = counted(counts.total(), "trial")
        console.note(f"{dataset}: {', '.join(counts)} ({trials}): {note}")


@contextmanager
def _terminate_as_interrupt() -> Iterator[None]:
    """CI systems and batch schedulers stop a job with SIGTERM."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
