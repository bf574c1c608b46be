"""Finding values that are kept apart although they are spelled almost alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import pandas as pd

from clfbench.data.columns.categories import bare
from clfbench.data.dataset import Dataset
from clfbench.data.quoting import quoted
from clfbench.data.readers.cell_text import is_missing_number, meaning
from clfbench.notes import Note

_GAP = re.compile(r"(?<=\w)[ _](?=\w)")
_MOST_VALUES = 1000
_MOST_COLUMNS_NAMED = 5


def near_spellings(dataset: Dataset) -> Iterator[Note]:
    label = (dataset.label,)
    if marks := [name for name in dataset.classes if is_missing_number(name)]:
        remedy = "If it means no label, list it under `missing`."
        fact = f"{quoted(marks[0])} is taken as a class"
        yield Note("spelling", "", fact, "notice", columns=label, remedy=remedy)
    # Classes that differ only in case were declared so, by the file or by `merge_labels`.
    if fact := _two_alike(dataset.label, [*{meaning(c): c for c in dataset.classes}.values()]):
        remedy = "If they mean the same, merge them with `classes`."
        yield Note("spelling", "", fact, "notice", columns=label, remedy=remedy)
    yield from islice(_in_features(dataset), _MOST_COLUMNS_NAMED)


def _in_features(dataset: Dataset) -> Iterator[Note]:
    if not isinstance(dataset.features, pd.DataFrame):
        return
    for name, column in dataset.features.select_dtypes("category").items():
        if fact := _two_alike(str(name), column.cat.categories):
            remedy = "If they mean the same, correct the file."
            yield Note("spelling", "", fact, columns=(str(name),), remedy=remedy)


def _two_alike(name: str, texts: Sequence[str]) -> str:
    spellings = defaultdict(list)
    for text in texts if len(texts) <= _MOST_VALUES else ():
        key = meaning(bare(text))
        spellings[_GAP.sub("", key) if isinstance(key, str) else key].append(text)
    for first, second, *_ in (same for same in spellings.values() if len(same) > 1):
        both = f"{quoted(first)} and {quoted(second)}"
        return f"column {quoted(name)} has both {both}, which are kept apart"
    return ""
