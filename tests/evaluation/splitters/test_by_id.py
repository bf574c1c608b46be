"""With an `id`, a row keeps its side of a split, and the gate pairs runs on shared rows."""

import json

import numpy as np
import pandas as pd
import pytest
from data_files import load
from hypothesis import given, settings
from hypothesis import strategies as st
from running import write_config

from clfbench import load_results, run_experiment
from clfbench.config.experiment import Protocol
from clfbench.evaluation.splits import make_splits

PROTOCOLS = [{}, {"test_size": 0.3}, {"test_size": 0.7}, {"folds": 3, "trials": 2}]


def customers(size=300):
    random = np.random.RandomState(0)
    x, noise, shop = random.normal(size=(3, 1000))[:, :size]
    columns = {"key": [f"c{at}" for at in range(size)], "x": x.round(4), "z": shop.round(4)}
    return pd.DataFrame(columns | {"y": np.where(3 * x + noise > 0, "stays", "goes")})


def sides(frame, protocol, **keys):
    """Return each split's training ids, in order, and its test ids."""
    dataset = load(frame.to_csv(index=False), id="key", label="y", **keys)
    splits = make_splits(dataset, Protocol(**protocol))
    return [(dataset.ids[each.train].tolist(), set(dataset.ids[each.test])) for each in splits]


@pytest.mark.slow
@pytest.mark.parametrize("protocol", [*PROTOCOLS, {"max_rows": 100, "train_rows": 30}], ids=str)
def test_the_order_of_the_file_changes_no_split(protocol):
    frame = customers()
    assert sides(frame.sample(frac=1, random_state=1), protocol) == sides(frame, protocol)


@pytest.mark.slow
@pytest.mark.parametrize("protocol", PROTOCOLS, ids=str)
@pytest.mark.parametrize("keys", [{}, {"group": "shop"}], ids=["rows", "groups"])
def test_rows_keep_their_sides_when_others_come_and_go(protocol, keys):
    frame = customers(400).assign(shop=np.arange(400) // 4)
    before, after = sides(frame[:300], protocol, **keys), sides(frame[50:], protocol, **keys)
    shared, shop = set(frame["key"][50:300]), frame.set_index("key")["shop"]
    for (train, test), (_, later_test) in zip(before, after, strict=True):
        assert test & shared == later_test & shared
        assert set(shop[train]).isdisjoint(shop[list(test)]) == bool(keys)


def test_five_holdouts_of_a_fifth_test_each_row_once_and_the_next_five_differ():
    tests = [test for _, test in sides(customers(), {"trials": 10})]
    for turn in (tests[:5], tests[5:]):
        assert sorted(key for test in turn for key in test) == sorted(customers()["key"])
    assert all(40 < len(test) < 80 for test in tests) and len(tests[0] & tests[5]) < 25


def test_no_release_moves_a_row():
    [(_, test)] = sides(customers(30), {"trials": 1})
    assert sorted(test) == ["c11", "c14", "c18", "c2", "c21", "c22", "c4", "c5", "c6", "c7"]


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.integers(1, 12), min_size=1, max_size=3), st.integers(0, 99))
def test_every_class_trains_and_is_tested_as_often_as_its_rows_allow(sizes, seed):
    labels = np.repeat(np.arange(len(sizes) + 2), [8, 8, *sizes])
    frame = customers(len(labels)).assign(y=labels)
    label, splits = frame.set_index("key")["y"], sides(frame, {"seed": seed})
    assert all(set(label[train]) == set(labels) for train, _ in splits)
    for at, size in enumerate(sizes, 2):
        tested = sum(at in set(label[list(test)]) for _, test in splits)
        assert tested == (min(size, 5) if size > 1 else 0)


def run(frame, folder, classifier=None, **keys):
    frame.to_csv("t.csv", index=False)
    config = write_config(
        dataset={"path": "t.csv", "label": "y", **(keys or {"id": "key"})},
        methods={"m": {"classifier": classifier or {"name": "logistic", "C": 1}}},
        metrics=["roc_auc"],
    )
    return run_experiment(config, out=folder, jobs=1)


@pytest.fixture
def gate(cli):
    def judge(*options):
        done = cli("compare", "new", "--against", "old", "--format", "json", *options)
        [row] = json.loads(done.out)["tables"][0]["rows"]
        return done.code, row

    return judge


@pytest.mark.slow
def test_a_sorted_file_gives_a_tuned_forest_the_same_scores(gate):
    forest = {"name": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 2}
    forest["max_depth"] = {"tune": [1, 3]}
    run(customers(100), "old", forest), run(customers(100).sort_values("x"), "new", forest)
    old, new = (load_results(folder).trials["roc_auc"].tolist() for folder in ("old", "new"))
    assert new == pytest.approx(old) and gate()[1]["result"] == "same"


@pytest.mark.parametrize("rows", [slice(0, 310), slice(10, 300)], ids=["more", "fewer"])
def test_the_gate_passes_ten_rows_more_or_fewer_on_the_rows_that_both_have(gate, rows):
    run(customers(), "old"), run(customers(310)[rows], "new")
    code, row = gate("--max-drop", 0.003)
    assert code == 0 and "on the rows whose id both runs have" in str(row)


def test_the_gate_fails_a_worse_model_on_a_changed_file(gate):
    run(customers(), "old"), run(customers(310).drop(columns="x"), "new")
    code, row = gate()
    assert (code, row["result"]) == (1, "worse")


def test_easy_new_rows_do_not_hide_a_worse_model(gate):
    frame = customers(1000)
    run(frame[:200], "old")
    new = frame.assign(x=frame["x"].where(frame.index >= 200, frame["z"]))
    run(new, "new")
    code, row = gate()
    assert (code, row["result"]) == (1, "worse") and row["new"] < 0.65


@pytest.mark.parametrize("changed", ["key", "y"])
def test_runs_that_share_few_ids_or_labels_are_not_paired(gate, changed):
    frame = customers()
    other = {"key": "d" + frame["key"], "y": frame["y"].map({"stays": "goes", "goes": "stays"})}
    run(frame, "old")
    run(frame.assign(**{changed: other[changed]}).drop(columns="x"), "new")
    code, row = gate()
    assert (code, row["result"]) == (2, "unjudged")
