"""Reading SPSS, Stata and SAS files through pyreadstat, which is the extra `readstat`."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from clfbench.data.quoting import listed, quoted
from clfbench.data.readers import limits
from clfbench.data.readers.cell_text import fold, number_text, tidy, to_number
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.frames import typed_column
from clfbench.data.readers.raw_table import (
    Column,
    Declared,
    FileTable,
    Request,
    as_text,
    column_names,
    detail,
    doubt,
    recode,
    text_column,
)
from clfbench.errors import InputError
from clfbench.notes import Note

_SAS_TRANSPORT = b"HEADER RECORD***"
SAS_SIGNATURES = (bytes(12) + b"\xc2\xea\x81\x60", _SAS_TRANSPORT)
# Before version 13, Stata starts a file with its format's number, the byte order, and a 1.
_OLD_STATA = (bytes([number, order, 1, 0]) for number in range(104, 116) for order in (1, 2))
STATA_SIGNATURES = (b"<stata_dta>", *_OLD_STATA)
# Each format's title, and pyreadstat's function for it.
_FORMATS = {
    "spss": ("SPSS", "read_sav"),
    "stata": ("Stata", "read_dta"),
    "sas": ("SAS", "read_sas7bdat"),
}
# The display formats of dates. Each has the day from which it counts, and the seconds in its unit.
# Any other stays a number, as a duration does.
_DATE_FORMATS: dict[str, list[tuple[str, str, float]]] = {
    "SPSS": [(r"[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR", "1582-10-14", 1)],
    "Stata": [(r"%-?t?d", "1960-01-01", 86400), (r"%-?t[cC]($|.*[YyDd])", "1960-01-01", 0.001)],
    "SAS": [
        (r"DATETIME|DATEAMPM|MDYAMPM|(B|E|IS)8601D[TNZ]", "1960-01-01", 1),
        (r"(WEEK|WORD)?DATE|DDMMYY|MMDDYY|YYMM|MONYY|(B|E|IS)8601DA", "1960-01-01", 86400),
    ],
}


def read(file: DataFile, request: Request) -> Iterator[FileTable]:
    title, function = _FORMATS[str(request.dialect.format)]
    frame, facts, notes = _load(title, function, file, request)
    if frame.empty:
        return
    names = column_names(frame.columns, file.name)
    text, numbers = request.text_columns(names), set(map(fold, request.numbers))
    columns, categorical, partly_labelled = {}, [], []
    dates, coded = {}, {}
    for key, name in zip(frame.columns, names, strict=True):
        is_narrow = facts.readstat_variable_types[key] == "float"
        column = typed_column(frame[key].astype(np.float32) if is_narrow else frame[key])
        if isinstance(column, np.ndarray) and fold(name) not in numbers:
            shown_as = facts.original_variable_types.get(key) or ""
            if (days := _dates(column, title, shown_as)) is not None:
                columns[name], dates[name] = days, ""
                continue
        if labels := _labels(facts.variable_value_labels.get(key, {})):
            column = _without_missing(column, labels, request.dialect.missing)
            codes = {code for code in as_text(column).unique().dropna() if code}
            is_text = name in text or isinstance(column, pd.Categorical)
            if fold(name) not in numbers and (is_text or codes <= labels.keys()):
                texts = {code: labels.get(code, code) for code in codes}
                column = recode(as_text(column), texts.get)
                coded[name] = {text: code for code, text in texts.items()}
                categorical += [name] if codes <= labels.keys() else []
            elif not request.needed and codes & labels.keys():
                code = min(codes & labels.keys())
                partly_labelled.append(f"{name}: {code} = {labels[code]}")
        columns[name] = column
    if partly_labelled:
        notes.append(
            doubt(
                f"{file.name}: columns with a label for only some values are read as numbers: "
                f"{listed(partly_labelled, 5)}. If such a value means no answer, list it under "
                "`missing`."
            )
        )
    rows, places = np.arange(1, len(frame) + 1), ((0, f"{file.name}, row"),)
    declared = Declared(categorical=frozenset(categorical), dates=dates, codes=coded)
    yield FileTable(file.name, columns, rows, request.dialect, places, tuple(notes), declared)


def _load(
    title: str, function: str, file: DataFile, request: Request
) -> tuple[pd.DataFrame, Any, list[Note]]:
    """Return the rows, in which declared missing values are NaN, the metadata, and any note."""
    try:
        import pyreadstat
    except ImportError as error:
        raise InputError(
            f"{file.name}: {title} needs pyreadstat. Install it with: pip install pyreadstat"
        ) from error
    content = file.content()
    function = "read_xport" if content.startswith(_SAS_TRANSPORT) else function
    # Its own conversion knows only some formats of dates, and wraps a duration at 24 hours.
    options = {"encoding": request.dialect.encoding, "disable_datetime_conversion": True}
    load = partial(getattr(pyreadstat, function), **options)
    catalogs = (file.path.with_suffix(".sas7bcat"), file.path.with_name("formats.sas7bcat"))
    catalog = next((path for path in catalogs if title == "SAS" and path.is_file()), None)
    try:
        facts = load(io.BytesIO(content), metadataonly=True)[1]
        width = max(1, facts.number_columns)
        limits.check_count(file.name, width, limits.COLUMNS, "columns")
        limits.check_shape(file.name, facts.number_rows or 0, width)
        most = min(limits.ROWS, limits.CELLS // width) + 1  # a file may not say how many it has
        frame, facts = load(io.BytesIO(content), row_limit=most)
        limits.check_shape(file.name, len(frame), width)
        if catalog:
            formats = pyreadstat.read_sas7bcat(catalog)[1].value_labels
            facts.variable_value_labels = {
                key: formats[name]
                for key, name in facts.variable_to_label.items()
                if name in formats
            }
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as e:
        raise InputError(
            f"{file.name}: cannot be read as {title} ({e}). Save it again, or set `encoding` if "
            "its text is the cause."
        ) from e
    notes = (
        [detail(f"{file.name}: value labels are from {quoted(catalog.name)}.")] if catalog else []
    )
    return frame, facts, notes


def _dates(numbers: np.ndarray, title: str, shown_as: str) -> pd.Categorical | None:
    """Return a column as ISO's text, or None if its display format is not one of dates."""
    for pattern, start, seconds in _DATE_FORMATS[title]:
        if re.match(pattern, shown_as):
            elapsed = (numbers.astype(float) * seconds * 1000).round().astype("timedelta64[ms]")
            texts = np.datetime_as_string(np.datetime64(start) + elapsed, unit="auto")
            return text_column(np.where(np.isnan(numbers), "", texts).astype(object))
    return None


def _labels(declared: Mapping[Any, str]) -> dict[str, str]:
    """Return each code's label. One that two codes share gets the code too, to keep them apart."""
    labels = {
        code if isinstance(code, str) else number_text(code): tidy(label)
        for code, label in declared.items()
        if tidy(label)
    }
    uses = Counter(map(fold, labels.values()))
    return {
        code: label if uses[fold(label)] == 1 else f"{label} ({code})"
        for code, label in labels.items()
    }


def _without_missing(column: Column, labels: dict[str, str], marks: tuple[str, ...]) -> Column:
    """Apply the `missing` key, which may give either a code or its label."""
    codes = [*marks, *(code for code, label in labels.items() if label in marks)]
    if isinstance(column, pd.Categorical):
        return column.remove_categories(column.categories.intersection(codes))
    numbers = [number for code in codes if (number := to_number(code)) is not None]
    return np.where(np.isin(column, numbers), np.nan, column)
