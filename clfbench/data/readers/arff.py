"""Reading ARFF, dense and sparse, as Weka reads it, and KEEL's variant of it.

A line is a list of tokens. Commas count as spaces, % starts a comment, a brace is a token of its
own, and text in either kind of quotes is one token, in which a backslash escapes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from clfbench.config.dialect import Dialect
from clfbench.data.quoting import quoted
from clfbench.data.readers import limits
from clfbench.data.readers.cell_text import to_number
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.raw_table import (
    Column,
    ColumnIndex,
    Declared,
    FileTable,
    Request,
    column_names,
    sorted_text,
)
from clfbench.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|['"]|%.*|[{}]"""
_TOKEN = re.compile(rf"{_QUOTED}|[^\0- ,{{}}%]+")
_TOKEN_WITH_PERCENT = re.compile(rf"{_QUOTED}|[^\0- ,{{}}]+")
_SPECIAL = re.compile(r"""['"%{}]""")
_EMPTY_CELL = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|(?:^|(?<=,))\s*(?=,|$)""")
# An escape that Python has too, or else a character that stands for itself.
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|[abfnrtv]|(.))")
_NUMERIC = re.compile(r"(numeric|real|integer)(\[.*)?")  # KEEL adds a range

_BLOCK_CELLS = 1_000_000
_ARFF = re.compile(r"@(relation|attribute)\s", re.IGNORECASE)
_KEEL = re.compile(r"@(in|out)puts?\s", re.IGNORECASE)
_MISSING = ("?", "<null>", "")
# Dates in these formats are in ISO's order already, and keep their spelling.
_ISO_PATTERN = re.compile(r"(yyyy-MM-dd(( |'T')HH:mm.*)?)?")

# A dense row has a token for each attribute, and a sparse one has some, by the attribute's place.
Tokens = list[str] | dict[int, str]


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Literal["numeric", "nominal", "string", "date"]
    values: tuple[str, ...] = ()  # a nominal attribute's
    pattern: str = ""  # a date's format, as Java writes it

    @cached_property
    def known(self) -> set[str]:
        return set(self.values)


def _unquote(token: str) -> str:
    return _ESCAPE.sub(_unescaped, token[1:-1]) if token[0] in "'\"" else token


def _unescaped(found: re.Match[str]) -> str:
    return found[1] or found[0].encode().decode("unicode_escape").encode(errors="replace").decode()


def _less_weight(tokens: list[str]) -> tuple[list[str], float]:
    """Take a weight, such as {2.5}, off the end of a line's tokens. With none, it is 1."""
    if tokens[-3::2] != ["{", "}"] or (weight := to_number(tokens[-2])) is None:
        return tokens, 1.0
    return tokens[:-3], weight


