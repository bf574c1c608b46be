"""From a config's dataset entry to a Dataset."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from clfbench.config.openml_tasks import classification_task, task_files
from clfbench.config.source import OTHER_LABELS, Source, card_names, from_settings
from clfbench.data.as_given import with_class_values
from clfbench.data.audit import audit
from clfbench.data.cards import Card, load_card
from clfbench.data.cards.locate import Copy, Progress, obtain
from clfbench.data.columns.roles import request_for
from clfbench.data.dataset import Dataset
from clfbench.data.quoting import quoted
from clfbench.data.readers import read_table
from clfbench.data.readers.cell_text import tidy
from clfbench.data.readers.frames import frame_table
from clfbench.data.readers.raw_table import FileTable, Request, as_text, join, recode
from clfbench.errors import DatasetUnavailableError, InputError, suggest


def source_for(text: str, settings: Iterable[str] = ()) -> Source:
    """Take a command-line argument as a card's name, or else as a file, with its `--set` keys."""
    if text in card_names():
        return from_settings(Source, settings, name=text)
    path = Path(text).expanduser()
    if not path.exists() and not path.suffix and len(path.parts) == 1:
        raise InputError(f"'{text}' is neither a file nor a card. {suggest(text, card_names())}")
    return from_settings(Source, settings, path=path)


def load_dataset(source: Source, progress: Progress | None = None) -> Dataset:
    """Read a dataset, and add the audit's findings to its notes."""
    dataset = read_dataset(source, progress)
    return dataset.with_findings(audit(dataset, source.accept))


def read_dataset(source: Source, progress: Progress | None = None) -> Dataset:
    """Read a dataset, with no audit."""
    if source.data:
        dataset = Dataset.from_frame(source.data.table, source, columns=source.data.columns)
        return with_class_values(dataset, source)
    if source.openml:
        return _read_openml(source, source.openml)
    if source.path:
        return Dataset.from_frame(read_table(source.path, request_for(source)), source)
    card = load_card(source.title)
    return load_copy(card, obtain(card, load_copy, progress), source)


def _read_openml(source: Source, number: int) -> Dataset:
    """Read a task's table, with the roles that OpenML gives its columns, and its splits."""
    task, (data, splits) = classification_task(number), task_files(number)
    source = source.model_copy(update={"label": source.label or task.label, "splits_path": splits})
    request = request_for(source)
    # A column that is read as text stays out of a sparse matrix, and so keeps its name.
    table = read_table(data, replace(request, text=(*request.text, *task.ignored)))
    declared = replace(
        table.declared,
        categorical=table.declared.categorical.union(task.categorical),
        ignored=table.declared.ignored.union(task.ignored),
    )
    dataset = Dataset.from_frame(replace(table, declared=declared), source)
    return replace(dataset, read_as=f"OpenML's task {number}; label {quoted(dataset.label)}")


def load_copy(card: Card, copy: Copy, wanted: Source | None = None) -> Dataset:
    """Read one copy of a card's data, check it against the card, and apply `wanted`'s keys."""
    plain = Source(name=card.name)
    where = " and ".join(map(str, copy.paths)) or "scikit-learn's copy"
    try:
        dataset = _assemble_card(card, copy, plain)
        if dataset.checksum != card.checksum:
            raise InputError(f"its values differ, and give the checksum {dataset.checksum}")
    except InputError as error:
        fault = str(error).rstrip(".")
        origin = f"Get it again from {card.files[0].url}" if card.files[0].url else card.remark
        raise DatasetUnavailableError(
            f"{card.name}: {where} is not the data that the card describes ({fault}). "
            f"{origin.rstrip('.')}. To use this file as it is, name it with `path`."
        ) from error
    if wanted and wanted != plain:
        dataset = _assemble_card(card, copy, wanted)
    if copy.route == "shipped":
        where = "the copy that ships with clfbench"
    return replace(dataset, read_as=f"{where}, as its card describes; label '{dataset.label}'")


def _assemble_card(card: Card, copy: Copy, wanted: Source) -> Dataset:
    is_relabelled = wanted.label not in (None, card.label) or OTHER_LABELS in wanted.classes
    keys = {
        "label": wanted.label or card.label,
        "positive": wanted.positive or (None if is_relabelled else card.positive),
        "drop": card.drop + wanted.drop,
        "categorical": card.categorical + wanted.categorical,
    }
    source = wanted.model_copy(update=keys)

    def read(paths: tuple[Path, ...], request: Request) -> FileTable:
        request = replace(request, dialect=card.dialect, text=(*request.text, card.label))
        tables = (read_table(path, request) for path in paths)
        return _as_the_card_says(card, join(tables) if paths else _bundled_table(card, request))

    request = request_for(source, card.columns)
    paths, read_test = copy.paths, None
    if card.files[-1].is_test:
        paths, read_test = paths[:-1], partial(read, paths[-1:])
    dataset = Dataset.from_frame(read(paths, request), source, read_test=read_test)
    return replace(dataset, unused={})  # the card has judged the columns that it drops


def _as_the_card_says(card: Card, table: FileTable) -> FileTable:
    if len(table.columns) != len(card.columns):
        raise InputError(f"it has {len(table.columns)} columns, not {len(card.columns)}")
    columns = dict(zip(card.columns, table.columns.values(), strict=True))
    columns[card.label] = recode(as_text(columns[card.label]), lambda x: card.classes.get(tidy(x)))
    declared = replace(table.declared, numeric=frozenset(card.numeric))
    return replace(table, file=card.name, columns=columns, notes=(), declared=declared)


def _bundled_table(card: Card, request: Request) -> FileTable:
    """Read scikit-learn's copy from its file, since importing it takes longer than all else."""
    package = find_spec("sklearn")
    assert card.scikit_learn and package and package.origin
    file = Path(package.origin).parent / "datasets" / "data" / card.scikit_learn.file
    rows = np.loadtxt(file, delimiter=",", skiprows=1)
    frame = pd.DataFrame(rows[:, :-1], columns=card.features)
    frame[card.label] = np.take(card.scikit_learn.classes, rows[:, -1].astype(int))
    # scikit-learn leaves out the id column.
    table = frame_table(frame.reindex(columns=card.columns), request, card.name)
    return replace(table, lines=table.lines + 1)
