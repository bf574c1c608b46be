import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from running import FIXED_SVM, awkward, write_config, write_table

from clfbench import load_results

ONCE = {"trials": 1}


def test_wine_then_compare(cli):
    done = cli("run", "wine")
    assert done.code == 0
    assert "rbf-optimised" in done.out
    assert "38.9" in done.out  # 14 of 36 test rows are of the commonest class
    assert "\x1b" not in done.out + done.err
    results = load_results("results/wine")
    assert list(results.trials) == [
        *("dataset", "method", "trial", "fold", "status", "accuracy", "f1_macro"),
        *("n_train", "n_test", "params", "seconds", "error"),
    ]
    assert len(results.predictions) == 4 * 5 * 36
    assert len({line.split for line in results.details}) == 5
    assert results.trials["accuracy"].mean() > 0.95
    assert "rq-optimised" in cli("compare").out


def test_dry_run_writes_nothing(cli):
    done = cli("run", "wine", "--dry-run", "--set", "protocol.trials=30")
    assert (done.code, "120 trials" in done.out) == (0, True)
    assert not Path("results").exists()


def test_errors_crashes_and_time_outs_do_not_stop_the_rest(cli):
    methods = {
        "raises": awkward(then="raise"),
        "crashes": awkward(then="crash"),
        "stuck": awkward(sleep=600),
        "fine": awkward(),
    }
    config = write_config(dataset="iris", methods=methods, protocol={"trials": 1, "timeout": 2})
    done = cli("run", config, "--jobs", "2", "--format", "json")
    assert done.code == 3
    assert json.loads(done.out)
    trials = load_results("results/c").trials
    assert trials["status"].tolist() == ["failed", "failed", "failed", "ok"]
    for error, cause in zip(trials["error"], ["it broke", "crashed", "Timed out"], strict=False):
        assert cause in error


def test_a_failed_expectation_exits_1(cli):
    keys = {"dataset": "iris", "classifier": "majority", "protocol": ONCE}
    assert cli("run", write_config(**keys, expect={"at_least": 0.3})).code == 0
    assert cli("run", write_config(**keys, expect={"at_least": 0.4})).code == 1


def test_a_metric_that_cannot_be_computed_is_missing_with_its_reason(cli):
    config = write_config(
        dataset="iris",
        classifier=FIXED_SVM | {"probability": False},
        metrics=["roc_auc", "brier", "f1"],
    )
    assert "gives no probabilities" in " ".join(cli("run", config).out.split())
    trials = load_results("results/c").trials
    assert trials[["brier", "f1"]].isna().all(axis=None)
    assert trials["roc_auc"].min() > 0.9


def test_notes(cli):
    X = np.random.default_rng(0).random((44, 2))
    X[:3, 0], X[20:40] = np.nan, X[10]
    path = write_table("d.csv", X, ["a", "b"] * 20 + ["c"] * 4, kind="p")
    done = cli("run", write_config(dataset=path, protocol=ONCE), "--verbose")
    for note in ("3 missing numbers", "1 text column", "tuned on 3 folds", "duplicate"):
        assert note in " ".join((done.err + done.out).split())


def test_the_iteration_cap_is_noted(cli):
    svm = FIXED_SVM | {"kernel": "polynomial", "max_iter": 1000}
    config = write_config(dataset="breast-cancer", preprocess=[], classifier=svm, protocol=ONCE)
    done = cli("run", config)
    assert (done.code, "iteration cap" in done.err) == (0, True)


def test_imported_estimators_are_tuned_nested_seeded_and_weighted_by_class_name(cli):
    tree = {"name": "sklearn.tree.DecisionTreeClassifier", "max_depth": "None"}
    methods = {
        "bagged": {"classifier": {"name": "sklearn.ensemble.BaggingClassifier", "estimator": tree}},
        "knn": {
            "preprocess": {"name": "sklearn.preprocessing.MinMaxScaler", "feature_range": [-1, 1]},
            "classifier": {
                "name": "sklearn.neighbors.KNeighborsClassifier",
                "n_neighbors": {"tune": [1000, 5]},
            },
        },
        "biased": {"classifier": FIXED_SVM | {"class_weight": {"2": 1e-6, "3": 1e-6}}},
    }
    config = write_config(dataset="wine", methods=methods, protocol=ONCE)
    assert [cli("run", config, "--out", out).code for out in "ab"] == [0, 0]
    results = load_results("a")
    assert results.predictions.equals(load_results("b").predictions)
    assert results.trials["params"][1] == '{"n_neighbors": 5}'
    assert set(results.predictions.query("method == 'biased'")["predicted"]) == {"1"}


