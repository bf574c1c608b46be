"""One reader for each file format, and the choice among them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from clfbench.config.source import Dialect
from clfbench.data.cells import quoted
from clfbench.data.readers.delimited import read_delimited
from clfbench.data.readers.separator import SEPARATOR_NAMES
from clfbench.data.readers.stream import DataFile
from clfbench.data.readers.workbook import read_workbook
from clfbench.data.table import Request, Table, join

READERS: dict[str, Callable[[DataFile, Request], Iterator[Table]]] = {
    "delimited": read_delimited,
    "workbook": read_workbook,
}


def read_table(path: Path, request: Request) -> Table:
    file = DataFile(path, str(path))
    file.check_size()
    given = request.dialect
    found = {
        "format": given.format
        or ("workbook" if file.head(2) in (b"PK", b"\xd0\xcf") else "delimited")
    }
    if found["format"] == "delimited":
        found["encoding"] = given.encoding or file.detect_encoding()
    dialect = Dialect(**{**{key: getattr(given, key) for key in Dialect.model_fields}, **found})
    return join(READERS[found["format"]](file, replace(request, dialect=dialect)))


def describe(table: Table) -> str:
    """How a file was read, in one line."""
    dialect = table.dialect
    parts = [str(dialect.format)]
    if dialect.separator:
        parts = [f"{SEPARATOR_NAMES.get(dialect.separator, quoted(dialect.separator))}-separated"]
    return f"{table.file}: {', '.join(parts)}"
