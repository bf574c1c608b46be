"""Dropping candidates, and scoring in threads, never change what is chosen."""

import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import config_context, get_config
from sklearn.datasets import make_classification

from clfbench.config.load import load_experiment
from clfbench.evaluation.building import Builder, context_for
from clfbench.evaluation.memory_budget import share_cores
from clfbench.evaluation.rows import Rows
from clfbench.evaluation.tuning.objective import Objective
from clfbench.evaluation.tuning.racing import ScoreSheet, race
from clfbench.evaluation.tuning.scorer import CandidateScorer
from clfbench.evaluation.tuning.threads import in_threads
from clfbench.execution.plan import make_plan
from clfbench.learn.folds import inner_folds


def raced(table, at_once=1):
    sheet, places = ScoreSheet(*table.shape, highest=1.0), np.arange(len(table))
    batch = places // 2

    def score(wanted, folds):
        for fold in folds:
            needed = np.isin(batch, batch[wanted])
            sheet.scores[needed, fold], sheet.known[needed, fold] = table[needed, fold], True

    race(sheet, batch, score, at_once)
    return sheet


def winners(table):
    """By the rule in the docs, written out plainly."""
    alive = {at: row for at, row in enumerate(table) if -np.inf not in row}
    totals = dict.fromkeys(alive, 0.0)
    for fold in range(table.shape[1]):
        defined = [row[fold] for row in alive.values() if not np.isnan(row[fold])]
        for at, row in alive.items():
            totals[at] += min([0, *defined]) if np.isnan(row[fold]) else row[fold]
    return [at for at, total in totals.items() if total == max(totals.values())]


VALUES = st.sampled_from([1.0] * 6 + [0.75] * 4 + [0.5, 0.25, 0.0, -1.0, np.nan, -np.inf])


@pytest.mark.slow
@settings(max_examples=100, derandomize=True, deadline=None)
@given(arrays(float, st.tuples(st.integers(1, 9), st.integers(1, 5)), elements=VALUES))
def test_the_winner_and_its_ties_are_the_same_as_with_every_score(table):
    alone, in_pairs = raced(table), raced(table, at_once=2)
    assert winners(alone.scores) == winners(in_pairs.scores) == winners(table)
    assert (alone.in_contention() == in_pairs.in_contention()).all()
    assert alone.known[alone.in_contention()].all()


def test_a_hopeless_candidate_is_dropped_and_one_that_could_tie_is_not():
    table = np.array([[1, 1, 1, 1, 0.5], [0.5, 1, 1, 1, 1], [0.25, 1, 1, 1, 1]])
    assert raced(table.repeat(2, axis=0)).known.sum(axis=1)[::2].tolist() == [5, 5, 1]


def scorer_of(threads=1, **config):
    task = make_plan(load_experiment(config | {"protocol": {"trials": 1}})).tasks[0]
    rows = Rows.of(task.dataset, task.split.train)
    builder = Builder(task.method, context_for(task.dataset, 0), rows)
    objective = Objective(task.metrics[0].metric(), task.dataset)
    scorer = CandidateScorer(builder, rows, inner_folds(rows.y, None, 0), objective, threads)
    return scorer, task.method.space.grid()


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["accuracy", "mcc", "roc_auc", "brier", "log_loss"])
def test_the_candidates_that_stay_have_the_scores_of_a_whole_search(metric):
    tree = {"name": "tree", "ccp_alpha": {"tune": [0.9, 0.01, 0.0, 0.5]}}  # two never split
    (whole, grid), (quick, _) = (
        scorer_of(dataset="iris", classifier=tree, metrics=[metric]) for _ in range(2)
    )
    exact = whole(grid)
    quick.decide_among(grid)
    stayed = ~np.isnan(quick.scores())
    assert quick.best() == whole.best()
    assert (quick.scores()[stayed] == exact[stayed]).all()
    assert metric == "log_loss" or not stayed.all()


@pytest.fixture
def path(tmp_path):
    X, y = make_classification(1600, 4, class_sep=2, random_state=0)
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(tmp_path / "d.csv", index=False)
    return tmp_path / "d.csv"


@pytest.mark.parametrize("threads", [1, 10])
def test_a_batch_fails_as_a_whole_with_or_without_threads(path, threads):
    kernel = {"name": "polynomial", "gamma": {"tune": [1, 1e20]}}
    svm = {"name": "svm", "C": 1}
    scorer, grid = scorer_of(threads, dataset=str(path), classifier=svm, kernel=kernel)
    scorer.decide_among(grid)
    with pytest.raises(ValueError, match="overflow"):
        scorer.best()


def test_threads_give_the_same_scores_to_the_bit(path):
    svm = {"name": "svm", "C": {"tune": [0.01, 0.1, 4]}}
    kernel = {"name": "rbf", "gamma": {"tune": [1e-6, 1e-5, 1]}}
    found = []
    for threads in (1, 2):
        scorer, grid = scorer_of(threads, dataset=str(path), classifier=svm, kernel=kernel)
        assert scorer.threads == threads
        scorer.decide_among(grid)
        assert scorer.best() == grid[scorer.scores().round(12).argmax()]
        found.append(scorer.scores().tolist())
    assert found[0] == found[1]


def test_threads_overlap_keep_the_memory_setting_and_pass_an_error_on():
    meet = threading.Barrier(2, timeout=60)

    def call():
        meet.wait()
        return get_config()["working_memory"]

    with config_context(working_memory=7):
        assert dict(in_threads(enumerate([call] * 4), 2)) == dict.fromkeys(range(4), 7)
    with pytest.raises(ZeroDivisionError):
        list(in_threads([(0, lambda: 1 / 0)], 2))


@given(*(st.integers(1, most) for most in (1000, 16, 20, 1000)))
def test_workers_and_their_threads_keep_within_the_cores_and_the_budget(spare, cores, trials, need):
    workers, threads, cache = share_cores(need + spare, cores, trials, need)
    assert 1 <= workers <= trials and 1 <= workers * threads <= cores
    assert workers * threads * (need + cache) <= need + spare
