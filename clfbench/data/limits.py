"""The largest input that is read. Each limit is set well above real use."""

from clfbench.errors import InputError

FILE_BYTES = 2**30  # after decompression
LINE_CHARACTERS = 2**24
COLUMNS = 100_000
SPARSE_COLUMNS = 5_000_000
CELLS = 250_000_000  # of a dense table: 2 GB as float64
SHEET_CELLS = 50_000_000  # from a sheet's first used cell to its last


def check_size(where: object, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"{where}: holds more than the limit of {FILE_BYTES / 2**30:g} GiB, after any "
            "decompression. Save a sample of its rows."
        )


def check_count(where: object, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(
            f"{where}: {count:,} {things} is past the limit of {limit:,}. Save a smaller table."
        )
