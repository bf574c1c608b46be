"""Nothing is learned from test rows, and a result depends only on what it should."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import FIXED_SVM, everything_but_time, write_table
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from clfbench import KernelSVM, SubspaceWeighting, run_experiment
from clfbench.config.load import load_experiment
from clfbench.evaluation.building import Builder, context_for
from clfbench.evaluation.rows import Rows
from clfbench.evaluation.tuning.objective import Objective
from clfbench.evaluation.tuning.scorer import CandidateScorer
from clfbench.execution.plan import make_plan
from clfbench.learn.folds import inner_folds

OPTIMISED = {
    "preprocess": ["normalize", "subspace_weighting"],
    "kernel": {"name": "rbf", "distance": "reweighted_l1"},
}


@pytest.mark.slow
def test_feature_selection_on_noise_stays_near_chance():
    rng = np.random.default_rng(0)
    path = write_table("noise.csv", rng.normal(size=(100, 2000)).round(3), ["a", "b"] * 50)
    select = {"name": "sklearn.feature_selection.SelectKBest", "k": 20}
    config = {"dataset": path, "preprocess": [select, "normalize"], "protocol": {"trials": 10}}
    assert run_experiment(config, jobs=1).trials["accuracy"].mean() == pytest.approx(0.5, abs=0.12)


@pytest.mark.slow
def test_test_rows_change_nothing_that_is_fitted_or_tuned():
    X, y = load_wine(return_X_y=True)
    X[::7, 0] = np.nan
    kind = np.where(X[:, 1] > 2, "p", "q")
    train = write_table("train.csv", X[::2], y[::2], kind=kind[::2])
    honest = write_table("honest.csv", X[1::2], y[1::2], kind=kind[1::2])
    labels = np.random.default_rng(0).permutation(np.append(y[1::2], [0, 1]))
    extreme = np.vstack([X[1::2], np.full(13, 1e9), np.full(13, -1e9)])
    spoiled = write_table("spoiled.csv", extreme, labels, kind=[*kind[1::2], "r", "s"])
    before, after = (
        run_experiment(
            {"dataset": {"path": train, "test_path": test}, **OPTIMISED, "protocol": {"trials": 2}},
            out=test + ".out",
        )
        for test in (honest, spoiled)
    )
    assert before.trials["params"].tolist() == after.trials["params"].tolist()
    assert before.details[0].feature_weights == after.details[0].feature_weights != {}
    shared = after.predictions[after.predictions["row"] < 89].reset_index(drop=True)
    assert shared[["predicted", "scores"]].equals(before.predictions[["predicted", "scores"]])


@pytest.mark.slow
def test_the_runner_scores_as_grid_search_cv_does():
    grid = {"C": [0.5, 8.0], "gamma": [0.03, 2.0], "l1_weight": [0.5, 2.0]}
    config = {
        "dataset": "wine",
        "preprocess": ["normalize", {"name": "subspace_weighting", "nu": {"tune": [0.1, 0.4]}}],
        "classifier": {"name": "svm", "distance": "reweighted_l1"}
        | {key: {"tune": values} for key, values in grid.items()},
        "protocol": {"trials": 1},
    }
    [task] = make_plan(load_experiment(config)).tasks
    X, y, split = task.dataset.features.to_numpy(), task.dataset.labels, task.split
    folds = inner_folds(y[split.train], None, split.seed)
    rows, candidates = Rows.of(task.dataset, split.train), task.method.space.grid()
    builder = Builder(task.method, context_for(task.dataset, split.seed))
    objective = Objective(task.metrics[0].metric(), task.dataset)
    ours = CandidateScorer(builder, rows, folds, objective)(candidates)

    names = {key: f"kernelsvm__{key}" for key in grid}
    names["subspace_weighting.nu"] = "subspaceweighting__nu"
    points = [{names[key]: [value] for key, value in each.items()} for each in candidates]
    pipeline = make_pipeline(
        MinMaxScaler(), SubspaceWeighting(), KernelSVM(distance="reweighted_l1")
    )
    theirs = GridSearchCV(pipeline, points, cv=folds).fit(X[split.train], y[split.train])
    np.testing.assert_allclose(ours, theirs.cv_results_["mean_test_score"], atol=1e-12)
    accuracy = run_experiment(config).trials["accuracy"].item()
    assert accuracy == theirs.score(X[split.test], y[split.test])


@pytest.mark.slow
def test_results_ignore_repetition_memory_and_the_other_methods():
    methods = {"a": OPTIMISED, "b": {"classifier": "averaged_perceptron"}}
    config = {"dataset": "iris", "methods": methods, "protocol": {"trials": 2}}
    first = run_experiment(config, out="first")
    run_experiment(config, out="again", memory="0.15MB", jobs=1)
    assert everything_but_time("first") == everything_but_time("again")
    alone = run_experiment({**config, "methods": {"b": methods["b"]}, "protocol": {"trials": 1}})
    ours = first.predictions.query("method == 'b' and trial == 0").reset_index(drop=True)
    assert ours.equals(alone.predictions)


def spy_on_search(kind):
    """The tuned value, the test rows, and each fit's value and rows, with the final fit last."""
    rows = np.arange(500)
    path = write_table("numbered.csv", np.c_[rows, rows % 2], rows % 2)
    log = Path(f"{kind}.log").resolve()
    skills = [0.3, 0.6, 0.1, 0.7, 0.0, 0.5, 0.2, 1.0, 0.4, 0.8, 0.15, 0.35]
    spy = {"name": "spy.Spy", "skill": {"tune": skills}, "log": str(log)}
    protocol = {"trials": 1, "search": kind}
    config = {"dataset": path, "preprocess": [], "classifier": spy, "protocol": protocol}
    results = run_experiment(config, out=kind, jobs=1)
    fits = [json.loads(line) for line in log.read_text().splitlines()]
    return json.loads(results.trials["params"].item()), set(results.predictions["row"]), fits


