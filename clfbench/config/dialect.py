"""The keys that say how a data file is written."""

import codecs
import io
from typing import Literal

from pydantic import field_validator

from clfbench.config.base import Section, Text, Texts

Format = Literal["delimited", "c45", "workbook", "arff", "keel", "libsvm", "parquet", "matlab"]

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}


class Dialect(Section):
    """How a file is written. What is left out is worked out from the file."""

    format: Format | None = None
    encoding: Text | None = None
    sheet: Texts = ()
    separator: Text | None = None  # a space stands for any run of spaces and tabs
    decimal: Literal[".", ","] | None = None
    header: bool | int | None = None  # a number is the header's line, from 1
    quotes: bool | None = None  # False reads quotation marks as ordinary text
    missing: Texts = ()

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), name or "utf-8")
        except LookupError:
            raise ValueError(f"'{name}' is no encoding. Try utf-8, cp1252 or gb18030") from None
        return name and codecs.lookup(name).name

    @field_validator("separator")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        if given is None:
            return None
        separator = {**SEPARATORS, "\\t": "\t", "whitespace": " "}.get(given.lower(), given)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise ValueError(f"give one character, or one of {', '.join(SEPARATORS)}")
        return separator

    @field_validator("header", mode="before")
    @classmethod
    def _flag_or_line(cls, given: object) -> object:
        if isinstance(given, str):
            flags = {"true": True, "yes": True, "false": False, "no": False}
            given = int(given) if given.isdecimal() else flags.get(given.lower(), given)
        if given is None or isinstance(given, bool) or (isinstance(given, int) and given >= 1):
            return given
        raise ValueError("give true, false, or the header's line number, counted from 1")
