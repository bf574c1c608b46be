"""Run trials on this machine. Each is yielded as it ends."""

import queue
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from threadpoolctl import threadpool_limits

from clfbench.experiment.imported import import_paths
from clfbench.experiment.task import Record, Task
from clfbench.experiment.trial import run_trial, warm_up
from clfbench.experiment.worker import Worker, WorkerLostError

_SMALL_ROWS, _SMALL_CELLS = 1_500, 200_000
_WORTH_WORKERS = 5.0  # seconds of work left; starting them takes one or two


def run_in(worker: Worker, task: Task) -> Record:
    start = time.perf_counter()
    try:
        if task.timeout:  # so that starting and compiling do not count against it
            worker.call(warm_up, task.method, None)
        return worker.call(run_trial, task, task.timeout)
    except WorkerLostError as error:
        return Record(error=str(error), seconds=round(time.perf_counter() - start, 4))


def largest_first(tasks: Sequence[Task]) -> list[Task]:
    """So that no worker starts a long trial last."""
    return sorted(tasks, key=lambda task: (-len(task.split.train) // 100, task.split.trial))


def run_locally(tasks: Sequence[Task], jobs: int) -> Generator[tuple[Task, Record]]:
    waiting = deque(largest_first(tasks))
    if all(map(_is_harmless, waiting)):
        yield from _run_here_while_quicker(waiting, jobs)
    if waiting:
        yield from _run_in_workers(waiting, min(jobs, len(waiting)))


def _is_harmless(task: Task) -> bool:
    """Small, with no time-out, and running no code but ours and scikit-learn's."""
    rows, paths = len(task.split.train), map(import_paths, task.method.components)
    return (
        task.timeout is None
        and rows <= _SMALL_ROWS
        and rows * len(task.dataset.feature_names) <= _SMALL_CELLS
        and all(path.startswith("sklearn.") for own in paths for path in own)
    )


def _run_here_while_quicker(waiting: deque[Task], jobs: int) -> Iterator[tuple[Task, Record]]:
    """Take trials from `waiting` until what is left would pay for starting workers."""
    seconds: list[float] = []
    with threadpool_limits(1):
        while waiting:
            # The slowest is left out, since a first trial also loads or compiles the solvers.
            typical = (sum(seconds) - max(seconds)) / (len(seconds) - 1) if len(seconds) > 1 else 0
            if jobs > 1 and len(waiting) > 1 and typical * len(waiting) > _WORTH_WORKERS:
                return
            task = waiting.popleft()
            record = run_trial(task)
            seconds.append(record.seconds)
            yield task, record


def _run_in_workers(tasks: Sequence[Task], count: int) -> Iterator[tuple[Task, Record]]:
    workers = [Worker() for _ in range(count)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: Task) -> tuple[Task, Record]:
        worker = idle.get()
        try:
            return task, run_in(worker, task)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        for future in as_completed([threads.submit(run, task) for task in tasks]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
