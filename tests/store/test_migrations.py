"""Runs that earlier releases stored open whole, in today's form."""

import json
import shutil
from pathlib import Path

import pytest

from clfbench import load_results, run_experiment
from clfbench.notes import Note

STORED = Path(__file__).parent / "stored"
DUPLICATES = "{}% of test rows have a duplicate among the training rows"


def test_format_1_opens_whole():
    results = load_results(STORED / "format-1")
    assert results.trials["status"].tolist() == ["ok", "ok", "ok", "ok", "failed", "failed"]
    right = results.predictions.eval("actual == predicted")
    recomputed = right.groupby(
        [results.predictions[key] for key in ("method", "trial")], sort=False
    )
    assert recomputed.mean().tolist() == results.trials["accuracy"][:4].tolist()
    assert len(results.details[0].feature_weights) == 4
    assert results.details[2].mistakes


def test_what_can_be_known_is_filled_in():
    results = load_results(STORED / "format-1")
    searches = [(line.candidates, line.tuner) for line in results.details[::2]]
    assert searches == [(110, "grid"), (1, None), (None, None)]
    info, config = results.run.datasets["iris"], results.run.config
    assert (info.n_splits, info.dependence) == (2, "overlapping")
    assert (config["margin"], config["importance"]) == (None, False)
    assert (config["protocol"]["train_rows"], config["protocol"]["test_size"]) == (None, 0.06)


@pytest.mark.parametrize(
    ("stored", "weights"),
    [
        ({"notes": ["a", "b"], "warnings": {"leak": "b"}}, ["detail", "voids"]),
        ({"notes": [DUPLICATES.format(4.9), DUPLICATES.format(5.0)]}, ["detail", "voids"]),
        ({"notes": ["a feature gives the label away: 'x'"]}, ["voids"]),
    ],
)
def test_sentences_become_findings(stored, weights):
    file = Path(shutil.copytree(STORED / "format-1", "run"), "run.json")
    run = json.loads(file.read_text())
    run["datasets"]["iris"] |= stored
    file.write_text(json.dumps(run))
    info = load_results("run").run.datasets["iris"]
    assert [(note.subject, note.weight) for note in info.findings] == [("iris", w) for w in weights]
    assert (info.notes, list(info.warnings.values())) == (stored["notes"], stored["notes"][-1:])


def test_notes_and_warnings_are_written_from_the_findings():
    info = run_experiment({"dataset": "iris", "classifier": "majority"}).run.datasets["iris"]
    findings = [Note("leak", "iris", each, "voids") for each in "ab"] + [Note("x", "iris", "c")]
    stored = json.loads(info.model_copy(update={"findings": findings}).model_dump_json())
    assert (stored["notes"], stored["warnings"]) == (["a", "b", "c"], {"leak": "a; b"})
    assert type(info).model_validate(stored).findings == findings
