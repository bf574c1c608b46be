"""Four baselines against GridSearchCV: one thread, and the same candidates, rows and folds.

    python benchmarks/baselines.py              # 600 training and 1,800 test rows of each dataset
    python benchmarks/baselines.py --minute     # what five trials of those four and svm take

Times are processor seconds, with the final fit.
"""

import argparse
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measure import cpu_seconds, our_accuracy, our_fit, tasks_of
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from threadpoolctl import threadpool_limits

from clfbench.evaluation.building import Builder, context_for
from clfbench.learn.folds import inner_folds
from clfbench.learn.preprocessing.encoding import quickest_form, take

METHODS = ["logistic", "knn", "random_forest", "boosting"]


def plain_accuracy(task):
    builder = Builder(task.method, context_for(task.dataset, task.split.seed))
    steps = make_pipeline(*builder.steps(builder.first).estimators)
    pipeline = Pipeline([("prepare", steps), ("model", builder.classifier(builder.first))])
    space = task.method.space.dimensions
    points = [  # one by one, so that ties go the same way
        {f"model__{key}": [value] for key, value in zip(space, values, strict=True)}
        for values in product(*space.values())
    ]
    X, y = quickest_form(task.dataset.features), task.dataset.labels
    train, test = task.split.train, task.split.test
    search = GridSearchCV(pipeline, points, cv=inner_folds(y[train], None, task.split.seed))
    return search.fit(take(X, train), y[train]).score(take(X, test), y[test])


def beside_grid_search(datasets, trials):
    rows, protocol = [], {"trials": trials, "max_rows": 2400, "test_size": 0.75}
    for task in tasks_of(dataset=datasets, methods=METHODS, protocol=protocol):
        ours, fitted = cpu_seconds(our_fit, task)
        theirs, accuracy = cpu_seconds(plain_accuracy, task)
        rows.append([task.method.name, ours, theirs, our_accuracy(task, fitted), accuracy])
        print(task.dataset.name, *rows[-1], flush=True)
    table = pd.DataFrame(
        rows, columns=["method", "seconds", "theirs", "accuracy", "their accuracy"]
    )
    means = table.groupby("method", sort=False).mean() * [1, 1, 100, 100]
    means.loc["all four"] = means.mean() * [len(means), len(means), 1, 1]
    print(means.assign(ratio=means["theirs"] / means["seconds"]).round(2))


def five_trials():
    X, y = make_classification(1000, 20, n_informative=10, flip_y=0.05, random_state=0)
    with TemporaryDirectory() as folder:
        path = Path(folder, "generated.csv")
        pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(path, index=False)
        tasks = tasks_of(dataset={"path": str(path), "label": "label"}, methods=["svm", *METHODS])
    our_fit(tasks_of(dataset="iris")[0])  # loads the compiled solver
    seconds = pd.Series([cpu_seconds(our_fit, task)[0] for task in tasks])
    print(seconds.groupby(np.array([task.method.name for task in tasks])).sum().round(1))
    print(f"{seconds.sum():.0f} s in all, or {seconds.sum() / 2:.0f} s for each of two cores")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=["adult", "magic04", "spambase"])
    parser.add_argument("--trials", type=int, default=1)
    parser.add_argument("--minute", action="store_true")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        if arguments.minute:
            five_trials()
        else:
            beside_grid_search(arguments.datasets, arguments.trials)


if __name__ == "__main__":
    main()
