import subprocess
import sys
from pathlib import Path

import pytest

from clfbench import shipped
from clfbench.config.load import load_experiment
from clfbench.errors import InputError


def load(text, *overrides):
    Path("c.yaml").write_text(text, encoding="utf-8")
    return load_experiment("c.yaml", overrides)


@pytest.mark.parametrize("path", sorted(shipped.CONFIGS.rglob("*.yaml")), ids=lambda p: p.stem)
def test_a_resolved_config_says_the_same(path):
    experiment = load_experiment(path, ["sweep=null"])
    again = load_experiment(experiment.resolved())
    assert (again.methods, again.protocol) == (experiment.methods, experiment.protocol)


def test_defaults():
    experiment = load("dataset: wine")
    [method] = experiment.methods
    assert (method.name, method.preprocess[0].name, method.kernel.name) == (
        "svm",
        "normalize",
        "rbf",
    )
    assert method.classifier.tune["C"] == tuple(2.0**power for power in range(-5, 16, 2))
    assert method.kernel.tune["gamma"] == tuple(2.0**power for power in range(-15, 4, 2))
    protocol = experiment.protocol
    assert (protocol.test_size, protocol.trials, protocol.seed) == (0.2, 5, 0)


def test_who_inherits_the_kernel():
    methods = load("""
        dataset: wine
        kernel: {name: exponential, gamma: 2}
        methods:
          inherits: {}
          own_svm: {classifier: {name: svm, C: 1, gamma: 3}}
          primal: {classifier: perceptron}
          dual: {classifier: perceptron, kernel: linear}
    """).methods
    assert [m.kernel and m.kernel.name for m in methods] == ["exponential"] * 2 + [None, "linear"]
    assert [m.kernel.params["gamma"] for m in methods[:2]] == [2, 3]
    assert [m.space.size for m in methods] == [11, 1, 1, 1]


def test_scalars_are_read_as_people_mean_them():
    experiment = load("""
        dataset: {path: a.csv, label: on, positive: no, drop: [01, 1.50, 2024-01-02]}
        kernel: {name: rbf, gamma: 1e-3}
        methods: {no: {}, 1: {}}
    """)
    [source] = experiment.datasets
    assert (source.label, source.positive) == ("on", "no")
    assert source.drop == ("01", "1.50", "2024-01-02")
    assert [method.name for method in experiment.methods] == ["no", "1"]
    assert experiment.methods[0].kernel.params["gamma"] == 0.001


def test_paths_are_relative_to_the_config_but_those_of_set_to_the_shell():
    Path("sub").mkdir()
    Path("sub/c.yaml").write_text("dataset: {path: a.csv}")
    assert load_experiment("sub/c.yaml").datasets[0].path == Path("sub/a.csv")
    assert load_experiment("sub/c.yaml", ["dataset=b.csv"]).datasets[0].path == Path("b.csv")


