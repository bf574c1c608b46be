import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from running import awkward, environment, everything_but_time, wait_until, write_table
from sklearn.datasets import load_iris

from clfbench import run_experiment

distributed = pytest.importorskip("distributed", reason="needs the `cluster` extra")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, in a folder that has none of the data."""
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    with ExitStack() as stack:

        def start(*arguments):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *local]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=elsewhere, env=environment())
            )
            stack.callback(kill_all, psutil.Process(process.pid))
            return psutil.Process(process.pid)

        info = elsewhere / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", info)
        wait_until(lambda: info.exists() and info.read_text().rstrip().endswith("}"))
        address = json.loads(info.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1") for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, workers


def kill_all(process):
    if process.is_running():
        for each in [process, *process.children(recursive=True)]:
            each.kill()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, tmp_path):
    address, workers = cluster
    log = tmp_path / "fits"
    config = {
        "dataset": write_table("mine.csv", *load_iris(return_X_y=True)),
        "methods": {"svm": {}, "slow": awkward(sleep=0.5, log=str(log))},
        "protocol": {"trials": 6},
    }

    def has_begun_a_fit(worker):
        pids = Path(log).read_text().split() if log.exists() else []
        return any(str(child.pid) in pids for child in worker.children(recursive=True))

    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_experiment, config, out="cluster", scheduler=address)
        wait_until(lambda: running.done() or any(map(has_begun_a_fit, workers)))
        assert not running.done(), running.result()
        kill_all(next(filter(has_begun_a_fit, workers)))
        assert set(running.result(timeout=120).trials["status"]) == {"ok"}
    run_experiment(config, out="local", jobs=2)
    assert everything_but_time("cluster") == everything_but_time("local")

    methods = {"stuck": awkward(sleep=600), "fine": {"classifier": "majority"}}
    stuck = config | {"methods": methods, "protocol": {"trials": 1, "timeout": 2}}
    errors = run_experiment(stuck, scheduler=address).trials["error"].tolist()
    assert errors == ["Timed out after 2 s (protocol.timeout).", ""]
