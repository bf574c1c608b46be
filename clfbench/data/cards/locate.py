"""Finding a card's files: those that ship, then CLFBENCH_DATA, then the cache, then a download."""

import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any

from clfbench import shipped
from clfbench.config.cache import cache_folder, is_offline
from clfbench.data.cards import Card, CardFile
from clfbench.data.readers import limits
from clfbench.errors import DatasetUnavailableError

TIMEOUT_SECONDS: float = 30
RETRY_SECONDS = (0.5, 2.0)  # the wait before each further try

_DEEPEST = 4  # folders below CLFBENCH_DATA, in case it names a home folder


@dataclass(frozen=True)
class Copy:
    route: str  # scikit-learn, shipped, CLFBENCH_DATA or cache
    paths: tuple[Path, ...] = ()


# Given a file's name, returns what pooch takes as a progress bar.
Progress = Callable[[str], Any]
# Reads a copy, and raises DatasetUnavailableError if it is not the card's table.
Check = Callable[[Card, Copy], object]


def find_copy(card: Card) -> Copy | None:
    """The first copy that is already on this machine."""
    if card.scikit_learn:
        return Copy("scikit-learn")
    if card.ships:
        return Copy("shipped", (shipped.DATASETS / card.ships,))
    if card.joined and (path := _in_data_folder(CardFile(name=card.joined))):
        return Copy("CLFBENCH_DATA", (path,))
    paths = [_on_this_machine(file) for file in card.files]
    if None in paths:
        return None
    route = "CLFBENCH_DATA" if _in_data_folder(card.files[0]) else "cache"
    return Copy(route, tuple(path for path in paths if path))


def obtain(card: Card, check: Check, progress: Progress | None = None) -> Copy:
    """A copy that is on this machine, or else a new one in the cache."""
    copy = find_copy(card)
    if copy and (copy.route != "cache" or _is_sound(card, copy.paths, check)):
        return copy
    lacking = next((file for file in card.files if not _on_this_machine(file)), None)
    if lacking and lacking.url is None:
        wanted = " and ".join(file.name for file in card.files)
        raise DatasetUnavailableError(
            f"{card.name}: {lacking.name} was not found, and is never downloaded. {card.remark} "
            f"Put {wanted} in a folder, and set CLFBENCH_DATA to it."
        )
    try:
        if not is_offline():
            return _download(card, check, progress)
        cause = "CLFBENCH_OFFLINE forbids downloads"
    except _DownloadError as error:
        cause = f"the download failed ({error})"
    except OSError as error:
        cause = f"the cache cannot be written ({error.strerror or error})"
    file = lacking or card.files[0]
    fault = f"{file.name} is not on this machine" if lacking else "the cached copy is damaged"
    others = f" It is one of {len(card.files)} files in that folder." if card.files[1:] else ""
    raise DatasetUnavailableError(
        f"{card.name}: {fault}, and {cause}. Get it from {file.url} "
        f"and put it in {cache_folder()}, or under the folder that CLFBENCH_DATA names.{others}"
    )


def _on_this_machine(file: CardFile) -> Path | None:
    if path := _in_data_folder(file):
        return path
    cached = (cache_folder() / name for name in file.names if file.url)
    return next((path for path in cached if path.is_file() and file.matches(path)), None)


def _in_data_folder(file: CardFile) -> Path | None:
    if not (root := os.getenv("CLFBENCH_DATA")):
        return None
    top, found = Path(root).expanduser(), []
    for folder, below, names in os.walk(top, followlinks=True):
        deep = len(Path(folder).parts) - len(top.parts) >= _DEEPEST
        below[:] = [] if deep else sorted(name for name in below if not name.startswith("."))
        found += [Path(folder, name) for name in file.names if name in names]
    # A copy with other line ends gives the same table, so it is tried if there is no exact one.
    return next((path for path in found if file.matches(path)), found[0] if found else None)


def _is_sound(card: Card, paths: tuple[Path, ...], check: Check) -> bool:
    """Files with a SHA-256 are checked as they are found. The others only the table can check."""
    if not all(file.sha256 for file in card.files):
        try:
            check(card, Copy("cache", paths))
        except DatasetUnavailableError:
            return False
    return True


def _download(card: Card, check: Check, progress: Progress | None) -> Copy:
    """The files wait in a folder of their own, and enter the cache only once all are sound."""
    have = {f: _on_this_machine(f) if f.sha256 else _in_data_folder(f) for f in card.files}
    wanted = [file for file, path in have.items() if path is None]
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)

    def paths_with(folder: Path) -> tuple[Path, ...]:
        return tuple(path or folder / file.name for file, path in have.items())

    causes = []
    for zip_url in dict.fromkeys([None, card.zip_url]):
        with TemporaryDirectory(dir=cache, prefix=".download-") as name:
            waiting = Path(name)
            try:
                if zip_url:
                    _save_from_zip(zip_url, wanted, waiting, progress)
                else:
                    for file in wanted:
                        _save(str(file.url), waiting / file.name, progress)
                intact = all(file.matches(waiting / file.name) for file in wanted)
                if not (intact and _is_sound(card, paths_with(waiting), check)):
                    raise _DownloadError("what arrived has the wrong checksum")
            except _DownloadError as error:
                causes.append(f"then from {zip_url}: {error}" if zip_url else str(error))
                continue
            for file in wanted:
                (waiting / file.name).replace(cache / file.name)
            return Copy("cache", paths_with(cache))
    raise _DownloadError("; ".join(causes))


class _DownloadError(Exception):
    """The server did not give the files. The message is the cause, as a phrase."""


def _save_from_zip(
    url: str, files: Sequence[CardFile], folder: Path, progress: Progress | None
) -> None:
    """Take each of the files from wherever it is in the archive, under either of its names."""
    path = folder / PurePosixPath(url).name
    _save(url, path, progress)
    try:
        with zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(member).name: member for member in archive.namelist()}
            for file in files:
                member = next((members[name] for name in file.names if name in members), None)
                if member is None:
                    raise _DownloadError(f"it does not hold {file.names[-1]}")
                if archive.getinfo(member).file_size > limits.FILE_BYTES:
                    raise _DownloadError(f"its {file.names[-1]} is past the limit of a file's size")
                (folder / file.name).write_bytes(archive.read(member))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _DownloadError("it is not a readable zip archive") from error


def _save(url: str, path: Path, progress: Progress | None) -> None:
    """Try again after a fault that may pass: a server error or a broken connection."""
    import pooch
    import requests

    for wait in (*RETRY_SECONDS, None):
        bar = progress(path.name) if progress else False
        try:
            pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS)(url, str(path), None)
            return
        except requests.Timeout as error:
            raise _DownloadError(f"no answer in {TIMEOUT_SECONDS} seconds") from error
        except requests.RequestException as error:
            status = None if error.response is None else error.response.status_code
            if wait is None or (status and status < 500):
                cause = f"HTTP {status}" if status else "the connection failed or broke"
                raise _DownloadError(cause) from error
            sleep(wait)
