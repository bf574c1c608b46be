"""Whole commands, by the wall clock. Run it on an idle machine.

python benchmarks/commands.py
python benchmarks/commands.py first_run two_threads    # some of its parts
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import CLFBENCH, write_config

from clfbench import load_results

IMPORT = [sys.executable, "-c", "import sklearn.svm"]


def quickest(command, repeats=5, status=0, **options):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, **options)
        if done.returncode != status:
            sys.exit(f"{command} ended with status {done.returncode}")
        times.append(time.perf_counter() - start)
    return min(times)


def start_up(folder):
    peer = quickest(IMPORT)
    wrong = write_config(folder, dataset="wine", protocol={"trials": 0})
    print(f"import sklearn.svm: {peer:.2f} s")
    for name, arguments, status in (
        ("--help", ["--help"], 0),
        ("a config error", ["run", wrong], 2),
    ):
        print(f"{name}: {quickest([*CLFBENCH, *arguments], status=status) / peer:.2f} of that")


def first_run(folder):
    """Each time is set against an import just before it, and the middle ratio of five is shown."""
    run = [*CLFBENCH, "run", "wine", "--out", folder / "first", "--fresh"]
    ratios = []
    for repeat in range(5):
        cache = {**os.environ, "NUMBA_CACHE_DIR": str(folder / f"numba {repeat}")}
        peer = quickest(IMPORT, 2)
        ratios.append(
            [quickest(run, 1, env=cache) / peer, quickest(run, 1, env=cache) / peer, peer]
        )
    first, later, peer = np.median(ratios, axis=0)
    print(
        f"run wine, in imports of {peer:.2f} s: {first:.2f} with nothing compiled, then {later:.2f}"
    )


def own_classifier(folder):
    """Your own code runs in a worker, which has to load the libraries too."""
    (folder / "mine.py").write_text(
        "from sklearn.naive_bayes import GaussianNB\n\nclass Quick(GaussianNB): ...\n"
    )
    config = write_config(folder, dataset="wine", classifier="mine.Quick")
    run = [*CLFBENCH, "run", config, "--out", folder / "own", "--fresh"]
    ratios = [quickest(run, 1) / quickest(IMPORT, 1) for _ in range(5)]
    print(f"run of a quick classifier of your own on wine: {np.median(ratios):.2f} imports")


def two_threads(folder):
    """One trial, so that the second job can only be a thread."""
    config = write_config(folder, dataset="spambase", protocol={"trials": 1})
    seconds, outcomes = {1: [], 2: []}, {}
    for jobs in (1, 2) * 3:
        run = [*CLFBENCH, "run", config, "--out", folder / "one", "--fresh", "--jobs", str(jobs)]
        whole, results = quickest(run, 1), load_results(folder / "one")
        seconds[jobs].append([results.trials["seconds"][0], whole])
        outcomes[jobs] = results.predictions
    ones, twos = (np.min(each, axis=0) for each in seconds.values())
    for name, one, two in zip(("a trial on spambase", "its command"), ones, twos, strict=True):
        print(f"{name}: {one:.1f} s with one job, {two:.1f} s with two: {one / two:.2f} times")
    print(f"identical: {outcomes[1].equals(outcomes[2])}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        parts = {each.__name__: each for each in (start_up, first_run, own_classifier, two_threads)}
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
