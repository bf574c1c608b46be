"""`clfbench inspect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench import shipped
from clfbench.cli import console
from clfbench.cli.download_bar import DownloadBar
from clfbench.cli.output import FormatOption, OutputFormat, print_blocks
from clfbench.cli.reading import set_hint
from clfbench.config.suites import card_names
from clfbench.errors import InputError

if TYPE_CHECKING:
    from clfbench.data.dataset import Dataset


def inspect(
    dataset: Annotated[
        str, typer.Argument(metavar="DATASET", help="A card's name, a data file or a config.")
    ],
    overrides: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="A dataset's key, such as label=outcome; for a config, as in `run`. "
            "May be repeated.",
        ),
    ] = None,
    plot: Annotated[
        bool, typer.Option("--plot", help="Draw the distances within and between classes.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to draw them. By default, NAME-distances.png."),
    ] = None,
    format: FormatOption = OutputFormat.table,
) -> None:
    """Show how a dataset was read, and how well each feature separates its classes.

    \b
    Examples:
      clfbench inspect wine --plot
      clfbench inspect mine.csv --set label=outcome --set drop=id,notes
    """
    loaded = _load(dataset, overrides or [])

    from clfbench.evaluation.inspection.dataset import inspect_dataset
    from clfbench.report.dataset_tables import dataset_tables

    found = {each: inspect_dataset(each) for each in loaded}
    if plot or out:
        from clfbench.report.figures.distances import separation_figure
        from clfbench.report.figures.style import save_figure

        drawn = {each.name: seen.separations for each, seen in found.items() if seen.separations}
        if not drawn:
            why = found[loaded[0]].notes[-1]
            raise InputError(f"{dataset}: there is nothing to plot. {why} Leave out --plot.")
        path = out or Path(f"{Path(dataset).stem}-distances.png")
        save_figure(separation_figure(drawn), path)
        console.say(f"wrote {path}")
    print_blocks([table for pair in found.items() for table in dataset_tables(*pair)], format)


def _load(text: str, overrides: list[str]) -> "list[Dataset]":
    from clfbench.config.load import load_config
    from clfbench.config.sweep import Sweep
    from clfbench.data.load import load_dataset, source_for

    path = Path(text)
    is_data = text in card_names() or path.is_file()
    is_shipped = not is_data and (shipped.CONFIGS / f"{text}.yaml").is_file()
    if is_shipped or path.suffix.lower() in (".yaml", ".yml"):
        config = load_config(text, overrides)
        if isinstance(config, Sweep):
            first, *others = (point.experiment for point in config.points)
            if any(other.datasets != first.datasets for other in others):
                raise config.needs_one_point()
            console.note(f"{config.origin}: every point of its sweep reads this data")
            config = first
        return [load_dataset(each, DownloadBar) for each in config.datasets]
    source = source_for(text, overrides)
    with set_hint():
        return [load_dataset(source, DownloadBar)]
