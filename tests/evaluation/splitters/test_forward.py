"""Splits of a dataset that has a `time`."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfbench.config.experiment import Protocol
from clfbench.config.source import Source
from clfbench.data.load import load_dataset
from clfbench.errors import InputError
from clfbench.evaluation.rows import Rows
from clfbench.evaluation.splits import make_splits, notes_on_splits
from clfbench.learn.folds import inner_folds

IRIS = load_dataset(Source(name="iris"))
IN_TURN = replace(IRIS, labels=np.arange(150) % 3, times=np.arange(150))


@pytest.mark.slow
@given(st.integers(0, 1000), st.integers(15, 150), st.integers(1, 5))
def test_every_split_trains_on_the_past_and_keeps_an_instant_whole(seed, instants, trials):
    times = np.random.RandomState(seed).randint(instants, size=150)
    dataset, protocol = replace(IRIS, times=times), Protocol(trials=trials)
    splits = make_splits(dataset, protocol)
    tested = np.concatenate([split.test for split in splits])
    assert len(set(tested)) == len(tested)
    assert splits[0].digest == make_splits(dataset, Protocol(trials=1))[0].digest
    for split in splits:
        assert times[split.train].max() < times[split.test].min()
        assert len(split.train) + len(split.test) == np.sum(times <= times[split.test].max())
        rows = Rows.of(dataset, split.train)
        folds = inner_folds(rows.y, rows.groups, 0, rows.times)
        assert folds
        assert all(rows.times[fit].max() < rows.times[held].min() for fit, held in folds)


def test_each_window_is_a_fifth_of_the_rows_up_to_its_end():
    sizes = [(len(s.train), len(s.test)) for s in make_splits(IN_TURN, Protocol(trials=3))]
    assert sizes == [(120, 30), (96, 24), (77, 19)]


@pytest.mark.parametrize(
    ("dataset", "protocol", "message"),
    [
        (IN_TURN, Protocol(folds=5), "Remove protocol.folds"),
        (
            replace(IN_TURN, times=np.arange(150) // 50),
            Protocol(),
            "instants for 5 trials, and allows 2",
        ),
        (replace(IRIS, times=np.arange(150)), Protocol(), "trial 4, .* row 1 .* row 50, has only"),
    ],
    ids=["folds", "few instants", "one class"],
)
def test_what_cannot_be_split_forward_is_named(dataset, protocol, message):
    with pytest.raises(InputError, match=message):
        make_splits(dataset, protocol)


def test_a_test_window_with_one_class_is_named():
    dataset, protocol = replace(IRIS, times=np.arange(150)), Protocol(trials=1)
    note, *_ = map(str, notes_on_splits(dataset, protocol, make_splits(dataset, protocol)))
    assert "row 121 to that of row 150, has only the class 'virginica'" in note
