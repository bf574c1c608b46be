"""Telling ids, dates and free text from ordinary columns."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from clfbench.data.columns.dates import BadTimeError, date_readings
from clfbench.data.quoting import listed
from clfbench.notes import Note

# An "id" may be shared by several rows.
Kind = Literal["id", "date", "text"]

_FEWEST_ROWS = 20
_TEXTS_SAMPLED = 200
_NUMBERS_SAMPLED = 4000
_MOST_CATEGORIES = 1000  # that are worth a column each
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|index|nr|no|编号|序号)\W?$|^unnamed|^(subject|patient|participant)\W?$"
    r"|^(batch|session)(.?number)?$)|[a-z](ID|Id)$"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datetime|timestamp)($|[\W_])|日期")
_BIRTH_NAME = re.compile(r"(?i)birth|\bborn\b|\bdob\b|出生|生日")
_PERIOD_NAME = re.compile(r"(?i)year|quarter|month|week|day|period|time|t")
_CODE = re.compile(r"(?a)[\w./#:-]*[0-9][\w./#:-]*|[\w.+-]+@[\w.-]+")  # or a mail address
_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d{4}-[01]\d"
    r"|\d\d?[- ][^\W\d]{3,9}\.?[- ]\d\d(\d\d)?|[^\W\d]{3,9}\.? \d\d?,? \d{4})([T ,]+\d\d?:\d\d.*)?"
)
_ADVICE: dict[Kind, tuple[str, str]] = {
    "id": ("an id", "List it under `drop`."),
    "text": ("free text", "List it under `text`, so that its words are the features."),
    "date": (
        "dates",
        "List it under `dates` to use its weekday and month, or name it as the `time`, so that "
        "every split tests on later rows.",
    ),
}


def misused_columns(kinds: Mapping[str, Kind]) -> Iterator[Note]:
    for kind, (looks, remedy) in _ADVICE.items():
        if names := tuple(name for name in kinds if kinds[name] == kind):
            fact = f"a column looks like {looks}, but is an ordinary feature: {listed(names, 5)}"
            yield Note("columns", "", fact, "notice", columns=names, remedy=remedy)


def kinds_of(features: pd.DataFrame | sparse.csr_matrix) -> dict[str, Kind]:
    """Find the columns of numbers or categories that seem to be something else."""
    if not isinstance(features, pd.DataFrame):
        return {}
    found = {str(name): kind_of(str(name), column) for name, column in features.items()}
    return {name: kind for name, kind in found.items() if kind}


def kind_of(name: str, column: pd.Series) -> Kind | None:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _kind_of_texts(name, column.cat.categories, column.count())
    return _kind_of_numbers(name, column.to_numpy()) if column.dtype.kind == "f" else None


def as_times(name: str, column: pd.Series) -> pd.Series | None:
    """Return a column as dates or numbers that sort in time, if it could be the `time`."""
    if _BIRTH_NAME.search(name):
        return None
    if isinstance(column.dtype, pd.CategoricalDtype) and kind_of(name, column) == "date":
        texts = column.cat.remove_unused_categories().cat
        try:
            dates, *_ = date_readings(texts.categories.tolist()).values()
        except BadTimeError:
            return None
        return pd.Series(dates[texts.codes]).where(texts.codes.to_numpy() >= 0)
    if column.dtype.kind != "f":
        return column if column.dtype.kind == "M" else None
    # A `day` may be the day of the month, and a `time` a duration, unless they only ever rise.
    is_period = _PERIOD_NAME.fullmatch(name) and column.is_monotonic_increasing
    is_time = is_period or _DATE_NAME.search(name) or kind_of(name, column) == "date"
    return column if is_time else None


def _kind_of_texts(name: str, texts: pd.Index, rows: int) -> Kind | None:
    sample = texts[:: 1 + len(texts) // _TEXTS_SAMPLED].tolist()

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(text)) for text in sample) >= 0.9 * len(sample)

    if not sample:
        return None
    if mostly(_DATE):
        return "date"
    seldom_repeats = len(texts) > rows / 2
    is_sentences = np.mean([text.count(" ") for text in sample]) >= 2
    if _ID_NAME.search(name) and not is_sentences and (len(texts) > 10 or len(texts) >= 0.9 * rows):
        # A subject may be a person, or the first line of a message.
        return "id" if mostly(_CODE) or name.lower() != "subject" else None
    if seldom_repeats and rows >= _FEWEST_ROWS:
        return "id" if mostly(_CODE) else "text"
    return "text" if len(texts) > (50 if is_sentences else _MOST_CATEGORIES) else None


def _kind_of_numbers(name: str, column: np.ndarray) -> Kind | None:
    values = column[:_NUMBERS_SAMPLED]
    values = values[~np.isnan(values)]
    if not len(values) or (values != np.floor(values)).any():
        return None
    in_calendar = (values >= 19000101) & (values < 21000101) & (values % 10000 <= 1231)
    if (in_calendar & (values % 100 <= 31)).all():
        return "date"
    rows, distinct = len(values), len(np.unique(values))
    if _ID_NAME.search(name):
        return "id" if distinct > 10 or distinct >= 0.9 * rows else None
    # Whole numbers may be measurements, unless they repeat far less than any in that range would.
    span = np.ptp(values) + 1
    least_repeats = rows + span * np.expm1(-rows / span)  # on average, if all are equally likely
    return "id" if 3 * (rows - distinct) + 6 <= least_repeats else None
