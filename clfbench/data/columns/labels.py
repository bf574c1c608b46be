"""From the label column's cells to classes, and what the keys say of those."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from clfbench.config.source import OTHER_LABELS
from clfbench.data.columns.categories import (
    NO,
    YES,
    Vocabulary,
    column_of_each,
    equated,
    in_one_spelling,
    in_order,
    says_yes_or_no,
    to_categories,
    used_categories,
    without_missing_marks,
)
from clfbench.data.columns.features import Trained
from clfbench.data.columns.roles import Roles
from clfbench.data.columns.row_keys import FileRows
from clfbench.data.quoting import listed, quoted
from clfbench.data.readers.cell_text import (
    fold,
    is_missing_number,
    is_number,
    is_padded,
    meaning,
    to_number,
)
from clfbench.data.readers.raw_table import (
    LABEL_NAMES,
    FileTable,
    as_text,
    counts_of,
    recode,
    stack_text,
)
from clfbench.errors import InputError, suggest
from clfbench.notes import Note

_RARE = 0.1  # of the rows that have the commonest spelling


def read_labels(roles: Roles, tables: list[FileTable], notes: list[Note]) -> FileRows:
    """Find the classes of a training table and then of any test table."""
    train, cells = tables[0], _label_cells(roles, tables, notes)
    codes = _codes(train, roles.label, cells.categories)
    by_code = {codes[each]: each for each in cells.categories}
    classes = tuple(by_code[code] for code in in_order(list(by_code)))
    if roles.order:
        classes = in_given_order(roles.order, classes, train.file)
    rising = are_rising_numbers([codes[each] for each in classes], train.dialect.decimal)
    rows = _labelled_rows(tables, cells.set_categories(classes, bool(roles.order) or rising), notes)
    if len(known := used_categories(rows.labels[~rows.is_test])) < 2:
        holds = f"one class only, {quoted(known[0])}" if known else "no class"
        raise train.error(
            f"{train.file}: the label, column {quoted(roles.label)}, holds {holds}. At least two "
            "are needed: name the column of classes with `label`."
        )
    if tables[1:]:
        _check_test_labels(rows.labels[rows.is_test], tables[1].file, known, train.file, notes)
    return rows


def read_known_labels(
    roles: Roles, table: FileTable, trained: Trained, notes: list[Note]
) -> FileRows:
    """Read labels as a saved model's classes. Any that it does not know come after those."""
    old_names, known = Vocabulary(roles.classes, "."), Vocabulary(trained.classes, ".")

    def spelling(text: str) -> str | None:
        text = roles.classes.get(old_names.find(text, table.dialect.decimal) or "", text)
        found = known.find(text, table.dialect.decimal)
        rest = roles.classes.get(OTHER_LABELS, text)
        return found or (None if is_missing_number(text) else rest)

    cells = recode(to_categories(table, roles.label), spelling)
    unknown = in_order([text for text in cells.categories if text not in trained.classes])
    classes = (*trained.classes, *unknown)
    rising = are_rising_numbers(classes, table.dialect.decimal)
    cells = cells.set_categories(classes, (trained.ordered and not unknown) or rising)
    rows = _labelled_rows([table], cells, notes, usual_share=0)
    _check_test_labels(rows.labels, table.file, trained.classes, trained.name, notes)
    return rows


def _codes(table: FileTable, name: str, classes: Sequence[str]) -> Mapping[str, str]:
    """Return the file's code for each class, or their names if `classes` has renamed some."""
    codes = table.declared.codes.get(name, {})
    return codes if codes.keys() >= set(classes) else dict(zip(classes, classes, strict=True))


def _label_cells(roles: Roles, tables: list[FileTable], notes: list[Note]) -> pd.Categorical:
    """Return the class of every row of the tables, with a gap where a row has no label."""
    train, name, parts = tables[0], roles.label, column_of_each(tables, roles.label)
    is_declared = name in train.declared.categorical
    merge = not is_declared if roles.merge_labels is None else roles.merge_labels
    is_careful = merge and roles.merge_labels is None
    if OTHER_LABELS in roles.classes and not is_declared:  # NA is not among the other classes
        parts = [without_missing_marks(part, len(part)) for part in parts]
    if roles.classes:
        loosely = merge and not (is_careful and _two_common_spellings(parts[0]))
        parts = renamed(parts, roles.classes, loosely, train.file)
    if is_careful and (both := _two_common_spellings(parts[0])):
        raise InputError(
            f"{train.file}: the label, column {quoted(name)}, has both {quoted(both[0])} and "
            f"{quoted(both[1])}, and neither is rare. Set `merge_labels: false` if they are two "
            "classes, or `merge_labels: true` if they are one."
        )
    cells, merged = in_one_spelling(tables, name, parts) if merge else (stack_text(parts), [])
    if not is_declared:
        cells = without_missing_marks(cells, len(train.lines))
    if not is_declared and name not in roles.categorical:
        check_discrete(train, name, cells)
    if merged := [same for same in merged if same[0] in cells.categories]:
        finding = f"labels that differ only in spelling are merged: {equated(merged)}"
        remedy = "Set `merge_labels: false` to keep them apart."
        notes.append(Note("labels", "", finding, remedy=remedy))
    return cells


