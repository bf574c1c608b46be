"""From a config's `sweep` to its points, and their names."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfbench.config.load import load_config, load_experiment
from clfbench.config.point_names import FOLDER_NAME, point_folder, point_identity, point_label
from clfbench.errors import InputError

HEAD = "dataset: iris\nmethods: {a: {}, b: {kernel: linear}}\n"


def load(text, *overrides):
    Path("c.yaml").write_text(text, "utf-8")
    return load_config("c.yaml", overrides)


def test_a_point_is_what_set_would_give():
    text = HEAD + "sweep:\n  methods.a.kernel.gamma: [1e-2, auto]\n  protocol.trials: [2, 3]\n"
    points = load(text).points
    assert [tuple(point.values.values()) for point in points] == [
        (0.01, 2),
        (0.01, 3),
        ("auto", 2),
        ("auto", 3),
    ]
    for point in points:
        settings = [f"{key}={value}" for key, value in point.values.items()]
        assert point.experiment.resolved() == load(HEAD, *settings).resolved()


def test_set_adds_narrows_fixes_and_drops_a_sweep():
    text = HEAD + "sweep: {protocol.trials: [2, 3]}\n"
    assert load(text, "sweep.protocol.seed=[1, 2]").values == {
        "protocol.trials": [2, 3],
        "protocol.seed": [1, 2],
    }
    assert load(text, "sweep.protocol.trials=[4]").values == {"protocol.trials": [4]}
    fixed = load(text, "protocol.trials=7")
    assert (fixed.protocol.trials, "it is not swept" in fixed.notes[0]) == (7, True)
    assert load(text, "sweep=null").protocol.trials == 5


def test_a_part_of_a_swept_value_can_be_set_or_swept_in_any_order():
    text = "dataset: iris\nsweep: {kernel.gamma: [1, 2], kernel: [rbf, rational_quadratic]}"
    kernels = [point.experiment.methods[0].kernel for point in load(text).points]
    assert [(k.name[:2], k.params["gamma"]) for k in kernels] == [
        ("rb", 1),
        ("ra", 1),
        ("rb", 2),
        ("ra", 2),
    ]
    points = load(text, "kernel.distance=mixed").points
    assert {point.experiment.methods[0].kernel.params["distance"] for point in points} == {"mixed"}


def test_a_swept_path_is_beside_the_config():
    Path("study").mkdir()
    Path("study/c.yaml").write_text("dataset: a.csv\nsweep: {dataset.path: [a.csv, b.csv]}")
    paths = [point.experiment.datasets[0].path for point in load_config("study/c.yaml").points]
    assert paths == [Path("study/a.csv"), Path("study/b.csv")]


def test_from_python_a_mapping_that_two_methods_share_is_swept_in_one():
    shared = {"classifier": {"name": "svm", "C": 5}}
    sweep = {"methods.a.classifier.C": np.array([1.0, 2.0]), "protocol.seed": range(1)}
    config = {"dataset": "iris", "methods": {"a": shared, "b": shared}, "sweep": sweep}
    points = load_config(config).points
    assert [[m.values("C")[0] for m in p.experiment.methods] for p in points] == [[1, 5], [2, 5]]
    assert (shared["classifier"]["C"], config["sweep"]) == (5, sweep)


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ("[1, 2]", "give keys with lists"),
        ("{}", "give keys with lists"),
        ("{protocol.trials: 3}", "give a list"),
        ("{protocol.trials: []}", "give a list"),
        ("{protocol: {trials: [2, 3]}}", "Join a key's parts with dots"),
        ("{protocol.trials: [2, 3, 2]}", "2 is given twice"),
        ("{protocol..trials: [2]}", "name another key"),
        ("{sweep.x: [2]}", "name another key"),
        ("{protocol.trails: [2, 3]}", "Did you mean 'trials'"),
        ("{protocol.trials: [2, 0]}", "protocol.trials: got 0.*\n.*point trials=0"),
        ("{methods.c.kernel: [rbf]}", "no such method"),
        ("{preprocess.weights.nu: [0.1]}", "the list has no 'weights'"),
        ("{margin: [0.01, 0.02]}", "change no dataset, method or split"),
        ("{protocol.timeout: [5, 6]}", "change no dataset, method or split"),
        ("{kernel.gamma: [1, 2], methods.a.kernel: [linear]}", "sweep.kernel.gamma: its values"),
        (f"{{protocol.seed: {[*range(67)]}, protocol.trials: [1, 2, 3]}}", "201 points, over"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_line(sweep, message):
    with pytest.raises(InputError, match=f"(?s)^c.yaml, line 3: .*{message}"):
        load(f"{HEAD}sweep: {sweep}\n")


def test_a_set_that_the_sweep_would_undo_is_refused():
    text = "dataset: iris\npreprocess: [subspace_weighting]\nsweep: {preprocess.0.nu: [0.1, 0.2]}"
    with pytest.raises(InputError, match="it would undo --set preprocess"):
        load(text, "preprocess.subspace_weighting.nu=0.3")


def test_where_one_experiment_is_needed_the_error_says_how_to_choose_it():
    load(HEAD + "sweep: {protocol.trials: [2, 3]}")
    with pytest.raises(InputError, match=r"with --set protocol\.trials=2, or"):
        load_experiment("c.yaml")


def test_the_shipped_sweep_of_the_paper_includes_the_defaults():
    default = load_experiment("paper/sensitivity", ["sweep=null"]).methods
    assert default in [
        point.experiment.methods for point in load_config("paper/sensitivity").points
    ]


def test_names():
    values = {"methods.a.kernel.gamma": 0.5, "methods.b.kernel.gamma": 1, "preprocess.1.nu": None}
    assert point_label(values) == "a.kernel.gamma=0.5, b.kernel.gamma=1, nu=null"
    assert point_folder({"protocol.train_rows": 25, "kernel": "rbf"}) == "train_rows=25,kernel=rbf"
    assert point_folder({"classifier.C": 0.1}) == "C=0.1"


awkward = st.sampled_from(["..", "../x", "/", "a/b", "a b", "A", "a", "1", "true", "x.", "é" * 300])
scalars = st.none() | st.booleans() | st.integers(0, 2) | st.floats(0, 2) | st.text() | awkward
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=2), max_leaves=3)


@given(st.text(min_size=1) | awkward, st.lists(values, min_size=2, max_size=12))
def test_every_point_has_a_safe_folder_of_its_own(key, listed):
    folders = {point_identity({key: value}): point_folder({key: value}) for value in listed}
    assert len({name.casefold() for name in folders.values()}) == len(folders)
    for name in folders.values():
        assert re.fullmatch(FOLDER_NAME, name) and len(name) <= 80 and name[-1] != "."


def test_the_trials_of_all_points_are_limited_together():
    text = HEAD + f"protocol: {{trials: 10000}}\nsweep: {{protocol.seed: {list(range(6))}}}\n"
    with pytest.raises(InputError, match="is 120,000, over the limit of 100,000"):
        load(text)
    assert len(load(text, "protocol.trials=8000").points) == 6
