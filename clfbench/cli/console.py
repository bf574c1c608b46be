"""Exit statuses, and messages on stderr."""

import sys

from clfbench.notes import Note
from clfbench.user_text import printable

GATE_FAILED = 1
BAD_INPUT = 2
PARTLY_FAILED = 3
INTERNAL_ERROR = 4
INTERRUPTED = 130
BROKEN_PIPE = 141


def say(message: str) -> None:
    """Print to stderr. Control codes, which can only come from users' text, are spelled out."""
    print(printable(message, keep="\n"), file=sys.stderr)


def note(message: str) -> None:
    say(f"note: {message}")


def tell(said: Note) -> None:
    """Print a detail as a note, and anything weightier as a warning."""
    say(f"{'note' if said.weight == 'detail' else 'warning'}: {said}")


def error(message: str) -> None:
    say(f"error: {message}")