def _two_common_spellings(column: pd.Categorical) -> tuple[str, str] | None:
    """Find two labels that may be two classes, as Aa and aa may, or 01 and 1.

    A rare spelling is a slip, and YES is yes. Spacing, and 1.0 for 1, make no class either.
    """
    counts, usual = counts_of(column), dict[str | float, tuple[str, int]]()
    is_yes_or_no = says_yes_or_no(column.categories)
    for at in np.argsort(-counts, kind="stable"):
        text, count = column.categories[at], counts[at]
        first, most = usual.setdefault(meaning(text), (text, count))
        if is_missing_number(text) or count < _RARE * most:
            continue
        if is_number(text):
            differs = is_padded(text) != is_padded(first)
        else:
            is_word = len(text) > 1 and fold(text) in YES | NO
            differs = text.split() != first.split() and not (is_word or is_yes_or_no)
        if differs:
            return first, text
    return None


def _labelled_rows(
    tables: list[FileTable], cells: pd.Categorical, notes: list[Note], usual_share: float = 0.05
) -> FileRows:
    """Return the rows that have a label, and note the rows that have none.

    More than the `usual_share` suggests that a blank is a class, as a box that is not ticked is.
    """
    rows = FileRows(tables, np.ones(len(cells), bool), cells)
    if (unlabelled := cells.isna()).any():
        finding = f"rows with no label are left out: {rows.tally(unlabelled)}."
        is_many = unlabelled.mean() > usual_share
        notes.append(Note("labels", "", finding, "notice" if is_many else "detail"))
    return rows.without(unlabelled)


def renamed(
    columns: list[pd.Categorical], classes: Mapping[str, str], merge: bool, file: str
) -> list[pd.Categorical]:
    """Apply the `classes` key to each file's labels. With `merge`, to their other spellings too.

    "*" stands for every label that is not listed, unless it is a label itself.
    """
    keys = Vocabulary(classes, ".")
    texts = sorted({text for column in columns for text in column.categories})
    matches = {text: keys.find(text, ".") if merge else text for text in texts}
    if OTHER_LABELS in classes and OTHER_LABELS not in texts:
        matches = {text: key if key in classes else OTHER_LABELS for text, key in matches.items()}
        if OTHER_LABELS not in matches.values():
            raise InputError(f'{file}: `classes` lists every label, so "*" stands for none.')
    for key in classes:
        if key not in matches.values() and not (merge and Vocabulary(texts, ".").find(key, ".")):
            raise InputError(
                f"{file}: `classes` names {quoted(key)}, which is no label. {suggest(key, texts)}"
            )
    names = {text: classes[key] for text, key in matches.items() if key and key in classes}
    return [recode(column, lambda text: names.get(text, text)) for column in columns]


def named_label(table: FileTable, taken: set[str | None]) -> str | None:
    """Find a column that is called `class` or the like and holds classes, preferring the last."""
    names = {fold(name): name for name in table.columns if name not in taken}
    found = [names[usual] for usual in LABEL_NAMES if usual in names]
    found.sort(key=lambda name: name != table.names[-1])
    return next((name for name in found if not _misfit(table, to_categories(table, name))), None)


def in_given_order(order: Sequence[str], classes: Sequence[str], file: str) -> tuple[str, ...]:
    """Sort the classes as the `order` key lists them. It must name each of them once."""
    found = [find_class(name, "order", classes, {}, file) for name in order]
    if twice := [name for name, count in Counter(found).items() if count > 1]:
        raise InputError(f"{file}: `order` names {listed(twice)} more than once.")
    if absent := [name for name in classes if name not in found]:
        raise InputError(f"{file}: `order` leaves out {listed(absent)}. List every class.")
    return tuple(found)


def are_rising_numbers(classes: Sequence[str], decimal: str | None) -> bool:
    numbers = [to_number(text, decimal or ".") for text in classes]
    return numbers == sorted(number for number in numbers if number is not None)


def _misfit(table: FileTable, column: pd.Categorical) -> str:
    """Say what the column looks like, if it has too many values for classes."""
    texts, rows = list(column.categories), int(counts_of(column).sum())
    numbers = [to_number(text, table.dialect.decimal or ".") for text in texts]
    scattered = len(texts) > rows / 2
    if None not in numbers:
        whole = all(
            number is not None and not math.fmod(min(number, 1e99), 1) for number in numbers
        )
        most = (10 if scattered else 30) if whole else (3 if scattered else 10)
        looks = "continuous"
    else:
        most, looks = 20 if scattered else rows, "like an id or free text"
    return looks if len(texts) > most else ""


