"""One method fitted in this process, with settings that are quick and need no tuning."""

from clfbench.components.own_code import importing
from clfbench.config.load import load_experiment
from clfbench.evaluation.fitting import fit_method
from clfbench.evaluation.rows import Rows
from clfbench.execution.plan import make_plan

_FOREST = {"n_estimators": 9, "max_features": 0.5, "min_samples_split": 5}
QUICK = {
    "svm": {"C": 10, "gamma": 0.2},
    "logistic": {"C": 1},
    "lda": {"shrinkage": 0.1},
    "naive_bayes": {"var_smoothing": 0.01},
    "knn": {"p": 2, "n_neighbors": 5, "weights": "uniform"},
    "tree": {"ccp_alpha": 0.01},
    "random_forest": _FOREST,
    "extra_trees": _FOREST,
    "boosting": {"max_iter": 8, "max_leaf_nodes": 4, "min_samples_leaf": 5},
    "mlp": {"max_iter": 20, "alpha": 1, "learning_rate_init": 0.01},
    "lightgbm": {"n_estimators": 8, "num_leaves": 4, "min_child_samples": 5},
    "xgboost": {"n_estimators": 8, "max_depth": 2, "learning_rate": 0.3},
    "catboost": {"iterations": 8, "depth": 2},
}


def quick(name, **more):
    return {"name": name, **QUICK.get(name, {}), **more}


def planned(dataset, classifier, **keys):
    config = {"dataset": dataset, "classifier": classifier, "protocol": {"trials": 1}, **keys}
    return make_plan(load_experiment(config))


def fitted(dataset, classifier, **keys):
    """Return the fitted method of the first trial, its training rows and its test rows."""
    (task,) = planned(dataset, classifier, **keys).tasks
    train, test = (Rows.of(task.dataset, rows) for rows in (task.split.train, task.split.test))
    metrics = [each.metric() for each in task.metrics]
    with importing(task.code_folder):
        method = fit_method(
            task.method,
            task.dataset,
            train,
            metrics=metrics,
            protocol=task.protocol,
            seed=task.split.seed,
        )
    return method, train, test


def accuracy(dataset, classifier, **keys):
    method, _, test = fitted(dataset, classifier, **keys)
    return (method.classifier.predict(method.prepare(test.X)) == test.y).mean()
