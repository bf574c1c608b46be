"""`clfbench init`."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from clfbench.cli import console
from clfbench.cli.datasets import DownloadBar
from clfbench.errors import InputError
from clfbench.files import write_text

ReadingOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="How to read the file: a key of `dataset`. Repeatable."
    ),
]


def init(
    dataset: Annotated[
        str, typer.Argument(help="A data file, or a name from `clfbench datasets`.")
    ],
    settings: ReadingOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default NAME.yaml, in this folder.")
    ] = None,
) -> None:
    """Write a commented starter config for a dataset or a file.

    \b
    Examples:
      clfbench init mine.xlsx
      clfbench init mine.csv --set label=outcome --set drop=id,notes
    """
    from clfbench.data.load import load_dataset, source_for
    from clfbench.data.starter import starter_config

    source = source_for(dataset, settings or ())
    path = out or Path(f"{source.title}.yaml")
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists already. Delete it, or name another file with --out.")
    try:
        loaded = load_dataset(source, DownloadBar)
    except InputError as error:
        raise with_set_hint(error, type(source).model_fields) from error
    console.say(f"read {loaded.read_as}")
    for note in loaded.notes:
        console.note(note)
    write_text(path, starter_config(source, loaded, path))
    console.say(f"wrote {path}. Check it, then: clfbench run {shlex.quote(str(path))}")


def with_set_hint(error: InputError, keys: Iterable[str]) -> InputError:
    """A reader's message names config keys, which a command with no config takes by --set."""
    if not any(f"`{key}" in str(error) for key in keys):
        return error
    return InputError(f"{error}\nGive a key to this command as --set KEY=VALUE.")
