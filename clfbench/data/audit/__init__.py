"""The audit: finding what in a table would flatter a score. It changes nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from clfbench.data.audit.column_kinds import kinds_of, misused_columns
from clfbench.data.audit.copies import COPIES, copied_rows
from clfbench.data.audit.forest import Sample, columns_at, rows_to_measure
from clfbench.data.audit.leaks import carrying_columns, leaks
from clfbench.data.audit.near_spellings import near_spellings
from clfbench.data.audit.order import drift, neighbour_checks
from clfbench.data.audit.subjects import shared_subjects
from clfbench.data.dataset import Dataset
from clfbench.data.quoting import quoted
from clfbench.data.readers.raw_table import ColumnIndex
from clfbench.data.row_hashes import row_hashes
from clfbench.errors import InputError, suggest
from clfbench.notes import ORDER, Note

_ACCEPTED_BY_KIND = (COPIES, ORDER)  # other findings are accepted by their columns


def audit(dataset: Dataset, accept: Sequence[str]) -> list[Note]:
    """Return a note for each finding. Those that `accept` names are only details."""
    accepted = _accepted(dataset, accept)
    kinds = kinds_of(dataset.features)
    subjects = shared_subjects(dataset)
    shared = {name for note in subjects for name in note.columns}
    ids = [name for name, kind in kinds.items() if kind == "id"]
    row_ids = {name for name in ids if dataset.features[name].nunique() > 0.9 * len(dataset.labels)}
    flattering = {name for each in subjects if each.weight == "voids" for name in each.columns}
    copies, separate = list(copied_rows(dataset, skip=row_ids)), dataset
    if any(note.voids for note in copies):  # a row and its copies are one piece of evidence
        separate = replace(dataset, groups=pd.factorize(row_hashes(dataset, row_ids))[0])
    findings = [
        *leaks(separate, skip=flattering),
        *subjects,
        *copies,
        *misused_columns({name: kind for name, kind in kinds.items() if name not in shared}),
        *near_spellings(dataset),
    ]
    findings += _measured(dataset, findings)
    return list(_notes(dataset, findings, accepted))


def _measured(dataset: Dataset, known: list[Note]) -> list[Note]:
    """Return what a quick forest finds, beyond what is `known`."""
    rows = rows_to_measure(dataset)
    if not len(rows):
        return []
    leaked = {name for note in known if note.kind == "leak" for name in note.columns}
    sample = Sample.of(columns_at(dataset, rows, skip=leaked), dataset.labels[rows])
    if dataset.times is not None:
        folds = sample.folds_along(dataset.times[rows])
    elif dataset.groups is not None and np.ptp(dataset.groups[rows]):
        folds = sample.folds_of_groups(dataset.groups[rows])
    else:
        folds = sample.shuffled_folds
    found = [] if leaked else list(carrying_columns(sample, folds))
    if dataset.times is not None:
        found += filter(None, [drift(sample, folds)])
    elif all(each is None for each in (dataset.groups, dataset.is_test, dataset.given_splits)):
        others = {name: column.take(rows) for name, column in dataset.unused.items()}
        # Shared subjects and copies are neighbours too, and have their own note.
        is_explained = any(note.voids and note.kind != "leak" for note in known)
        found += islice(filter(None, neighbour_checks(sample, others, only_dates=is_explained)), 1)
    return found


def _accepted(dataset: Dataset, accept: Sequence[str]) -> list[str]:
    """Spell the entries of `accept` as findings do."""
    names = [*dataset.columns, *(kind for kind in _ACCEPTED_BY_KIND if kind not in dataset.columns)]
    index = ColumnIndex(names)
    found = {entry: index.get(entry) for entry in accept}
    for entry, name in found.items():
        if name is None:
            raise InputError(
                f"{dataset.name}: `accept` names {quoted(entry)}, which is not a column, "
                f"'{COPIES}' or '{ORDER}'. {suggest(entry, names[-2000:])}"
            )
    return [name for name in found.values() if name]


def _to_accept(note: Note) -> set[str]:
    """Return what `accept` must list to overrule a finding."""
    return {note.kind} if note.kind in _ACCEPTED_BY_KIND else set(note.columns)


def _notes(dataset: Dataset, findings: list[Note], accepted: list[str]) -> Iterator[Note]:
    for note in findings:
        if (names := _to_accept(note)) and names <= set(accepted):
            yield Note(note.kind, dataset.name, f"{note.finding}. The config accepts this.")
        else:
            yield replace(note, subject=dataset.name)
    for name in accepted:
        if not any(name in _to_accept(note) for note in findings):
            fact = f"`accept` names {quoted(name)}, but nothing was found there"
            yield Note("accept", dataset.name, fact, "notice", columns=(name,), remedy="Remove it.")
