"""Score methods on the tables of auto_tables.py, on one thread. A finished trial is not run again.

python benchmarks/auto.py trials.csv auto lightgbm --band large --half "held back"
python benchmarks/auto.py trials.csv autogluon --python OTHER_VENV/bin/python --tables benefits

The splits are a run's own, with a fifth of the rows for testing. `seconds` is the processor time of
tuning and fitting. auto_summary.py turns the file into tables and a figure.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from auto_tables import HALF, ROWS, band, source
from measure import cpu_seconds, our_fit, take, tasks_of
from threadpoolctl import threadpool_limits

FAMILIES = ("kernel", "boosting", "forest", "linear")
COLUMNS = ("table", "method", "trial", "accuracy", "log_loss", "seconds", *FAMILIES)
CLASSIFIERS = {"autogluon": "majority"}  # only the split is used


def ours(task):
    seconds, fitted = cpu_seconds(our_fit, task)
    predict = getattr(fitted.pipeline, "predict_proba", fitted.pipeline.predict)
    answers = predict(take(task.dataset.features, task.split.test))
    return answers, seconds, getattr(fitted.classifier, "family_weights_", {})


def autogluon(task, python):
    features, split = task.dataset.features, task.split
    table = features.set_axis([f"x{place}" for place in range(features.shape[1])], axis=1)
    with tempfile.TemporaryDirectory() as folder:
        train = table.iloc[split.train].assign(label=task.dataset.labels[split.train])
        train.to_csv(Path(folder, "train.csv"), index=False)
        table.iloc[split.test].to_csv(Path(folder, "test.csv"), index=False)
        subprocess.run([python, Path(__file__).with_name("autogluon_peer.py"), folder], check=True)
        with np.load(Path(folder, "result.npz")) as result:
            return result["shares"], float(result["seconds"]), {}


def scores(labels, answers, seconds, weights):
    """`answers` are probabilities, or the classes of a method that has none, and so no log loss."""
    found = {"seconds": round(seconds, 2)} | {name: round(w, 2) for name, w in weights.items()}
    if answers.ndim == 2:
        right = np.maximum(answers[np.arange(len(labels)), labels], 1e-15)
        found["log_loss"], answers = round(-np.log(right).mean(), 5), answers.argmax(axis=1)
    return found | {"accuracy": round(np.mean(answers == labels), 5)}


def append(path, row):
    is_new = not path.exists()
    with path.open("a", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        if is_new:
            writer.writeheader()
        writer.writerow(row)


def run(path, method, table, trials, python):
    stored = pd.read_csv(path) if path.exists() else pd.DataFrame(columns=COLUMNS)
    done = set(stored.trial[(stored.table == table) & (stored.method == method)])
    classifier = CLASSIFIERS.get(method, method)
    protocol = {"trials": max(trials) + 1}
    for task in tasks_of(dataset=source(table), classifier=classifier, protocol=protocol):
        if task.split.trial in set(trials) - done:
            result = autogluon(task, python) if method == "autogluon" else ours(task)
            row = {"table": table, "method": method, "trial": task.split.trial}
            append(path, row | scores(task.dataset.labels[task.split.test], *result))
            print(*row.values(), flush=True)


def warm_up(method):
    """Load the libraries and the compiled solvers, so that no table pays for that."""
    if method != "autogluon":
        classifier, protocol = CLASSIFIERS.get(method, method), {"max_rows": 40}
        our_fit(tasks_of(dataset="breast-cancer", classifier=classifier, protocol=protocol)[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--tables", nargs="+", default=list(ROWS))
    parser.add_argument("--band", choices=["small", "middle", "large"])
    parser.add_argument("--half", choices=["choosing", "held back"])
    parser.add_argument("--trials", type=int, nargs="+", default=[1], help="their numbers, from 0")
    parser.add_argument("--python", help="of an environment that has AutoGluon")
    given = parser.parse_args()
    with threadpool_limits(1):
        for method in given.methods:
            warm_up(method)
        for table in given.tables:
            if given.band in (None, band(table)) and given.half in (None, HALF[table]):
                for method in given.methods:
                    run(given.file, method, table, given.trials, given.python)
