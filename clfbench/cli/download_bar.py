"""The progress of a download, on stderr."""

import sys

from clfbench.cli import console


class DownloadBar:
    """Says that a file is being downloaded, and on a terminal how far it has got.

    It has the members that pooch asks of a progress bar.
    """

    def __init__(self, name: str) -> None:
        self.total = self._done = 0
        console.say(f"downloading {name}")

    def update(self, size: int) -> None:
        self._done += size
        if sys.stderr.isatty():
            whole = f" of {self.total / 1e6:.1f}" if self.total >= self._done else ""
            print(f"{self._done / 1e6:.1f}{whole} MB", end="\r", file=sys.stderr)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        if sys.stderr.isatty():
            print("\x1b[K", end="", file=sys.stderr)
