"""Every column counts: free text, dates, tick boxes, and numbers in any units."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from methods import accuracy, fitted, planned, quick
from running import write_config
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.tree import DecisionTreeClassifier

from clfbench.components import registry
from clfbench.errors import InputError
from clfbench.learn.preprocessing.units import TreeUnits

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

RNG = np.random.RandomState(0)
N = 200
Y = np.arange(N) % 2
NOISE = RNG.normal(size=N).round(3)
WORDS = [["会议", "报告", "午餐", "明天"], ["免费", "中奖", "现金", "明天"]]
MESSAGES = ["".join(RNG.choice(WORDS[label], 5)) for label in Y]
TFIDF = "sklearn.feature_extraction.text.TfidfVectorizer"
BY_CHARACTER = {"name": TFIDF, "column": "message", "analyzer": "char"}
LEARNERS = [
    pytest.param(name, marks=[pytest.mark.slow] if name in ("auto", "adaptive_kernel") else [])
    for name in registry.CLASSIFIERS
    if name != "majority"
]


def table(keys=(), **columns):
    pd.DataFrame(columns).assign(label=Y).to_csv("rows.csv", index=False)
    return {"path": "rows.csv", "label": "label", **dict(keys)}


def messages(**more):
    return table({"text": ["message"]}, x=NOISE, message=MESSAGES, **more)


@pytest.mark.slow
@pytest.mark.parametrize("name", LEARNERS)
def test_every_classifier_reads_words_in_a_language_without_spaces(name):
    assert accuracy(messages(), quick(name)) > 0.9


@pytest.mark.parametrize("name", ["logistic", "svm", "tree", "boosting"])
def test_the_weekday_is_a_feature(name):
    days = 7 * RNG.randint(100, size=N) + np.where(
        Y, 5 + RNG.randint(2, size=N), RNG.randint(5, size=N)
    )
    dates = (np.datetime64("2024-01-01") + days).astype(str)
    assert accuracy(table({"dates": ["day"]}, x=NOISE, day=dates), quick(name)) > 0.9


@pytest.mark.parametrize("name", ["logistic", "svm", "knn", "tree", "boosting"])
def test_a_column_of_one_and_blank_keeps_its_signal(name):
    assert accuracy(table(x=NOISE, ticked=np.where(Y, 1, np.nan)), quick(name)) == 1


def test_useless_text_does_not_drown_the_numbers():
    letters = ["".join(RNG.choice(list("abcdefghij "), 30)) for _ in Y]
    assert accuracy(table({"text": ["t"]}, x=NOISE + 6 * Y, t=letters), quick("knn")) > 0.9


@pytest.mark.parametrize(
    ("steps", "advised"), [([], True), ([BY_CHARACTER], False), ([TFIDF], False)]
)
def test_text_is_advised_only_if_no_step_reads_the_column(steps, advised):
    plan = planned(table(x=NOISE, message=MESSAGES), quick("logistic"), preprocess=steps)
    assert any("under `text`" in note for note in plan.run.datasets["rows"].notes) == advised


@pytest.mark.parametrize(("steps", "noted"), [([], True), ([BY_CHARACTER], False)])
def test_a_test_files_new_texts_are_noted_only_if_they_are_categories(cli, steps, noted):
    for name, word in (("train", "old"), ("test", "new")):
        rows = "".join(f"{word}{at % 4},{at % 2}\n" for at in range(20))
        Path(f"{name}.csv").write_text(f"message,label\n{rows}")
    dataset = {"path": "train.csv", "test_path": "test.csv"}
    config = write_config(dataset=dataset, preprocess=steps, classifier=quick("logistic"))
    assert ("training never saw" in cli("run", config, "--dry-run").err) == noted


def test_a_step_is_given_its_column_as_text_after_the_steps_before_it():
    dataset = messages(gappy=np.where(NOISE > 1, np.nan, 5.0))
    steps = [{"name": "sklearn.impute.SimpleImputer", "strategy": "constant"}, BY_CHARACTER]
    method, train, _ = fitted(dataset, quick("logistic"), preprocess=steps)
    expected = TfidfVectorizer(analyzer="char").fit_transform(train.X["message"]).toarray()
    np.testing.assert_allclose(
        method.prepare(train.X).toarray(), np.c_[train.X[["x", "gappy"]].fillna(0), expected]
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "name"),
    [
        ([BY_CHARACTER], "lda"),
        ([{"name": TFIDF, "analyzer": "char"}], "logistic"),
        ([BY_CHARACTER, {"name": "sklearn.decomposition.TruncatedSVD", "n_components": 6}], "lda"),
        (["imblearn.over_sampling.SMOTE", BY_CHARACTER], "logistic"),
        (["standardize", "imblearn.over_sampling.SMOTE"], "logistic"),
        ([{"name": "sklearn.preprocessing.TargetEncoder", "column": "kind"}], "boosting"),
        (["sklearn.preprocessing.OrdinalEncoder"], "tree"),
        (["normalize", {"name": "characters", "column": "message"}], "perceptron"),
        (
            [
                {
                    "name": "sklearn.compose.ColumnTransformer",
                    "transformers": [["t", {"name": TFIDF, "analyzer": "char"}, "message"]],
                }
            ],
            "logistic",
        ),
        pytest.param(
            [{"name": "skrub.StringEncoder", "column": "message", "n_components": 5}],
            "boosting",
            marks=pytest.mark.skipif(not find_spec("skrub"), reason="needs skrub"),
        ),
    ],
)
def test_text_goes_together_with_other_steps(steps, name):
    dataset = messages(kind=RNG.choice(list("abc"), N))
    assert accuracy(dataset, quick(name), preprocess=steps) > 0.9


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"name": TFIDF, "column": "mesage"}, "Did you mean 'message'"),
        ({"name": TFIDF, "column": "x"}, "must name a text column"),
        ({"name": "sklearn.decomposition.PCA", "column": "message"}, "cannot read 'message'"),
        ({"name": "sklearn.preprocessing.FunctionTransformer", "column": "message"}, "numbers"),
        ({"name": "imblearn.over_sampling.SMOTE", "column": "message"}, "takes no `column`"),
    ],
)
def test_a_step_that_cannot_work_as_written_is_refused(step, message):
    with pytest.raises(InputError, match=message):
        fitted(messages(), "majority", preprocess=[step])


def test_a_vectorizer_must_be_told_which_of_two_texts_to_read():
    dataset = table({"text": ["a", "b"]}, a=MESSAGES, b=MESSAGES[::-1])
    with pytest.raises(InputError, match="`column` must name a text column"):
        fitted(dataset, "majority", preprocess=[TFIDF])


def test_thousands_of_words_are_not_made_dense():
    texts = [" ".join(f"w{row}x{at}" for at in range(20)) for row in range(N)]
    with pytest.raises(InputError, match="would make them dense"):
        fitted(table({"text": ["t"]}, t=texts), "lda", preprocess=[{"name": TFIDF, "column": "t"}])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "steps"), [("logistic", "standardize"), ("tree", []), ("lda", [BY_CHARACTER])]
)
def test_text_and_dates_travel_with_a_model_that_needs_no_trust(cli, name, steps):
    dataset = messages(day=(np.datetime64("2024-01-01") + np.arange(N)).astype(str))
    config = write_config(
        dataset=dataset | {"dates": ["day"]}, classifier=quick(name), preprocess=steps
    )
    assert cli("fit", config, "--model", "m.skops").code == 0
    Path("new.csv").write_text(
        "x,message,day\n0,现金中奖免费,2025-03-01\n0,午餐会议报告,\n", "utf-8"
    )
    assert cli("predict", "m.skops", "new.csv", "--out", "labels.csv").code == 0
    assert pd.read_csv("labels.csv")["predicted"].tolist() == [1, 0]


TREES = ["tree", "random_forest", "extra_trees", "boosting", "lightgbm", "xgboost", "catboost"]


@pytest.mark.slow
@pytest.mark.parametrize("name", TREES)
def test_trees_give_the_same_score_in_any_units(name):
    score = partial(accuracy, classifier=quick(name))
    x = (NOISE + 2 * Y).round(2)
    usual = score(table(x=x))
    assert usual > 0.7
    for other in (x * 1e-9, x * 1e45, x + 1.7e9):
        assert score(table(x=other)) == pytest.approx(usual, abs=0.03)


@settings(max_examples=15)
@given(st.integers(-200, 200), st.sampled_from([0.1, 5, 60]), st.booleans())
def test_a_tree_parts_all_values_whatever_their_size_and_spread(power, spread, as_sparse):
    X = np.exp(np.linspace(-1, 1, 40) * (0.1 if as_sparse else spread))[:, None] * 10.0**power
    X, y = sparse.csr_matrix(X) if as_sparse else X, np.arange(40) % 2
    changed = TreeUnits().fit(X).transform(X)
    assert DecisionTreeClassifier().fit(changed, y).score(changed, y) == 1


def test_ordinary_numbers_reach_a_tree_as_they_are():
    X = np.c_[NOISE, 1e6 * NOISE, np.where(Y, np.nan, 0.1 + 0.2), np.where(Y, 0.3, 0.1 + 0.2)]
    np.testing.assert_array_equal(TreeUnits().fit(X).transform(X), X)
