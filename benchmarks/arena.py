"""Write a config for TabArena's tasks, and its published results as a file for `--scores`.

python benchmarks/arena.py FOLDER arena
PYTHONPATH=benchmarks clfbench run arena/arena.yaml --out arena/run
clfbench compare arena/run --scores arena/published.csv

FOLDER holds TASK.csv.gz, with the columns `label` and `is_test`; tasks.json, which lists each
task's `categorical` columns; and published.csv, with `dataset`, `method` and `error`.
"""

import json
import sys
from pathlib import Path

import pandas as pd
import yaml
from sklearn.metrics import log_loss, roc_auc_score


def arena_error(actual, probabilities):
    """Return TabArena's error: 1 − AUC for two classes, and log loss for more."""
    if probabilities.shape[1] == 2:
        return 1 - roc_auc_score(actual, probabilities[:, 1])
    return log_loss(actual, probabilities, labels=range(probabilities.shape[1]))


def config(folder):
    tasks = json.loads((folder / "tasks.json").read_text("utf-8"))
    datasets = [
        {
            "name": name,
            "path": str(folder.resolve() / f"{name}.csv.gz"),
            "label": "label",
            "split_column": "is_test",
            "categorical": task["categorical"],
        }
        for name, task in tasks.items()
    ]
    return {
        "dataset": datasets,
        "classifier": "auto",
        "protocol": {"trials": 1},
        "metrics": [
            {"name": "arena.arena_error", "needs": "probabilities", "lower_is_better": True}
        ],
    }


if __name__ == "__main__":
    folder, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    (out / "arena.yaml").write_text(yaml.safe_dump(config(folder), sort_keys=False), "utf-8")
    published = pd.read_csv(folder / "published.csv", usecols=["dataset", "method", "error"])
    published.rename(columns={"error": "arena_error"}).to_csv(out / "published.csv", index=False)
