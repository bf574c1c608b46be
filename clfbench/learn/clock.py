"""A clock that stands still while this thread compiles, or loads what was compiled before."""

import threading
import time

_own = threading.local()


def working_seconds() -> float:
    return time.perf_counter() - getattr(_own, "stopped_for", 0.0)


def stop() -> None:
    """Stop this thread's clock. Calls may nest, each matched by one to `resume`."""
    _own.depth = getattr(_own, "depth", 0) + 1
    if _own.depth == 1:
        _own.stopped_at = working_seconds()


def resume() -> None:
    _own.depth -= 1
    if not _own.depth:
        _own.stopped_for = time.perf_counter() - _own.stopped_at
