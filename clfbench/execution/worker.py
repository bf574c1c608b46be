"""A child process that runs one trial at a time, so that a crash or a time-out costs only that.

Calls and answers are pickles on its standard input and output. It is started as a program of its
own, since multiprocessing would import the caller's script again.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from clfbench.learn import compile_notice

# One thread everywhere: no oversubscription, and sums that do not depend on the machine's cores.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerLostError(Exception):
    """The call timed out or its process died. The message says which."""


class Worker:
    """Calls functions in a child process, which it starts when needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()
        self._starting: threading.Thread | None = None

    def start(self) -> threading.Thread:
        """Begin to load what trials need, once. The returned thread ends when that is done."""

        def load() -> None:
            with suppress(WorkerLostError):  # the first trial will meet the same fault, and tell it
                self.call(_load_libraries, None, None)

        if self._starting is None:
            self._starting = threading.Thread(target=load, daemon=True)
            self._starting.start()
        return self._starting

    def call(self, function: Callable[[Any], Any], argument: Any, timeout: float | None) -> Any:
        """Return `function(argument)`. Use one thread, and not the main one: it blocks Ctrl-C."""
        request, process = pickle.dumps((function, argument)), self._started()
        assert process.stdin and process.stdout
        timed_out = threading.Event()

        def give_up() -> None:
            timed_out.set()
            process.kill()

        timer = threading.Timer(timeout or 0, give_up)
        timer.daemon = True
        if timeout:
            timer.start()
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            while (reply := pickle.load(process.stdout)) is None:  # word that it is compiling
                compile_notice.announce()
            failure, answer = reply
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            failure = "The worker process crashed or was killed, perhaps for lack of memory."
        timer.cancel()
        if timed_out.is_set():
            failure = f"Timed out after {timeout:g} s (protocol.timeout)."
        if failure:
            self._stop()
            raise WorkerLostError(failure)
        return answer

    def _started(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise WorkerLostError("The run was stopped.")
            if self._process is None:
                # The child inherits this: Ctrl-C is the parent's to handle.
                if hasattr(signal, "pthread_sigmask"):
                    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE if sys.stderr.isatty() else None,
                    env=os.environ | _ONE_THREAD,
                )
                if printed := self._process.stderr:
                    threading.Thread(target=_relay, args=(printed,), daemon=True).start()
            return self._process

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.wait()
            for pipe in (process.stdin, process.stdout):
                with suppress(OSError):
                    pipe.close()  # type: ignore[union-attr]

    def close(self) -> None:
        self._closed = True
        self._stop()


def _relay(printed: IO[bytes]) -> None:
    """Print a worker's lines from this process, or the table of scores would be drawn over them."""
    with printed:
        for line in printed:
            print(line.decode(errors="replace").rstrip("\r\n"), file=sys.stderr)


def _load_libraries(_: None) -> None:
    gc.disable()  # importing makes a million objects and no garbage
    import_module("clfbench.evaluation.trial")
    gc.freeze()
    gc.enable()


def serve() -> None:
    """Answer calls in the child, until the parent ends and so closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a method prints must not get among the answers
    pipes = (calls.fileno(), answers.fileno())

    def let_go_of_pipes() -> None:
        """Close a fork's copies, on which the parent would wait if it outlived this process."""
        with Path(os.devnull).open("rb+") as nowhere:
            for pipe in pipes:
                os.dup2(nowhere.fileno(), pipe, inheritable=False)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=let_go_of_pipes)
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(calls))
        os._exit(0)

    def say_compiling() -> None:
        answers.write(pickle.dumps(None))
        answers.flush()

    compile_notice.listen(say_compiling)
    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            function, argument = pickle.loads(requests.get())
            answer = pickle.dumps(("", function(argument)))
        except Exception as error:
            answer = pickle.dumps((f"The worker failed ({type(error).__name__}: {error}).", None))
        try:
            answers.write(answer)
            answers.flush()
        except OSError:
            os._exit(0)
