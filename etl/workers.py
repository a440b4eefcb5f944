"""Runs a function on all cores and gives its results in order, or runs it within limits.

The processes are loky's, which are new interpreters. Those of `multiprocessing` either fork a parent that
has threads or import the user's script again.
"""

import faulthandler
import gc
import os
import resource
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from itertools import starmap
from typing import Any, TypeVar

import psutil

from fieldrank.etl.errors import InputError

T = TypeVar("T")

WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # A user's `random.py` in the working directory must not be imported.
    "PYTHONSAFEPATH": "1",
    # glibc then keeps one shard's memory for the next, and a worker receives 4 MB in 3 ms and not in 10.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    function: Callable[..., T], calls: Iterable[tuple[Any, ...]], workers: int
) -> Generator[T, None, None]:
    """`itertools.starmap`, which takes only a few calls ahead of its results."""
    threads = ThreadPoolExecutor(workers)
    try:
        yield from _results(threads, function, calls, workers)
    finally:
        threads.shutdown(cancel_futures=True)


def in_processes(
    function: Callable[..., T], calls: Iterable[tuple[Any, ...]], workers: int
) -> Generator[T, None, None]:
    """`in_threads` for a function that holds the interpreter's lock, and needs no pandas."""
    from loky import ProcessPoolExecutor

    processes = ProcessPoolExecutor(
        workers, initializer=_prepare_worker, initargs=(os.getpid(),), env=WORKER_ENVIRONMENT
    )
    try:
        yield from _results(processes, function, calls, workers)
    except BrokenExecutor as error:
        raise InputError("A reading process ended unexpectedly. The machine may be out of memory.") from error
    finally:
        processes.shutdown(kill_workers=True)


def on_all_cores(
    function: Callable[..., T], calls: Iterable[tuple[Any, ...]], *, is_large: bool
) -> Iterator[T]:
    """`in_processes`, or in this process where the work would not repay starting others."""
    return in_processes(function, calls, cores()) if is_large and cores() > 1 else starmap(function, calls)


def within_limits(memory: int, seconds: float, function: Callable[..., T], *arguments: Any) -> T | None:
    """Calls `function` in a process of its own, which waits a while for the next call.

    Returns None if that dies, computes for longer than `seconds` or, on Linux, grows by `memory` bytes.
    """
    from loky import get_reusable_executor

    process = get_reusable_executor(
        1, initializer=_prepare_worker, initargs=(os.getpid(),), env=WORKER_ENVIRONMENT
    )
    try:
        return process.submit(_limited, memory, seconds, function, *arguments).result()
    except (BrokenExecutor, MemoryError):
        return None
    except KeyboardInterrupt:
        process.shutdown(kill_workers=True)
        raise


def _limited(memory: int, seconds: float, function: Callable[..., T], *arguments: Any) -> T:
    # A library that cannot get memory aborts, which should leave no traceback and no core file.
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    before = resource.getrlimit(resource.RLIMIT_AS)
    if sys.platform == "linux" and before[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + memory, before[1]))
    # Nothing handles this timer's signal, so it ends the process even amid a library's call.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_AS, before)


def _results(
    executor: Executor, function: Callable[..., T], calls: Iterable[tuple[Any, ...]], workers: int
) -> Iterator[T]:
    """`Executor.map` would read a whole dump into memory before it gave a result."""
    pending: deque[Future[T]] = deque()
    for arguments in calls:
        pending.append(executor.submit(function, *arguments))
        if len(pending) > 2 * workers:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _prepare_worker(parent: int) -> None:
    """The parent names itself, because it may have died before this process has started."""
    # Ctrl-C reaches the parent too, which ends its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    # Records hold no cycles, and are so many that looking for some is slow.
    gc.set_threshold(1_000_000)
    sys.meta_path.insert(0, _NoPandas())


class _NoPandas:
    """pyarrow imports pandas wherever it can, which doubles the time that a worker takes to start."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def _end_with(parent: int) -> None:
    """loky's workers would wait forever for a parent that was killed."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)
