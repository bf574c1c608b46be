"""Decorators for inner loops: compiled by numba on first use, and cached on disk.

There is no fast-math unless a function asks, so a vectorised loop rounds as a plain one does.
"""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.ccallback import CFunc
from numba.extending import register_jitable

from clfbench.learn import clock, compile_notice
from clfbench.learn.compile_cache import enable_cache

F = TypeVar("F", bound=Callable[..., Any])


class _StopsTheClock(event.Listener):
    def on_start(self, _: event.Event) -> None:
        clock.stop()

    def on_end(self, _: event.Event) -> None:
        clock.resume()


class _Announces(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["module"].startswith(__package__):
            compile_notice.announce()

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compiler_lock", _StopsTheClock())
event.register("numba:run_pass", _Announces())


def _digest() -> str:
    files = sorted(Path(__file__).parent.rglob("*.py"))
    marked = re.compile(rb"^@(compiled|inner|routine|intrinsic)", re.MULTILINE)
    sources = (source for source in map(Path.read_bytes, files) if marked.search(source))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:8]


_DIGEST = _digest()


def _versioned(function: Any) -> Any:
    # numba's cache misses a change to a callee in another file; a new name makes it recompile.
    function.__qualname__ = f"{function.__name__}_{_DIGEST}"
    return function


def compiled(function: F) -> F:
    """Compile a function that Python calls with arrays. native/ has a kind that compiles sooner."""
    options: dict[str, Any] = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(_versioned(function), **options)
    enable_cache(dispatcher)
    return cast(F, dispatcher)


def c_function(function: Callable[..., None], signature: Any) -> CFunc:
    """Compile a function now, for this signature, so that it can be called by its address."""
    options = {"error_model": "numpy", "_nrt": False, "no_rewrites": True}
    callback = CFunc(_versioned(function), (signature.args, signature.return_type), {}, options)
    enable_cache(callback)
    callback.compile()
    return callback


def inner(function: F, **options: Any) -> F:
    """Compile a function that only compiled code calls, and that allocates nothing.

    It is compiled without reference counts, which on small data cost more than the arithmetic.
    """
    return register_jitable(error_model="numpy", _nrt=False, no_rewrites=True, **options)(function)


def inner_sum(function: F) -> F:
    """Compile as `inner` does, but let sums be reordered so that they are vectorised."""
    return inner(function, fastmath={"reassoc"})
