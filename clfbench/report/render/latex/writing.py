"""Writing a paper's folder again and again, without ever losing what its author typed."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from clfbench.errors import InputError
from clfbench.files import replacing, write_text
from clfbench.phrases import listing

MAIN = "main.tex"  # it holds no result, so the author may make it their own
_DIGESTS = ".clfbench-files.json"  # of each file as it was written


def write_folder(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Replace the files of the last time, and return the names of those that were kept instead."""
    earlier = _earlier_digests(folder)
    present = {
        name: _digest(path.read_bytes())
        for path in (*folder.glob("*"), *folder.glob("*/*"))
        if (name := path.relative_to(folder).as_posix()) in (*files, *earlier) and path.is_file()
    }
    digests = {name: _digest(content) for name, content in files.items()}
    edited = [n for n in files if present.get(n) not in (None, earlier.get(n), digests[n])]
    if in_the_way := [str(folder / name) for name in edited if name != MAIN]:
        raise InputError(
            f"{listing(in_the_way)} would be overwritten, but clfbench did not write what is in "
            f"{'it' if len(in_the_way) == 1 else 'them'}. Rename your version, or give another "
            "--out. Nothing was written."
        )
    for name in files.keys() - edited:
        with replacing(folder / name) as scratch:
            scratch.write_bytes(files[name])
    for name in present.keys() - files.keys():
        if present[name] == earlier[name]:
            (folder / name).unlink()
    write_text(folder / _DIGESTS, json.dumps(digests, indent=2) + "\n")
    return edited


def _earlier_digests(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _DIGESTS).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends
