import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.api import OLS
from statsmodels.stats.contingency_tables import mcnemar

from clfbench.analysis.stats.rows import SplitScore, difference, from_rows
from clfbench.components import registry
from clfbench.components.metric import UndefinedMetricError
from clfbench.evaluation.metrics.outcome import Outcome

DEPENDENCES = ["overlapping", "same_rows", "forward"]


def score(right, units=None, n_train=None, metric="accuracy", actual=None):
    right = np.asarray(right, bool)
    actual = np.arange(len(right)) % 2 if actual is None else actual
    outcome = Outcome(actual, np.where(right, actual, 1 - actual), 2, 1)
    units = np.arange(len(right)) if units is None else units
    return SplitScore.of(registry.metric(metric), outcome, units, n_train or 4 * len(right))


def holdouts(count, right_in_trial, rows=500):
    random = np.random.default_rng(0)
    tests = [np.sort(random.permutation(rows)[: rows // 5]) for _ in range(count)]
    return [score(right_in_trial(random)[test], test) for test in tests]


def test_on_a_test_file_accuracy_agrees_with_mcnemars_test():
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [800, 70, 50, 80], axis=1)
    found = from_rows([score(first) - score(second)], "same_rows")
    expected = mcnemar([[800, 70], [50, 80]], exact=False, correction=False).pvalue
    assert (found.value, found.p) == (pytest.approx(0.02), pytest.approx(expected, rel=0.03))


def test_with_groups_the_error_is_the_clustered_one():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(300), 10)
    right = random.random(3000) < random.beta(2, 1, 300)[groups]
    clustered = OLS(right * 1.0, np.ones(3000)).fit(cov_type="cluster", cov_kwds={"groups": groups})
    found = from_rows([score(right, groups)], "same_rows")
    assert (found.error, found.df) == pytest.approx((clustered.bse[0], 299), rel=0.01)


@pytest.mark.parametrize("dependence", DEPENDENCES)
def test_methods_that_agree_on_36_rows_are_not_proven_equal(dependence):
    same = score(np.ones(36))
    found = from_rows([same - same], dependence)
    assert found.p == 1
    assert 0.03 < found.interval()[1] < 0.1


def test_four_more_positives_found_of_four_weigh_as_four_rows_do():
    actual = (np.arange(1000) < 4) * 1
    every, none = (score(r, metric="recall", actual=actual) for r in (actual >= 0, actual == 0))
    found = from_rows([every - none], "same_rows")
    assert found.df == pytest.approx(3)
    assert found.interval()[0] < 0.5


def test_winning_four_whole_groups_of_six_decides_nothing():
    groups = np.repeat(np.arange(6), 500)
    found = from_rows([score(groups >= 0, groups) - score(groups >= 4, groups)], "same_rows")
    assert found.p > 0.05


def test_methods_that_agree_in_large_groups_of_unrelated_rows_are_close():
    same = score(np.random.default_rng(0).random(6000) < 0.8, np.repeat(np.arange(20), 300))
    assert from_rows([same - same], "same_rows").interval()[1] < 0.002


def test_one_huge_group_leaves_one_degree_of_freedom():
    groups = np.repeat(np.arange(11), [1000] + [5] * 10)
    assert from_rows([score(np.arange(1050) % 3, groups)], "same_rows").df == 1


@pytest.mark.parametrize("dependence", DEPENDENCES)
@pytest.mark.parametrize("count", [1, 2])
def test_one_or_two_test_groups_say_nothing(dependence, count):
    found = from_rows([score(np.arange(100) % 3, np.arange(100) % count)] * 3, dependence)
    assert (found.error, found.least_error, found.p) == (math.inf, math.inf, 1)


def test_folds_of_one_group_each_are_judged_by_their_spread():
    shares = np.random.default_rng(0).integers(20, 100, 30)
    folds = [score(np.arange(100) < s, np.full(100, g), 2900) for g, s in enumerate(shares)]
    plain = np.std(shares / 100, ddof=1) / np.sqrt(30)
    assert plain < from_rows(folds, "overlapping").error < 2 * plain


def test_training_on_groups_leaves_more_doubt_than_training_on_as_many_rows():
    right, folds = np.arange(200) % 10 < 7, np.split(np.arange(200), 5)
    rows = from_rows([score(right[at], at) for at in folds], "overlapping")
    thrice = [at.repeat(3) for at in folds]
    groups = from_rows([score(right[at], at) for at in thrice], "overlapping")
    assert 1.1 < groups.error / rows.error < 1.15


def test_repeating_a_test_file_adds_no_evidence():
    split = score(np.arange(100) % 3)
    once, often = (from_rows([split] * count, "same_rows") for count in (1, 30))
    assert (often.error, often.least_error) == pytest.approx((once.error, once.error))


def test_seeds_that_move_the_whole_score_are_judged_as_five_numbers():
    shares = np.array([0.6, 0.7, 0.8, 0.65, 0.75])
    draws = np.random.default_rng(0).random((5, 5000))
    found = from_rows([score(d < s) for d, s in zip(draws, shares, strict=True)], "same_rows")
    assert (found.error, found.df) == pytest.approx((shares.std(ddof=1) / 5**0.5, 4), rel=0.1)
    assert found.least_error < found.error / 5


def test_the_least_error_foretells_what_many_trials_give():
    chance = np.random.default_rng(1).beta(0.5, 0.25, 500)
    few, many = (
        from_rows(holdouts(count, lambda random: random.random(500) < chance), "overlapping")
        for count in (5, 300)
    )
    assert many.error < 0.9 * few.error
    assert few.least_error == pytest.approx(many.error, rel=0.1)


def test_a_lead_in_one_spell_of_time_is_not_a_lead_throughout():
    ahead = score(np.ones(1000)) - score(np.arange(1000) >= 150)
    assert from_rows([ahead], "forward").p > 0.05 > from_rows([ahead], "same_rows").p


@pytest.mark.parametrize("dependence", DEPENDENCES)
def test_one_split_of_many_rows_is_as_sure_as_25_of_them(dependence):
    right = np.random.default_rng(0).random((2, 5000)) < [[0.8], [0.7]]
    gap, same = score(right[0]) - score(right[1]), score(right[0]) - score(right[0])
    assert difference([gap], dependence).error == pytest.approx(np.std(1 * right[0] - right[1]) / 5)
    assert difference([gap], dependence, (0, math.inf)).error == math.inf
    assert difference([same], dependence, (0, math.inf)).interval()[1] < 0.001


def test_saved_models_are_judged_on_the_rows_alone_however_those_are_split():
    right = np.random.default_rng(0).random((2, 1000)) < [[0.8], [0.7]]
    folds = [np.arange(start, 1000, 5) for start in range(5)]
    gaps = [score(right[0, rows], rows) - score(right[1, rows], rows) for rows in folds]
    saved = [replace(gap, n_train=0) for gap in gaps]
    paired = stats.ttest_rel(*right * 1.0).confidence_interval()
    assert difference(saved, "overlapping").interval() == pytest.approx(paired, rel=0.01)
    assert difference(saved[:1], "overlapping").error < math.inf
    assert (saved[0] - gaps[0]).n_train == (gaps[0] - saved[0]).n_train == 800


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from(DEPENDENCES), st.integers(2, 6))
def test_a_difference_has_the_wider_of_the_rows_interval_and_students(seed, dependence, count):
    random = np.random.default_rng(seed)
    gaps = holdouts(count, lambda _: random.random(500) < random.uniform(0.6, 0.8))
    assume(len({gap.value for gap in gaps}) > 1)
    students = stats.ttest_1samp([gap.value for gap in gaps], 0).confidence_interval()
    widest = max(from_rows(gaps, dependence).interval()[1], students.high)
    assert difference(gaps, dependence).interval()[1] == pytest.approx(widest)


