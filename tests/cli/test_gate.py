"""`compare --against`."""

import json

import pytest
from stored_runs import FAILED, UNDEFINED, store_run

OLD = [0.90, 0.93, 0.90, 0.95, 0.91]
FAR_LOWER = [0.70, 0.72, 0.71, 0.74, 0.69]
A_BIT_LOWER = [0.92, 0.85, 0.91, 0.90, 0.91]  # by 0.02


@pytest.fixture
def gate(cli):
    def judge(*options, new="new", old="old"):
        done = cli("compare", new, "--against", old, "--format", "json", *options)
        return done.code, [row["result"] for row in json.loads(done.out)["tables"][0]["rows"]]

    return judge


@pytest.mark.parametrize(
    ("new", "options", "expected"),
    [
        ({"m": OLD}, [], (0, ["same"])),
        ({"m": [*OLD, 0.1]}, ["--max-drop", "0"], (0, ["same"])),
        ({"m": OLD, "added": OLD}, [], (0, ["same", "new"])),
        ({"m": A_BIT_LOWER}, [], (0, ["ok"])),
        ({"m": A_BIT_LOWER}, ["--max-drop", "0.02"], (0, ["ok"])),
        ({"m": A_BIT_LOWER}, ["--max-drop", "0.019"], (1, ["past max-drop"])),
        ({"m": FAR_LOWER}, [], (1, ["worse"])),
        ({"m": FAR_LOWER}, ["--max-drop", "0.5"], (1, ["worse"])),
        ({"renamed": OLD}, [], (1, ["missing", "new"])),
        ({"m": [*OLD[:4], FAILED]}, [], (1, ["missing"])),
        ({"m": [UNDEFINED] * 5}, [], (1, ["missing"])),
    ],
)
def test_outcomes(gate, new, options, expected):
    store_run("old", {"d": {"m": OLD}})
    store_run("new", {"d": new})
    assert gate(*options) == expected


def test_it_prints_which(cli):
    store_run("old", {"d": {"m": OLD}, "e": {"m": OLD}})
    store_run("new", {"d": {"m": FAR_LOWER}})
    text = " ".join(cli("compare", "new", "--against", "old").out.split())
    assert "m on d is significantly worse and m on e has gone missing" in text


def test_a_loss_that_falls_is_better(gate):
    store_run("old", {"d": {"m": OLD}}, metric="log_loss")
    store_run("new", {"d": {"m": FAR_LOWER}}, metric="log_loss")
    assert gate("--max-drop", "0.01") == (0, ["better"])
    assert gate(new="old", old="new") == (1, ["worse"])


def test_an_interrupted_run_does_not_pass(gate):
    store_run("old", {"d": {"m": OLD}})
    store_run("new", {"d": {"m": OLD[:2]}}, complete=False)
    assert gate() == (1, ["missing"])


def test_a_drop_that_cannot_be_tested_does_not_pass_quietly(gate):
    store_run("old", {"d": {"m": OLD}})
    store_run("new", {"d": {"m": FAR_LOWER}}, seed=1)
    assert gate() == (2, ["unjudged"])
    assert gate("--max-drop", "0.1") == (1, ["past max-drop"])
    assert gate("--max-drop", "0.5") == (0, ["ok"])
    assert gate(new="old", old="new") == (0, ["ok"])


def test_the_same_collapse_in_every_trial_is_caught(gate):
    actual = ["a", "b"] * 10
    store_run("old", {"d": {"m": [1.0] * 5}}, predictions={"d": {"m": [(actual, actual)] * 5}})
    store_run("new", {"d": {"m": [0.5] * 5}}, predictions={"d": {"m": [(actual, "a" * 20)] * 5}})
    assert gate() == (1, ["worse"])


def test_folders_of_runs_that_reuse_a_name_pair_by_run(gate):
    for side in ("old", "new"):
        store_run(f"{side}/one", {"d": {"m": OLD}})
        store_run(f"{side}/two", {"d": {"m": FAR_LOWER}})
    store_run("old/zero", {"d": {"m": OLD}})
    assert gate() == (1, ["same", "same", "missing"])


def test_old_runs_kept_inside_the_new_folder_do_not_stand_in(gate):
    store_run("new/baseline", {"d": {"m": OLD}})
    assert gate(old="new/baseline") == (1, ["missing"])
