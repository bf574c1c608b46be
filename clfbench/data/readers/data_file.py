"""Opening a data file as bytes, unpacked if it is gzip or zip, or as text."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, cast

import numpy as np

from clfbench.data.readers import limits
from clfbench.errors import InputError
from clfbench.phrases import listing

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030"]
_SCAN_BYTES = 2**16  # small enough to stay in the processor's cache
_DOCUMENT = re.compile(r"(?i)\..*|(readme|licen[cs]e).*|index|.*\.(names|info|md|pdf|html?|docx?)")
# What an encoding cannot read becomes a NUL, which no text has, so that its line can be named.
codecs.register_error("clfbench.nul", lambda error: ("\0", cast(UnicodeDecodeError, error).end))


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name.startswith(("xl/", "content.xml")) for name in archive.namelist())


@dataclass(frozen=True)
class DataFile:
    path: Path
    name: str  # as messages call it

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                raw: IO[bytes] = stack.enter_context(self.path.open("rb"))
                if _start(raw) == b"PK" and zipfile.is_zipfile(raw):
                    archive = stack.enter_context(zipfile.ZipFile(raw))
                    raw = (
                        raw if is_workbook(archive) else stack.enter_context(self._member(archive))
                    )
                packed = _start(raw) == b"\x1f\x8b"
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if packed else raw
        except (gzip.BadGzipFile, zipfile.BadZipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name}: is a damaged gzip or zip file ({error}).") from error
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror or error}. Check the path.") from error

    def _member(self, archive: zipfile.ZipFile) -> IO[bytes]:
        """Open the one file in a zip that is not its documentation."""
        files = [each for each in archive.infolist() if each.file_size]
        tables = [f for f in files if not _DOCUMENT.fullmatch(PurePosixPath(f.filename).name)]
        if len(tables) != 1:
            names = listing([each.filename for each in tables])
            holds = f"several files: {names}" if tables else "no table"
            raise InputError(f"{self.name}: is a zip of {holds}. Unpack it, and name the table.")
        try:
            return archive.open(tables[0])
        except RuntimeError as error:  # a password, or a kind of compression that Python lacks
            raise InputError(f"{self.name}: cannot be unzipped here. Unpack it first.") from error

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def content(self) -> bytes:
        """Return all of it, for a format that cannot be read in pieces."""
        self.check_size()
        return self.read()

    def count(self, marks: str, most: int) -> int:
        """Count the commonest of these characters, but stop once past `most`.

        A space stands for a run of spaces and tabs.
        """
        counts = dict.fromkeys(marks, 0)
        with self.open() as stream:
            limits.check_size(self.name, self.path.stat().st_size)
            while max(counts.values(), default=0) <= most and (block := stream.read(_SCAN_BYTES)):
                limits.check_size(self.name, stream.tell())
                codes = np.frombuffer(block, np.uint8)
                for mark in marks:
                    found = codes == ord(mark)
                    if mark == " ":
                        found |= codes == ord("\t")
                        found = found[1:] & ~found[:-1]
                    counts[mark] += int(np.count_nonzero(found))
        return max(counts.values(), default=0)

    def check_size(self) -> None:
        """Refuse a file that is too large once unpacked, without holding it in memory."""
        self.count("", 0)

    def check_lines(self) -> None:
        """Refuse a text file that is too large, or has too many lines."""
        limits.check_count(self.name, self.line_count, limits.ROWS, "lines or more")

    @cached_property
    def line_count(self) -> int:
        return self.count("\n\r", limits.ROWS)

    def check_sparse_values(self, mark: str) -> None:
        """Refuse a sparse file with too many values, each of which comes with one `mark`."""
        most = limits.SPARSE_VALUES
        limits.check_count(self.name, self.count(mark, most), most, "values or more")

    def detect_encoding(self, size: int) -> str:
        """Name the encoding that chardet finds in the first `size` bytes, or with -1 in all."""
        import chardet

        content = self.read(size)
        found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
        if found["encoding"] is None:
            raise InputError(f"{self.name}: is a binary file. Save it as CSV, or set `encoding`.")
        name = codecs.lookup(found["encoding"]).name
        return "utf-8" if name in ("ascii", "utf-8-sig") else name  # which covers both

    def blocks(self, encoding: str, size: int) -> Iterator[str]:
        """Yield its text in pieces of about `size` characters that hold whole lines."""
        codec, line = "utf-8-sig" if encoding == "utf-8" else encoding, 1
        try:
            with self.open() as raw, io.TextIOWrapper(raw, codec, "clfbench.nul") as stream:
                while block := stream.read(min(size, limits.LINE_CHARACTERS)):
                    last_line = block.rfind("\n") + 1  # the only one that can be too long
                    block += stream.readline(limits.LINE_CHARACTERS + 1)
                    if (unread := block.find("\0")) >= 0:
                        line += block.count("\n", 0, unread)
                        raise UnicodeError
                    line += block.count("\n", 0, last_line)
                    if len(block) - last_line - block.endswith("\n") > limits.LINE_CHARACTERS:
                        raise InputError(
                            f"{self.name}, line {line}: is longer than the limit of "
                            f"{limits.LINE_CHARACTERS:,} characters. Give each row its own line, "
                            "and shorten any very long cell."
                        )
                    line += 1
                    yield block
        except UnicodeError as error:  # also from UTF-16 with no byte order mark
            raise InputError(
                f"{self.name}, line {line}: is not {encoding} text, or holds a NUL. Set "
                "`encoding`, or save the file as UTF-8. If it is a binary file, save it as CSV."
            ) from error

    def lines(self, encoding: str) -> Iterator[str]:
        for block in self.blocks(encoding, 2**20):
            yield from block.removesuffix("\n").split("\n")


def _start(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(2)
    stream.seek(0)
    return start
