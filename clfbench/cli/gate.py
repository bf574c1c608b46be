"""`clfbench compare --against`."""

import math
from collections.abc import Sequence
from pathlib import Path

import typer

from clfbench.analysis.contrast import margin_for
from clfbench.analysis.gate import FAILING, Change, Gate
from clfbench.analysis.runs.folders import load_runs
from clfbench.analysis.runs.metric import SECONDS, stored_metric
from clfbench.analysis.runs.notes import notes_on_runs
from clfbench.analysis.selection import lineups_of
from clfbench.cli import console
from clfbench.cli.output import OutputFormat, print_blocks
from clfbench.errors import InputError, suggest
from clfbench.report.gate import changes_table
from clfbench.store.results import Results


def run_gate(
    gate: Gate, folders: Sequence[Path], against: Path, format: OutputFormat, verbose: bool
) -> None:
    """Print the changes, and end the command unless every result was compared and passed."""
    _check_options(gate, folders, against)
    new, old = _sides(folders, against)
    _check_against(gate, old)
    changes = gate.changes(new, old, named=[*folders, against])
    if all(change.old is None for change in changes):
        raise InputError(f"{against} holds no score to compare with. Run its config again.")
    lineups = (lineup for run in new for lineup in lineups_of([run], (), gate.choices.datasets))
    notes = [note for each in lineups for note in notes_on_runs(each) if note.voids or verbose]
    print_blocks(
        [*notes, changes_table(changes, ", ".join(map(str, folders)), str(against))], format
    )
    if any(change.status in FAILING for change in changes):
        raise typer.Exit(console.GATE_FAILED)
    if unjudged := [change for change in changes if change.status == "unjudged"]:
        raise InputError(_remedy(unjudged, against))


def _check_options(gate: Gate, folders: Sequence[Path], against: Path) -> None:
    choices = gate.choices
    if not folders:
        raise InputError(f"name the new results too: clfbench compare NEW --against {against}")
    if choices.baseline is not None:
        raise InputError("--against pairs each method with its old self: leave out --baseline.")
    if choices.scores:
        raise InputError("--against needs stored runs on both sides: leave out --scores.")
    if gate.exact and (gate.max_drop, choices.margin, choices.test) != (None, None, None):
        raise InputError(
            "--exact allows no change at all: leave out --max-drop, --margin and --test."
        )
    if SECONDS.name in choices.metrics:
        raise InputError(
            "--against cannot judge seconds, which change with the machine and its load. To see "
            f"a run's times: clfbench compare {against} --metric seconds"
        )


def _check_against(gate: Gate, old: Sequence[Results]) -> None:
    gate.choices.check(old)
    methods = dict.fromkeys(method for run in old for method in run.methods)
    for name in gate.choices.methods:
        if name not in methods:
            raise InputError(f"--method: the old runs have no {name!r}. {suggest(name, methods)}")
    metrics = [stored_metric([r], m) for r in old for m in gate.choices.metrics_among(r.metrics)]
    for metric in metrics:
        margin_for(old, metric, gate.choices.margin)  # which refuses one that makes no sense
    most, drop = 1 if any(metric.is_fraction for metric in metrics) else math.inf, gate.max_drop
    if drop is not None and not 0 <= drop < most:
        raise InputError(f"--max-drop is {drop:g}. Give it as a fraction: 0.02 is two points.")


def _remedy(unjudged: Sequence[Change], against: Path) -> str:
    if any(note.startswith("is not tested") for change in unjudged for note in change.notes):
        return (
            f"a drop could not be tested. Make {against} again on the same test rows, with several "
            "trials and its predictions, or give --max-drop to judge by the means alone."
        )
    return (
        f"not every result could be compared. Make {against} again, or narrow the gate with "
        "--dataset, --method or --metric."
    )


def _sides(folders: Sequence[Path], against: Path) -> tuple[list[Results], list[Results]]:
    """Open the new runs and the old. One side may lie in the other's folder, as no part of it."""

    old, new = load_runs([against], unfinished=True), load_runs(folders, unfinished=True)
    both = {run.path.resolve() for run in old} & {run.path.resolve() for run in new}
    named = [folder.resolve() for folder in folders]
    if against.resolve() in named:
        console.note(f"{against} is on both sides, so its results are compared with themselves")
    elif any(folder.is_relative_to(against.resolve()) for folder in named):
        old = [run for run in old if run.path.resolve() not in both]
        if not old:
            raise InputError(f"{against} holds only the new results. Name the old ones' folder.")
    else:
        new = [run for run in new if run.path.resolve() not in both]
    return new, old
