"""Reading Parquet through pyarrow, which is the extra `parquet`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any
from urllib.parse import unquote

import numpy as np
import pandas as pd

from clfbench.data.quoting import quoted
from clfbench.data.readers import limits
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.frames import declared_by_dtypes, typed_columns
from clfbench.data.readers.raw_table import FileTable, Request, column_names
from clfbench.errors import InputError

_BLOCK_CELLS = 1_000_000
SIGNATURE = b"PAR1"
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_TEXT_TYPES = ("string", "large_string", "binary", "large_binary")


def read(file: DataFile, request: Request) -> Iterator[FileTable]:
    parts = list(_parts(file, {})) if file.path.is_dir() else [(file, {})]
    if not parts:
        raise InputError(f"{file.name}: is a folder with no files.")
    try:
        import pyarrow as pa
        from pyarrow import parquet
    except ImportError as error:
        raise InputError(
            f"{file.name}: Parquet needs pyarrow. Install it with: pip install pyarrow"
        ) from error
    cells = rows = size = 0
    try:
        for part, _ in () if request.streamed else parts:
            part.check_size()
            with part.open() as stream:
                facts = parquet.read_metadata(stream)
            cells += sum(chunk.num_values for chunk in _chunks(facts))  # a list's items count
            rows += facts.num_rows
            size += sum(chunk.total_uncompressed_size for chunk in _chunks(facts))
            limits.check_count(file.name, cells, limits.CELLS, "cells or more")
            limits.check_count(file.name, rows, limits.ROWS, "rows or more")
            limits.check_size(file.name, size)
        for part, partition in parts:
            with part.open() as stream:
                for table in _tables(stream, part.name, partition, request):
                    yield replace(table, file=file.name)
    except pa.ArrowException as error:
        raise InputError(f"{part.name}: cannot be read as Parquet ({error}).") from error


def _chunks(facts: Any) -> Iterator[Any]:
    """Yield the metadata of each column in each group of rows."""
    for group in map(facts.row_group, range(facts.num_row_groups)):
        yield from map(group.column, range(group.num_columns))


def _parts(folder: DataFile, partition: dict[str, str]) -> Iterator[tuple[DataFile, dict]]:
    """Yield a folder's files, each with the columns that folders such as `year=2024` add."""
    try:
        paths = [path for path in folder.path.iterdir() if not path.name.startswith(("_", "."))]
    except OSError as error:
        raise InputError(f"{folder.name}: {error.strerror}. Check the path.") from error
    # Part 2 comes before part 10.
    for path in sorted(paths, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.name)):
        part = DataFile(path, f"{folder.name}/{path.name}")
        key, equals, value = map(unquote, path.name.partition("="))
        if path.is_dir() and equals and key not in partition:
            value = "" if value == _NO_PARTITION else value
            yield from _parts(part, partition | {key: value})
        elif path.is_file() and part.read(4) == SIGNATURE:
            yield part, partition
        else:
            raise InputError(
                f"{folder.name}: is a folder, and {quoted(path.name)} in it is no Parquet file. "
                "Name the data file itself."
            )


def _tables(
    stream: IO[bytes], file: str, partition: dict[str, str], request: Request
) -> Iterator[FileTable]:
    from pyarrow import parquet

    stored = parquet.ParquetFile(stream)
    facts, schema = stored.metadata, stored.schema_arrow
    limits.check_count(file, len(schema), limits.COLUMNS, "columns")
    types = dict(zip(schema.names, schema.types, strict=True))
    pandas = schema.pandas_metadata or {}
    saved = {each.get("field_name"): each for each in pandas.get("columns", [])}
    index_keys = [key for key in pandas.get("index_columns", []) if isinstance(key, str)]
    partitioned = [key for key in partition if key not in types]
    order = _column_order([*partitioned, *schema.names], list(saved), index_keys)
    if not facts.num_rows or not order:
        return
    names = dict(zip(order, column_names(order, file), strict=True))
    text = request.text_columns(list(names.values()))
    index = {names[key] for key in index_keys if key in names}
    # Texts that the file stores once stay that way: copied into every row, they could fill memory.
    plain = {chunk.path_in_schema for chunk in _chunks(facts) if not chunk.has_dictionary_page}
    coded = {key for key, kind in types.items() if str(kind) in _TEXT_TYPES and key not in plain}
    stored = parquet.ParquetFile(stream, metadata=facts, read_dictionary=list(coded))
    done = 0
    for batch in stored.iter_batches(max(1000, _BLOCK_CELLS // len(schema))):
        arrays = dict(zip(schema.names, batch.columns, strict=True))
        series = {
            name: _series(arrays[key], saved.get(key, {}))
            if key in arrays
            else pd.Series([partition[key]] * batch.num_rows)
            for key, name in names.items()
        }
        typed = {name: series[name] for key, name in names.items() if key not in coded}
        declared = replace(declared_by_dtypes(typed), ignored=frozenset(index))
        columns = typed_columns(series, text | index, request, file)
        rows = np.arange(done + 1, (done := done + batch.num_rows) + 1)
        yield FileTable(file, columns, rows, request.dialect, ((0, f"{file}, row"),), (), declared)


def _series(cells: Any, saved: dict[str, Any]) -> pd.Series:
    """Convert an Arrow array. `saved` is what pandas noted of it, if pandas wrote the file."""
    import pyarrow as pa

    if pa.types.is_dictionary(cells.type) or isinstance(cells.type, pa.ExtensionType):
        return cells.to_pandas()
    if saved.get("pandas_type") == "categorical":  # only texts come back as such by themselves
        is_ordered = bool((saved.get("metadata") or {}).get("ordered"))
        return cells.to_pandas().astype(pd.CategoricalDtype(ordered=is_ordered))
    return pd.Series(pd.arrays.ArrowExtensionArray(cells))


def _column_order(keys: list[str], saved: list[str], index: list[str]) -> list[str]:
    """Order the columns as pandas had them, so that no index or partition passes for the label."""
    places = {key: at for at, key in enumerate(saved)} | dict.fromkeys(index, -1)
    keys = [key for key in keys if not key.startswith("__index_level_")]
    if places.keys() >= set(keys):
        return sorted(keys, key=places.__getitem__)
    return sorted(keys, key=lambda key: key not in index)
