"""The one judge, and the text that its verdicts are printed with."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from clfbench.analysis.contrast import judge, verdict_of
from clfbench.analysis.pairs import Estimated
from clfbench.analysis.runs.metric import StoredMetric
from clfbench.analysis.stats.estimate import Estimate
from clfbench.analysis.stats.splits import CORRECTED_T
from clfbench.components import registry
from clfbench.report.wording import contrast_text

SHARE, LOSS = StoredMetric("accuracy", is_fraction=True), StoredMetric("loss", lower_is_better=True)


def judged(value, error, least=None, metric=SHARE, margin=0.01):
    estimate = Estimate(value, error, 50, CORRECTED_T, least or error)
    return judge({"m": Estimated(metric, estimate)}, margin)["m"]


@pytest.mark.parametrize(
    ("value", "error", "verdict", "as_a_loss"),
    [
        (0.1, 0.01, "better", "worse"),
        (-0.1, 0.01, "worse", "better"),
        (0.005, 0.001, "equal", "equal"),  # surely above 0, and too little to matter
        (0.009, 0.001, "better", "worse"),
        (0.005, 0.01, "undecided", "undecided"),
    ],
)
def test_the_verdict_is_read_from_the_interval(value, error, verdict, as_a_loss):
    assert judged(value, error).verdict == verdict
    assert judged(value, error, metric=LOSS).verdict == as_a_loss


def test_without_a_margin_nothing_is_equal():
    assert judged(0, 1e-9, margin=None).verdict == "undecided"


def test_the_chances_are_students():
    assert judged(0.02, 0.01, metric=LOSS).chances[2] == pytest.approx(stats.t.cdf(1, 50))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.floats(-0.03, 0.03), st.floats(1e-5, 0.02)), min_size=1, max_size=6),
    st.sampled_from([0, 0.005, 0.01]),
)
def test_no_printed_interval_contradicts_its_verdict_or_its_corrected_p(estimates, margin):
    pairs = {
        at: Estimated(SHARE, Estimate(round(value, 7), error, 9, CORRECTED_T, error))
        for at, (value, error) in enumerate(estimates)
    }
    for contrast in judge(pairs, margin).values():
        value, low, high = map(float, re.findall(r"[-+][\d.]+", contrast_text(contrast)))
        assert verdict_of(low, high, 100 * margin, 1) == contrast.verdict
        if contrast.verdict != "equal":
            assert (contrast.verdict != "undecided") == (contrast.p_holm < 0.05)
        assert value or abs(contrast.difference.value) <= 5e-6


def test_a_remedy_is_what_would_just_settle_it():
    by_rows = judged(0.02, 0.02)
    assert by_rows.remedy.trials is None
    for factor, verdict in ((1.01, "better"), (0.99, "undecided")):
        error = 0.02 / (factor * by_rows.remedy.rows) ** 0.5
        narrower = replace(by_rows, difference=replace(by_rows.difference, error=error))
        assert narrower.verdict == verdict
    assert 2 < judged(0.02, 0.015, least=0.005).remedy.trials < 4
    assert judged(0.1, 0.01).remedy is None


def test_too_few_degrees_of_freedom_call_for_trials_unless_the_groups_limit_them():
    def remedy(most_df):
        estimate = Estimate(0.05, 0.01, 1, CORRECTED_T, 0.01, most_df)
        return judge({"m": Estimated(SHARE, estimate)}, 0.01)["m"].remedy

    assert 1 < remedy(most_df=500).trials <= 2
    assert remedy(most_df=1).trials is None


def test_an_interval_stays_within_the_differences_that_the_metric_allows():
    accuracy = replace(SHARE, definition=registry.metric("accuracy"))
    low, high = judged(0.4, 0.5, metric=accuracy).interval
    assert (low, high) == (pytest.approx(0.4 - 0.5 * stats.t.ppf(0.975, 50)), 1)
    assert not judged(0.4, float("inf"), metric=accuracy).is_bounded
