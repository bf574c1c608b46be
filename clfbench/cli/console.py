"""Exit statuses, and messages on stderr."""

import sys

from clfbench.user_text import printable

GATE_FAILED = 1
BAD_INPUT = 2
PARTLY_FAILED = 3
INTERRUPTED = 130


def say(message: str) -> None:
    """Print to stderr. Control codes, which can only come from users' text, are spelled out."""
    print(printable(message, keep="\n"), file=sys.stderr)


def note(message: str) -> None:
    say(f"note: {message}")


def error(message: str) -> None:
    say(f"error: {message}")
