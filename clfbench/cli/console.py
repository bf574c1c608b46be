"""Exit statuses, and messages on stderr."""

import re
import sys

GATE_FAILED = 1
BAD_INPUT = 2
PARTLY_FAILED = 3
INTERRUPTED = 130

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    """Print to stderr. Control codes, which can only come from users' text, are spelled out."""
    print(_CONTROL.sub(lambda found: repr(found[0])[1:-1], message), file=sys.stderr)


def note(message: str) -> None:
    say(f"note: {message}")


def error(message: str) -> None:
    say(f"error: {message}")
