"""What the commands that take a data file and no config share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from clfbench.errors import InputError

ReadingOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="How to read the file: a key of `dataset`. Repeatable."
    ),
]


@contextmanager
def set_hint() -> Iterator[None]:
    """A reader's message names config keys, which a command with no config takes by --set."""
    try:
        yield
    except InputError as error:
        if "`" not in str(error):  # it names no key
            raise
        hint = "This command takes a dataset's keys as --set KEY=VALUE."
        raise InputError(f"{error}\n{hint}") from error
