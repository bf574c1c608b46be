"""`clfbench score`."""

from pathlib import Path
from typing import Annotated

import typer

from clfbench.cli import console
from clfbench.cli.output import FormatOption, OutputFormat, VerboseOption, print_run
from clfbench.cli.predict import ModelArgument, TrustOption
from clfbench.cli.reading import ReadingOption, set_hint
from clfbench.cli.running import any_failed, print_plan_notes, run_plan


def score(
    model: ModelArgument,
    data: Annotated[Path, typer.Argument(help="Labelled rows that did not train it.")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where to store the run. By default, results/MODEL-on-DATA."
        ),
    ] = None,
    settings: ReadingOption = None,
    trust: TrustOption = None,
    verbose: VerboseOption = False,
    format: FormatOption = OutputFormat.table,
) -> None:
    """Test a saved model on labelled rows, and store that as a run.

    \b
    Example:
      clfbench score mine.skops march.csv
    """
    from clfbench.execution.folders import results_folders
    from clfbench.execution.plan import make_plan
    from clfbench.execution.runner import Options
    from clfbench.execution.scoring import scoring_experiment

    with set_hint():
        experiment = scoring_experiment(model, data, settings or (), trust or ())
        plan = make_plan(experiment)
    [folder] = results_folders([experiment], out)
    told = print_plan_notes(plan)
    results = run_plan(plan, folder, Options(default_folder=out is None))
    console.say(f"stored in {folder}")
    print_run([results], format, verbose=verbose, told=told)
    if any_failed(results):
        raise typer.Exit(console.PARTLY_FAILED)
