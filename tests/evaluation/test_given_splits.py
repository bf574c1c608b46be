"""A dataset's `split_column` and `splits_path`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from data_files import load, noted, refusal, save
from running import write_config
from sklearn.model_selection import PredefinedSplit, RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

from clfbench import load_results, run_experiment
from clfbench.config.experiment import Protocol
from clfbench.config.load import load_experiment
from clfbench.errors import InputError
from clfbench.evaluation.splits import make_splits, notes_on_splits, splitter_for

BAYES = {"preprocess": [], "classifier": "sklearn.naive_bayes.GaussianNB"}


def table(size=6, **columns):
    x = np.random.RandomState(0).normal(size=size).round(3)
    return pd.DataFrame({"x": x + np.arange(size) % 2, **columns, "y": ["a", "b"] * (size // 2)})


def text(size=6, **columns):
    return table(size, **columns).to_csv(index=False)


def splits_file(splits, name="splits.csv"):
    """Save {(trial, fold): (train, test)}."""
    lines = [
        f"{trial},{fold},{row},{part}\n"
        for (trial, fold), sides in splits.items()
        for part, rows in zip(("train", "test"), sides, strict=True)
        for row in rows
    ]
    return save("trial,fold,row,part\n" + "".join(lines), name)


def repeated_folds(size=60):
    made = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)
    pairs = made.split(table(size), table(size)["y"])
    return {divmod(at, 3): (a.tolist(), b.tolist()) for at, (a, b) in enumerate(pairs)}


def made(dataset, **protocol):
    return {
        (s.trial, s.fold): (sorted(dataset.rows[s.train]), sorted(dataset.rows[s.test]))
        for s in make_splits(dataset, Protocol(**protocol))
    }


def dependence(dataset):
    return splitter_for(dataset, Protocol())[1].dependence


def test_a_column_of_folds_gives_scikit_learns_predefined_splits():
    folds = [10, 2, 2, 10, -1, -1]
    dataset = load(text(fold=folds), split_column="Fold")
    expected = [(a.tolist(), b.tolist()) for a, b in PredefinedSplit(folds).split()]
    assert made(dataset) == {(0, 0): expected[0], (0, 1): expected[1]}
    assert dataset.feature_names == ("x",) and dependence(dataset) == "overlapping"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("set", "Train training TRAIN validation Test testing"),
        ("is_test", "0 0 0 0.0 1 1"),
        ("isTrain", "TRUE true True TRUE FALSE false"),
        ("test set", "no no no no yes yes"),
    ],
)
def test_a_column_of_train_and_test_is_a_fixed_split_with_several_seeds(name, cells):
    dataset = load(text(**{name: cells.split()}), split_column=name)
    assert made(dataset) == {(trial, 0): ([0, 1, 2, 3], [4, 5]) for trial in range(5)}
    assert dependence(dataset) == "same_rows"
    assert noted(dataset, "'validation' are training rows") == (name == "set")


@pytest.mark.parametrize(
    ("name", "cells", "words"),
    [
        ("latest", "0 0 0 0 1 1", "either could mark the test rows"),
        ("not_test", "0 0 0 0 1 1", "either could mark the test rows"),
        ("set", "train train train tset test test", "line 5: the split, column 'set', is 'tset'"),
        ("set", "train train train train val val", "line 6: the split, column 'set', is 'val'"),
        ("fold", "1 1 NA 2 2 2", "line 4: the split, column 'fold', is missing"),
        ("fold", "1 1 1 1 1 1", "is '1' in every row"),
    ],
)
def test_a_column_that_leaves_a_doubt_is_refused(name, cells, words):
    assert words in refusal(text(**{name: cells.split()}), split_column=name)


def test_a_file_gives_repeats_of_folds_and_trials_keeps_the_first():
    given = repeated_folds()
    dataset = load(text(60), splits_path=splits_file(given))
    assert made(dataset) == made(dataset, trials=9) == given
    assert made(dataset, trials=1) == {key: given[key] for key in given if key[0] == 0}
    protocol = Protocol(trials=9, folds=10)
    said = [n.sentence for n in notes_on_splits(dataset, protocol, make_splits(dataset, protocol))]
    assert said == [
        "its splits are given, so protocol.folds is not used",
        "protocol.trials is 9, so it runs 2 of its 2 given trials",
    ]


def test_max_rows_and_train_rows_move_no_row_to_the_other_side():
    given = repeated_folds()
    cut = made(load(text(60), splits_path=splits_file(given)), max_rows=30, train_rows=10)
    for key, (train, test) in cut.items():
        assert len(train) == 10 and set(train) < set(given[key][0])
        assert set(test) < set(given[key][1])
    assert sum(len(test) for _, test in cut.values()) == 2 * 30


@pytest.mark.parametrize(
    "content",
    [
        "row,part\n0,train\n1,train\n3,train\n4,train\n5,test\n2,test\n",
        "My splits\n\nPart;ROW\nTrain;0\nTrain;1\n\nTrain;3\nTrain;4\nTest;5\nTest;2\n",
        "id,row,part\nr0,9,train\nr1,9,train\nr3,9,train\nr4,9,train\nr5,9,test\nr2,9,test\n",
        "key,part\nr0,train\nr1,train\nr3,train\nr4,train\nr5,test\nr2,test\n",
        "@relation s\n@attribute type {TRAIN,TEST}\n@attribute rowid numeric\n"
        "@attribute repeat numeric\n@attribute fold numeric\n@data\n"
        "TRAIN,0,0,0\nTRAIN,1,0,0\nTRAIN,3,0,0\nTRAIN,4,0,0\nTEST,5,0,0\nTEST,2,0,0\n",
    ],
    ids=["plain", "typed", "id", "named id", "openml"],
)
def test_rows_are_counted_with_the_unlabelled_ones_or_found_by_id(content):
    data = table(key=[f"r{at}" for at in range(6)]).assign(y=[None, *"aabab"]).to_csv(index=False)
    dataset = load(data, id="key", splits_path=save(content, "splits.txt"))
    assert made(dataset, trials=1) == {(0, 0): ([1, 3, 4], [2, 5])}


@pytest.mark.parametrize(
    ("splits", "words"),
    [
        ({(0, 0): ([0, 1], [2, 1])}, "line 5: this row is in both parts of a split, here and at"),
        ({(0, 0): ([0, 1, 1], [2])}, "line 4: this row is twice in one part"),
        ({(0, 0): ([1, 2], [6])}, "line 4: table.csv has no row 6. Its data rows are counted from"),
        ({(0, 0): ([0, -1], [2])}, "line 3: column 'row' is '-1'"),
        ({(0, 0): ([0, 1.5], [2])}, "line 3: column 'row' is '1.5'"),
        ({(0, 0): ([0, 1], [2]), (0, 1): ([3, 4], [2])}, "line 7: another fold of this trial"),
        ({(0, 0): ([0, 1], [2]), (0, 1): ([3, 4], [])}, "line 5: the split that starts here"),
        ({(0, 0): ([0, 1], [2]), ("", 1): ([3, 4], [5])}, "line 5: column 'trial' is empty"),
        ({(0, "NA"): ([0, 1], [2])}, "line 2: column 'fold' is 'NA'"),
    ],
)
def test_a_wrong_file_of_splits_is_refused_with_the_line(splits, words):
    assert f"splits.csv, {words}" in refusal(text(), splits_path=splits_file(splits))


def test_splits_that_all_test_the_same_rows_are_judged_as_a_fixed_split():
    given = {(0, 0): ([0, 1], [4, 5]), (1, 0): ([1, 2], [4, 5])}
    dataset = load(text(), splits_path=splits_file(given))
    assert made(dataset) == given and dependence(dataset) == "same_rows"
    assert noted(dataset, "rows that no split of splits.csv names", "table.csv, line 5")


def test_a_split_may_not_part_a_group_or_train_on_the_future():
    data, forward = (
        text(of=[1, 1, 2, 2, 3, 3]),
        {(0, 0): ([0, 1], [2, 3]), (0, 1): ([2, 3], [4, 5])},
    )
    assert dependence(load(data, time="of", splits_path=splits_file(forward))) == "forward"
    assert len(made(load(data, group="of", split_column="of"))) == 3
    assert "line 2: this test row is earlier" in refusal(data, time="of", split_column="of")
    parted = splits_file({(0, 0): ([0, 1, 2], [3, 4])})
    assert "line 5: this test row's group" in refusal(data, group="of", splits_path=parted)


def test_a_split_with_one_class_to_train_on_is_refused():
    with pytest.raises(InputError, match="trains on fewer than two classes"):
        made(load(text(fold=[1, 2] * 3), split_column="fold"))


def test_copies_that_no_given_split_parts_void_nothing():
    rows = table(200, z=np.arange(200) * 0.37 % 1, fold=np.arange(200) % 5)
    together, parted = (pd.concat([rows, rows.assign(fold=(rows["fold"] + n) % 5)]) for n in (0, 1))
    for frame, voids in ((together, False), (parted, True)):
        notes = load(frame.to_csv(index=False), split_column="fold").notes
        assert any(note.voids for note in notes) == voids


def test_a_config_names_one_source_of_splits_and_says_what_it_ignores():
    source = {"path": "t.csv", "split_column": "fold"}
    with pytest.raises(InputError, match="`test_path` and `split_column` each give the splits"):
        load_experiment({"dataset": source | {"test_path": "u.csv"}})
    [note] = load_experiment({"dataset": source, "protocol": {"test_size": 0.3}}).notes
    assert "test_size is not used" in note
    again = load_experiment(load_experiment({"dataset": source}).resolved())
    assert not again.notes and not again.protocol.sets_trials


def test_a_run_on_given_splits_scores_as_scikit_learn_does(cli):
    Path("in").mkdir()
    given, frame = repeated_folds(), table(60)
    save(text(60), "in/t.csv"), splits_file(given, "in/s.csv")
    dataset = {"path": "t.csv", "splits_path": "s.csv"}
    config = write_config("in/c.yaml", dataset=dataset, methods={"bayes": BAYES})
    finished = cli("run", config, "--out", "out", "--jobs", 1)
    assert finished.code == 0 and "6 folds" in finished.out
    expected = cross_val_score(GaussianNB(), frame[["x"]], frame["y"], cv=list(given.values()))
    assert load_results("out").trials["accuracy"].tolist() == pytest.approx(expected)
    stored = json.loads(Path("out/run.json").read_text())
    assert stored["config"]["dataset"][0]["splits_path"] == "s.csv"


def test_init_keeps_the_given_splits(cli):
    save(text(60, fold=np.arange(60) % 3))
    assert cli("init", "table.csv", "--set", "split_column=fold").code == 0
    experiment = load_experiment("table.yaml")
    assert experiment.datasets[0].split_column == "fold"
    assert not (experiment.notes or experiment.protocol.folds or experiment.protocol.sets_trials)


@pytest.mark.slow
def test_a_given_folds_rows_have_no_part_in_its_tuning():
    honest = table(60, fold=np.arange(60) // 20)
    spoiled = honest.assign(x=honest["x"].mask((honest["fold"] == 0) & (honest.index > 4), 1e6))
    bayes = {"name": BAYES["classifier"], "var_smoothing": {"tune": [1e-9, 1, 100]}}
    config = {"dataset": {"path": "t.csv", "split_column": "fold"}, "classifier": bayes}
    scores = []
    for frame in (honest, spoiled):
        frame.to_csv("t.csv", index=False)
        scores.append(run_experiment(config, jobs=1).predictions.set_index("row")["scores"])
    before, after = scores
    assert before[:5].equals(after[:5]) and (before[20:] != after[20:]).all()
