"""A worker process: what it answers, and that it can always be stopped."""

import io
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from clfbench.execution.worker import Worker, WorkerLostError
from clfbench.learn import compile_notice


@pytest.fixture
def call():
    with ThreadPoolExecutor(1) as thread, closing(Worker()) as worker:
        yield lambda *arguments: thread.submit(worker.call, *arguments).result()


@pytest.mark.parametrize(
    ("function", "argument", "timeout", "message"),
    [
        (time.sleep, 60, 0.001, "Timed out after 0.001 s"),
        (os._exit, 9, None, "crashed or was killed"),
        (int, "x", None, "ValueError"),
    ],
)
def test_a_lost_call_costs_only_that_call(call, capfd, function, argument, timeout, message):
    with pytest.raises(WorkerLostError, match=message):
        call(function, argument, timeout)
    assert call(abs, -1, None) == 1
    assert "Traceback" not in capfd.readouterr().err


FORK_AND_CRASH = """
import os, time
if pid := os.fork():
    open({file!r}, "w").write(str(pid))
    os._exit(9)
time.sleep(100)
open({file!r}, "w").write("outlived")
os._exit(0)
"""


def test_a_fork_that_outlives_its_worker_does_not_hold_up_the_run(call, tmp_path):
    file = tmp_path / "fork"
    with pytest.raises(WorkerLostError, match="crashed"):
        call(exec, FORK_AND_CRASH.format(file=str(file)), None)
    assert file.read_text() != "outlived"
    os.kill(int(file.read_text()), signal.SIGKILL)


def test_word_of_compiling_reaches_the_parent_and_is_not_taken_for_the_answer(call):
    heard = []
    compile_notice.listen(lambda: heard.append("compiling"))
    source = "__import__('clfbench.learn.compile_notice').learn.compile_notice.announce() or 7"
    assert (call(eval, source, None), heard) == (7, ["compiling"])


def test_what_a_call_prints_stays_off_stdout(call, capfd):
    assert call(os.system, "echo noise", None) == 0
    assert capfd.readouterr() == ("", "noise\n")


def test_in_a_terminal_what_a_call_prints_passes_through_the_parent(call, monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(sys, "stderr", terminal)
    call(os.system, "echo noise", None)
    for _ in range(3000):
        if terminal.getvalue().endswith("\n"):
            break
        time.sleep(0.01)
    assert terminal.getvalue() == "noise\n"
