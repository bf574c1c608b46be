"""Telling that two cells hold one value, as 1 and 1.0 do, or True and TRUE."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from clfbench.config.dialect import Dialect
from clfbench.data.cells import fold, quoted, to_number
from clfbench.data.columns import counts_of, recode
from clfbench.data.table import detail
from clfbench.notes import Note

_WHOLE = re.compile(r"([0-9]{1,100})(\.0+)?")
_MOST_SHOWN = 5


def meaning(text: str, decimal: str | None = ".") -> str | float:
    """Return a key that two spellings of one value share. `decimal` is None if not known."""
    if text[-1:].isdigit() and not text[0].isalpha():
        # As a float, a long id would lose the digits that tell it from the next.
        if (whole := _WHOLE.fullmatch(text)) and (decimal != "," or whole[2] != ".000"):
            return int(whole[1])
        if len(text) < 16:
            for mark in "." if decimal == "." else ",." if decimal else ".,":
                if (number := to_number(text, mark)) is not None:
                    return number
    return fold(text)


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


def equated(merged: list[list[str]]) -> str:
    """Write sets of spellings for a message."""
    shown = [" = ".join(map(quoted, same[:_MOST_SHOWN])) for same in merged[:_MOST_SHOWN]]
    return "; ".join(shown) + (" and more" if len(merged) > _MOST_SHOWN else "")


class Vocabulary:
    """Some texts, among which another spelling of one can be looked up."""

    def __init__(self, texts: Iterable[str | None], decimal: str | None) -> None:
        self.texts, self.decimal = {text for text in texts if text is not None}, decimal

    def find(self, text: str, decimal: str | None) -> str | None:
        """Return the text that is spelled like this one, or None if none is, or several are."""
        if text in self.texts:
            return text
        return self._by_meaning.get(meaning(text, decimal)) or self._by_bare_meaning.get(
            meaning(bare(text), decimal)
        )

    @cached_property
    def _by_meaning(self) -> dict[str | float, str | None]:
        return self._index(str)

    @cached_property
    def _by_bare_meaning(self) -> dict[str | float, str | None]:
        return self._index(bare)

    def _index(self, trim: Callable[[str], str]) -> dict[str | float, str | None]:
        found: dict[str | float, str | None] = {}
        for text in self.texts:
            key = meaning(trim(text), self.decimal)
            found[key] = None if key in found else text
        return found


@dataclass
class Respeller:
    """Spells another file's categories as the training file does, and counts the new ones."""

    known: Mapping[str, Iterable[str | None]]  # each column's categories in training
    decimal: str | None  # the training file's
    unseen: Counter[str] = field(default_factory=Counter)  # cells, by column
    examples: dict[str, list[str]] = field(default_factory=dict)  # a respelling for each column
    _vocabularies: dict[str, Vocabulary] = field(default_factory=dict)

    def respell(self, name: str, column: pd.Categorical, dialect: Dialect) -> pd.Categorical:
        if name not in self._vocabularies:
            self._vocabularies[name] = Vocabulary(self.known[name], self.decimal)
        known = self._vocabularies[name]
        if known.texts.issuperset(column.categories):
            return column
        missing = {meaning(mark, self.decimal) for mark in dialect.missing}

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
