"""What each audience is shown."""

import json
from pathlib import Path

import numpy as np
import pytest
from running import write_config, write_table
from stored_runs import store_answers, store_run

from clfbench.analysis.selection import comparisons_of
from clfbench.report.assembly import build_document

LOGISTIC = {"name": "logistic", "C": 1}


def sections(audience, folder="r"):
    [part] = build_document(comparisons_of([Path(folder)]), audience)
    return {section.title: section for section in part.sections}


def suite(n_datasets, n_methods=5):
    random = np.random.default_rng(0)
    methods = {f"method{at}": 0.9 - 0.05 * at for at in range(n_methods)}
    scores = {
        f"dataset-{at}": {name: random.normal(mean, 0.01, 5) for name, mean in methods.items()}
        for at in range(n_datasets)
    }
    store_run("r", scores, also={"f1": scores})


@pytest.mark.slow
def test_the_main_job_prints_at_most_twenty_lines(cli):
    done = cli("run", "wine", "--jobs", 1)
    lines = (done.err + done.out).splitlines()
    assert len(lines) <= 20 and max(map(len, lines)) <= 80
    assert lines[-1] == "  clfbench fit wine --method rbf --model wine-rbf.skops"
    assert "tuned values" in cli("run", "wine", "--jobs", 1, "--verbose").out


def test_eight_datasets_fit_one_screen_and_answer_for_the_baseline(cli):
    suite(8)
    lines = cli("compare", "r").out.splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80
    assert "method0 beats method1, method2, method3 and method4 across the 8 datasets" in lines[-2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n_datasets", "titles"),
    [(5, set()), (7, {"Where each method wins"}), (8, {"Where each method wins", "Ranks"})],
)
def test_ranks_are_drawn_only_if_some_pair_could_differ(n_datasets, titles):
    suite(n_datasets)
    assert sections("page").keys() & {"Where each method wins", "Ranks"} == titles


def test_the_page_says_what_the_method_finds_in_counts():
    store_answers("r", {"d": {"m": [0, 2, 1, 3, 5]}}, rows=100)
    [counts] = sections("page")["In counts"].blocks
    assert counts.text == (
        "Of 1,000 rows like those tested, m flags 490 as “b”. It finds 470 of the 500 that really "
        "are, and raises 20 false alarms."
    )


def test_the_feature_weights_are_the_recommended_methods():
    wrong = {"d": {"poor": range(80), "good": range(5)}}
    store_answers("r", wrong, details={"feature_importances": {"x": 0.2, "y": 0.8}})
    [table] = sections("verbose")["Features"].blocks
    assert table.title == "d: feature weights of good" and table.rows[0][0].text == "y"


def test_a_segment_that_fails_is_named_and_a_small_one_is_not(cli):
    random = np.random.RandomState(0)
    y = (random.random(1500) < 0.3).astype(int)
    contract = np.select([np.arange(1500) < 200, np.arange(1500) < 206], ["long", "rare"], "short")
    x = 4 * y * (contract == "short") + random.normal(size=1500)
    ids = [f"c{at}" for at in range(1500)]
    write_table("a.csv", np.c_[x], y, contract=contract, customer=ids)
    dataset = {"path": "a.csv", "segments": ["contract"], "drop": ["contract"], "id": "customer"}
    config = write_config(dataset=dataset, classifier=LOGISTIC, metrics=["sensitivity"])
    done = cli("run", config, "--out", "r", "--jobs", 1, "--format", "json")
    [rows] = (t["rows"] for t in json.loads(done.out)["tables"] if t["name"] == "segments")
    assert {row["value"]: row["weak"] for row in rows} == {
        "long": True,
        "rare": False,
        "short": False,
    }
    [note] = sections("page")["Warnings"].blocks
    assert note.sentence.startswith("where contract is long, the sensitivity of logistic is")

    [mistakes] = sections("page")["Surest mistakes"].blocks
    lowest = np.flatnonzero(y)[np.argsort(x[y == 1])[:25]]
    assert {row[0].text for row in mistakes.rows} <= {ids[at] for at in lowest}


@pytest.mark.parametrize(("rare", "words"), [(2, "over all the classes"), (1, "never tested")])
def test_no_expected_score_leaves_a_class_out(cli, rare, words):
    y = np.repeat([0, 1, 2], [59, 59, rare])  # so that rounding gives the rare class no test row
    write_table("a.csv", np.c_[9 * (y == 1) + np.random.RandomState(0).normal(size=len(y))], y)
    config = write_config(dataset="a.csv", classifier=LOGISTIC, metrics=["f1_macro"])
    done = cli("run", config, "--jobs", 1, "--format", "json")
    scores, advice = json.loads(done.out)["tables"]
    assert scores["rows"][0]["mean"] > 0.75 and words in advice["notes"][0]
    assert advice["rows"][0]["expected"] == (None if rare == 1 else pytest.approx(2 / 3, abs=0.02))


def test_dry_run_says_what_is_stored_and_when_datasets_are_too_few(cli):
    config = write_config(dataset=["iris", "wine"], methods=["majority", "perceptron"])
    assert cli("run", config, "--set", "protocol.trials=2", "--jobs", 1).code == 0
    text = " ".join(cli("run", config, "--dry-run").out.split())
    assert "20 trials" in text and "8 are stored" in text
    assert "2 datasets are too few for a verdict across them. With 2 methods it takes 6." in text
    assert "are stored" not in cli("run", config, "--dry-run", "--fresh").out


def test_many_methods_are_ranked_a_line_each_and_programs_lose_nothing():
    suite(3, 16)
    brief, verbose = (sections(each)["Scores"].blocks[0] for each in ("brief", "verbose"))
    assert [[cell.text for cell in row[:3]] for row in brief.rows] == [
        [str(at + 1), f"method{at}", f"{at + 1}.00"] for at in range(16)
    ]
    assert [row[0].text for row in verbose.rows] == ["dataset-0", "dataset-1", "dataset-2"]
    assert list(brief.records()) == list(verbose.records())
