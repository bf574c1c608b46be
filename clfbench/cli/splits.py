"""`clfbench splits`."""

from pathlib import Path
from typing import Annotated

import typer

from clfbench.cli import console
from clfbench.cli.download_bar import DownloadBar
from clfbench.cli.running import SetOption
from clfbench.phrases import counted


def splits(
    config: Annotated[str, typer.Argument(help="A YAML file, or a shipped config's name.")],
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="Each dataset gets a folder in it.")
    ],
    settings: SetOption = None,
) -> None:
    """Write the data and the splits as CSV, for another program.

    \b
    Example:
      clfbench splits mine.yaml --out splits
    """
    from clfbench.config.load import load_experiment

    experiment = load_experiment(config, settings or ())

    from clfbench.execution.split_files import DATA, SPLITS, plan_split_files

    for sentence in experiment.notes:
        console.note(f"{experiment.origin}: {sentence}")
    for files in plan_split_files(experiment, out, DownloadBar):
        for note in files.notes:
            if note.weight != "detail":
                console.tell(note)
        files.write()
        rows, count = counted(len(files.used), "row"), counted(len(files.splits), "split")
        console.say(f"wrote {files.folder / DATA} ({rows}) and {SPLITS} ({count})")
