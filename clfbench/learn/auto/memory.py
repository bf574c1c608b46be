"""Delete this once nothing imports it."""

from clfbench.learn.auto.contest_memory import *  # noqa: F403