def check_discrete(table: FileTable, name: str, column: pd.Categorical) -> None:
    if not (looks := _misfit(table, column)):
        return
    texts, rows = list(column.categories), int(counts_of(column).sum())
    few = [
        other
        for other in list(table.columns)[:1000]
        if other != name and 2 <= len(as_text(table.columns[other][:5000]).unique()) <= 26
    ]
    hint = f" Columns with few values: {', '.join(few[:8])}." if few else ""
    raise table.error(
        f"{table.place(int(np.argmax(column.codes >= 0)))}: the label, column {quoted(name)}, "
        f"looks {looks}: {len(texts):,} different values in {rows:,} rows, such as "
        f"{quoted(texts[0])} and {quoted(texts[-1])}. Name the column of classes with `label`, or "
        f"list this one under `categorical` if each value is a class.{hint}"
    )


def _check_test_labels(
    tested: pd.Categorical, file: str, known: Sequence[str], trained_on: str, notes: list[Note]
) -> None:
    """Check a test file's labels against the `known` ones, of a training file or a model."""
    if not len(tested):
        raise InputError(f"{file}: no row has a label. Use `predict` for such a file.")
    new = tested.categories.difference(known, sort=False).tolist()
    remedy = (
        "If they are the same classes, rename them with `classes`, as {test name: training name}."
    )
    if (is_new := tested.isin(new)).all():
        raise InputError(
            f"{file}: none of its labels ({listed(new, 5)}) is among those of {trained_on} "
            f"({listed(known, 5)}), so every prediction would be wrong. {remedy}"
        )
    if new:
        sentence = (
            f"{file}: rows whose label training never saw, which no method can get right: "
            f"{is_new.sum():,}, with {listed(new, 5)}. {remedy}"
        )
        notes.append(Note("labels", "", sentence, "notice"))


def find_class(
    wanted: str, key: str, classes: Sequence[str], renames: Mapping[str, str], file: str
) -> str:
    """Find the class that a key names, by its name or by a label that `renames` gave another."""
    known = Vocabulary(classes, ".")
    found = known.find(wanted, ".") or known.find(renames.get(wanted, wanted), ".")
    if found is None:
        raise InputError(
            f"{file}: `{key}` names {quoted(wanted)}, which is no class. {suggest(wanted, classes)}"
        )
    return found


def positive_class(roles: Roles, rows: FileRows, notes: list[Note]) -> str | None:
    """Return the class that `positive` names or, of two classes, the one that is taken for it."""
    train, classes = rows.tables[0], rows.classes
    codes = _codes(train, roles.label, classes)
    if roles.positive is not None:
        renames = {code: text for text, code in codes.items()} | roles.classes
        return find_class(roles.positive, "positive", classes, renames, train.file)
    if len(classes) != 2:
        return None
    positive = _default_positive(classes, counts_of(rows.labels[~rows.is_test]), codes)
    rest = roles.classes.get(OTHER_LABELS)
    if rest in classes and OTHER_LABELS not in to_categories(train, roles.label).categories:
        [positive] = set(classes) - {rest}
    finding = f"{quoted(positive)} is taken as the positive class; `positive` changes that."
    notes.append(Note("positive", "", finding))
    return positive


def _default_positive(classes: Sequence[str], counts: np.ndarray, codes: Mapping[str, str]) -> str:
    """Of two classes, the one whose code or name says yes; else the rarer, or at a tie the last."""
    for names in (codes, {}):
        for yes, no in (classes, classes[::-1]):
            if fold(names.get(yes, yes)) in YES and fold(names.get(no, no)) in NO:
                return yes
    return classes[0] if counts[0] < counts[1] else classes[1]


def cost_matrix(roles: Roles, rows: FileRows, positive: str | None) -> np.ndarray | None:
    """Return the cost of each actual class (down) and predicted one (across), if any is given."""
    if not roles.costs:
        return None
    classes, file = rows.classes, rows.tables[0].file
    matrix = 1 - np.eye(len(classes))

    def place(name: str) -> int:
        return classes.index(find_class(name, "costs", classes, roles.classes, file))

    for key, given in roles.costs.items():
        if isinstance(given, Mapping):
            for predicted, cost in given.items():
                matrix[place(key), place(predicted)] = cost
        elif positive is None:
            raise InputError(
                f"{file}: `costs` has `{key}`, which is about one class, and there are "
                f"{len(classes)}. Name one as `positive`, or write {{ACTUAL: {{PREDICTED: cost}}}}."
            )
        else:
            is_positive = np.array(classes) == positive
            misses = np.outer(is_positive, ~is_positive)
            matrix[misses if key == "miss" else misses.T] = given
    return matrix
