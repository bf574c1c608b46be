import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file


@pytest.fixture
def inspected(cli):
    def read(*arguments):
        done = cli("inspect", *arguments, "--format", "json")
        assert done.code == 0, done.err
        return {table["name"]: table for table in json.loads(done.out)["tables"]}

    return read


def column(table, key):
    return [row[key] for row in table["rows"]]


def write_table(rows=150):
    noise = np.random.default_rng(0).random((rows, 2))
    lines = [
        f"{'ab'[i % 2]},{i % 2 + a / 2:.3f},{f'{b:.3f}' if i else ''},{'xyz'[i % 3]},remark {i}"
        for i, (a, b) in enumerate(noise)
    ]
    Path("mine.csv").write_text("\n".join(["outcome,signal,noise,$kind$,remark", *lines]))


def test_iris_gives_the_reference_values_and_a_picture(inspected):
    tables = inspected("iris", "--plot")
    features = tables["features"]
    assert column(features, "overlap") == pytest.approx([0.233, 0.327, 0.010, 0.022], abs=0.005)
    assert column(features, "entropy") == pytest.approx([0.543, 0.725, 0.148, 0.109], abs=0.005)
    assert column(features, "weight") == pytest.approx([0.246, 0.230, 0.263, 0.262], abs=0.005)
    assert column(tables["classes"], "rows") == [50, 50, 50]
    assert column(tables["distances"], "distance") == ["plain", "paper", "learned"]
    assert Path("iris-distances.png").read_bytes().startswith(b"\x89PNG")


def test_a_file_with_gaps_categories_and_free_text(inspected):
    write_table()
    tables = inspected("mine.csv", "--set", "label=outcome")
    assert column(tables["columns"], "kind") == ["number", "number", "text", "text"]
    assert column(tables["columns"], "missing") == [0, 1, 0, 0]
    assert column(tables["features"], "feature")[2:] == ["$kind$=x", "$kind$=y", "$kind$=z"]
    for measure in ("weight", "importance"):
        assert np.argmax(column(tables["features"], measure)) == 0
    assert any("Not measured" in note and "remark" in note for note in tables["dataset"]["notes"])


def test_a_config_of_free_text_alone_is_still_described(cli, inspected):
    write_table()
    config = "dataset: {path: mine.csv, label: outcome, drop: [signal, noise, $kind$]}"
    Path("mine.yaml").write_text(config)
    assert list(inspected("mine.yaml")) == ["dataset", "classes", "columns"]
    done = cli("inspect", "mine.yaml", "--plot")
    assert (done.code, "nothing to plot" in done.err) == (2, True)


def test_wide_sparse_data(cli, inspected):
    X = 1.0 * (np.random.default_rng(0).random((60, 3000)) < 0.01)
    X[:, -1] = y = np.arange(60) % 2
    dump_svmlight_file(X, y, "wide.libsvm", zero_based=False)
    tables = inspected("wide.libsvm")
    assert column(tables["features"], "variance") == pytest.approx(X.var(axis=0))
    assert column(tables["distances"], "distance") == ["plain", "paper"]
    assert len(cli("inspect", "wide.libsvm").out.splitlines()) < 160


def test_too_few_rows_to_hold_out(inspected):
    assert "distances" not in inspected("toy")
