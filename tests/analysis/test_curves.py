import numpy as np
import pytest
from sklearn import calibration, metrics
from stored_runs import store_run

from clfbench.analysis import curves
from clfbench.analysis.runs.method_results import results_by_method

RANDOM = np.random.default_rng(0)
IS_B = np.arange(300) % 3 == 0
SCORES = 1 / (1 + np.exp(1 - 1.5 * IS_B - RANDOM.normal(size=300)))


def stored(*scores, positive="b"):
    actual, predicted = (np.where(mask, "b", "a") for mask in (IS_B, SCORES > 0.5))
    predictions = {"d": {"m": [(actual, predicted, each.tolist()) for each in scores]}}
    run = store_run("r", {"d": {"m": [0.5] * len(scores)}}, predictions=predictions)
    run.run.datasets["d"] = run.run.datasets["d"].model_copy(update={"positive": positive})
    return results_by_method(run)["d", "m"]


@pytest.mark.parametrize("positive", "ab")
@pytest.mark.parametrize("digits", [1, 9])
def test_the_areas_and_the_marker_are_scikit_learns(positive, digits):
    scores = SCORES.round(digits)
    found = stored(scores, positive=positive)
    actual, called, toward = IS_B, SCORES > 0.5, scores
    if positive == "a":
        actual, called, toward = ~actual, ~called, -scores
    roc, pr = curves.roc_curve(found), curves.precision_recall_curve(found)
    area = np.mean(roc.y[1:] + roc.y[:-1]) / 2
    assert area == pytest.approx(metrics.roc_auc_score(actual, toward), abs=0.005)
    assert pr.y[1:].mean() == pytest.approx(
        metrics.average_precision_score(actual, toward), abs=0.005
    )
    recall = metrics.recall_score(actual, called)
    assert roc.point == pytest.approx((1 - metrics.recall_score(~actual, ~called), recall))
    assert pr.point == pytest.approx((recall, metrics.precision_score(actual, called)))


def test_splits_on_different_scales_are_not_pooled():
    roc = curves.roc_curve(stored(SCORES, 100 * SCORES + 7))
    false, true, _ = metrics.roc_curve(IS_B, SCORES)
    assert roc.y == pytest.approx(np.interp(roc.x, false, true)) and not roc.sd.any()


def test_calibration_is_scikit_learns():
    found = curves.calibration_curve(stored(np.c_[1 - SCORES, SCORES]))
    was, said = calibration.calibration_curve(IS_B, SCORES, n_bins=10, strategy="quantile")
    assert (found.x, found.y) == (pytest.approx(said), pytest.approx(was))


def test_a_method_that_is_always_sure_has_a_point_at_each_end():
    sure = (SCORES > 0.7).astype(float)
    assert curves.calibration_curve(stored(np.c_[1 - sure, sure])).x.tolist() == [0, 1]


def test_scores_are_not_taken_for_probabilities():
    with pytest.raises(curves.NothingToDrawError, match="no probabilities"):
        curves.calibration_curve(stored(SCORES))
