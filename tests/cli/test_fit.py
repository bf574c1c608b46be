from pathlib import Path

import numpy as np
import pytest
from data_files import CLEAN, save
from sklearn.datasets import load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from clfbench.models.file import open_model

TWO_BY_TWO = """
dataset: [iris, wine]
methods: {a: {classifier: majority}, b: {classifier: sklearn.naive_bayes.GaussianNB}}
"""


def fit(cli, config, *arguments):
    return cli("fit", save(config, "config.yaml"), "--model", "model.skops", *arguments)


def test_the_saved_svm_is_scikit_learns_at_the_tuned_values_on_all_rows(cli):
    done = fit(cli, "dataset: wine\nkernel: rbf\nclassifier: svm\nprotocol: {max_rows: 50}")
    assert (done.code, done.out) == (0, "")
    assert "all 178 rows are used" in done.err
    X, y = load_wine(return_X_y=True)
    peer = make_pipeline(MinMaxScaler(), SVC(**open_model(Path("model.skops"))[0].info.params))
    new = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (200, 13))
    np.savetxt("new.dat", new)
    expected = [str(label + 1) for label in peer.fit(X, y).predict(new)]
    assert cli("predict", "model.skops", "new.dat").out.split() == ["predicted", *expected]


def test_a_test_file_is_not_trained_on(cli):
    save("x,y\n1,a\n2,a\n3,b\n", "train.csv")
    save("x,y\n4,b\n5,b\n6,b\n", "test.csv")
    fit(cli, "dataset: {path: train.csv, test_path: test.csv}\nclassifier: majority")
    assert cli("predict", "model.skops", "test.csv").out.split() == ["predicted", *"aaa"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "several methods: a, b. Name one with --method"),
        (["--method", "c"], "has no method 'c'"),
        (["--method", "b"], "several datasets: iris, wine. Name one with --dataset"),
    ],
)
def test_one_method_and_one_dataset_must_be_chosen(cli, arguments, words):
    done = fit(cli, TWO_BY_TWO, *arguments)
    assert (done.code, Path("model.skops").exists()) == (2, False)
    assert words in done.err


def test_it_replaces_a_model_but_no_other_file(cli):
    for method in "ab":
        assert fit(cli, TWO_BY_TWO, "--method", method, "--dataset", "iris").code == 0
    assert open_model(Path("model.skops"))[0].info.method == "b"
    save(CLEAN, "model.skops")
    assert fit(cli, TWO_BY_TWO, "--method", "a", "--dataset", "iris").code == 2
    assert Path("model.skops").read_bytes() == CLEAN.encode()


def test_a_failed_fit_exits_3_and_keeps_the_old_model(cli):
    fit(cli, "dataset: iris\nclassifier: majority")
    before = Path("model.skops").read_bytes()
    negative = (
        "dataset: iris\npreprocess: [standardize]\nclassifier: sklearn.naive_bayes.MultinomialNB"
    )
    done = fit(cli, negative)
    assert (done.code, Path("model.skops").read_bytes()) == (3, before)
    assert "Negative values" in done.err


@pytest.mark.parametrize(
    "method",
    [
        "classifier: {name: sklearn.ensemble.RandomForestClassifier, n_estimators: 3}",
        "classifier: {name: sklearn.ensemble.HistGradientBoostingClassifier, max_iter: 3}",
        "classifier: {name: sklearn.neighbors.KNeighborsClassifier}",
        "classifier: adaptive_kernel",
        "classifier: perceptron\npreprocess: [{name: sklearn.feature_selection.SelectKBest, k: 2}]",
    ],
)
def test_usual_estimators_open_with_no_trust_asked(cli, method):
    assert fit(cli, f"dataset: iris\n{method}").code == 0
    assert cli("predict", "model.skops", save("5,3.4,1.4,0.2")).out == "predicted\nsetosa\n"


def test_a_users_own_estimator_must_be_trusted_by_name(cli, monkeypatch):
    save("from sklearn.naive_bayes import GaussianNB\nclass Own(GaussianNB): pass\n", "own_nb.py")
    monkeypatch.syspath_prepend(Path.cwd())
    assert "--trust own_nb.Own" in fit(cli, "dataset: iris\nclassifier: own_nb.Own").err
    command = ["predict", "model.skops", save("5,3.4,1.4,0.2")]
    assert cli(*command).code == 2
    assert cli(*command, "--trust", "own_nb.Own").out == "predicted\nsetosa\n"
