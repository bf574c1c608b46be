"""How much the best of several methods flatters itself.

This is the bootstrap bias correction of Tsamardinos, Greasidou and Borboudakis (2018): pick the
best method on a resample of the test rows, and score that pick on the rows that were not drawn.
A resample's score is taken from the rows' influences, so no metric is computed again.
"""

from collections.abc import Sequence

import numpy as np

from clfbench.analysis.stats.rows import SplitScore


def selection_bias(methods: Sequence[Sequence[SplitScore]], sign: int) -> float:
    """Return by how much the best mean is too good. `sign` is −1 where lower is better.

    Each method has a score for each of the same splits. A row that several splits tested is drawn,
    or left out, in all of them at once, and so is a whole group.
    """
    units = np.unique(np.concatenate([s.units for s in methods[0]]), return_inverse=True)[1]
    sizes = np.bincount(units)
    merits = sign * np.array([np.mean([split.value for split in own]) for own in methods])
    influences = (np.concatenate([split.influence for split in own]) for own in methods)
    sums = sign * np.array([np.bincount(units, each) for each in influences])
    winner, losses, random = merits.argmax(), [], np.random.default_rng(0)
    for _ in range(2000 if len(sizes) < 1000 else 400):  # resamples of few units vary more
        drawn = np.bincount(random.integers(len(sizes), size=len(sizes)), minlength=len(sizes))
        if drawn.all():
            continue
        on_drawn, on_rest = (merits + sums @ n / (sizes @ n) for n in (drawn, drawn == 0))
        # A tie must not go to the overall winner, who won with the help of the rows left out.
        picks = on_drawn >= on_drawn.max() - 1e-12
        losses.append(on_rest[winner] - on_rest[picks].mean())
    return max(0.0, float(np.mean(losses))) if losses else 0.0