FOREST = "sklearn.ensemble.RandomForestClassifier"
ONLY_LABELS = {"name": "awkward.Awkward", "sleep": {"tune": [0, 0.001]}}
WORDS = {"dataset": "words.csv", "classifier": "perceptron"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"classifier": "pathlib.Path"}, "pathlib.Path is not a classifier"),
        ({"classifier": "nowhere.Thing"}, "cannot be imported"),
        ({"classifier": FOREST[:-1]}, "Did you mean 'RandomForestClassifier'?"),
        ({"classifier": {"name": FOREST, "n_estimator": 5}}, "Did you mean 'n_estimators'?"),
        ({"classifier": {"name": FOREST, "n_estimators": [5, 9]}}, "write {tune: [...]}"),
        ({"classifier": "sklearn.svm.SVR"}, "is not a classifier"),
        ({"preprocess": FOREST}, "is not a transformer"),
        ({"classifier": {"name": "svm", "class_weight": {"x": 2}}}, "there is no class 'x'"),
        ({"metrics": ["f1"]}, "Name one as the dataset's `positive`"),
        ({"metrics": ["log_loss"], "classifier": ONLY_LABELS}, "has no predict_proba"),
        ({"preprocess": "characters"}, "there is no text column"),
        (WORDS, "'word' has 3,000 different values"),
        (
            WORDS | {"preprocess": ["characters", "sklearn.preprocessing.PowerTransformer"]},
            "would make them dense",
        ),
        (WORDS | {"preprocess": "characters", "classifier": "adaptive_kernel"}, "make them dense"),
    ],
)
def test_bad_input_is_found_before_any_fitting(cli, keys, message):
    rows = "".join(f"{chr(0x4E00 + i) * 3},{i % 2}\n" for i in range(3000))
    Path("words.csv").write_text(f"word,label\n{rows}", "utf-8")
    done = cli("run", "toy", write_config(**{"dataset": "iris"} | keys))
    assert (done.code, done.out) == (2, "")
    assert message in done.err
    assert not Path("results").exists()


def test_what_cannot_fit_is_refused_with_the_estimate(cli):
    done = cli("run", "breast-cancer", "--memory", "1MB")
    assert done.code == 2
    assert "needs about 2.2 MB, and --memory allows 1.0 MB. Set protocol.max_rows" in done.err


def test_toy_is_separated(cli):
    assert cli("run", "toy").code == 0
    results = load_results("results/toy")
    assert results.trials["accuracy"].tolist() == [1, 1, 1]
    assert sum(results.details[0].mistakes) == 5


def test_name_gender(cli, real_data):
    done = cli("run", "name-gender", "--set", "protocol.trials=1", "--set", "training_scores=false")
    assert done.code == 0
    results = load_results("results/name-gender")
    assert {line.n_features for line in results.details} == {9089}
    assert results.trials.set_index("method")["f1"]["averaged"] >= 0.875


def test_help_has_an_example_for_each_command_and_loads_no_heavy_library(cli):
    command = [sys.executable, "-X", "importtime", "-m", "clfbench", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not [name for name in ("numpy", "pydantic", "rich") if f" {name}\n" in done.stderr]
    names = [line.split()[0] for line in done.stdout.split("Commands:\n")[1].splitlines()]
    assert "run" in names
    for name in names:
        assert f"  clfbench {name}" in cli(name, "--help").out


def test_a_suite_run_in_parts_is_compared_as_one(cli):
    for name in ("majority", "perceptron"):
        config = write_config(f"{name}.yaml", dataset=["iris", "wine"], classifier=name)
        assert cli("run", config).code == 0
    [table] = json.loads(cli("compare", "results", "--format", "json").out)["tables"]
    assert {row["method"] for row in table["rows"]} == {"majority", "perceptron"}
