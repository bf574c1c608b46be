"""Reading MATLAB's .mat through scipy: one variable of features, and one of labels."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from clfbench.data.quoting import listed, quoted
from clfbench.data.readers import limits
from clfbench.data.readers.cell_text import fold, number_text
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.raw_table import (
    LABEL_NAMES,
    Column,
    ColumnIndex,
    Declared,
    FileTable,
    Request,
    detail,
    text_column,
)
from clfbench.errors import InputError

_HEADER_BYTES = 128
_COMPRESSED = 15  # an element's type


def read(file: DataFile, request: Request) -> Iterator[FileTable]:
    variables = _variables(file, request.dialect.sheet)
    vectors = {name: cells for name, v in variables.items() if (cells := _vector(v)) is not None}
    name = _features_name(file.name, variables, vectors, request)
    features, notes = variables[name], []
    vectors = {
        k: cells for k, cells in vectors.items() if k != name and len(cells) in features.shape
    }
    label = _label_name(file.name, name, list(vectors), request)

    widths = (len(request.needed), len(request.expected) - 1)
    by_rows = len(vectors[label]) == features.shape[0] if label else features.shape[0] not in widths
    if not by_rows and (label or features.shape[1] not in widths):
        features = features.T
        notes.append(detail(f"{file.name}: each column of {quoted(name)} is taken as a row."))
    rows, width = features.shape
    most = limits.SPARSE_COLUMNS if sparse.issparse(features) else limits.COLUMNS
    limits.check_count(file.name, width, most, "columns")

    # Other variables with a value for each row are no features, but may be the group or the time.
    columns = {k: cells for k, cells in vectors.items() if len(cells) == rows and k != label}
    others = frozenset(columns)
    if label:  # a test file may call it something else
        cells, label = vectors[label], request.label if request.expected else label
        columns[label or ""] = cells
    names = _feature_names(width, {*columns, request.label}, request)
    matrix = sparse.csr_matrix(features, dtype=np.float64) if sparse.issparse(features) else None
    if matrix is None:
        columns = dict(zip(names, _as_floats(features.T), strict=True)) | columns
    yield FileTable(
        file.name,
        columns,
        np.arange(1, rows + 1),
        request.dialect,
        ((0, f"{file.name}, row"),),
        tuple(notes),
        Declared(ignored=others, label=label),
        matrix=matrix,
        matrix_names=() if matrix is None else names,
    )


def _variables(file: DataFile, wanted: tuple[str, ...]) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    content = io.BytesIO(file.content())
    if content.read(10) == b"MATLAB 7.3":
        raise InputError(
            f"{file.name}: is in MATLAB's format 7.3, which is not read. Save it again with "
            "save(FILE, '-v7')."
        )
    try:
        limits.check_size(file.name, _unpacked_size(content.getvalue()))
        contents = whosmat(content)
        index = ColumnIndex([name for name, _, _ in contents])
        names = [index.find(name, "sheet", file.name, "variable") for name in wanted] or index.names
        dense = [shape for name, shape, kind in contents if name in names and kind != "sparse"]
        limits.check_count(file.name, sum(map(math.prod, dense)), limits.CELLS, "cells")
        longest = [max(shape, default=0) for name, shape, _ in contents if name in names]
        limits.check_count(file.name, max(longest, default=0), limits.ROWS, "rows or columns")
        with warnings.catch_warnings():  # `read` takes either kind of sparse matrix
            warnings.filterwarnings("ignore", "The default value for `spmatrix`")
            loaded = loadmat(content, variable_names=names)
        return {name: loaded[name] for name in names if name in loaded}
    except (InputError, MemoryError):
        raise
    except Exception as error:  # scipy raises many kinds for a damaged file
        raise InputError(f"{file.name}: cannot be read as a MATLAB file ({error}).") from error


def _unpacked_size(content: bytes) -> int:
    """Add up the variables' sizes. A compressed one gives its own in its first bytes."""
    if content[_HEADER_BYTES - 2 : _HEADER_BYTES] not in (b"IM", b"MI"):
        return len(content)  # version 4, which has no compression
    tag = struct.Struct("<II" if content[_HEADER_BYTES - 2] == ord("I") else ">II")
    at, total = _HEADER_BYTES, 0
    while at + tag.size <= len(content):
        kind, size = tag.unpack_from(content, at)
        start, at = at + tag.size, at + tag.size + size
        if kind == _COMPRESSED:
            size = tag.unpack(zlib.decompressobj().decompress(content[start:at], tag.size))[1]
        total += size
    return total


def _as_floats(numbers: np.ndarray) -> np.ndarray:
    """Copy numbers as floats. Narrow ones stay narrow, since float32's 0.1 is not float64's."""
    return np.array(numbers, np.float32 if numbers.dtype == np.float32 else np.float64, order="C")


def _is_numbers(value: Any) -> bool:
    return value.ndim == 2 and value.dtype.kind in "biuf" and min(value.shape) > 0


def _vector(value: Any) -> Column | None:
    """Return a vector of numbers, texts or cells as a column, and None for anything else."""
    if value.ndim > 2 or (value.ndim == 2 and min(value.shape) != 1):
        return None
    flat = (value.toarray() if sparse.issparse(value) else value).ravel()
    if flat.dtype.kind == "f":
        return _as_floats(flat)
    if flat.dtype.kind in "biuU":
        return text_column(map(str, flat.tolist()))
    if flat.dtype.kind != "O" or not all(np.size(cell) <= 1 for cell in flat):
        return None
    items = (np.asarray(cell).item() if np.size(cell) else "" for cell in flat)
    return text_column(number_text(x) if isinstance(x, float) else str(x) for x in items)


def _features_name(
    file: str, variables: dict[str, Any], vectors: dict[str, Column], request: Request
) -> str:
    numbers = [name for name, value in variables.items() if _is_numbers(value)]
    labels = {*LABEL_NAMES, fold(request.label or "")}
    # With one feature, or one row, the features are a vector too.
    matrices = [name for name in numbers if name not in vectors]
    matrices = matrices or [name for name in numbers if fold(name) not in labels]
    if len(matrices) > 1:
        raise InputError(
            f"{file}: several variables may hold the features: {listed(matrices)}. List the two "
            "to read, the features and the labels, under `sheet`."
        )
    if not matrices:
        raise InputError(
            f"{file}: has no matrix of numbers among its variables ({listed(list(variables))}). "
            "Save the features as one variable, and the labels as another."
        )
    return matrices[0]


def _label_name(file: str, features: str, vectors: list[str], request: Request) -> str | None:
    """Return the variable of labels, or None for rows that are only to be labelled."""
    if request.label and (name := ColumnIndex(vectors).named(request.label)):
        return name
    likely = vectors if len(vectors) == 1 else [v for v in vectors if fold(v) in LABEL_NAMES]
    if len(likely) == 1 or request.needed:
        return likely[0] if len(likely) == 1 else None
    if vectors:
        raise InputError(
            f"{file}: several variables may hold the labels: {listed(vectors)}. Name one with "
            "`label`."
        )
    raise InputError(
        f"{file}: no variable has one label for each row of {quoted(features)}. Save the labels "
        "as a variable of their own, with one column."
    )


def _feature_names(width: int, taken: set[str | None], request: Request) -> tuple[str, ...]:
    """Name a matrix's columns by their places, or after a training file's in the same places."""
    for names in (tuple(name for name in request.expected if name not in taken), request.needed):
        if len(names) == width:
            return names
    return tuple(f"column{at}" for at in range(1, width + 1))
