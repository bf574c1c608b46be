import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clfbench.analysis.stats.ranks import critical_difference, friedman, mean_ranks


@pytest.mark.slow
def test_they_agree_with_autorank():
    from autorank import autorank  # which is slow to import

    merits = np.random.default_rng(0).normal(size=(25, 4)) + np.array([0, 0.3, 1, 2])
    theirs = autorank(pd.DataFrame(merits, columns=list("abcd")), force_mode="nonparametric")
    assert mean_ranks(merits) == pytest.approx(theirs.rankdf["meanrank"].sort_index().tolist())
    assert friedman(merits) == pytest.approx(theirs.pvalue)
    assert critical_difference(4, 25) == pytest.approx(theirs.cd, abs=0.002)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(2, 6))
def test_a_rank_counts_the_methods_ahead_and_half_of_those_level(seed, n_datasets, n_methods):
    merits = np.random.default_rng(seed).integers(4, size=(n_datasets, n_methods))
    own, others = merits[:, :, None], merits[:, None, :]
    ranks = 0.5 + ((others > own) + (others == own) / 2).sum(axis=2)
    assert mean_ranks(merits) == pytest.approx(ranks.mean(axis=0))


def test_the_critical_difference_of_two_methods_is_the_normal_quantile_over_root_n():
    assert critical_difference(2, 16) == pytest.approx(1.96 / 4, abs=1e-4)


def test_equal_methods_tie():
    assert (mean_ranks(np.ones((9, 3))), friedman(np.ones((9, 3)))) == ([2, 2, 2], 1)
