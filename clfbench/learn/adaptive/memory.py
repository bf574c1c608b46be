"""Delete this once nothing imports it."""

from clfbench.learn.adaptive.kernel_memory import *  # noqa: F403
