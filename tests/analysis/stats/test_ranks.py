import numpy as np
import pandas as pd
import pytest

from clfbench.analysis.stats.ranks import critical_difference, friedman, mean_ranks


@pytest.mark.slow
def test_they_agree_with_autorank():
    from autorank import autorank  # which is slow to import

    merits = np.random.default_rng(0).normal(size=(25, 4)) + np.array([0, 0.3, 1, 2])
    theirs = autorank(pd.DataFrame(merits, columns=list("abcd")), force_mode="nonparametric")
    assert mean_ranks(merits) == pytest.approx(theirs.rankdf["meanrank"].sort_index().tolist())
    assert friedman(merits) == pytest.approx(theirs.pvalue)
    assert critical_difference(4, 25) == pytest.approx(theirs.cd, abs=0.002)


def test_equal_methods_tie():
    assert (mean_ranks(np.ones((9, 3))), friedman(np.ones((9, 3)))) == ([2, 2, 2], 1)
