"""Running calls that release the GIL side by side."""

import threading
from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue
from typing import Any, TypeVar

from sklearn import config_context, get_config
from threadpoolctl import ThreadpoolController

K = TypeVar("K")


def in_threads(calls: Iterable[tuple[K, Callable[[], Any]]], count: int) -> Iterator[tuple[K, Any]]:
    """Yield each key with its call's result, as they end. `calls` is read as threads come free.

    The threads are daemons, so Ctrl-C does not wait for compiled code that cannot be stopped.
    """
    if count == 1:
        yield from ((key, call()) for key, call in calls)
        return
    ended: SimpleQueue[tuple[K, Any] | BaseException] = SimpleQueue()
    pools = ThreadpoolController()
    config, openmp = get_config(), pools.select(user_api="openmp")  # each thread has its own

    def work(key: K, call: Callable[[], Any]) -> None:
        try:
            with config_context(**config), openmp.limit(limits=1):
                ended.put((key, call()))
        except BaseException as error:
            ended.put(error)

    def next_to_end() -> tuple[K, Any]:
        if isinstance(result := ended.get(), BaseException):
            raise result
        return result

    running = 0
    with pools.limit(limits=1, user_api="blas"):
        for each in calls:
            threading.Thread(target=work, args=each, daemon=True).start()
            if running + 1 == count:
                yield next_to_end()
            else:
                running += 1
        yield from (next_to_end() for _ in range(running))
