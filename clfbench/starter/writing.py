"""Writing the commented config of `clfbench init`."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from clfbench.config.dialect import SEPARATORS, Dialect
from clfbench.data.dataset import Dataset
from clfbench.data.quoting import yaml_list, yaml_text
from clfbench.files import relative_path
from clfbench.phrases import listing
from clfbench.starter.choices import NARROW, Starter

# The keys that are written as the starter's source has them, each with its comment.
_REMARKS = {
    "order": "",
    "id": "",
    "split_column": "gives the splits",
    "drop": "not features",
    "text": "their words are features",
    "dates": "their weekday, month, hour and elapsed time are features",
    "categorical": "",
    "numeric": "",
    "missing": "",
    "segments": "",
    "group": "keeps its rows on one side of each split",
    "group_pattern": "the group is the part in round brackets",
    "time": "each split tests on later rows",
    "weight": "how much each row counts",
    "accept": "",
    "classes": "",
}


def starter_config(starter: Starter, path: Path) -> str:
    """Return the config's text. The data's path is written relative to `path`, the config's."""
    dataset = starter.dataset
    sizes = f"{len(dataset.labels):,} rows, {len(dataset.classes)} classes"
    lines = [
        f"# Run it with: clfbench run {yaml_text(path.name)}\n",
        f"dataset:                   # {sizes}",
        *_dataset_lines(starter, path.parent),
        "",
    ]
    if costs := starter.source.costs:
        lines.append(f"costs: {_written(costs)}  # each method gives the answer of least cost\n")
    if not isinstance(dataset.features, pd.DataFrame):
        lines.append("preprocess: [normalize]  # keeps the rows sparse\n")
    lines.append("# Each is tuned inside a trial's training rows.")
    lines += _method_lines(starter)
    if dataset.is_imbalanced and not costs:
        lines.append("threshold: balanced  # a rare class is predicted at a lower probability")
    protocol = ", ".join(f"{key}: {value}" for key, value in starter.protocol.items())
    remark = "every method gets the same splits"
    if "max_rows" in starter.protocol:
        remark = "remove max_rows to use every row"
    lines.append(f"\nprotocol: {{{protocol}}}  # {remark}")
    metrics = yaml_list(_metrics(dataset))
    lines.append(f"metrics: {metrics}  # the first is tuned for, and ranked by\n")
    return "\n".join(lines)


def _method_lines(starter: Starter) -> list[str]:
    """Give the SVM a wider scale on a narrow table, where its highest γ is too low for [0, 1]."""
    X = starter.dataset.features
    if "svm" not in starter.methods or not isinstance(X, pd.DataFrame) or X.shape[1] > NARROW:
        return [f"methods: {yaml_list(starter.methods)}"]
    own = {"svm": "preprocess: [standardize]"}
    return ["methods:", *(f"  {name}: {{{own.get(name, '')}}}" for name in starter.methods)]


def _metrics(dataset: Dataset) -> list[str]:
    """List the metrics. For two classes the AUC is first, as it needs the fewest rows to decide."""
    if dataset.costs is not None:
        return ["cost", *(["flag_rate", "recall"] if dataset.positive else ["accuracy"]), "roc_auc"]
    of_labels = ["accuracy", "balanced_accuracy"]
    if dataset.is_imbalanced:
        of_labels.reverse()
    if len(dataset.classes) == 2:
        return ["roc_auc", *of_labels, "f1"]
    return [*of_labels, *(["f1", "roc_auc"] if dataset.positive else ["f1_macro"])]


def _dataset_lines(starter: Starter, folder: Path) -> Iterator[str]:
    source, dataset = starter.source, starter.dataset
    if source.path is None or dataset.dialect is None:
        yield _line("name", dataset.name)
    else:
        yield _line("path", _relative(source.path, folder))
        if source.test_path:
            yield _line("test_path", _relative(source.test_path, folder))
        # The keys hold for a test file too, so with one only those that were asked for are fixed.
        yield from _dialect_lines(source if source.test_path else dataset.dialect)
    if source.splits_path:
        yield _line("splits_path", _relative(source.splits_path, folder))
    if source.path or source.label:
        yield _line("label", dataset.label, "the column of classes")
    if dataset.positive:
        yield _line("positive", dataset.positive, "for precision, recall and f1")
    for key, remark in _REMARKS.items():
        if value := getattr(source, key):
            yield _line(key, value, remark)
    if source.merge_labels is not None:
        yield _line("merge_labels", source.merge_labels)
    if starter.time_offered:
        in_the_way = ["folds"] if "folds" in starter.protocol else []
        in_the_way += ["group"] if source.group else []
        removal = f" and remove {listing(in_the_way)}" if in_the_way else ""
        remark = f"to test on later rows, uncomment this{removal}"
        yield _line("# time", starter.time_offered, remark)


def _dialect_lines(dialect: Dialect) -> Iterator[str]:
    keys = {key: getattr(dialect, key) for key in Dialect.model_fields if key != "missing"}
    names = {mark: name for name, mark in SEPARATORS.items()}
    keys["separator"] = names.get(keys["separator"], keys["separator"])
    keys["header"] = keys["header"] == 1 or keys["header"]
    return (_line(key, value) for key, value in keys.items() if value not in (None, ()))


def _relative(path: Path, folder: Path) -> str:
    near = Path(relative_path(path.parent.resolve(), folder.resolve()), path.name)
    is_far = path.is_absolute() and near.parts[0] == ".."
    return (path if is_far else near).as_posix()


def _line(key: str, value: object, remark: str = "") -> str:
    line = f"  {key}: {_written(value)}"
    return f"{line:25}  # {remark}" if remark else line


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_written(k)}: {_written(v)}' for k, v in value.items())}}}"
    if isinstance(value, float):
        return f"{value:.15g}"
    return yaml_text(value) if isinstance(value, str) else str(value).lower()
