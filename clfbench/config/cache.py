"""Where downloads are kept, and whether they are allowed."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if folder := os.getenv("CLFBENCH_CACHE"):
        return Path(folder).expanduser()
    import pooch

    return pooch.os_cache("clfbench")


def is_offline() -> bool:
    return os.getenv("CLFBENCH_OFFLINE", "0") not in ("", "0")
