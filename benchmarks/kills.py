"""Kill a run 50 times at random moments, and check that it ends as an unbroken run does.

python benchmarks/kills.py
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import CLFBENCH, PAPER, command_cost, write_config

from clfbench import load_results

KILLS = 50


def contents(folder):
    results = load_results(folder)
    trials = results.trials.drop(columns="seconds").to_csv()
    return trials, results.predictions.to_csv(), results.details, results.run


def main(folder):
    methods = {"plain": {}, "paper": PAPER, "voted": {"classifier": "voted_perceptron"}}
    config = write_config(
        folder, dataset=["wine", "heart"], methods=methods, protocol={"trials": 20}
    )
    run = [*CLFBENCH, "run", config, "--jobs", "2", "--out"]
    whole = command_cost([*run, folder / "unbroken"]).seconds
    expected, rng = contents(folder / "unbroken"), random.Random(0)
    kills = finished = 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    while True:
        out = folder / f"broken-{finished}"
        process = subprocess.Popen([*run, out], start_new_session=True, **quiet)
        try:
            status = process.wait(rng.uniform(0.1, 0.6) * whole if kills < KILLS else None)
        except subprocess.TimeoutExpired:
            # The run alone, the run with its workers, or Ctrl-C.
            kill, how = rng.choice(
                [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT)]
            )
            kill(process.pid, how)
            process.wait(60)
            kills += 1
            continue
        if status or contents(out) != expected:
            sys.exit(f"after {kills} kills a run ended with status {status}, or with other results")
        finished += 1
        if kills >= KILLS:
            return print(f"{kills} kills over {finished} runs: each ended as the unbroken one did")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
