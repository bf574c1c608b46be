"""The decorator for inner loops: compiled by numba on first use, and cached on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def _digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join(s for s in sources if b"@compiled" in s)).hexdigest()[:8]


_DIGEST = _digest()


def compiled(function: F) -> F:
    """Use as `@compiled`. There is no fast-math, so a vectorised loop rounds as a plain one."""
    # numba's cache misses a change to a callee in another file; a new name makes it recompile.
    function.__qualname__ += f"_{_DIGEST}"
    options = {"error_model": "numpy", "nogil": True}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast(F, numba.njit(**options)(function))
