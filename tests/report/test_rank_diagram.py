import numpy as np

from clfbench.analysis.ranks import rank_methods
from clfbench.report.rank_diagram import level_groups


def test_bars_join_methods_within_the_critical_difference():
    ranking = rank_methods(list("abcd"), np.tile([4.0, 3, 2, 1], (10, 1)))
    assert 1 < ranking.critical_difference < 2
    assert level_groups(ranking) == [["a", "b"], ["b", "c"], ["c", "d"]]


def test_one_bar_joins_all_when_nothing_differs():
    assert level_groups(rank_methods(list("abc"), np.ones((5, 3)))) == [["a", "b", "c"]]
