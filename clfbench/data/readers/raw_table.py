"""What every reader is asked for, and what it gives back."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.api.extensions import take
from scipy import sparse

from clfbench.config.dialect import Dialect
from clfbench.data.quoting import quoted
from clfbench.data.readers import limits
from clfbench.data.readers.cell_text import fold, number_text, tidy
from clfbench.errors import InputError, suggest
from clfbench.notes import Note

# Numbers, as floats of the file's own precision, or the cells' own text.
Column: TypeAlias = np.ndarray | pd.Categorical
_Error: TypeAlias = Callable[[str], InputError]
# What a column of classes is often called, the likeliest first.
LABEL_NAMES = (
    *("class", "label", "target", "y", "outcome", "classes", "labels", "class label"),
    *("class_label", "response", "gnd", "classification", "diagnosis", "类别", "标签"),
)
TRANSPOSE = "Transpose it, so that each sample is a row and the classes are a column."


def detail(sentence: str) -> Note:
    """Make a note on how a file was read. Whoever names the dataset fills in its subject."""
    return Note("reading", "", sentence)


def doubt(sentence: str) -> Note:
    """Make a note on a reading that may be wrong, which is shown without --verbose."""
    return Note("reading", "", sentence, "notice")


@dataclass(frozen=True)
class Request:
    """What a caller knows of a file, and wants from it."""

    dialect: Dialect
    label: str | None = None  # None for the format's usual one
    text: tuple[str, ...] = ()  # other columns whose cells must keep their spelling
    # The columns that the caller expects. They also name those of a file with no header.
    expected: tuple[str, ...] = ()
    # Those among them that must be there. A file with no header may hold just these.
    needed: tuple[str, ...] = ()
    streamed: bool = False  # the caller keeps one block at a time, so the file may be of any size
    empty_rows: bool = False  # a row of empty cells counts, unless no data comes after it
    # What the training file showed, which settles whatever this file leaves in doubt.
    training: Dialect = field(default_factory=Dialect)
    numbers: tuple[str, ...] = ()  # the features that held numbers
    classes: tuple[str, ...] = ()
    named: tuple[str, ...] = ()  # other columns that a key names, beside `label` and `text`

    @property
    def wanted(self) -> set[str]:
        """The names of all the columns that the caller asks for, folded."""
        names = (self.label, *self.text, *self.named, *self.expected)
        return {fold(name) for name in names if name}

    def text_columns(self, names: Sequence[str], usual_label: str | None = None) -> set[str]:
        wanted = [*self.text, self.label or usual_label or names[-1]]
        index = ColumnIndex(names)
        return {name for name in map(index.get, wanted) if name is not None}

    def number_places(self, names: dict[int, str], text: set[str]) -> list[int]:
        """Return the places of the columns that may be wanted as numbers."""
        if self.needed:
            numbers = set(map(fold, self.numbers))
            return [at for at, name in names.items() if fold(name) in numbers]
        return [at for at, name in names.items() if name not in text]


@dataclass(frozen=True)
class Declared:
    """What a file itself says of its columns."""

    categorical: frozenset[str] = frozenset()
    numeric: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()  # no features, such as row names
    label: str | None = None
    label_doubt: str = ""  # the refusal, if a config that names no label would be a guess
    dates: Mapping[str, str] = field(default_factory=dict)  # each one's Java pattern, if it has one
    # For a column whose texts stand for codes, such as SPSS's value labels: each text's code.
    codes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    marks_missing: bool = False  # the reader has found the missing cells, so a ? is text


@dataclass(frozen=True, eq=False)
class FileTable:
    """The rows of a file or a frame, or a block of them, before any column is given its meaning."""

    file: str
    columns: dict[str, Column]
    lines: np.ndarray  # each row's line in the file, from 1
    dialect: Dialect  # as given, with all that was worked out filled in
    # (first row, words before the line number) for each file or sheet that the rows came from
    places: tuple[tuple[int, str], ...]
    notes: tuple[Note, ...] = ()
    declared: Declared = Declared()
    matrix: sparse.csr_matrix | None = None  # a sparse format's numbers, beside `columns`
    matrix_names: tuple[str, ...] = field(default=(), repr=False)
    guess: str = ""  # a sentence on what was worked out, for an error that may follow from it
    weights: np.ndarray | None = None  # of the rows, if the format has its own and some are not 1

    @property
    def weights_or_ones(self) -> np.ndarray:
        return np.ones(len(self.lines)) if self.weights is None else self.weights

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.matrix_names, *self.columns)

    def place(self, row: int) -> str:
        part = bisect_right([first for first, _ in self.places], row) - 1
        return f"{self.places[part][1]} {self.lines[row]}"

    def error(self, message: str) -> InputError:
        """Return an error that also says how the file was read, in case that was misjudged."""
        first, *others = [*self.columns.values()] or [None]
        has_names = isinstance(first, pd.Categorical) and len(first.categories) == len(first)
        # Names down the side, and no column that could hold classes.
        if has_names and len(others) > 5 and all(len(pd.unique(each)) > 20 for each in others):
            message += f" The table may have its samples as columns. {TRANSPOSE}"
        return InputError(message + self.guess)


class ColumnIndex:
    """Finds a column by its name, in any letter case and spacing."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._exact = set(names)
        self._folded: dict[str, str | None] = {}

    def named(self, wanted: str) -> str | None:
        if wanted in self._exact:
            return wanted
        if not self._folded:
            for name in self.names:
                key = fold(name)
                self._folded[key] = None if key in self._folded else name
        return self._folded.get(fold(wanted))

    def get(self, wanted: str) -> str | None:
        """Find a column as `named` does, or by its place, from 1."""
        name = self.named(wanted)
        if name is None and wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(self.names):
            return self.names[int(wanted) - 1]
        return name

    def find(
        self, wanted: str, key: str, file: str, kind: str = "column", error: _Error = InputError
    ) -> str:
        """Find what a key names, or refuse it. The names may be of another `kind`, as of sheets."""
        name = self.get(wanted)
        if name is None:
            remedy = suggest(wanted, self.names[:2000])
            raise error(f"{file}: `{key}` names {quoted(wanted)}, which is no {kind}. {remedy}")
        return name


