import json

import pytest
from stored_runs import FAILED, store_run

from clfbench.analysis.selection import comparisons_of
from clfbench.report.assembly import build_document

TIMING = {"timing": {"tuning": 0.07, "fit": 0.02, "predict": 0.01}}


def time_table(run):
    [part] = build_document(comparisons_of([run.path]), "verbose")
    return next(each.blocks[0] for each in part.sections if each.title == "Running times")


def test_seconds_are_a_metric_and_are_split(cli):
    run = store_run("r", {d: {"slow": [0.9] * 3, "quick": [0.8] * 3} for d in "de"}, details=TIMING)
    run.trials.assign(seconds=[3, 3.1, 3.2, 0.1, 0.1, 0.1] * 2).to_csv("r/trials.csv", index=False)
    done = cli("compare", "r", "--metric", "seconds", "--format", "json")
    scores, times = json.loads(done.out)["tables"]
    assert scores["ranking"]["mean_ranks"] == {"slow": 2, "quick": 1}
    assert scores["rows"][1]["verdict"] == "better"
    parts = {"dataset": "d", "method": "quick", "seconds": 0.1, **TIMING["timing"]}
    assert times["rows"][1] == pytest.approx(parts)
    assert "seconds" not in cli("compare", "r", "--metric", "all").out
    assert cli("compare", "r", "--against", "r", "--metric", "seconds").code == 2


def test_it_sums_only_the_datasets_that_every_method_finished():
    both = {"a": [0.9], "b": [0.8]}
    scores = {"d": both, "e": both, "broken": {"a": [0.9], "b": [FAILED]}}
    table = time_table(store_run("r", scores, details=TIMING))
    assert [cell.text for cell in table.rows[0]] == ["a", "0.140", "0.040", "0.020", "0.200"]
    assert "leaves out broken" in table.notes[-1]


def test_a_run_that_stored_no_parts_has_only_the_total():
    table = time_table(store_run("r", {"d": {"a": [0.9]}}))
    assert [cell.text for cell in table.rows[0]] == ["a", "", "", "", "0.100"]
