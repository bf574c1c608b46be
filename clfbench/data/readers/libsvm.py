"""Reading LIBSVM's lines of `label index:value ...`, through scikit-learn."""

import io
import re
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from clfbench.config.dialect import Dialect
from clfbench.data.quoting import quoted
from clfbench.data.readers import limits
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.raw_table import FileTable, Request, detail, text_column
from clfbench.errors import InputError

_BLOCK_CHARACTERS = 2**22
_LABEL = "label"
# A label holds no separator, or a row that ends in a time such as 10:00 would pass for a pair.
_LABELS = r"[^\s:;,|]+|\d+(,\d+)+"
_PAIRS = re.compile(rf"(({_LABELS})\s+)?(qid:\d+\s+)?\d+:[^\s:,;]+(\s+\d+:[^\s:,;]+)*\s*(#.*)?")


def is_libsvm(lines: list[str], given: Dialect) -> bool:
    content = [line for line in lines if line[0] not in "%#"]
    # A row that is all zeros is its label alone.
    rows = [line for line in content[:200] if re.search(r"[\s:,;|]", line)]
    is_pairs = sum(bool(_PAIRS.fullmatch(line)) for line in rows) > len(rows) / 2
    return is_pairs and given.separator in (None, " ", "\t")


def read(file: DataFile, request: Request) -> Iterator[FileTable]:
    """Yield the table in blocks, with each feature named after its index."""
    if not request.streamed:
        file.check_sparse_values(":")
    blocks = _blocks(file, request.dialect.encoding or "utf-8")
    names = tuple(name for name in request.expected if name != _LABEL)
    if not names or not all(map(str.isdecimal, names)):
        held = list(blocks)
        if not held:
            return
        first = 0 if any((matrix.indices == 0).any() for matrix, _, _ in held) else 1
        names = tuple(map(str, range(first, max(matrix.shape[1] for matrix, _, _ in held))))
        blocks = iter(held)
    wanted = np.array(names, dtype=np.int64)
    for matrix, labels, lines in blocks:
        matrix.resize(len(lines), max(matrix.shape[1], wanted.max(initial=0) + 1))
        known = matrix[:, wanted]
        unseen = f"{file.name}: features that the training file does not have are left out."
        yield FileTable(
            file.name,
            {_LABEL: text_column(labels)},
            np.array(lines),
            request.dialect,
            ((0, f"{file.name}, line"),),
            notes=(detail(unseen),) if known.nnz < matrix.nnz else (),
            matrix=known,
            matrix_names=names,
        )


def _blocks(
    file: DataFile, encoding: str
) -> Iterator[tuple[sparse.csr_matrix, list[str], list[int]]]:
    number = 0
    for block in file.blocks(encoding, _BLOCK_CHARACTERS):
        labels, bodies, lines = [], [], []
        for line in block.removesuffix("\n").split("\n"):
            number += 1
            if not (text := line.partition("#")[0].strip()):
                continue
            label = text.split(None, 1)[0]
            if "," in label:
                raise InputError(
                    f"{file.name}, line {number}: has several labels, {quoted(label)}. "
                    "Give each row one class."
                )
            labels.append("" if ":" in label else label)
            bodies.append(text.removeprefix(labels[-1]))
            lines.append(number)
        if lines:
            yield _parse(bodies, lines, file), labels, lines


def _parse(bodies: list[str], lines: list[int], file: DataFile) -> sparse.csr_matrix:
    from sklearn.datasets import load_svmlight_file

    # The labels are kept as they are spelled, so scikit-learn is given a stand-in.
    content = io.BytesIO("".join(f"0 {body}\n" for body in bodies).encode())
    try:
        matrix = sparse.csr_matrix(load_svmlight_file(content, zero_based=True)[0])
    except (ValueError, OverflowError) as error:
        if half := len(lines) // 2:  # it does not say which line, so halve until one is left
            _parse(bodies[:half], lines[:half], file)
            _parse(bodies[half:], lines[half:], file)
        raise InputError(
            f"{file.name}, line {lines[0]}: {quoted(bodies[0].strip())} is not LIBSVM's "
            f"index:value pairs, in rising order of index ({str(error).rstrip('.')[:80]}). If "
            "the file is an ordinary table, set `separator`, or `format: delimited`."
        ) from error
    limits.check_count(file.name, matrix.shape[1] - 1, limits.SPARSE_COLUMNS, "columns")
    return matrix
