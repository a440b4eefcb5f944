"""Runs a function on all cores, in processes that cannot outlive their parent.

`multiprocessing` either forks a parent that has threads or imports the user's script again, and its workers
survive a parent that is killed. These are new interpreters that end when their standard input closes.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from etl.errors import InputError

T = TypeVar("T")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def starmap(
    function: Callable[..., T], calls: Iterable[tuple[Any, ...]], workers: int
) -> Generator[T, None, None]:
    """`itertools.starmap` of an importable function, which takes only a few calls ahead of its results."""
    started: list[subprocess.Popen[bytes]] = []
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def call(arguments: tuple[Any, ...]) -> T:
        worker = idle.get()
        try:
            return _ask(worker, function, arguments)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(workers)
    pending: deque[Future[T]] = deque()
    try:
        for _ in range(workers):
            started.append(_start())
            idle.put(started[-1])
        for arguments in calls:
            pending.append(threads.submit(call, arguments))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for worker in started:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in started:
            with suppress(BrokenPipeError), worker:
                pass


def _start() -> subprocess.Popen[bytes]:
    # A session of its own keeps Ctrl-C from the worker. The parent gets it, and ends the worker.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )


def _ask(worker: subprocess.Popen[bytes], function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    assert worker.stdin and worker.stdout
    try:
        pickle.dump((function, arguments), worker.stdin, pickle.HIGHEST_PROTOCOL)
        worker.stdin.flush()
        result, error = pickle.load(worker.stdout)
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        raise InputError(
            f"A reading process ended with status {worker.wait()}. The machine may be out of memory."
        ) from None
    if error:
        raise error
    return result


def _serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.disable()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            try:
                answer: tuple[Any, Exception | None] = (function(*arguments), None)
            except Exception as error:
                answer = (None, error)
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
            gc.collect(0)
    os._exit(0)


if __name__ == "__main__":
    _serve()
