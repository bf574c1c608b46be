"""Reading Parquet through pyarrow, which is the extra `parquet`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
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


def read(file: DataFile, request: Request) -> Iterator[FileTable]:
    parts = list(_parts(file.path, file.name, {})) if file.path.is_dir() else [(file, {})]
    try:
        import pyarrow as pa
        from pyarrow import parquet
    except ImportError as error:
        raise InputError(
            f"{file.name}: Parquet needs pyarrow. Install it with: pip install pyarrow"
        ) from error
    first, part = None, file
    try:
        totals = np.zeros(3, object)
        for part, _ in () if request.streamed else parts:
            part.check_size()
            with part.open() as stream:
                totals += _sizes(parquet.read_metadata(stream))
            limits.check_count(file.name, totals[0], limits.CELLS, "cells or more")
            limits.check_count(file.name, totals[1], limits.ROWS, "rows or more")
            limits.check_size(file.name, totals[2])
        for part, partition in parts:
            with part.open() as stream:
                for table in _tables(stream, part.name, partition, request):
                    first = first or table
                    if set(table.columns) != set(first.columns):
                        raise InputError(
                            f"{part.name}: has other columns than {first.file}, so they are not "
                            "parts of one table. Name the data file itself."
                        )
                    yield replace(table, file=file.name)
    except pa.ArrowException as error:
        raise InputError(f"{part.name}: cannot be read as Parquet ({error}).") from error
    if first is None:
        raise InputError(f"{file.name}: is {'empty' if parts else 'a folder with no files'}.")


def _chunks(facts: Any) -> Iterator[Any]:
    """Yield the metadata of each column in each group of rows."""
    for group in map(facts.row_group, range(facts.num_row_groups)):
        yield from map(group.column, range(group.num_columns))


def _sizes(facts: Any) -> tuple[int, int, int]:
    """Return a file's cells, with each item of a list as one, its rows, and its unpacked bytes."""
    chunks = list(_chunks(facts))
    size = sum(chunk.total_uncompressed_size for chunk in chunks)
    return sum(chunk.num_values for chunk in chunks), facts.num_rows, size


def _parts(
    folder: Path, name: str, partition: dict[str, str]
) -> Iterator[tuple[DataFile, dict[str, str]]]:
    """Yield a folder's files, each with the columns that folders such as `year=2024` add."""
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(("_", "."))]
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}. Check the path.") from error
    # Part 2 comes before part 10.
    for path in sorted(paths, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.name)):
        part = DataFile(path, f"{name}/{path.name}")
        key, equals, value = map(unquote, path.name.partition("="))
        if path.is_dir() and equals and key not in partition:
            value = "" if value == _NO_PARTITION else value
            yield from _parts(path, part.name, partition | {key: value})
        elif path.is_file() and part.read(4) == SIGNATURE:
            yield part, partition
        else:
            raise InputError(
                f"{name}: is a folder, and {quoted(path.name)} in it is no Parquet file. Name the "
                "data file itself."
            )


def _tables(
    stream: IO[bytes], file: str, partition: dict[str, str], request: Request
) -> Iterator[FileTable]:
    from pyarrow import parquet

    stored = parquet.ParquetFile(stream)
    facts, schema = stored.metadata, stored.schema_arrow
    limits.check_count(file, len(schema), limits.COLUMNS, "columns")
    types = dict(zip(schema.names, schema.types, strict=True))
    order = _column_order(schema, [name for name in partition if name not in types])
    if not facts.num_rows or not order:
        return
    names = dict(zip(order, column_names(order, file), strict=True))
    text = request.text_columns(list(names.values()))
    index = {names[key] for key in _index_columns(schema) if key in names}
    # Only texts come back as categories by themselves.
    is_ordered = {
        each.get("field_name"): bool((each.get("metadata") or {}).get("ordered"))
        for each in (schema.pandas_metadata or {}).get("columns", [])
        if each.get("pandas_type") == "categorical"
    }
    # Texts that the file stores once stay that way: copied into every row, they could fill memory.
    plain = {chunk.path_in_schema for chunk in _chunks(facts) if not chunk.has_dictionary_page}
    coded = {key for key, kind in types.items() if _is_text(kind) and key not in plain}
    stored = parquet.ParquetFile(stream, metadata=facts, read_dictionary=list(coded))
    done = 0
    for batch in stored.iter_batches(max(1000, _BLOCK_CELLS // len(schema))):
        arrays = dict(zip(schema.names, batch.columns, strict=True))
        series = {
            name: _series(arrays[key], is_ordered.get(key))
            if key in arrays
            else pd.Series([partition[key]] * batch.num_rows)
            for key, name in names.items()
        }
        typed = {name: series[name] for key, name in names.items() if key not in coded}
        declared = replace(declared_by_dtypes(typed), ignored=frozenset(index))
        columns = typed_columns(series, text | index, request, file)
        rows = np.arange(done + 1, (done := done + batch.num_rows) + 1)
        yield FileTable(file, columns, rows, request.dialect, ((0, f"{file}, row"),), (), declared)


def _series(cells: Any, is_ordered: bool | None) -> pd.Series:
    """Convert an Arrow array. `is_ordered` is None unless pandas saved it as categories."""
    import pyarrow as pa

    if pa.types.is_dictionary(cells.type) or isinstance(cells.type, pa.ExtensionType):
        return cells.to_pandas()
    if is_ordered is not None:
        return cells.to_pandas().astype(pd.CategoricalDtype(ordered=is_ordered))
    return pd.Series(pd.arrays.ArrowExtensionArray(cells))


def _index_columns(schema: Any) -> list[str]:
    stored = (schema.pandas_metadata or {}).get("index_columns", [])
    return [name for name in stored if isinstance(name, str)]


def _column_order(schema: Any, partitioned: list[str]) -> list[str]:
    """Order the columns as pandas had them, so that no index or partition passes for the label."""
    pandas = schema.pandas_metadata or {}
    places = {each.get("field_name"): at for at, each in enumerate(pandas.get("columns", []))}
    places |= dict.fromkeys(_index_columns(schema), -1)
    names = [
        name for name in (*partitioned, *schema.names) if not name.startswith("__index_level_")
    ]
    if places.keys() >= set(names):
        return sorted(names, key=places.__getitem__)
    return sorted(names, key=lambda name: places.get(name) != -1)


def _is_text(kind: Any) -> bool:
    import pyarrow as pa

    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
