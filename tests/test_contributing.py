"""Each kind of built-in takes one module and one registry line, as CONTRIBUTING.md shows."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pages import ROOT, blocks_of
from sklearn.metrics import recall_score

from clfbench import load_results

LISTS = [Path("clfbench/components/registry.py"), Path("clfbench/report/assembly.py")]


@pytest.mark.slow
def test_a_classifier_a_metric_a_splitter_a_tuner_and_a_section_are_each_a_module_and_a_line():
    shutil.copytree(ROOT / "clfbench", "clfbench", ignore=shutil.ignore_patterns("*.nb?"))
    blocks = blocks_of("CONTRIBUTING.md")
    files = [block for block in blocks if block.file]
    patches = [block.text.splitlines() for block in blocks if block.language == "diff"]
    assert sum(block.language == "python" for block in files) == len(patches) == 5
    for block in files:
        assert not Path(block.file).exists()
        block.save()
    for place, added in patches:
        [path] = (each for each in LISTS if f"\n{place.strip()}\n" in each.read_text("utf-8"))
        lines = path.read_text("utf-8").split("\n")
        lines.insert(lines.index(place.strip()) + 1, added.removeprefix("+"))
        path.write_text("\n".join(lines), "utf-8")
    noise = np.random.RandomState(0).normal(size=(60, 2))
    rows = [f"{a + i % 2},{b},{'xyz'[i % 3]},{i % 2}\n" for i, (a, b) in enumerate(noise)]
    Path("sites.csv").write_text("a,b,site,label\n" + "".join(rows))

    done = subprocess.run(
        [sys.executable, "-m", "clfbench", "run", "added.yaml", "--jobs", "1"],
        env=os.environ | {"PYTHONPATH": str(Path.cwd())},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    assert "worst_recall (%)" in done.stdout and "The lowest score of a split" in done.stdout
    results = load_results("results/added")
    assert results.run.datasets["sites"].split == "each_group"
    assert all("alpha" in json.loads(params) for params in results.trials["params"])
    assert {details.candidates for details in results.details} == {5}  # of a grid of 4 × 2
    for fold, tested in results.predictions.groupby("fold"):
        assert set(tested["row"] % 3) == {fold}
        worst = recall_score(tested["actual"], tested["predicted"], average=None).min()
        assert results.trials["worst_recall"][fold] == pytest.approx(worst)
