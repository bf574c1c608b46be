"""Learn whether one classifier beats another.

The names in ``__all__`` are the whole public interface. Each is imported on first use, so that
``clfbench --help`` does not wait for scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clfbench.experiment.results import load_results
    from clfbench.experiment.runner import run_experiment
    from clfbench.learn.adaptive import AdaptiveKernelClassifier
    from clfbench.learn.perceptron import Perceptron
    from clfbench.learn.svm import KernelSVM
    from clfbench.learn.weighting import SubspaceWeighting

__version__ = "0.1.0"
__all__ = [
    "AdaptiveKernelClassifier",
    "KernelSVM",
    "Perceptron",
    "SubspaceWeighting",
    "load_results",
    "run_experiment",
]

_MODULES = {
    "AdaptiveKernelClassifier": "learn.adaptive",
    "KernelSVM": "learn.svm",
    "Perceptron": "learn.perceptron",
    "SubspaceWeighting": "learn.weighting",
    "load_results": "experiment.results",
    "run_experiment": "experiment.runner",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'clfbench' has no attribute {name!r}")
    return getattr(import_module(f"clfbench.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
