"""Reading a column as categories, and matching two spellings of one, such as 1 and 1.0."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from clfbench.config.dialect import Dialect
from clfbench.data.quoting import quoted
from clfbench.data.readers.cell_text import (
    MISSING_TEXT,
    fold,
    is_missing_number,
    is_number,
    meaning,
    tidy,
    to_number,
)
from clfbench.data.readers.date_patterns import iso_dates
from clfbench.data.readers.raw_table import (
    ColumnIndex,
    FileTable,
    as_text,
    counts_of,
    detail,
    recode,
    stack_text,
)
from clfbench.errors import InputError
from clfbench.notes import Note

YES = {"1", "+1", "1.0", "+", "yes", "y", "true", "t", "positive", "pos"}
NO = {"0", "-1", "0.0", "-1.0", "-", "no", "n", "false", "f", "negative", "neg"}
_MOST_SHOWN = 5


def to_categories(table: FileTable, name: str) -> pd.Categorical:
    """Return a column's tidied texts, without its missing cells, and declared dates as ISO's."""
    usual = MISSING_TEXT - {"?"} if table.declared.marks_missing else MISSING_TEXT
    missing = usual | set(table.dialect.missing)

    def category(cell: str) -> str | None:
        text = tidy(cell)
        return None if text in missing else text

    raw = table.columns[name]
    if isinstance(raw, np.ndarray):
        raw = without_marks(table, raw, table.dialect.decimal or ".")
    column = recode(as_text(raw), category)
    pattern = table.declared.dates.get(name)
    return _declared_dates(table, name, column, pattern) if pattern else column


def _declared_dates(
    table: FileTable, name: str, column: pd.Categorical, pattern: str
) -> pd.Categorical:
    declared = f"column {quoted(name)} is declared with the date format {quoted(pattern)}"
    try:
        dates = recode(column, iso_dates(column.categories.tolist(), pattern).get)
    except ValueError as error:
        raise InputError(
            f"{table.file}: {declared}, and {error}. Write the dates as yyyy-MM-dd, or list the "
            "column under `drop`."
        ) from error
    if (unread := (dates.codes < 0) & (column.codes >= 0)).any():
        row = int(unread.argmax())
        raise InputError(
            f"{table.place(row)}: {declared}, but {quoted(column[row])} cannot be read that way. "
            "Correct it, or list the column under `drop`."
        )
    return dates


def without_marks(table: FileTable, column: np.ndarray, decimal: str) -> np.ndarray:
    """Apply the `missing` key to numbers. `decimal` is that of the file it was written for."""
    readings = (
        [to_number(marker, mark) for mark in (decimal, ".", ",")]
        for marker in table.dialect.missing
    )
    markers = [next((n for n in numbers if n is not None), None) for numbers in readings]
    if markers := [marker for marker in markers if marker is not None]:
        markers += [-np.inf] * (np.inf in markers)
        with np.errstate(over="ignore"):  # a mark is rounded as the file's own numbers were
            column = np.where(np.isin(column, np.array(markers, column.dtype)), np.nan, column)
    return column


def used_categories(column: pd.Categorical) -> list[str]:
    return column.categories[counts_of(column) > 0].tolist()


def says_yes_or_no(texts: Iterable[str]) -> bool:
    """Return whether the texts are words for yes and for no, apart from marks such as NA."""
    words = {fold(text) for text in texts if not is_missing_number(text)}
    return words <= YES | NO and bool(words & YES) and bool(words & NO)


def without_missing_marks(column: pd.Categorical, training_rows: int) -> pd.Categorical:
    """Make NA missing among numbers, or among yes and no. Among other words it may be a name."""
    trained = used_categories(column[:training_rows])
    named = [text for text in trained if not is_missing_number(text)]
    if len(named) < 2 or not (all(map(is_number, named)) or says_yes_or_no(named)):
        return column
    # A ? that is still here was quoted.
    return recode(column, lambda text: None if text != "?" and is_missing_number(text) else text)


def bare(text: str) -> str:
    """Remove the full stop that ends a row in some files, or quotes that were kept as text."""
    text = text.removesuffix(".").rstrip() or text
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"" else text


def merge_spellings(
    column: pd.Categorical, training_rows: int, decimal: str
) -> tuple[pd.Categorical, list[list[str]]]:
    """Give each value the training rows' commonest spelling. Also return those that had several."""
    texts, spellings = column.categories.tolist(), defaultdict(list)
    meanings = [meaning(text, decimal) for text in texts]
    if len(set(meanings)) == len(texts):
        return column, []
    for at in np.argsort(-counts_of(column[:training_rows]), kind="stable").tolist():
        spellings[meanings[at]].append(texts[at])
    merged = [same for same in spellings.values() if len(same) > 1]
    usual = {text: same[0] for same in merged for text in same}
    return recode(column, lambda text: usual.get(text, text)), merged