@pytest.mark.slow
def test_halving_finds_the_best_candidate_from_fewer_rows_and_no_test_row():
    whole_folds, work = {}, {}
    for kind in ("grid", "halving"):
        chosen, test_rows, [*tuning, (_, final_rows)] = spy_on_search(kind)
        assert chosen == {"skill": 1.0}
        assert set(final_rows) == set(range(500)) - test_rows
        assert all(set(rows) < set(final_rows) for _, rows in tuning)
        assert len({skill for skill, _ in tuning}) == 12
        whole_folds[kind] = {skill for skill, rows in tuning if len(rows) == 320}
        work[kind] = sum(len(rows) for _, rows in tuning)
    assert len(whole_folds["grid"]) == 12
    assert whole_folds["halving"] == {0.6, 0.7, 0.8, 1.0}
    assert work["halving"] < 0.75 * 12 * 5 * 320  # every candidate on every fold


def reference_predictions(X, y, test, optimised):
    """docs/reference/method.md's formulas at C = 1 and γ = 1 / features, in scikit-learn."""
    train = np.setdiff1d(np.arange(len(y)), test)
    filling = SimpleImputer(strategy="median", add_indicator=True)
    steps = [filling, MinMaxScaler()] + [SubspaceWeighting()] * optimised
    X = make_pipeline(*steps).fit(X[train], y[train]).transform(X)
    distances = cdist(X, X[train], "sqeuclidean")
    if optimised:
        class_means = pd.DataFrame(X[train]).groupby(y[train]).transform("mean").to_numpy()
        u = 1 / (np.abs(X[train] - class_means).mean(axis=0) + 0.1)
        distances += cdist(X, X[train], "cityblock", w=u / u.mean())
    gram = np.exp(-distances / X.shape[1])
    svm = SVC(kernel="precomputed", tol=1e-6).fit(gram[train], y[train])
    return svm.predict(gram[test]), svm.decision_function(gram[test])


@pytest.mark.slow
@pytest.mark.parametrize("method", ["plain", "optimised"])
def test_an_untuned_run_agrees_row_by_row_with_the_formulas(method):
    X, y = load_breast_cancer(return_X_y=True)
    X[::9, 0] = np.nan
    config = {
        "dataset": write_table("cancer.csv", X, y),
        "classifier": FIXED_SVM,
        "methods": {method: OPTIMISED if method == "optimised" else {}},
        "protocol": {"trials": 3},
    }
    results = run_experiment(config, jobs=1)
    assert len(results.trials) == 3
    for trial, accuracy in enumerate(results.trials["accuracy"]):
        ours = results.predictions[results.predictions["trial"] == trial]
        test = ours["row"].to_numpy()
        predicted, scores = reference_predictions(X, y, test, method == "optimised")
        assert ours["predicted"].astype(int).tolist() == predicted.tolist()
        np.testing.assert_allclose(ours["scores"].astype(float), scores, atol=0.005)
        assert accuracy == pytest.approx(np.mean(predicted == y[test]))
