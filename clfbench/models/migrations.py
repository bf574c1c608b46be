"""Upgrade a model of an earlier format, once, as it is opened. No file is rewritten.

A saved model names its classes by their modules and holds their fitted attributes. So a class that
moves needs a line in `MOVED`, and one whose attributes change needs a line in `UPGRADES`.
"""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from sklearn.pipeline import Pipeline

from clfbench.data.notation import Notation, truth_pair
from clfbench.learn.calibration import Calibrated
from clfbench.learn.preprocessing.encoding import Encoder
from clfbench.models.info import FORMAT_VERSION, ModelInfo

_SCHEMA = "schema.json"  # skops' description of every object in the archive

# Both sides are under clfbench.learn. A line is never removed: users' files depend on it.
MOVED = {
    "adaptive.AdaptiveKernelClassifier": "adaptive.classifier.AdaptiveKernelClassifier",
    "characters.Characters": "preprocessing.characters.Characters",
    "distances.Distance": "kernels.distances.Distance",
    "encoding.Encoder": "preprocessing.encoding.Encoder",
    "kernels.Kernel": "kernels.functions.Kernel",
    "perceptron.Perceptron": "perceptron.classifier.Perceptron",
    "scaling.Normalize": "preprocessing.scaling.Normalize",
    "scaling.Standardize": "preprocessing.scaling.Standardize",
    "svm.calibration.CalibratedSVM": "calibration.Calibrated",
    "svm.KernelSVM": "svm.classifier.KernelSVM",
    "voting.Updates": "perceptron.voting.Updates",
    "weighting.SubspaceWeighting": "preprocessing.weighting.SubspaceWeighting",
}
_PREFIX = "clfbench.learn."


def _upgrade_encoder(encoder: Encoder) -> None:
    for name, value in {"fill": True, "one_hot": True}.items():
        vars(encoder).setdefault(name, value)


def _upgrade_calibrated(calibrated: Calibrated) -> None:
    if "svm" in vars(calibrated):
        calibrated.classifier = vars(calibrated).pop("svm")


# Each changes a loaded object in place, and leaves alone one that is up to date.
UPGRADES: dict[type, Callable[[Any], None]] = {
    Calibrated: _upgrade_calibrated,
    Encoder: _upgrade_encoder,
}


def upgraded_archive(path: Path, info: ModelInfo) -> bytes:
    """Return the file's bytes, with every class under today's name. Nothing is imported."""
    if info.format_version == FORMAT_VERSION:
        return path.read_bytes()
    upgraded = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(upgraded, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == _SCHEMA:
                content = json.dumps(json.loads(content, object_hook=_upgraded_node)).encode()
            new.writestr(name, content)
    return upgraded.getvalue()


def _upgraded_node(node: dict[str, Any]) -> dict[str, Any]:
    """Upgrade one node of the schema, after all the nodes inside it."""
    path = f"{node.get('__module__')}.{node.get('__class__')}"
    if path.startswith(_PREFIX) and (moved := MOVED.get(path.removeprefix(_PREFIX))):
        node["__module__"], _, node["__class__"] = (_PREFIX + moved).rpartition(".")
    return node


def upgraded_model(info: ModelInfo, pipeline: Pipeline) -> ModelInfo:
    """Upgrade the loaded objects in place, and return `info` with what can be filled in.

    Formats 1 and 2 have no summaries, made-up rows or fingerprint, which need the training rows.
    """
    if info.format_version == FORMAT_VERSION:
        return info
    for each in _objects_in(pipeline, set()):
        if upgrade := UPGRADES.get(type(each)):
            upgrade(each)
    pairs = {name: truth_pair(known) for name, known in pipeline[0].categories_.items()}
    notations = {name: Notation(pair) for name, pair in pairs.items() if pair}
    return info.model_copy(update={"format_version": FORMAT_VERSION, "notations": notations})


def _objects_in(value: Any, seen: set[int]) -> Iterator[Any]:
    """Yield `value` and every object that it holds, the innermost first."""
    if id(value) in seen or isinstance(value, type | ModuleType):
        return
    seen.add(id(value))
    held = value if isinstance(value, dict | list | tuple) else getattr(value, "__dict__", {})
    for part in list(held.values() if isinstance(held, dict) else held):
        yield from _objects_in(part, seen)
    yield value