def test_set_reaches_into_short_and_inherited_forms():
    experiment = load(
        "dataset: wine\nkernel: exponential\npreprocess: [subspace_weighting]\nmethods: {a: , b: }",
        "protocol.trials=30",
        "methods.a.kernel.gamma=1e-2",
        "classifier.C={tune: [1, 2]}",
        "preprocess.subspace_weighting.nu=0.2",
    )
    a, b = experiment.methods
    assert (experiment.protocol.trials, a.space.size, b.space.size) == (30, 2, 20)
    assert (a.kernel.name, a.kernel.params["gamma"]) == ("exponential", 0.01)
    assert b.preprocess[0].params["nu"] == 0.2


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(9))
LONG = list(range(1, 201))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("clasifier: svm", "line 2: clasifier: unknown key. Did you mean 'classifier'?"),
        ("trials: 3", "It belongs under `protocol`"),
        ("kernel: rfb", "line 2: kernel: 'rfb' is not known. Did you mean 'rbf'?"),
        ("kernel: {name: rbf, gama: 1}", "Did you mean 'gamma'?"),
        ("dataset: iris", "line 2: the key 'dataset' is given twice"),
        ("protocol:\n  test_size: 20", "line 3: protocol.test_size: got 20."),
        ("protocol: {trials: true}", "valid integer"),
        ("protocol: {trials: 1000000}", "over the limit of 10,000"),
        ("protocol: {folds: 5, test_size: 0.3}", "Keep one of them"),
        ("classifier: {name: svm, C: [1, 10]}", "write {tune: [1, 10]}"),
        ("classifier: {name: svm, C: {tune: []}}", "at least one value"),
        ("classifier: {name: svm, C: {tune: [1, -1]}}", "got -1. Give a number above 0"),
        ("classifier: [svm, perceptron]", "use `methods`"),
        ("kernel: {name: rbf, distance: minkowski, p: 3}", "not positive definite"),
        ("kernel: {name: rbf, l1_weight: 2}", "it needs `distance: mixed or reweighted_l1`"),
        ("kernel: {name: linear, distance: mixed}", "linear has no such parameter"),
        ("kernel: rbf\nclassifier: majority", "majority takes no kernel"),
        ("kernel: multiquadric\nclassifier: perceptron", "conditionally positive definite"),
        ("metrics: [acuracy]", "Did you mean 'accuracy'?"),
        ("methods: {a: {C: 1}}", "methods.a.C: unknown key"),
        ("expect: [{method: nope, at_least: 0.5}]", "the config has no method 'nope'"),
        ("expect: [{at_least: 95}]", "Write 0.95, not 95"),
        ("kernel: [rbf", "not valid YAML"),
        ("kernel: !!python/name:os.getcwd ''", "tags are not supported"),
        ("kernel: &a [*a]", "passes the limit"),
        (BOMB, "passes the limit"),
        ("#" * 1_000_001, "over the limit of 1 MB"),
        (
            f"classifier: {{name: svm, C: {{tune: {LONG}}}, gamma: {{tune: {LONG}}}}}",
            "40,000 points",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_remedy(text, message):
    with pytest.raises(InputError, match=r"^c\.yaml") as caught:
        load(f"dataset: wine\n{text}")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "overrides", "message"),
    [
        ("# nothing\n", [], "c.yaml is empty"),
        ("kernel: rbf", [], "names no dataset"),
        ("dataset: wien", [], "Did you mean 'wine'?"),
        ("dataset: [wine, {suite: paper}]", [], "two datasets are called 'wine'"),
        ("dataset: wine", ["protocol.trials"], "write KEY=VALUE"),
        ("dataset: wine", ["protocol.trails=3"], "--set: protocol.trails: unknown key"),
        ("dataset: wine\nmethods: {a: {}}", ["methods.b.kernel=rbf"], "no such method"),
    ],
)
def test_other_mistakes(text, overrides, message):
    with pytest.raises(InputError) as caught:
        load(text, *overrides)
    assert message in str(caught.value)


@pytest.mark.slow
def test_a_config_error_loads_no_heavy_library():
    Path("c.yaml").write_text("dataset: wine\nclassifier: {name: svm, C: -1}")
    command = [sys.executable, "-X", "importtime", "-m", "clfbench", "run", "c.yaml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "pydantic" in done.stderr
    assert not [name for name in ("numpy", "sklearn", "numba") if f" {name}\n" in done.stderr]


def test_a_method_named_after_a_classifier_uses_it_unless_the_config_names_another():
    methods = "{knn: {}, lda: {preprocess: []}, mine: {}, tree: {classifier: lda}}"
    text = f"dataset: wine\nmethods: {methods}"

    def classifiers(*overrides):
        return [method.classifier.name for method in load(text, *overrides).methods]

    assert classifiers() == ["knn", "lda", "svm", "lda"]
    assert classifiers("classifier=logistic") == ["logistic", "logistic", "logistic", "lda"]