@dataclass
class _ArffParser:
    """Parses one file's lines. What the header says is known once `rows` has yielded a row."""

    lines: Iterator[str]
    file: str
    attributes: list[Attribute] = field(default_factory=list)
    keel: dict[str, list[str]] = field(default_factory=dict)  # its @input and @output names
    _token: re.Pattern[str] = _TOKEN
    _number: int = 0
    _line: str = ""

    def _read_header(self) -> list[str]:
        """Return the tokens after @data, since a row may share its line."""
        for keyword, *rest in self._token_lines():
            keyword = keyword.lower()
            if keyword == "@data" and self.attributes:
                return rest
            if keyword == "@attribute":
                self.attributes.append(self._attribute(rest))
            elif keyword.rstrip("s") in ("@input", "@output") and rest:
                self.keel[keyword.rstrip("s")] = [*map(_unquote, rest)]
            elif keyword != "@relation":
                raise self._error("is not valid in an ARFF header", "Start a comment with %")
        return []

    def rows(self) -> Iterator[tuple[int, Tokens, float]]:
        """Yield each row's line number, tokens and instance weight."""
        for tokens in chain(filter(None, [self._read_header()]), self._token_lines()):
            has_weight = tokens[-1] == "}" and len(tokens) > 3
            tokens, weight = _less_weight(tokens) if has_weight else (tokens, 1.0)
            yield self._number, self._row(tokens), weight

    def _token_lines(self) -> Iterator[list[str]]:
        for line in self.lines:
            self._number, self._line = self._number + 1, line
            if tokens := self._tokens(line):
                yield tokens

    def _tokens(self, line: str) -> list[str]:
        if line.isascii() and not _SPECIAL.search(line):
            return line.replace(",", " ").split()
        tokens = self._token.findall(line)
        if tokens and tokens[-1][0] == "%":
            tokens.pop()
        if ("'" in tokens or '"' in tokens) and tokens[0].lower() != "@relation":
            raise self._error("has a quote that is not closed", r"Write an inner quote as \'")
        return tokens

    def _attribute(self, tokens: list[str]) -> Attribute:
        if len(tokens) < 2:
            raise self._error("declares no type", "Give the attribute a name and a type")
        name, kind, rest = _unquote(tokens[0]), tokens[1].lower(), tokens[2:]
        if kind == "{":
            if "}" not in rest and self._token is _TOKEN:
                # Weka would refuse {50%,100%}. In a file that has it, % within a word is text.
                self._token = _TOKEN_WITH_PERCENT
                return self._attribute(self._tokens(self._line)[1:])
            if "}" not in rest:
                raise self._error("does not close its list of values", "End it with }")
            end = rest.index("}")
            self._without_weight(rest[end + 1 :])
            return Attribute(name, "nominal", tuple(map(_unquote, rest[:end])))
        if kind == "relational":
            raise self._error(
                "declares a relational attribute, which holds a table in each row",
                "Flatten it first, as Weka's MultiInstanceToPropositional filter does",
            )
        if not (_NUMERIC.fullmatch(kind) or kind in ("string", "date")):
            raise self._error(
                "declares a type other than numeric, nominal, string or date",
                "Correct it, and quote a name that holds a space",
            )
        rest = self._without_weight(rest)
        if kind == "date":
            return Attribute(name, "date", pattern=" ".join(map(_unquote, rest)))
        return Attribute(name, "string" if kind == "string" else "numeric")

    def _without_weight(self, tokens: list[str]) -> list[str]:
        tokens, weight = _less_weight(tokens)
        if weight != 1:
            raise self._error(
                "has an attribute weight, which no method here can use", "Remove the weights"
            )
        return tokens

    def _row(self, tokens: list[str]) -> Tokens:
        width = len(self.attributes)
        if tokens[0] == "{":
            return self._sparse_row(tokens)
        if len(tokens) < width:  # Weka would refuse 1,,a, which other programs write for 1,?,a
            tokens = self._tokens(_EMPTY_CELL.sub(lambda found: found[1] or "?", self._line))
            tokens = _less_weight(tokens)[0]
        if len(tokens) != width or ("}" in self._line and "}" in tokens):
            raise self._error(
                f"does not have one value for each of the {width:,} attributes",
                "Write a missing value as ?, and quote one that holds a space, a comma or %",
            )
        return tokens

    def _sparse_row(self, tokens: list[str]) -> dict[int, str]:
        places, values = tokens[1:-1:2], tokens[2:-1:2]
        if tokens[-1] == "}" and len(places) == len(values) and "}" not in values:
            numbers = [int(at) if at.isdecimal() and len(at) < 10 else -1 for at in places]
            row = dict(zip(numbers, values, strict=True))
            if len(row) == len(places) and all(0 <= at < len(self.attributes) for at in row):
                return row
        raise self._error(
            "does not have one value for each index that it lists",
            f"Write {{index value, ...}}, with indices from 0 to {len(self.attributes) - 1}",
        )

    def _error(self, cause: str, remedy: str) -> InputError:
        line = quoted(self._line.strip())
        return InputError(f"{self.file}, line {self._number}: {cause}: {line}. {remedy}.")


def is_arff(lines: list[str], given: Dialect) -> bool:
    return any(map(_ARFF.match, [line for line in lines if line[0] not in "%#"][:5]))


def is_keel(lines: list[str], given: Dialect) -> bool:
    return is_arff(lines, given) and any(map(_KEEL.match, lines))


