"""run.json tells two versions of a method apart."""

from pathlib import Path

import pytest
from running import write_config

from clfbench import run_experiment

OWN = """
from sklearn.dummy import DummyClassifier

class Own(DummyClassifier):
    def __init__(self, k=3, depth=float("inf"), rule=max):
        super().__init__()
        self.k, self.depth, self.rule = k, depth, rule

    def fit(self, X, y):
        import helper
        return super().fit(X, y)
"""


@pytest.mark.slow
def test_a_run_records_the_users_modules_and_the_defaults():
    for name, text in {"own": OWN, "helper": "", "scoring": "f = lambda a, b: 1"}.items():
        Path(f"{name}.py").write_text(text)
    methods = {"mine": {"classifier": {"name": "own.Own", "k": 5}}, "b": {"classifier": "majority"}}
    keys = {"methods": methods, "metrics": ["accuracy", "scoring.f"], "protocol": {"trials": 1}}
    config = write_config(dataset="iris", **keys)
    first = run_experiment(config, jobs=1).run.code
    assert list(first) == ["mine"]
    assert list(first["mine"].modules) == ["helper", "own"]
    assert first["mine"].parameters == {"own.Own": {"k": 5, "depth": "inf", "rule": "builtins.max"}}
    assert run_experiment(config, jobs=1).run.code == first  # with every trial reused

    Path("helper.py").write_text("x = 1")
    second = run_experiment(config, jobs=1).run.code["mine"].modules
    assert [name for name in second if second[name] != first["mine"].modules[name]] == ["helper"]
