"""Delete this once nothing imports it."""

from clfbench.evaluation.memory_budget import *  # noqa: F403
