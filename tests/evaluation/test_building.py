"""What each step of a method is given: gaps, categories and resampled rows."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from running import write_table
from sklearn.impute import KNNImputer
from sklearn.preprocessing import MinMaxScaler

from clfbench import run_experiment
from clfbench.components.own_code import importing
from clfbench.config.load import load_experiment
from clfbench.evaluation.pipeline import transform
from clfbench.models.training import prepare_training

INPUTS = Path(__file__).parents[1] / "components" / "inputs"
LOGISTIC = "sklearn.linear_model.LogisticRegression"
KNN, ORDINAL = "sklearn.impute.KNNImputer", "sklearn.preprocessing.OrdinalEncoder"
RNG = np.random.RandomState(0)
NUMBERS = np.where(RNG.random_sample((60, 2)) < 0.2, np.nan, RNG.normal(2, 1, (60, 2)).round(3))
FILLED = np.where(np.isnan(NUMBERS), np.nanmedian(NUMBERS, axis=0), NUMBERS)
WORDS = np.array(list("aaabbc") * 10)
ONE_HOT = WORDS[:, None] == np.array(list("abc"))
MARKS = np.isnan(NUMBERS)
CODES = ONE_HOT.argmax(axis=1)


def prepared(*steps):
    """The rows as the classifier receives them, and the notes of the fit."""
    shutil.copy(INPUTS / "my_method.py", ".")
    path = write_table("rows.csv", NUMBERS, ["n", "y"] * 30, word=WORDS)
    experiment = load_experiment(
        {"dataset": path, "preprocess": [*steps], "classifier": "majority"}
    )
    with importing(experiment.code_folder):
        training = prepare_training(experiment)
        model, notes = training.fit()
        return transform(
            [step for _, step in model.pipeline.steps[:-1]], training.dataset.features
        ), notes


def scaled_then_imputed():
    return np.nan_to_num(MinMaxScaler().fit_transform(np.c_[NUMBERS, ONE_HOT]))


BY_NAME = {
    "name": "sklearn.compose.ColumnTransformer",
    "transformers": [["words", {"name": ORDINAL}, ["word"]]],
    "remainder": "passthrough",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([], np.c_[FILLED, ONE_HOT, MARKS]),
        ([KNN], KNNImputer().fit_transform(np.c_[NUMBERS, ONE_HOT])),
        (["normalize", "my_method.Zeros"], scaled_then_imputed()),
        (["my_method.Zeros"], np.c_[np.nan_to_num(NUMBERS), ONE_HOT]),
        (["my_method.Positive"], np.c_[FILLED, ONE_HOT, MARKS] > 0),
        (
            ["sklearn.preprocessing.MinMaxScaler"],
            MinMaxScaler().fit_transform(np.c_[FILLED, ONE_HOT, MARKS]),
        ),
        ([ORDINAL], np.c_[CODES, FILLED, MARKS]),
        ([KNN, ORDINAL], np.c_[CODES, KNNImputer().fit_transform(NUMBERS)]),
        (["my_method.Shares"], np.c_[FILLED, ONE_HOT @ ONE_HOT.mean(axis=0), MARKS]),
        ([BY_NAME], np.c_[CODES, FILLED, MARKS]),
    ],
    ids=lambda value: str(value)[:60] if isinstance(value, list) else "",
)
def test_imputers_see_gaps_encoders_see_text_and_the_rest_is_covered(steps, expected):
    found, notes = prepared(*steps)
    np.testing.assert_allclose(found, expected, atol=1e-12)
    assert not notes


def test_an_imputer_that_is_left_nothing_to_do_gets_a_note():
    _, notes = prepared("sklearn.decomposition.PCA", KNN)
    assert [note.sentence for note in notes] == [f"{KNN} changed nothing in the training rows"]


@pytest.mark.slow
def test_imputers_give_different_scores():
    losses = run_experiment(INPUTS / "imputer.yaml").trials.groupby("method")["log_loss"].mean()
    assert losses.round(6).nunique() == 3


@pytest.mark.slow
def test_class_weight_and_tune_work_at_any_depth():
    assert set(run_experiment(INPUTS / "nested-weight.yaml").trials["status"]) == {"ok"}
    tree = {
        "name": "sklearn.tree.DecisionTreeClassifier",
        "max_depth": {"tune": [1, 3]},
        "class_weight": {"setosa": {"tune": [1, 2]}},
    }
    bag = {"name": "sklearn.ensemble.BaggingClassifier", "n_estimators": 2, "estimator": tree}
    results = run_experiment({"dataset": "iris", "classifier": bag, "protocol": {"trials": 1}})
    chosen = json.loads(results.trials["params"][0])
    assert (chosen["estimator.max_depth"], results.details[0].candidates) == (3, 4)
    assert "estimator.class_weight.setosa" in chosen


@pytest.mark.slow
def test_smote_leaks_nothing_into_the_test_rows_or_the_inner_folds():
    """On noise, resampling before a split lets the nearest neighbour find nearly every rare row."""
    smote = pytest.importorskip("imblearn.over_sampling").SMOTE
    from sklearn.model_selection import cross_val_score
    from sklearn.neighbors import KNeighborsClassifier

    from clfbench.evaluation.building import Builder, context_for
    from clfbench.evaluation.rows import Rows
    from clfbench.evaluation.tuning.objective import Objective
    from clfbench.evaluation.tuning.scorer import CandidateScorer
    from clfbench.learn.folds import inner_folds

    X, y = np.random.RandomState(0).normal(size=(400, 10)), (np.arange(400) < 60).astype(int)
    leaked = smote(random_state=0).fit_resample(X, y)
    assert cross_val_score(KNeighborsClassifier(1), *leaked).mean() > 0.8

    knn = {"name": "sklearn.neighbors.KNeighborsClassifier", "n_neighbors": {"tune": [1, 3]}}
    config = {
        "dataset": write_table("noise.csv", X, y),
        "preprocess": ["imblearn.over_sampling.SMOTE"],
        "classifier": knn,
        "metrics": ["balanced_accuracy"],
    }
    results = run_experiment(config, jobs=1)
    assert results.trials["balanced_accuracy"].mean() == pytest.approx(0.5, abs=0.08)
    assert set(results.trials["n_test"]) == {80}
    assert (results.predictions["predicted"] == "1").mean() > 0.2  # so it did resample

    training = prepare_training(load_experiment(config))
    builder = Builder(training.method, context_for(training.dataset, 0))
    objective = Objective(training.experiment.metrics[0].metric(), training.dataset)
    scorer = CandidateScorer(builder, Rows(X, y), inner_folds(y, None, 0), objective)
    assert scorer(training.method.space.grid()) == pytest.approx([0.5, 0.5], abs=0.08)


@pytest.mark.slow
def test_default_steps_and_trees_take_sparse_rows_with_gaps():
    path = write_table("rows.csv", NUMBERS, ["n", "y"] * 30, word=WORDS)
    methods = {
        "logistic": {"preprocess": ["characters", "standardize"], "classifier": "logistic"},
        "tree": {"preprocess": ["characters"], "classifier": "tree"},
    }
    results = run_experiment({"dataset": path, "methods": methods, "protocol": {"trials": 1}})
    assert results.trials["error"].tolist() == ["", ""]
