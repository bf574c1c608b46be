"""The tests that a config's `test`, or `--test`, can name. `--help` imports this module."""

from typing import Literal

TestName = Literal["rows", "corrected_t"]
