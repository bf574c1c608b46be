"""Finding a card's files: those that ship, then CLFBENCH_DATA, then the cache, then a download."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clfbench import shipped
from clfbench.data.cards import Card, CardFile
from clfbench.errors import DatasetUnavailableError

TIMEOUT_SECONDS = 30
_DEEPEST = 4  # folders below CLFBENCH_DATA, in case it names a home folder

# Given a file's name, returns what pooch takes as a progress bar.
Progress = Callable[[str], Any]


@dataclass(frozen=True)
class Copy:
    route: str  # scikit-learn, shipped, CLFBENCH_DATA or cache
    paths: tuple[Path, ...] = ()


def cache_folder() -> Path:
    if folder := os.getenv("CLFBENCH_CACHE"):
        return Path(folder).expanduser()
    import pooch

    return pooch.os_cache("clfbench")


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


def obtain(card: Card, progress: Progress | None = None) -> Copy:
    return find_copy(card) or Copy(
        "cache",
        tuple(_on_this_machine(file) or _download(card, file, progress) for file in card.files),
    )


def _on_this_machine(file: CardFile) -> Path | None:
    if path := _in_data_folder(file):
        return path
    cached = (cache_folder() / name for name in file.names if file.url)
    return next((path for path in cached if path.is_file() and _is_intact(path, file)), None)


def _is_intact(path: Path, file: CardFile) -> bool:
    if file.sha256 is None:
        return True
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _in_data_folder(file: CardFile) -> Path | None:
    if not (root := os.getenv("CLFBENCH_DATA")):
        return None
    top, found = Path(root).expanduser(), []
    for folder, below, names in os.walk(top, followlinks=True):
        deep = len(Path(folder).parts) - len(top.parts) >= _DEEPEST
        below[:] = [] if deep else sorted(name for name in below if not name.startswith("."))
        found += [Path(folder, name) for name in file.names if name in names]
    # A copy with other line ends gives the same table, so it is tried if there is no exact one.
    return next((path for path in found if _is_intact(path, file)), found[0] if found else None)


def _download(card: Card, file: CardFile, progress: Progress | None) -> Path:
    if file.url is None:
        wanted = " and ".join(each.name for each in card.files)
        raise DatasetUnavailableError(
            f"{card.name}: {file.name} was not found, and is never downloaded. {card.remark} "
            f"Put {wanted} in a folder, and set CLFBENCH_DATA to it."
        )
    if os.getenv("CLFBENCH_OFFLINE", "0") not in ("", "0"):
        raise _unavailable(card, file, "CLFBENCH_OFFLINE forbids downloads")
    import pooch

    pooch.get_logger().setLevel("ERROR")
    bar = progress(file.name) if progress else False
    try:
        path = pooch.retrieve(
            file.url,
            file.sha256,
            fname=file.name,
            path=cache_folder(),
            downloader=pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS),
        )
    except OSError as error:  # which the errors of requests are
        response = getattr(error, "response", None)
        cause = error.strerror or type(error).__name__
        cause = cause if response is None else f"HTTP {response.status_code}"
        raise _unavailable(card, file, f"the download failed ({cause})") from error
    except ValueError as error:
        raise _unavailable(card, file, "what was downloaded has the wrong checksum") from error
    return Path(path)


def _unavailable(card: Card, file: CardFile, cause: str) -> DatasetUnavailableError:
    others = f" It is one of {len(card.files)} files in that folder." if card.files[1:] else ""
    return DatasetUnavailableError(
        f"{card.name}: {file.name} is not on this machine, and {cause}. Get it from {file.url} "
        f"and put it in {cache_folder()}, or under the folder that CLFBENCH_DATA names.{others}"
    )
