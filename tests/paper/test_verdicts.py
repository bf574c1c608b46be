import pytest
from stored_runs import FAILED, store_answers, store_run

from clfbench.analysis.comparison import compare
from clfbench.analysis.runs.lineup import line_up
from clfbench.paper.verdicts import by_accuracy, by_count


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ([1, 1, 1, -1], "holds"),
        ([1, 0, 0], "holds in part"),
        ([1, 1, -1], "cannot be told apart"),
        ([0, 1e-5], "cannot be told apart"),
        ([1, -1], "does not hold"),
    ],
)
def test_measurements_are_judged_by_the_datasets_that_agree(gains, verdict):
    assert by_count("claim", dict(zip("abcd", gains, strict=False))).verdict == verdict


@pytest.mark.parametrize(
    ("gains", "words"), [([1, 0, 0, 0], "holds on 1 of 4"), ([1, 1, 1, -1], "holds on 3 of 4")]
)
def test_a_claim_that_holds_says_on_how_many_datasets(gains, words):
    assert by_count("claim", dict(zip("abcd", gains, strict=True))).in_words == words


def judged(wrong, rows):
    comparison = compare(line_up([store_answers("r", wrong, rows=rows, trials=2)]), "accuracy")
    return lambda *pair: by_accuracy("claim", comparison, [pair])


def test_accuracy_is_judged_on_the_mean_over_the_datasets():
    low = range(60)
    wrong = {"d": {"low": low, "high": range(20), "near": range(2, 61)}}
    verdict = judged(wrong | {"tie": dict.fromkeys(wrong["d"], low)}, rows=200)
    found = verdict("high", "low")
    assert (found.value, found.verdict) == (pytest.approx(0.1), "holds in part")
    assert found.in_words == "holds on 1 of 2" and found.p < 0.001
    assert verdict("low", "high").verdict == "does not hold"
    assert verdict("near", "low").verdict == "cannot be told apart"


def test_a_dataset_with_a_failed_trial_is_left_out():
    scores = {"d": {"a": [0.7, 0.72, 0.71], "b": [0.9, 0.93, 0.9]}}
    scores["broken"] = {"a": [0.7] * 3, "b": [0.1, 0.1, FAILED]}
    found = by_accuracy("claim", compare(line_up([store_run("r", scores)]), "accuracy"), ["ba"])
    assert (found.value, found.n_datasets) == (pytest.approx(0.2), 1)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "gain"), [(2000, "absent"), (100, "unproven")])
def test_a_gain_is_absent_only_if_the_interval_rules_out_the_margin(rows, gain):
    wrong = {f"d{at}": {"plain": range(10), "new": range(10, 20)} for at in range(6)}
    found = judged(wrong, rows)("new", "plain")
    assert (found.verdict, found.in_words) == ("cannot be told apart", f"gain {gain}")
    assert (found.p_better < 0.025) == (gain == "absent")
