"""`clfbench plot`: pictures of a config's models. plot_runs.py has those of stored runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench.cli import console, plot_runs
from clfbench.cli.download_bar import DownloadBar
from clfbench.cli.plot_runs import OutOption, save
from clfbench.cli.running import SetOption
from clfbench.cli.stored_runs import MethodOption
from clfbench.errors import InputError

if TYPE_CHECKING:
    from clfbench.components.component import Component
    from clfbench.config.experiment import Experiment
    from clfbench.config.method import Method
    from clfbench.data.dataset import Dataset

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True)

Config = Annotated[str, typer.Argument(metavar="CONFIG", help="A YAML file or a shipped config.")]
OneDataset = Annotated[
    str | None, typer.Option("--dataset", metavar="NAME", help="By default the config's first.")
]


@app.callback()
def plot() -> None:
    """Draw stored runs, decision regions, or a perceptron's training.

    \b
    Examples:
      clfbench plot roc results/heart
      clfbench plot boundary xor
    """


@app.command()
def boundary(
    config: Config,
    out: OutOption = Path("boundary.png"),
    features: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="X Y", help="The axes. By default the first two principal components."
        ),
    ] = None,
    dataset: OneDataset = None,
    method: MethodOption = None,
    overrides: SetOption = None,
) -> None:
    """Draw each method's decision regions and the points, on the config's first split.

    \b
    Examples:
      clfbench plot boundary xor
      clfbench plot boundary wine --features alcohol flavanoids --out wine.svg
    """
    experiment, loaded, methods = _chosen(config, overrides, dataset, method, out)

    from clfbench.components.own_code import importing
    from clfbench.evaluation.inspection.pictures import decision_regions
    from clfbench.report.figures.models import boundary_figure

    with importing(experiment.code_folder):
        plane = decision_regions(experiment, loaded, methods, features)
    save(boundary_figure(plane), out)
    failed = [regions for regions in plane.regions if regions.error]
    for regions in failed:
        console.error(f"{regions.method} failed: {regions.error}")
    if failed:
        raise typer.Exit(console.PARTLY_FAILED)


@app.command()
def training(
    config: Config,
    out: OutOption = Path("training.png"),
    dataset: OneDataset = None,
    method: MethodOption = None,
    overrides: SetOption = None,
) -> None:
    """Draw each perceptron's loss and mistakes by epoch, on the config's first split.

    \b
    Example:
      clfbench plot training toy
    """
    from clfbench.components import registry

    experiment, loaded, methods = _chosen(config, overrides, dataset, method, out)
    perceptrons = [each for each in methods if _has_epochs(each.classifier.component)]
    if not perceptrons:
        names = registry.CLASSIFIERS
        forms = [name for name in names if _has_epochs(registry.component("classifier", name))]
        raise InputError(
            f"{experiment.origin}: only perceptrons train by epoch. Choose a method whose "
            f"classifier is one of {', '.join(forms)}."
        )
    if others := [each.name for each in methods if each not in perceptrons]:
        console.note(f"left out, as only perceptrons train by epoch: {', '.join(others)}")

    from clfbench.components.own_code import importing
    from clfbench.evaluation.inspection.pictures import training_histories
    from clfbench.report.figures.models import training_figure

    with importing(experiment.code_folder):
        histories = training_histories(experiment, loaded, perceptrons)
    save(training_figure(loaded.name, histories), out)


for _command in (
    plot_runs.roc,
    plot_runs.pr,
    plot_runs.calibration,
    plot_runs.importance,
    plot_runs.ranks,
    plot_runs.sweep,
):
    app.command()(_command)


def _has_epochs(classifier: "Component") -> bool:
    return "epochs" in (classifier.parameters or ())


def _chosen(
    config: str,
    overrides: Sequence[str] | None,
    dataset: str | None,
    methods: Sequence[str] | None,
    out: Path,
) -> "tuple[Experiment, Dataset, list[Method]]":
    from clfbench.config.load import load_experiment

    experiment = load_experiment(config, overrides or ())
    source = experiment.source_named(dataset) if dataset else experiment.datasets[0]
    chosen = list(map(experiment.method_named, methods or experiment.names_to_fit()))
    if dataset is None and len(experiment.datasets) > 1:
        console.note(f"drawing {source.title}; --dataset picks another")

    from clfbench.data.load import load_dataset
    from clfbench.report.figures.style import image_format

    image_format(out)  # so that a wrong name is refused before any fitting
    return experiment, load_dataset(source, DownloadBar), chosen
