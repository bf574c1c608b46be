"""Matching the keys that give columns their roles to a table's columns."""

from itertools import combinations

from clfbench.config.source import Source
from clfbench.data.quoting import quoted
from clfbench.data.readers.raw_table import ColumnIndex, FileTable, Request
from clfbench.errors import InputError

# Each names one column, which says something of each row and is no feature. A new one also needs
# a function in row_keys.py that reads it, and a field in `Dataset`.
_ROW_KEYS = ("id", "group", "time", "split_column", "weight")
_LIST_KEYS = ("drop", "categorical", "numeric", "text", "dates", "segments")
_FEATURE_KINDS = ("categorical", "numeric", "text", "dates")
# The pairs of keys that contradict each other if they name one column.
_CLASHES = (
    *(("label", key) for key in (*_ROW_KEYS, "drop", "numeric", "text", "dates", "segments")),
    *combinations(_FEATURE_KINDS, 2),
    *((key, kind) for key in ("id", "group", "drop") for kind in ("numeric", "text", "dates")),
    *(("split_column", key) for key in ("id", "numeric", "text", "dates")),
    ("time", "numeric"),
    ("time", "text"),
    *(("weight", key) for key in ("id", "group", "time", "split_column", *_FEATURE_KINDS)),
)


class Roles(Source):
    """A source whose keys name their columns as one table spells them."""

    label: str

    @property
    def of_rows(self) -> tuple[str, ...]:
        """The columns that give a row its id, group, time, split and weight."""
        return tuple(filter(None, (getattr(self, key) for key in _ROW_KEYS)))

    @property
    def no_features(self) -> set[str]:
        return {self.label, *self.of_rows, *self.drop} - set(self.dates)


def spelled_columns(source: Source) -> tuple[str, ...]:
    """Return the columns whose cells a reader must keep as they are written."""
    single = filter(None, (getattr(source, key) for key in _ROW_KEYS))
    return (*single, *source.drop, *source.categorical, *source.text, *source.dates)


def request_for(source: Source, expected: tuple[str, ...] = ()) -> Request:
    """Return what to ask a reader for, to get the table that `source` describes."""
    named = (*source.numeric, *source.segments, *source.accept, *filter(None, [source.weight]))
    text = spelled_columns(source.model_copy(update={"weight": None}))  # it is read as numbers
    return Request(source, source.label, text, expected, named=named)


def find_roles(source: Source, table: FileTable) -> Roles:
    index, declared = ColumnIndex(table.names), table.declared
    if declared.label_doubt and not source.label:
        raise InputError(declared.label_doubt)
    last = next((name for name in table.names[::-1] if name not in declared.ignored), None)
    wanted = {key: [*filter(None, [getattr(source, key)])] for key in _ROW_KEYS}
    wanted |= {key: getattr(source, key) for key in _LIST_KEYS}
    wanted["label"] = [source.label or declared.label or last or table.names[-1]]
    found = {
        key: tuple(
            dict.fromkeys(index.find(name, key, table.file, error=table.error) for name in names)
        )
        for key, names in wanted.items()
    }
    _check_clashes(found, table, label_is_named=bool(source.label or declared.label))
    single = {key: next(iter(found[key]), None) for key in ("label", *_ROW_KEYS)}
    return Roles.model_construct(source.model_fields_set, **dict(source) | found | single)


def _check_clashes(
    found: dict[str, tuple[str, ...]], table: FileTable, label_is_named: bool
) -> None:
    for first, second in _CLASHES:
        for name in sorted(set(found[first]) & set(found[second])):
            role = "the label" if first == "label" else f"under `{first}`"
            if first == "label" and not label_is_named:
                role += " (the last column, as no `label` is given)"
            raise InputError(
                f"{table.file}: {quoted(name)} is {role}, and is also under `{second}`. "
                "Change one of the two."
            )
    in_matrix = set(table.matrix_names)
    for key, names in found.items():
        if key != "drop" and (numbers := in_matrix.intersection(names)):
            raise InputError(
                f"{table.file}: {quoted(min(numbers))} is one of this sparse file's numbers, so it "
                f"cannot be under `{key}`."
            )