def column_names(cells: Iterable[str], where: str, remedy: str = "") -> list[str]:
    """Name the columns after a header's cells. One with no name is called after its place."""
    names = [" ".join(tidy(cell).split()) or f"column{at}" for at, cell in enumerate(cells, 1)]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(
                f"{where}: {count} columns are called {quoted(name)}. "
                f"Give each its own name{remedy}."
            )
    return names


def text_column(cells: Iterable[str]) -> pd.Categorical:
    array = cells if isinstance(cells, np.ndarray) else np.fromiter(cells, dtype=object)
    codes, texts = pd.factorize(array)
    return pd.Categorical.from_codes(codes, pd.Index(texts, dtype=object))


def as_text(column: Column, decimal: str = ".") -> pd.Categorical:
    if isinstance(column, pd.Categorical):
        return column
    values, codes = np.unique(column + 0.0, return_inverse=True)
    if values.dtype != np.float64:  # by the fewest digits that give the same narrow float
        values = values.astype(str).astype(np.float64)
    texts = [number_text(value, decimal) for value in values]
    return pd.Categorical.from_codes(codes, pd.Index(texts, dtype=object))


def sorted_text(texts: Sequence[str | None], codes: np.ndarray) -> pd.Categorical:
    """Return `texts[codes]` with sorted categories. None, and a code of -1, are missing."""
    categories = sorted(dict.fromkeys(text for text in texts if text is not None))
    places: dict[str | None, int] = dict(zip(categories, range(len(categories)), strict=True))
    narrowest = np.min_scalar_type(-2 - len(categories))
    recoded = np.array([places.get(text, -1) for text in texts] + [-1], narrowest)
    return pd.Categorical.from_codes(recoded.take(codes), pd.Index(categories, dtype=object))


def recode(column: pd.Categorical, rename: Callable[[str], str | None]) -> pd.Categorical:
    """Rename each category, None meaning missing. The categories that remain are sorted."""
    return sorted_text([*map(rename, column.categories.tolist())], column.codes)


def counts_of(column: pd.Categorical) -> np.ndarray:
    return np.bincount(column.codes[column.codes >= 0], minlength=len(column.categories))


def stack_text(parts: Sequence[pd.Categorical]) -> pd.Categorical:
    texts: list[str | None] = []
    codes = []
    for part in parts:
        codes.append(part.codes.astype(np.int32) + (len(texts) + 1))
        texts += [None, *part.categories.tolist()]
    return sorted_text(texts, np.concatenate(codes))


def with_empty_rows(table: FileTable, lines: Sequence[int]) -> FileTable:
    """Add a row of missing cells at each of these lines, to a table from one file or sheet."""
    if not len(lines):
        return table
    places = np.searchsorted(table.lines, lines)
    rows = np.insert(np.arange(len(table.lines)), places, -1)
    columns = {name: take(column, rows, allow_fill=True) for name, column in table.columns.items()}
    note = f"{table.file}: rows of empty cells are read as rows whose every value is missing."
    return replace(
        table,
        columns=columns,
        lines=np.insert(table.lines, places, lines),
        notes=(*table.notes, detail(note)),
    )


def join(blocks: Iterable[FileTable]) -> FileTable:
    """Put blocks that have the same columns one below the other."""
    tables: list[FileTable] = []
    places: list[tuple[int, str]] = []
    rows = 0
    for table in blocks:
        tables.append(table)
        places += [(rows + first, words) for first, words in table.places]
        rows += len(table.lines)
        limits.check_shape(table.file, rows, len(table.columns))
    first = tables[0]
    if len(tables) == 1:
        return first
    columns: dict[str, Column] = {}
    for name in first.columns:
        parts = [table.columns[name] for table in tables]
        if all(isinstance(part, np.ndarray) for part in parts):
            columns[name] = np.concatenate(parts)
        else:
            decimal = first.dialect.decimal or "."
            columns[name] = stack_text([as_text(part, decimal) for part in parts])
    has_weights = any(table.weights is not None for table in tables)
    return replace(
        first,
        weights=np.concatenate([t.weights_or_ones for t in tables]) if has_weights else None,
        columns=columns,
        lines=np.concatenate([table.lines for table in tables]),
        places=tuple(places),
        notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
        matrix=None if first.matrix is None else sparse.vstack([t.matrix for t in tables], "csr"),
    )
