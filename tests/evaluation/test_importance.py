"""Permutation importance."""

import numpy as np
import pytest
from running import write_table
from sklearn.datasets import dump_svmlight_file

from clfbench import run_experiment

RNG = np.random.RandomState(0)
X, COLOURS = RNG.normal(size=(300, 2)), RNG.choice(["red", "green", "blue"], 300)
Y = (X[:, 0] + 2 * (COLOURS == "red") > 0.6).astype(int)
CONFIG = {"classifier": "sklearn.linear_model.LogisticRegression", "protocol": {"trials": 2}}


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_it_is_by_the_file_s_own_columns_and_changes_no_result(metric):
    config = CONFIG | {"dataset": write_table("d.csv", X, Y, colour=COLOURS), "metrics": [metric]}
    plain, results = run_experiment(config, out="a"), run_experiment(config | {"importance": True})
    assert results.predictions.equals(plain.predictions)
    assert not plain.details[0].importance
    for line in results.details:
        assert list(line.importance) == ["x0", "x1", "colour"]
        assert min(line.importance["x0"], line.importance["colour"]) > 0.05
        assert abs(line.importance["x1"]) < 0.05


def test_sparse_rows_give_what_dense_ones_do():
    dump_svmlight_file(X, Y, "d.libsvm", zero_based=False)
    config = CONFIG | {"dataset": ["d.libsvm", write_table("e.csv", X, Y)], "preprocess": []}
    details = run_experiment(config | {"importance": True}).details
    assert list(details[0].importance.values()) == list(details[2].importance.values())
