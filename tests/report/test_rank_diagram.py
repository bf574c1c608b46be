import numpy as np
from stored_runs import store_run

from clfbench.analysis.comparison import compare
from clfbench.analysis.runs.lineup import line_up
from clfbench.report.figures.ranks import level_groups, rank_diagram, unjoined_ties


def ranking(merits):
    scores = {
        f"d{at}": {name: [merit] for name, merit in zip("abcd", row, strict=False)}
        for at, row in enumerate(0.5 + np.array(merits) / 100)
    }
    return compare(line_up([store_run("r", scores)]), "accuracy", margin=0).ranking


def test_no_bar_joins_methods_that_always_differ_however_close_their_ranks():
    found = ranking([[4, 3, 2, 1]] * 10)
    assert found.overall()[2] > 1  # Nemenyi's distance
    assert level_groups(found) == []


def test_no_bar_covers_a_pair_that_differs():
    # b always trails a by a little. c is far above both, or far below.
    found = ranking([[1, 0.9, 5]] * 5 + [[1, 0.9, -5]] * 7)
    assert found.mean_ranks["a"] < found.mean_ranks["c"] < found.mean_ranks["b"]
    assert (level_groups(found), unjoined_ties(found)) == ([["a", "c"], ["c", "b"]], [])


def test_a_tie_that_no_bar_can_show_is_in_the_caption():
    found = ranking([[1, 0.9, 9]] * 3 + [[1, 0.9, -5]] * 7)
    assert (found.ahead, level_groups(found)) == ([("a", "b")], [["b", "c"]])
    assert "also cannot tell c from a" in rank_diagram(found).caption


def test_one_bar_joins_all_when_nothing_differs():
    assert level_groups(ranking(np.ones((5, 3)))) == [["a", "b", "c"]]