def read(file: DataFile, request: Request) -> Iterator[FileTable]:
    parser = _ArffParser(file.lines(request.dialect.encoding or "utf-8"), file.name)
    rows = parser.rows()
    if (first := next(rows, None)) is None:
        raise InputError(f"{file.name}: has no rows. They follow a line that says @data.")
    is_sparse = isinstance(first[1], dict)
    most = limits.SPARSE_COLUMNS if is_sparse else limits.COLUMNS
    limits.check_count(file.name, len(parser.attributes), most, "columns")
    names = column_names((each.name for each in parser.attributes), file.name)
    attributes = [replace(a, name=name) for a, name in zip(parser.attributes, names, strict=True)]
    declared = _declared(file.name, attributes, parser.keel)
    inputs = {*parser.keel.get("@input", names), declared.label or names[-1]}
    apart = request.text_columns(names, declared.label)
    apart |= {each.name for each in attributes if each.kind in ("string", "date")}
    if not request.streamed:
        limits.check_shape(
            file.name, file.line_count - first[0], len(apart if is_sparse else names)
        )
        if is_sparse:
            file.check_sparse_values(",")

    rows = chain([first], rows)
    while held := list(islice(rows, max(1000 if is_sparse else 100, _BLOCK_CELLS // len(names)))):
        block = _Block(f"{file.name}, line", attributes, *zip(*held, strict=True))
        matrix, matrix_names = block.matrix(apart) if is_sparse else (None, [])
        wanted = apart if is_sparse else inputs if inputs <= set(names) else set(names)
        yield FileTable(
            file.name,
            block.columns(wanted),
            np.array(block.lines),
            request.dialect,
            ((0, block.place),),
            declared=declared,
            matrix=matrix,
            matrix_names=tuple(matrix_names),
            weights=None if set(block.weights) == {1} else np.array(block.weights),
        )


def _declared(file: str, attributes: list[Attribute], keel: dict[str, list[str]]) -> Declared:
    names = [each.name for each in attributes]
    nominal = [each.name for each in attributes if each.kind == "nominal"]
    dates = {
        each.name: "" if _ISO_PATTERN.fullmatch(each.pattern) else each.pattern
        for each in attributes
        if each.kind == "date"
    }
    declared = Declared(categorical=frozenset(nominal), dates=dates, marks_missing=True)
    if "@output" in keel:
        label = ColumnIndex(names).find(keel["@output"][-1], "@outputs", file)
        return replace(declared, label=label)
    if nominal and names[-1] != nominal[-1]:
        return replace(
            declared,
            label_doubt=f"{file}: the last attribute, {quoted(names[-1])}, is not nominal, so it "
            f"may not be the class. Name the class with `label`; {quoted(nominal[0])} is nominal.",
        )
    return declared


def _left_out(attribute: Attribute) -> str:
    """Return the token that a sparse row means by not listing an attribute."""
    if attribute.values:
        return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", attribute.values[0]))
    return "0" if attribute.kind == "numeric" else "?"


@dataclass(frozen=True)
class _Block:
    """Rows of tokens, dense and sparse in any mixture."""

    place: str
    attributes: list[Attribute]
    lines: Sequence[int]
    rows: Sequence[Tokens]
    weights: Sequence[float]

    def columns(self, wanted: set[str]) -> dict[str, Column]:
        places = [at for at, each in enumerate(self.attributes) if each.name in wanted]
        absent = {at: _left_out(self.attributes[at]) for at in places}
        whole = len(places) == len(self.attributes)

        def tokens_of(row: Tokens) -> list[str]:
            if isinstance(row, dict):
                return [row.get(at, absent[at]) for at in places]
            return row if whole else [row[at] for at in places]

        grid = np.array([*map(tokens_of, self.rows)], object)
        return {
            self.attributes[at].name: self._column(self.attributes[at], tokens)
            for at, tokens in zip(places, grid.T, strict=True)
        }

    def _column(self, attribute: Attribute, tokens: np.ndarray) -> Column:
        if attribute.kind == "numeric":
            try:
                return np.where(tokens == "?", "nan", tokens).astype(np.float64)
            except ValueError:
                return np.array([self._value(attribute, *at) for at in enumerate(tokens)], float)
        codes, distinct = pd.factorize(tokens)  # which numbers them as they first appear
        firsts = np.maximum.accumulate(codes).searchsorted(np.arange(len(distinct))).tolist()
        return sorted_text([self._value(attribute, row, tokens[row]) for row in firsts], codes)

    def _value(self, attribute: Attribute, row: int, token: str) -> Any:
        """Return a token's number or text, or None if missing. In quotes, ? may be a value."""
        text = _unquote(token)
        if text in _MISSING:
            is_quoted = text not in ("", token)
            is_value = is_quoted and (attribute.kind == "string" or text in attribute.known)
            return text if is_value else None
        if attribute.kind == "numeric":
            try:
                return float(text)
            except ValueError:
                cause, remedy = "a word where a number is declared", "Write a missing value as ?"
        elif attribute.kind == "nominal" and text not in attribute.known:
            cause = "a value that its attribute does not declare"
            remedy = "Correct it, or add it to the header"
        else:
            return text
        raise InputError(
            f"{self.place} {self.lines[row]}: has {cause}: {quoted(text)}, for "
            f"{quoted(attribute.name)}. {remedy}."
        )

    def matrix(self, apart: set[str]) -> tuple[sparse.csr_matrix, list[str]]:
        """Return the sparse features and their names.

        A nominal attribute other than {0,1} gets a column for each value but its first.
        """
        names: list[str] = []
        numeric: dict[int, int] = {}
        levels: dict[tuple[int, str | None], int] = {}
        for at, each in enumerate(self.attributes):
            if each.name in apart:
                continue
            if each.kind == "numeric" or each.values == ("0", "1"):
                numeric[at] = len(names)
                names.append(each.name)
                continue
            for value in dict.fromkeys([*each.values[1:], None]):
                levels[at, value] = len(names)
                shown = "'?'" if value == "?" else "?" if value is None else value
                names.append(f"{each.name}={shown}")
        data, indices, ends = [], [], [0]
        for number, row in enumerate(self.rows):
            for at, token in row.items() if isinstance(row, dict) else enumerate(row):
                value = self._value(self.attributes[at], number, token)
                if at in numeric:
                    data.append(np.nan if value is None else float(value))
                    indices.append(numeric[at])
                elif (level := (at, value)) in levels:
                    data.append(1.0)
                    indices.append(levels[level])
            ends.append(len(data))
        shape = (len(self.rows), len(names))
        return sparse.csr_matrix((data, indices, ends), shape, np.float64), names
