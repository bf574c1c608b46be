"""The methods paragraph and the tables of settings say what a real run did, and nothing else."""

import re
from pathlib import Path

import numpy as np
import pytest
from stored_runs import store_run

from clfbench import run_experiment, shipped

TREE = {"name": "sklearn.tree.DecisionTreeClassifier", "max_depth": {"tune": [1, 2, 3]}}
METHODS = {"tree": {"classifier": TREE, "threshold": "tune"}, "guess": {"classifier": "majority"}}


@pytest.fixture
def written(cli):
    def write(*folders):
        done = cli("report", *folders, "--format", "latex")
        assert done.code == 0, done.err
        cited = {
            key
            for path in Path("report").rglob("*.tex")
            for keys in re.findall(r"\\cite{(.*?)}", path.read_text("utf-8"))
            for key in keys.split(",")
        }
        assert cited == set(re.findall(r"@\w+{(.*),", Path("report/references.bib").read_text()))
        return " ".join(Path("report/methods.tex").read_text("utf-8").split())

    return write


@pytest.mark.parametrize(
    ("keys", "protocol", "said", "unsaid"),
    [
        (
            {},
            {"trials": 3, "test_size": 0.25, "seed": 7, "max_rows": 1000},
            [
                r"3 stratified random splits (seed 7), with 25\%",
                "For tree we use grid search over 3 settings, scored on 5 inner folds",
                "For guess, nothing is searched",
                "For tree, the decision threshold is chosen on inner folds",
                "bayle2020",
            ],
            [" sample", "Holm", "Wilcoxon", "training labels", "one side"],
        ),
        (
            {"group": "day"},
            {"folds": 3, "trials": 2, "search": "random", "budget": 2},
            ["3-fold", "repeated 2 times", "a group stay on one side", "2012} over 2 settings"],
            ["grid search", "held out"],
        ),
        (
            {"time": "day"},
            {"trials": 2},
            [r"latest 20\% of the rows", "A further split"],
            ["random split"],
        ),
        (
            {"test_path": "rows.csv"},
            {"trials": 1, "max_rows": 50, "train_rows": 40, "label_noise": 0.1},
            ["fixed set", "50 rows for training", "at most 40", r"10\% of the"],
            ["nadeau2003"],
        ),
    ],
)
def test_the_paragraph_follows_the_protocol(written, keys, protocol, said, unsaid):
    noise = np.random.RandomState(0).normal(size=90)
    lines = [f"{x + 2 * (i % 2)},{i // 3},{i % 2}\n" for i, x in enumerate(noise)]
    Path("rows.csv").write_text("x,day,y\n" + "".join(lines))
    dataset = {"path": "rows.csv", "name": "wine", **keys}
    run_experiment({"dataset": dataset, "methods": METHODS, "protocol": protocol}, out="r", jobs=1)
    text = written("r")
    assert [words for words in said if words not in text] == []
    assert [words for words in unsaid if words in text] == []
    assert Path("report/figures/roc.pdf").exists()
    assert "dataset-wine" not in Path("report/references.bib").read_text()


def test_runs_with_different_protocols_are_each_described(written):
    store_run("r", {"d": {"a": [0.7, 0.8], "b": [0.8, 0.85]}, "e": {"a": [0.6, 0.7]}})
    store_run("s", {"d": {"c": [0.7, 0.8, 0.9]}})
    text = written("r", "s")
    assert "For a and b on d and on e, we draw 2 stratified" in text
    assert "For c on d, we draw 3 stratified" in text


def test_the_papers_run_gets_its_grids_datasets_and_tests(written):
    text = written(shipped.PAPER_RESULTS / "table3-tuned")
    assert all(key in text for key in ["holm1979", "bayle2020", "grid search over 110 settings"])
    methods, datasets = (
        Path(f"report/tables/{n}.tex").read_text() for n in ("methods", "datasets")
    )
    assert r"C $\in$ \{2$^{-5}$, 2$^{-3}$, \dots{}, 2$^{15}$\}" in methods
    assert r"wine~\cite{dataset-wine} & 178 & 13 & 3 & 39.9 & 142 & 36" in datasets
    assert Path("report/figures/accuracy-differences.pdf").read_bytes().startswith(b"%PDF")
