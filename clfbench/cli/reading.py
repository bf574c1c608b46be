"""What the commands that take a data file and no config share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench.errors import InputError

if TYPE_CHECKING:
    from clfbench.config.source import Dialect

ReadingOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="How to read the file: a key of `dataset`. Repeatable."
    ),
]


@contextmanager
def set_hint(keys: "Dialect") -> Iterator[None]:
    """A reader's message names config keys, which a command with no config takes by --set."""
    try:
        yield
    except InputError as error:
        if not any(f"`{key}" in str(error) for key in type(keys).model_fields):
            raise
        raise InputError(f"{error}\nGive a key to this command as --set KEY=VALUE.") from error
