"""numba's cache on disk, changed so that it can only save time and never stop a fit.

numba itself fails on a damaged file or a full disk, and runs damaged machine code unchecked. Here
an entry that cannot be trusted is compiled again, and one that cannot be written is not kept.
"""

import pickle
from contextlib import suppress
from hashlib import sha256
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps


def enable_cache(function: Any) -> None:
    """Cache a numba function that is not compiled yet, if any cache folder can be written."""
    with suppress(RuntimeError):  # neither the install nor the user's cache folder can be written
        function._cache = _Cache(function.__wrapped__)


class _Cache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file: Any = _CheckedFiles(self._cache_file)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # The disk may be full, the folder gone, or the index damaged and not ours to replace.
        with suppress(Exception):
            super().save_overload(signature, compiled)


class _CheckedFiles:
    """One function's cache files, in which each entry is stored with its key and a checksum."""

    def __init__(self, files: IndexDataCacheFile) -> None:
        self._files = files

    def load(self, key: Any) -> Any:
        """Return the entry, or None if it is missing or damaged."""
        try:
            if (stored := self._files.load(key)) is None:
                return None
            checksum, payload = stored
            if checksum == sha256(payload).digest():
                stored_key, entry = pickle.loads(payload)
                # Two processes that save different signatures at once may pick the same file.
                return entry if stored_key == key else None
        except Exception:  # unpickling damaged bytes can raise anything
            self.flush()  # saving reads the index first, so a damaged one must go
        return None

    def save(self, key: Any, entry: Any) -> None:
        payload = dumps((key, entry))
        self._files.save(key, (sha256(payload).digest(), payload))

    def flush(self) -> None:
        with suppress(OSError):
            self._files.flush()
