"""`clfbench fit`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench.cli import console
from clfbench.cli.download_bar import DownloadBar
from clfbench.cli.running import SetOption

if TYPE_CHECKING:
    from clfbench.config.experiment import Experiment


def fit(
    config: Annotated[str, typer.Argument(help="A YAML file, or a shipped config's name.")],
    model: Annotated[Path, typer.Option("--model", metavar="FILE", help="Where to save it.")],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="Needed if the config has several.")
    ] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Needed if the config has several.")
    ] = None,
    settings: SetOption = None,
) -> None:
    """Tune and train one method on all rows, and save it for `predict`.

    \b
    Example:
      clfbench fit mine.yaml --method svm --model mine.skops
    """
    from clfbench.config.load import load_experiment

    experiment = load_experiment(config, settings or ())

    from clfbench.components.own_code import importing

    with importing(experiment.code_folder):
        _fit(experiment, model, method, dataset)


def _fit(experiment: "Experiment", model: Path, method: str | None, dataset: str | None) -> None:
    from clfbench.components.own_code import describe
    from clfbench.models.file import check_destination, save_model
    from clfbench.models.training import prepare_training

    check_destination(model)
    training = prepare_training(experiment, method, dataset, DownloadBar)
    console.say(f"read {training.dataset.read_as}")
    for note in training.notes:
        console.tell(note)
    name = training.method.name
    console.say(f"fitting {name} on {len(training.rows):,} rows")
    try:
        fitted, notes = training.fit()
        foreign = save_model(fitted, model, experiment.code_folder)
    except (Exception, SystemExit) as error:  # a method by import path may raise anything
        console.error(f"{name} failed, and nothing is saved: {describe(error)}")
        raise typer.Exit(console.PARTLY_FAILED) from error
    for note in notes:
        console.tell(note)
    if tuned := fitted.info.params:
        shown = {k: f"{v:.6g}" if isinstance(v, float) else v for k, v in tuned.items()}
        console.say(f"tuned {', '.join(f'{key} = {value}' for key, value in shown.items())}")
    trust = "".join(f" --trust {kind}" for kind in foreign)
    console.say(f"wrote {model}. Next: clfbench predict {shlex.quote(str(model))} DATA{trust}")
