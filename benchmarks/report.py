"""How long `compare` and `report` take, beside reading the same run.

    python benchmarks/report.py [FOLDER]

The stored runs are made up: 8 methods and 5 trials, with probabilities and importances. FOLDER
keeps them, and the page. Times are processor seconds, after the imports; each job includes its
own reading.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax

from clfbench import load_results
from clfbench.analysis.runs.method_results import results_by_method
from clfbench.analysis.selection import Choices, comparisons_of
from clfbench.components import registry
from clfbench.evaluation.metrics.outcome import Outcome
from clfbench.report.assembly import build_document
from clfbench.report.render.html import render_html
from clfbench.report.render.terminal import render_terminal

METHODS = "logistic lda naive_bayes knn random_forest boosting mlp svm".split()  # noqa: SIM905
METRICS, TRIALS = ["roc_auc", "accuracy"], 5
COLUMNS = [f"column_{i}" for i in range(20)]


def store(folder, class_counts, rows):
    """One dataset for each count of classes. The methods are nearly equal, so none is dropped."""
    random, trials, details, predictions, datasets = np.random.default_rng(0), [], [], [], {}
    for at, k in enumerate(class_counts):
        name, y = f"dataset-{at}", np.arange(rows) % k
        classes = np.array([f"class {i}" for i in range(k)])
        datasets[name] = {
            "checksum": name,
            "classes": classes.tolist(),
            "class_counts": np.bincount(y).tolist(),
            "positive": classes[1] if k == 2 else None,
            "feature_names": COLUMNS,
            "split": "holdout",
        }
        tests = [np.sort(random.permutation(rows)[: rows // 5]) for _ in range(TRIALS)]
        for place, method in enumerate(METHODS):
            signal = 1.5 * np.eye(k)[y] + random.normal(size=(rows, k))
            for trial, test in enumerate(tests):
                key = {"dataset": name, "method": method, "trial": trial, "fold": 0}
                scores = softmax(signal[test] + 0.3 * random.normal(size=(len(test), k)), axis=1)
                outcome = Outcome(y[test], scores.argmax(axis=1), k, None, scores.round(6))
                values = {each: registry.metric(each).compute(outcome) for each in METRICS}
                sizes = {"n_train": rows - len(test), "n_test": len(test)}
                seconds = 0.1 * 2**place
                rest = {"params": "{}", "seconds": seconds, "error": ""}
                trials.append(key | {"status": "ok"} | values | sizes | rest)
                losses = random.exponential(0.2 / np.arange(1, 21)).tolist()
                details.append(
                    key
                    | {"split": str(trial), "majority": {"roc_auc": 0.5, "accuracy": 1 / k}}
                    | {"timing": {"tuning": 0, "fit": seconds, "predict": 0}}
                    | {"importance": dict(zip(COLUMNS, losses, strict=True))}
                )
                labels = {"actual": classes[y[test]], "predicted": classes[outcome.predicted]}
                texts = list(map(json.dumps, outcome.scores.tolist()))
                predictions.append(pd.DataFrame(key | {"row": test, **labels, "scores": texts}))
    methods = {
        name: {"preprocess": [], "kernel": None, "classifier": {"name": name}} for name in METHODS
    }
    config = {"methods": methods, "metrics": METRICS, "protocol": {"test_size": 0.2}}
    run = {"format_version": 1, "name": folder.name, "config": config, "versions": {}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "run.json").write_text(json.dumps(run | {"datasets": datasets}))
    (folder / "details.jsonl").write_text("\n".join(map(json.dumps, details)))
    pd.DataFrame(trials).to_csv(folder / "trials.csv", index=False)
    pd.concat(predictions).to_csv(folder / "predictions.csv", index=False)


def seconds(function, *arguments):
    """The least of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def read(folder):
    assert all(each.predictions for each in results_by_method(load_results(folder)).values())


def compare(folder, metric):
    render_terminal(build_document(comparisons_of([folder], Choices([metric])), "brief"))


def report(folder):
    page = render_html(build_document(comparisons_of([folder]), "page"))
    folder.with_suffix(".html").write_bytes(page.encode())


def main(folder):
    store(long := folder / "long", [2], 30_000)
    store(wide := folder / "wide", [2] * 18 + [3, 3, 3, 4, 4, 6, 7, 8, 10, 10, 26, 30], 1000)
    reading = {each: seconds(read, each) for each in (long, wide)}
    jobs = {f"compare in {metric}, 30,000 rows": (compare, long, metric) for metric in METRICS}
    for name, (job, run, *more) in (jobs | {"report, 30 datasets": (report, wide)}).items():
        taken = seconds(job, run, *more)
        print(f"{name}: {taken:.1f} s, {taken / reading[run]:.1f} times as long as reading")
    print(f"the page has {wide.with_suffix('.html').stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
