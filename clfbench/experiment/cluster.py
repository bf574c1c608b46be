"""Run trials on a Dask cluster. The data travels with them, so workers need no shared disk."""

import multiprocessing
import threading
from asyncio import CancelledError
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from clfbench.data.dataset import Dataset
from clfbench.errors import InputError
from clfbench.experiment.scheduler import largest_first, run_in
from clfbench.experiment.task import Record, Task
from clfbench.experiment.worker import Worker

_CONNECT_SECONDS = 10
_own = threading.local()


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In a clone of clfbench, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler {address}: cannot connect ({error}). Give the address that "
            "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from None
    with client:
        yield client


def run_on_cluster(tasks: Sequence[Task], client: Any) -> Generator[tuple[Task, Record]]:
    from distributed import as_completed

    # A dataset is sent once, as a task's result: Dask can make that again if its worker dies.
    datasets = {task.dataset for task in tasks}
    sent = {dataset: client.submit(_arrive, _Parcel(dataset), pure=False) for dataset in datasets}
    running = {}
    for rank, task in enumerate(largest_first(tasks)):
        rest = _Parcel({key: value for key, value in vars(task).items() if key != "dataset"})
        running[client.submit(_run, rest, sent[task.dataset], pure=False, priority=-rank)] = task
    for future in as_completed(running, loop=client.loop):
        try:
            record = future.result()
        except (Exception, CancelledError) as error:
            record = Record(error=f"The cluster lost the trial ({type(error).__name__}: {error}).")
        yield running[future], record


class _Parcel:
    """Dask takes dataclasses apart to look for futures. It leaves this alone."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _arrive(parcel: _Parcel) -> Dataset:
    return parcel.content


def _run(parcel: _Parcel, dataset: Dataset) -> Record:
    """Each thread of a Dask worker has a child process, as each local job does."""
    if not hasattr(_own, "worker"):
        multiprocessing.current_process().daemon = False  # a daemon may not have children
        _own.worker = Worker()
    return run_in(_own.worker, Task(dataset, **parcel.content))
