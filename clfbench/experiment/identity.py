"""What makes two trials the same: their data, split and settings, and the code that runs them."""

import hashlib
import inspect
import json
import platform
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import clfbench
from clfbench.config.experiment import Method
from clfbench.experiment.imported import estimator_class, import_paths
from clfbench.experiment.task import Task

_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "numba")


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


@cache
def _own_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _LIBRARIES}
    return {"clfbench": clfbench.__version__, "python": platform.python_version(), **libraries}


@cache
def _own_code() -> str:
    """Reading and config code is left out: all that it decides is in the checksum and settings."""
    package = Path(clfbench.__file__).parent
    files = [path for part in ("learn", "experiment") for path in (package / part).rglob("*.py")]
    return _digest(sorted(map(_file_digest, files)))


@cache
def _imported_code(path: str) -> list[str]:
    """The files that define the class and its bases; for a user's package, all of its files."""
    files: set[Path] = set()
    for kind in estimator_class(path).__mro__:
        package = sys.modules[kind.__module__.partition(".")[0]]
        if getattr(inspect.getmodule(kind), "__file__", None):
            files.add(Path(inspect.getfile(kind)))
        for folder in getattr(package, "__path__", ()):
            if not {"site-packages", "dist-packages"} & set(Path(folder).parts):
                files.update(Path(folder).rglob("*.py"))
    return sorted(_file_digest(file) for file in files if file.is_file())


def _paths(method: Method) -> list[str]:
    return [path for part in method.components for path in import_paths(part)]


def versions(method: Method) -> dict[str, str]:
    found = dict(_own_versions())
    for path in _paths(method):
        package = estimator_class(path).__module__.partition(".")[0]
        if package != "sklearn" and hasattr(sys.modules[package], "__version__"):
            found[package] = str(sys.modules[package].__version__)
    return found


def code_digest(method: Method) -> str:
    return _digest([_own_code(), versions(method), [_imported_code(p) for p in _paths(method)]])


def trial_key(task: Task) -> str:
    """Names are not part of it, so renaming a method or a dataset costs nothing."""
    split = [task.split.digest, task.split.seed]
    # As text, since the order of tuned parameters breaks ties.
    settings = [json.dumps(task.method.resolved()), task.metrics, task.search, task.training_scores]
    return _digest([task.dataset.checksum, split, settings, task.code])
