"""How much memory there is, and how a budget is shared among workers."""

import re

import psutil

from clfbench.errors import InputError
from clfbench.evaluation import cgroups

DEFAULT_CACHE = 2**30
_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def parse_size(text: str) -> int:
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+) *([kmgt])(i?b)?", text.strip().lower())
    if not found or not float(found[1]):
        raise InputError(f"--memory {text}: give a size with its unit, such as 500MB or 8GB.")
    return int(float(found[1]) * _UNITS[found[2]])


def format_size(size: int) -> str:
    return f"{size / 2**30:,.1f} GB" if size >= 2**30 else f"{size / 2**20:,.1f} MB"


def machine_memory() -> int:
    """Return the machine's memory, or less where a container or a batch job sets a limit."""
    return min([int(psutil.virtual_memory().total), *cgroups.memory_limits()])


def share(budget: int | None, jobs: int, need: int) -> tuple[int, int]:
    """Return how many workers or threads fit, and the bytes each may spend on kernel rows."""
    total = budget or machine_memory()
    workers = max(1, min(jobs, total // max(1, need)))
    spare = total // workers - need
    return workers, max(0, spare if budget else min(spare // 2, DEFAULT_CACHE))


def share_cores(budget: int | None, cores: int, trials: int, need: int) -> tuple[int, int, int]:
    """Return the number of workers, the threads of each, and each thread's bytes for kernel rows.

    Cores that no trial would have go to threads, and a thread counts as a trial's whole need.
    """
    workers = share(budget, min(cores, max(1, trials)), need)[0]
    threads = share(budget, cores, need)[0] // workers
    return workers, threads, share(budget, workers * threads, need)[1]
