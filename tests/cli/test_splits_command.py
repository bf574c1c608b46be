"""`clfbench splits`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import write_config, write_table
from sklearn.naive_bayes import GaussianNB

from clfbench import run_experiment
from clfbench.config.load import load_experiment
from clfbench.data.load import load_dataset
from clfbench.evaluation.splits import make_splits

BAYES = {"preprocess": [], "classifier": "sklearn.naive_bayes.GaussianNB"}


def table(path="t.csv", size=60, **more):
    """Write a table whose third row has no label."""
    X = np.random.RandomState(size).normal(size=(size, 2))
    labels = ["" if at == 2 else "ab"[at % 2] for at in range(size)]
    return write_table(path, X, labels, **more)


def written(folder="out/t"):
    data = pd.read_csv(f"{folder}/data.csv", index_col="row")
    return data, pd.read_csv(f"{folder}/splits.csv")


@pytest.mark.parametrize(
    ("keys", "protocol"),
    [
        ({}, {"trials": 2, "max_rows": 40, "train_rows": 20}),
        ({"id": "key"}, {"trials": 1, "folds": 2}),
        ({"test_path": "u.csv"}, {"trials": 1, "max_rows": 30}),
    ],
    ids=["samples", "ids", "test file"],
)
def test_a_model_trained_on_the_files_predicts_as_the_run_did(cli, keys, protocol):
    table(key=range(100, 160)), table("u.csv", 20, key=range(20))
    dataset = {"path": "t.csv", **keys, **({} if "id" in keys else {"drop": "key"})}
    config = write_config(dataset=dataset, methods={"m": BAYES}, protocol=protocol)
    assert cli("splits", config, "--out", "out").code == 0
    data, splits = written()
    assert data.index.is_unique and set(data.index) == set(splits["row"])
    assert list(data) == ["x0", "x1", "label"] and ("id" in splits) == ("id" in keys)
    stored = run_experiment(config, out="run", jobs=1).predictions.groupby(["trial", "fold"])
    for (_, split), (_, ours) in zip(splits.groupby(["trial", "fold"]), stored, strict=True):
        train, test = (data.loc[split["row"][split["part"] == p]] for p in ("train", "test"))
        model = GaussianNB().fit(train[["x0", "x1"]], train["label"])
        assert test.index.tolist() == ours["row"].tolist()
        assert model.predict(test[["x0", "x1"]]).tolist() == ours["predicted"].tolist()


@pytest.mark.parametrize("keys", [{"drop": "key"}, {"id": "key"}], ids=["rows", "ids"])
def test_the_file_of_splits_gives_them_again_as_a_splits_path(cli, keys):
    protocol = {"folds": 3, "trials": 2, "train_rows": 25}
    path = table(shop=np.arange(60) // 5, key=[f"=A{at}" for at in range(60)])
    dataset = {"path": path, "group": "shop", **keys}
    assert cli("splits", write_config(dataset=dataset, protocol=protocol), "--out", "o").code == 0
    again = load_experiment({"dataset": dataset | {"splits_path": "o/t/splits.csv"}})
    first, second = (
        [split.digest for split in make_splits(load_dataset(each.datasets[0]), each.protocol)]
        for each in (load_experiment("c.yaml"), again)
    )
    assert first == second and len(set(first)) == 6


def test_a_table_is_written_as_it_was_read_and_users_text_stays_text(cli):
    rows = ["1,5;=1+1;31.01.2024;a b;yes", "?;x;01.02.2024;@c d;=no()"] * 5
    Path("t.csv").write_text("\n".join(["row;=kind;day;words;y", *rows]))
    dataset = {"path": "t.csv", "name": "../up", "dates": "day", "text": "words"}
    assert cli("splits", write_config(dataset=dataset), "--out", "out").code == 0
    lines = Path("out/_._up/data.csv").read_text().splitlines()
    assert lines[0] == "row,row_,'=kind,day,words,y"
    assert {line.partition(",")[2] for line in lines[1:]} == {
        "1.5,'=1+1,2024-01-31,a b,yes",
        ",x,2024-02-01,'@c d,'=no()",
    }


def test_a_sparse_table_is_written_in_full(cli):
    Path("t.svm").write_text("1 1:0.5 3:2\n0 2:1\n" * 5)
    assert cli("splits", write_config(dataset={"path": "t.svm"}), "--out", "out").code == 0
    data = written()[0].drop_duplicates().to_numpy().tolist()
    assert sorted(data) == [[0, 1, 0, 0], [0.5, 0, 2, 1]]


def test_it_replaces_its_own_files_and_no_others(cli):
    config = write_config(dataset={"path": table()})
    assert [cli("splits", config, "--out", "out").code for _ in range(2)] == [0, 0]
    as_input = write_config("in.yaml", dataset={"path": "out/t/data.csv", "name": "t"})
    assert "left alone" in cli("splits", as_input, "--out", "out").err
    Path("out/t/splits.csv").write_text("mine")
    refused = cli("splits", config, "--out", "out")
    assert refused.code == 2 and Path("out/t/splits.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"protocol": {"label_noise": 0.1}}, "one table cannot hold"),
        ({"dataset": [{"path": "t.csv", "name": name} for name in "aA"]}, "share a folder"),
        ({"dataset": [{"path": "t.csv"}, {"path": "absent.csv"}]}, "absent.csv"),
    ],
)
def test_a_refusal_writes_nothing(cli, keys, words):
    done = cli("splits", write_config(**{"dataset": {"path": table()}, **keys}), "--out", "out")
    assert done.code == 2 and words in " ".join(done.err.split()) and not Path("out").exists()
