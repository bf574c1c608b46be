"""Holm's correction for several tests."""

from collections.abc import Sequence

from clfbench.analysis.stats.estimate import ALPHA


def holm(p_values: Sequence[float]) -> list[tuple[float, float]]:
    """Return each test's adjusted p, and the level at which Holm's procedure makes that test.

    A p is below its level exactly when its adjusted p is below `ALPHA`. So an interval at that
    level agrees with the corrected test.
    """
    found, adjusted, level = {}, 0.0, ALPHA
    for step, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        left = len(p_values) - step
        if adjusted < ALPHA:  # after the first test that fails, the level stays
            level = ALPHA / left
        adjusted = min(1.0, max(adjusted, left * p_values[at]))
        found[at] = adjusted, level
    return [found[at] for at in range(len(p_values))]
