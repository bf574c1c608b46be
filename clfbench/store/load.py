"""`clfbench.load_results`: open a run or a sweep."""

from os import PathLike
from pathlib import Path

from clfbench.store.results import Results, is_sweep, load_run
from clfbench.store.sweep import load_sweep


def load_results(path: str | PathLike[str]) -> Results:
    """Open the folder that a run wrote. A missing, damaged or newer one raises ValueError.

    Every later release opens what this one stored. No code that the run's config names is run::

        results = load_results("results/wine")
        results.trials.groupby("method")["accuracy"].mean()
    """
    folder = Path(path)
    return load_sweep(folder) if is_sweep(folder) else load_run(folder)
