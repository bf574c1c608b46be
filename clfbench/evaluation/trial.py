"""Run one trial: fit on the training rows, predict the test rows, and measure."""

import time
import warnings
from typing import Any

from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from clfbench.components.own_code import describe, importing
from clfbench.config.method import Method
from clfbench.evaluation.findings import findings
from clfbench.evaluation.fitting import fit_method
from clfbench.evaluation.identity import code_digest
from clfbench.evaluation.importance import permutation_importance
from clfbench.evaluation.measuring import as_json, measure, values_of
from clfbench.evaluation.rows import Rows
from clfbench.evaluation.splits import training_rows
from clfbench.evaluation.task import Answers, Record, Task
from clfbench.learn.clock import working_seconds

_LONGEST_MESSAGE = 500


def run_trial(task: Task) -> Record:
    """Run the task. What the method raises makes it fail, and what it warns of becomes a note."""
    start = time.perf_counter()
    try:
        with (
            importing(task.code_folder) as imports,
            warnings.catch_warnings(record=True) as caught,
            config_context(working_memory=task.cache_bytes / 2**20),
        ):
            if code_digest(task.paths_in_fit) != task.code:
                raise RuntimeError(
                    "This worker's code or library versions differ from those that started the "
                    "run. Install the same everywhere, and edit no code during a run."
                )
            caught.clear()
            warnings.simplefilter("always")
            record = _test(task, task.answers) if task.answers else _fit_and_test(task)
            if task.runs_foreign_code:
                record = record.model_copy(update={"code_used": imports.used()})
    except Exception as error:
        return Record(
            error=_one_line(describe(error)), seconds=round(time.perf_counter() - start, 4)
        )
    notes = [*record.details["notes"], *(_one_line(str(each.message)) for each in caught)]
    record.details["notes"] = list(dict.fromkeys(notes))[:10]
    if any(issubclass(each.category, ConvergenceWarning) for each in caught):
        record.details["converged"] = False
    return record


def _one_line(message: str) -> str:
    return " ".join(message.split())[:_LONGEST_MESSAGE]


def _test(task: Task, answers: Answers) -> Record:
    record = Record(
        params=answers.params,
        predicted=answers.outcome.predicted.tolist(),
        scores=as_json(answers.outcome.scores),
        details={"notes": []},
    )
    return measure(task, record, answers.outcome)


def _fit_and_test(task: Task) -> Record:
    assert isinstance(task.method, Method)
    dataset, split = task.dataset, task.split
    metrics = {choice.name: choice.metric() for choice in task.metrics}
    train, test = training_rows(dataset, split, task.protocol), Rows.of(dataset, split.test)
    fitted = fit_method(
        task.method,
        dataset,
        train,
        metrics=[*metrics.values()],
        protocol=task.protocol,
        seed=split.seed,
        threads=task.threads,
    )
    began, tested = working_seconds(), fitted.outcome(dataset, test)
    timing = {
        k: round(v, 4) for k, v in (fitted.timing | {"predict": working_seconds() - began}).items()
    }
    details: dict[str, Any] = {
        "n_features": fitted.n_features,
        "candidates": fitted.tuning.candidates,
        "tuner": fitted.tuning.tuner,
        "inner_folds": fitted.tuning.inner_folds,
        "grid_edges": fitted.tuning.grid_edges,
        "grid_directions": fitted.tuning.grid_directions,
        "tuned_for": fitted.tuned_for,
        "notes": fitted.notes,
        "timing": timing,
        **findings(task.method, fitted, dataset, train, test),
    }
    if task.training_scores:
        details["train"] = values_of(metrics, fitted.outcome(dataset, train))[0]
    if task.importance:
        first = metrics[task.metrics[0].name]
        details["importance"] = permutation_importance(fitted, dataset, test, first, split.seed)
    record = Record(
        seconds=round(sum(timing.values()), 4),
        params=fitted.params,
        predicted=tested.predicted.tolist(),
        scores=as_json(tested.scores),
        probabilities=as_json(tested.probabilities),
        details=details,
    )
    return measure(task, record, tested)


def warm_up(task: Task) -> None:
    """Import what the method needs, and compile its loops."""
    with importing(task.code_folder) as imports:
        code_digest(task.paths_in_fit)
        if isinstance(task.method, Method):
            task.method.learner.warm_up()
        if task.runs_foreign_code:
            imports.used()  # the first call reads the list of installed packages
