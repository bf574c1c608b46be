"""One reader for each file format, and the choice among them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from clfbench.config.dialect import Dialect, FileFormat
from clfbench.data.quoting import quoted
from clfbench.data.readers import arff, c45, delimited, libsvm, matlab, parquet, readstat, workbook
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.raw_table import Column, ColumnIndex, FileTable, Request, doubt, join
from clfbench.data.readers.rows import separated
from clfbench.errors import InputError


@dataclass(frozen=True)
class Reader:
    title: str  # how a message names the format, unless its `guesses` say enough
    # Yields blocks of rows, or none if the file is empty.
    read: Callable[[DataFile, Request], Iterator[FileTable]]
    # A binary format is known by its first bytes.
    signatures: tuple[bytes, ...] = ()
    # A text format is known by its first lines that are not blank, and the keys that were given.
    claims: Callable[[list[str], Dialect], bool] = lambda lines, given: False
    # The keys that it works out for itself, which a message names in case one was misjudged.
    guesses: tuple[str, ...] = ()


# The first that claims a file reads it.
READERS: dict[FileFormat, Reader] = {
    "workbook": Reader("", workbook.read, workbook.SIGNATURES, guesses=("sheet", "header")),
    "parquet": Reader("Parquet", parquet.read, (parquet.SIGNATURE,)),
    "matlab": Reader("MATLAB", matlab.read, (b"MATLAB 5", b"MATLAB 7")),
    "spss": Reader("SPSS", readstat.read, (b"$FL2", b"$FL3")),
    "stata": Reader("Stata", readstat.read, readstat.STATA_SIGNATURES),
    "sas": Reader("SAS", readstat.read, readstat.SAS_SIGNATURES),
    "keel": Reader("KEEL", arff.read, claims=arff.is_keel),
    "arff": Reader("ARFF", arff.read, claims=arff.is_arff),
    "libsvm": Reader("LIBSVM", libsvm.read, claims=libsvm.is_libsvm, guesses=("format",)),
    "c45": Reader("C4.5", c45.read, claims=c45.is_c45, guesses=("format", "header")),
    "delimited": Reader(
        "", delimited.read, claims=lambda lines, given: True, guesses=("separator", "header")
    ),
}
STREAMED_BYTES = 2**24  # that show the encoding of a file of any size
_NOT_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
_MARKUP = re.compile(r"""<[?!]|<(html|table)\b|\[?\s*\{\s*("|$)|\[$|%PDF""", re.IGNORECASE)


def read_table(path: Path, request: Request) -> FileTable:
    """Read a whole file, in whichever format it has."""
    try:
        return join(read_blocks(DataFile(path, str(path)), request))
    except MemoryError:
        pass  # leaving the handler frees what was read
    raise InputError(f"{path}: does not fit in the memory there is. Save a sample of its rows.")


def read_blocks(file: DataFile, request: Request) -> Iterator[FileTable]:
    """Choose the file's reader, check the file's size, and yield its rows a block at a time."""
    given = request.dialect
    keys = {key: getattr(given, key) for key in Dialect.model_fields}
    is_folder = file.path.is_dir()
    if not is_folder and file.path.exists() and not file.path.is_file():
        raise InputError(f"{file.name}: is a device, not a file. Name the data file itself.")
    name = "parquet" if is_folder else given.format or _binary_format(file)
    notes = []
    if name is None or not READERS[name].signatures:
        if not request.streamed:
            file.check_lines()
        size = STREAMED_BYTES if request.streamed else -1
        encoding = keys["encoding"] = given.encoding or file.detect_encoding(size)
        start = next(file.blocks(encoding, 2**16), "")
        name = name or _text_format(file, start, given)
        if encoding != "utf-8":
            example = "".join(f", as in {quoted(word)}" for word in _NOT_ASCII.findall(start)[:1])
            notes.append(
                doubt(f"{file.name} is read as {encoding}{example}; `encoding` changes that.")
            )
    keys["format"] = name
    reader, dialect = READERS[name], Dialect(**keys)
    guessed = " or ".join(f"`{key}`" for key in reader.guesses if getattr(given, key) in (None, ()))
    first = None
    for table in reader.read(file, replace(request, dialect=dialect)):
        first = first or table
        # A format with types of its own may still hold numbers as text.
        decimal = table.dialect.decimal or request.training.decimal
        yield replace(
            table,
            columns=_matching_columns(table, first),
            dialect=table.dialect.model_copy(update={"decimal": decimal}),
            notes=(*notes, *table.notes),
            guess=guessed and f" It was read as: {_how(table)}. If that is wrong, set {guessed}.",
        )
    if first is None:
        raise InputError(f"{file.name}: is empty.")


def _matching_columns(table: FileTable, first: FileTable) -> dict[str, Column]:
    """Return a later sheet's or part's columns, with the names and in the order of the first's."""
    index = ColumnIndex(list(table.columns))
    own = {name: found for name in first.columns if (found := index.named(name))}
    if len(own) < len(first.columns) or sorted(own.values()) != sorted(table.columns):
        this, other = (each.places[0][1].removesuffix(", row") for each in (table, first))
        remedy = "Name one with `sheet`" if table.dialect.sheet else "Name the data file itself"
        raise InputError(
            f"{this}: has other columns than {other}, so they cannot be joined. {remedy}."
        )
    return {name: table.columns[found] for name, found in own.items()}


def _binary_format(file: DataFile) -> FileFormat | None:
    head = file.read(16)
    return next((name for name, each in READERS.items() if head.startswith(each.signatures)), None)


def _text_format(file: DataFile, start: str, given: Dialect) -> FileFormat:
    """Tell the format by the content, since .dat and .txt are used for all of them."""
    lines = [line for line in map(str.strip, start.split("\n")) if line]
    if lines and _MARKUP.match(lines[0]):
        raise InputError(
            f"{file.name}, line 1: is JSON, XML, HTML or PDF, not a table. Save it as CSV, or set "
            "`format: delimited` if it is that already."
        )
    return next(name for name, reader in READERS.items() if reader.claims(lines, given))


def describe(table: FileTable) -> str:
    """Say how a file was read, in one line."""
    encoding = table.dialect.encoding
    return f"{table.file}: {_how(table)}{'' if encoding in (None, 'utf-8') else f', {encoding}'}"


def _how(table: FileTable) -> str:
    dialect = table.dialect
    if dialect.format is None:
        return "a table in memory"
    reader = READERS[dialect.format]
    parts = [reader.title, "" if table.matrix is None else "sparse"]
    if "sheet" in reader.guesses:
        parts.append(f"sheet {' and '.join(map(quoted, dialect.sheet))}")
    elif "header" in reader.guesses:
        parts.append(separated(str(dialect.separator)) if table.names[1:] else "one column")
        parts.append("decimal commas" if dialect.decimal == "," else "")
    if "header" in reader.guesses:
        lines, unit = [*map(str, dialect.header_lines)], "row" if dialect.sheet else "line"
        on = f"header on {unit}{'s' if lines[1:] else ''} {' and '.join(lines)}"
        parts.append(on if lines else "no header")
    return ", ".join(filter(None, parts))
