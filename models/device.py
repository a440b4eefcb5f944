"""Where the models compute: on a GPU where torch sees one, and otherwise on the CPU's cores."""

import ctypes
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")


@cache
def best_device() -> str:
    """`"cuda"` or `"cpu"`, as `Tensor.to` takes it.

    Importing torch takes seconds, so it is asked only on a machine that has NVIDIA's driver.
    An empty `CUDA_VISIBLE_DEVICES` keeps the work on the CPU.
    """
    if "torch" not in sys.modules:
        try:
            ctypes.CDLL("libcuda.so.1")
        except OSError:
            return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def map_on_cores(
    work: Callable[[Task], Result], tasks: Sequence[Task], most_threads: int = sys.maxsize, queued: int = 8
) -> Iterator[Result]:
    """`map`, with each task on one thread alone, so that their number changes no result.

    There are as many threads as torch is set to use, or BLAS where torch has not been imported. `queued`
    tasks a thread run before any is yielded. Whenever one is, both have their own settings back.
    """
    torch, pools = sys.modules.get("torch"), ThreadpoolController()
    blas, openmp = pools.select(user_api="blas"), pools.select(user_api="openmp")

    def use_one_thread() -> None:
        if torch:
            # A thread's first question about its threads would otherwise restore the process's setting.
            torch.get_num_threads()
            torch.set_num_threads(1)
        openmp.limit(limits=1)

    # Read before BLAS is limited: where it is built on OpenMP, its limit is torch's too.
    setting = (
        torch.get_num_threads() if torch else max((each["num_threads"] for each in blas.info()), default=1)
    )
    threads = max(min(setting, most_threads), 1)
    for first in range(0, len(tasks), threads * queued):
        try:
            with blas.limit(limits=1), ThreadPoolExecutor(threads, initializer=use_one_thread) as pool:
                results = list(pool.map(work, tasks[first : first + threads * queued]))
        finally:
            if torch:
                torch.set_num_threads(setting)
        yield from results
