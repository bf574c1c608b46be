"""What the baselines' tuning costs, and what its shortcuts do to accuracy.

    python benchmarks/baselines.py trial        # one on 7,043 rows, in fits of a plain forest
    python benchmarks/baselines.py grid_search  # against GridSearchCV, on 600 training rows
    python benchmarks/baselines.py accuracy     # `search: quick` against `search: grid`

Tables may be named after the part. Times are processor seconds on one thread, with the final fit.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from auto_tables import FIELD, ROWS, source
from measure import as_numbers, cpu_seconds, our_accuracy, our_fit, tasks_of
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from threadpoolctl import threadpool_limits

from clfbench.evaluation.building import Builder, context_for
from clfbench.learn.folds import inner_folds
from clfbench.learn.preprocessing.encoding import quickest_form, take

# A whole search also chooses the number of a forest's trees.
WHOLE = {"random_forest": {"name": "random_forest", "n_estimators": {"tune": [300, 100]}}}


def trial(tables=("telco-churn",)):
    methods = ["logistic", "random_forest", "boosting"]
    for table in tables:
        tasks, rows = tasks_of(dataset=source(table), methods=methods), []
        for task in tasks:
            plain = cpu_seconds(RandomForestClassifier().fit, *as_numbers(task)[:2])[0]
            rows.append([task.method.name, cpu_seconds(our_fit, task)[0], plain])
        times = pd.DataFrame(rows, columns=["method", "seconds", "plain"])
        fits = times.groupby("method", sort=False)["seconds"].mean() / times["plain"].mean()
        print(f"{table}: {fits.sum():.1f} fits of {times['plain'].mean():.2f} s")
        print(fits.round(1).to_string())


def with_grid_search(task):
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


def with_clfbench(task):
    return our_accuracy(task, our_fit(task))


def beside(peer, methods, tables, most_rows):
    """Train on `most_rows` or 60% of each table, and test on up to three times as many."""
    rows = []
    for table, method in product(tables, methods):
        used = min(ROWS[table], 4 * most_rows)
        protocol = {"trials": 1, "max_rows": used, "test_size": max(0.4, 1 - most_rows / used)}
        [ours], [whole] = (
            tasks_of(dataset=source(table), classifier=classifier, protocol=protocol | keys)
            for classifier, keys in [(method, {}), (WHOLE.get(method, method), {"search": "grid"})]
        )
        (our_time, our_score), (time, score) = map(
            cpu_seconds, (with_clfbench, peer), (ours, whole)
        )
        rows.append([method, our_time, time, 100 * our_score, 100 * score])
        print(table, method, *np.round(rows[-1][1:], 2), flush=True)
    found = pd.DataFrame(
        rows, columns=["method", "seconds", "peer's", "accuracy", "peer's accuracy"]
    )
    for name, own in [*found.groupby("method", sort=False), ("all", found)]:
        speed = own["peer's"].sum() / own["seconds"].sum()
        gain = own["accuracy"] - own["peer's accuracy"]
        print(f"{name}: {speed:.1f} times as fast, {gain.mean():+.2f} ± {gain.sem():.2f} points")


def grid_search(tables=("adult", "magic04", "spambase")):
    beside(with_grid_search, ["logistic", "knn", "random_forest", "boosting"], tables, 600)


def accuracy(tables=tuple(FIELD)):
    beside(with_clfbench, ["random_forest", "boosting"], tables, 600)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (trial, grid_search, accuracy)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    with threadpool_limits(1):
        parts[sys.argv[1]](*filter(None, [sys.argv[2:]]))
