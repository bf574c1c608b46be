"""`reproduce`, and that its published output is still what the code gives."""

import json
from pathlib import Path

import pytest

from clfbench.config.load import load_experiment
from clfbench.data.load import load_dataset, source_for
from clfbench.paper.evidence import EXPERIMENTS, gather_evidence
from clfbench.paper.tables import paper_tables
from clfbench.report.document import document_of
from clfbench.report.render.records import render_json
from clfbench.shipped import PAPER_RESULTS
from clfbench.store.load import load_results
from clfbench.store.results import KEY_COLUMNS

# On another platform rounding may tip a tie in tuning. One row of iris is 3.3 points of a trial.
WORST_TRIAL, MEAN_TRIAL = 0.035, 0.001


def assert_agrees_with_published(folder):
    for name in EXPERIMENTS:
        ours, published = load_results(folder / name), load_results(PAPER_RESULTS / name)
        assert ours.methods == published.methods
        assert ours.run.config_path == published.run.config_path == f"paper/{name}"
        assert {d.split for d in ours.details} <= {d.split for d in published.details}
        both = ours.trials.merge(published.trials, on=list(KEY_COLUMNS))
        gaps = (both["accuracy_x"] - both["accuracy_y"]).abs()
        assert len(gaps.dropna()) == len(ours.trials) > 0
        assert gaps.max() <= WORST_TRIAL and gaps.mean() <= MEAN_TRIAL


def test_offline_it_does_the_rest_and_agrees_with_the_published_run(cli):
    done = cli("reproduce", "--trials", 2, "--jobs", 1, "--format", "json")
    assert done.code == 3
    assert "australian.dat" in done.err and "https://" in done.err
    folder = Path("results/paper")
    assert_agrees_with_published(folder)
    tables = {table["name"]: table["rows"] for table in json.loads(done.out)["tables"]}
    scored = {row["dataset"] for row in tables["table3-tuned"] if row["status"] == "ok"}
    assert scored == {"breast-cancer", "iris", "wine", "heart", "ilpd"}
    assert tables["verdicts"][0]["verdict"] == "no data"
    assert "| australian | no data |" in (folder / "tables.md").read_text(encoding="utf-8")
    for figure in ("figure2", "figure3"):
        assert (folder / f"{figure}.png").read_bytes().startswith(b"\x89PNG")
        assert b"<svg" in (folder / f"{figure}.svg").read_bytes()


def test_the_datasets_that_do_not_ship_agree_too(cli, real_data):
    for name in EXPERIMENTS:
        datasets = "[australian, user-knowledge]" if "ablation" in name else "australian"
        changes = ["--set", f"dataset={datasets}", "--set", "protocol.trials=1"]
        assert cli("run", f"paper/{name}", *changes, "--jobs", 1).code == 0
    assert_agrees_with_published(Path("results"))


def test_the_published_tables_and_verdicts_follow_from_the_published_runs(real_data):
    runs = [load_results(PAPER_RESULTS / name) for name in EXPERIMENTS]
    datasets = {name: load_dataset(source_for(name)) for name in runs[0].run.datasets}
    ours = json.loads(render_json(document_of(paper_tables(gather_evidence(runs, datasets)))))
    published = json.loads((PAPER_RESULTS / "tables.json").read_bytes())
    for table, stored in zip(ours["tables"], published["tables"], strict=True):
        assert table["rows"] == [pytest.approx(row, abs=0.002) for row in stored["rows"]]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_published_runs_are_whole_and_of_the_shipped_configs(name):
    run = load_results(PAPER_RESULTS / name).run
    assert run.complete and not run.unavailable
    # Through the loader, which fills in any key that is newer than the run.
    assert load_experiment(run.config).resolved() == load_experiment(f"paper/{name}").resolved()


def test_with_no_runs_compare_shows_the_papers(cli):
    done = cli("compare")
    assert done.code == 0
    assert "published run of the paper" in done.err
    assert "rbf-optimised" in done.out and "australian" in done.out
