import csv
import io
import json

import pytest
from stored_runs import FAILED, UNDEFINED, store_run

from clfbench.cli.output import OutputFormat, print_run


@pytest.mark.parametrize(
    ("scores", "bounds", "held"),
    [
        ([0.7, 0.1], {"at_least": 0.4}, True),  # their mean is 0.39999999999999997
        ([0.7, 0.1], {"at_least": 0.41}, False),
        ([0.7, 0.1], {"at_least": 0, "at_most": 0.39}, False),
        ([0.7, FAILED], {"at_least": 0}, False),
        ([UNDEFINED] * 2, {"at_most": 1}, False),
        ([0.7, 0.1], {"at_least": 0, "dataset": "absent"}, False),
    ],
)
def test_expectations(capsys, scores, bounds, held):
    expect = [{"method": "m", "metric": "accuracy", "dataset": None, **bounds}]
    run = store_run("r", {"d": {"m": scores}}, config={"expect": expect})
    assert print_run([run], OutputFormat.table) is held
    assert ("FAILED" in capsys.readouterr().out) is not held


def test_a_near_miss_shows_enough_digits(capsys):
    expect = [{"method": "m", "at_least": 0.95}]
    print_run(
        [store_run("r", {"d": {"m": [0.949996]}}, config={"expect": expect})], OutputFormat.table
    )
    assert "0.949996" in capsys.readouterr().out


def test_several_runs_make_one_document_at_full_precision(capsys):
    expect = {"expect": [{"method": "m", "at_least": 0.1}]}
    runs = [store_run(name, {"d": {"m": [1 / 3] * 2}}, config=expect) for name in "xy"]
    print_run(runs, OutputFormat.json)
    tables = json.loads(capsys.readouterr().out)["tables"]
    names = ["scores", "expectations"] * 2 + ["recommendation", "recommendation"]
    assert [table["name"] for table in tables] == names
    assert tables[0]["rows"][0]["mean"] == 1 / 3
    print_run(runs, OutputFormat.csv)
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["run"], float(row["mean"])) for row in rows[::2]] == [("x", 1 / 3), ("y", 1 / 3)]


def test_training_scores_and_features(capsys):
    details = {"train": {"accuracy": 0.987}, "n_features": 9089}
    run = store_run("r", {"d": {"m": [0.8]}}, details=details, config={"training_scores": True})
    print_run([run], OutputFormat.table)
    assert "m 98.7 9,089" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("format", OutputFormat)
@pytest.mark.parametrize("datasets", ["d", "de"])
def test_a_run_interrupted_before_its_first_trial_prints(capsys, format, datasets):
    run = store_run("r", {name: {"a": [], "b": []} for name in datasets}, complete=False)
    assert print_run([run], format)
    assert "interrupted" in "".join(capsys.readouterr())


def test_programs_get_the_first_metrics_table_first(capsys):
    scores = {name: {"m": [0.8, 0.9]} for name in "de"}
    print_run([store_run("r", scores, also={"f1": scores})], OutputFormat.json)
    tables = json.loads(capsys.readouterr().out)["tables"]
    assert [table["metric"] for table in tables] == ["accuracy", "f1"]


@pytest.mark.slow
@pytest.mark.parametrize("format", OutputFormat)
@pytest.mark.parametrize("datasets", ["d", "de"])
def test_verbose_shows_the_candidates_and_the_threshold(capsys, format, datasets):
    scores, settings = {d: {"m": [0.8, 0.9]} for d in datasets}, {"m": {"threshold": "tune"}}
    run = store_run("r", scores, settings=settings, details={"candidates": 137})
    run.trials["params"] = ['{"threshold": 0.25}', '{"threshold": 0.5}'] * len(datasets)
    print_run([run], format, verbose=True)
    out = capsys.readouterr().out
    assert "137" in out and ("0.375" if format in ("csv", "json") else "0.25, 0.5") in out