def test_scores_of_other_rows_cannot_be_paired():
    with pytest.raises(ValueError, match="same test rows"):
        score([1, 0, 1]) - score([1, 0, 1], np.array([0, 1, 5]))


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.integers(0, 10**6),
    st.sampled_from(DEPENDENCES),
    st.sampled_from(list(registry.METRICS)),
    st.integers(1, 4),
    st.integers(1, 12),
)
def test_any_splits_give_an_error_that_the_order_of_the_methods_does_not_change(
    seed, dependence, name, count, rows
):
    random, pairs = np.random.default_rng(seed), []
    for _ in range(count):
        actual, units = random.integers(2, size=rows), random.integers(-3, 9, rows)
        scores = random.dirichlet([1, 1], (2, rows))
        outcomes = [Outcome(actual, each.argmax(axis=1), 2, 1, each) for each in scores]
        try:
            pairs.append([SplitScore.of(registry.metric(name), o, units, 20) for o in outcomes])
        except UndefinedMetricError:
            return
    found = from_rows([a - b for a, b in pairs], dependence)
    swapped = from_rows([b - a for a, b in pairs], dependence)
    assert 0 < found.least_error <= found.error
    assert found.df >= 1
    assert (found.value, found.error) == pytest.approx((-swapped.value, swapped.error))