def column_of_each(tables: list[FileTable], name: str) -> list[pd.Categorical]:
    return [to_categories(table, ColumnIndex(table.names).named(name) or name) for table in tables]


def in_one_spelling(
    tables: list[FileTable], name: str, parts: list[pd.Categorical]
) -> tuple[pd.Categorical, list[list[str]]]:
    """Join each file's part of a column. Also return the sets of spellings that were made one."""
    train, *tests = parts
    decimal = tables[0].dialect.decimal
    respeller = Respeller({name: train.categories}, decimal)
    tests = [respeller.respell(name, test, tables[1].dialect) for test in tests]
    column, merged = merge_spellings(stack_text([train, *tests]), len(train), decimal or ".")
    return column, [*merged, *respeller.examples.values()]


def in_order(classes: Sequence[str]) -> tuple[str, ...]:
    """Sort classes by value if all are numbers, and else alphabetically in any letter case."""
    if all(to_number(text) is not None for text in classes):
        return tuple(sorted(classes, key=lambda text: (to_number(text), text)))
    return tuple(sorted(classes, key=lambda text: (fold(text), text)))


def equated(merged: list[list[str]]) -> str:
    """Write sets of spellings for a message."""
    shown = [" = ".join(map(quoted, same[:_MOST_SHOWN])) for same in merged[:_MOST_SHOWN]]
    return "; ".join(shown) + (" and more" if len(merged) > _MOST_SHOWN else "")


class Vocabulary:
    """Some texts, among which another spelling of one can be looked up."""

    def __init__(self, texts: Iterable[str | None], decimal: str | None) -> None:
        self.texts, self.decimal = {text for text in texts if text is not None}, decimal
        self._indexes: dict[Callable[[str], str], dict[str | float, str | None]] = {}

    def find(self, text: str, decimal: str | None) -> str | None:
        """Return the text that is spelled like this one, or None if none is, or several are."""
        if text in self.texts:
            return text
        for trim in (str, bare):
            if found := self._by_meaning(trim).get(meaning(trim(text), decimal)):
                return found
        return None

    def _by_meaning(self, trim: Callable[[str], str]) -> dict[str | float, str | None]:
        if trim not in self._indexes:
            found = self._indexes[trim] = {}
            for text in self.texts:
                key = meaning(trim(text), self.decimal)
                found[key] = None if key in found else text
        return self._indexes[trim]


class Respeller:
    """Spells another file's categories as the training file does, and counts the new ones."""

    def __init__(self, known: Mapping[str, Iterable[str | None]], decimal: str | None) -> None:
        """Take each column's categories in training, and the training file's decimal mark."""
        self.known = {name: Vocabulary(texts, decimal) for name, texts in known.items()}
        self.unseen: Counter[str] = Counter()  # cells, by column
        self.examples: dict[str, list[str]] = {}  # a respelling for each column

    def respell(self, name: str, column: pd.Categorical, dialect: Dialect) -> pd.Categorical:
        known = self.known[name]
        if known.texts.issuperset(column.categories):
            return column
        missing = {meaning(mark, known.decimal) for mark in dialect.missing}

        def spelling(text: str) -> str | None:
            if text in known.texts:
                return text
            if usual := known.find(text, dialect.decimal):
                self.examples.setdefault(name, [usual, text])
            return usual or (None if meaning(text, dialect.decimal) in missing else text)

        column = recode(column, spelling)
        if unseen := int(counts_of(column)[~column.categories.isin(known.texts)].sum()):
            self.unseen[name] += unseen
        return column

    def notes(self, file: str) -> list[Note]:
        notes = []
        if self.examples:
            notes.append(
                detail(
                    f"{file}: values are matched to the training file's spelling, as in "
                    f"{equated(list(self.examples.values()))}."
                )
            )
        if self.unseen:
            counts = [f"{count:,} in {quoted(name)}" for name, count in self.unseen.most_common()]
            more = f", and more in {len(counts) - 20:,} columns" if len(counts) > 20 else ""
            sentence = (
                f"{file}: cells with a category that training never saw: "
                f"{', '.join(counts[:20])}{more}."
            )
            notes.append(Note("unseen", "", sentence, "notice", columns=tuple(self.unseen)))
        return notes
