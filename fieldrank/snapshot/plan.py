"""How a snapshot's works are divided into partitions."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from fieldrank.errors import RequestError
from fieldrank.snapshot.reading import BYTES_A_LINK

MOST_PARTITIONS = 2000
"""Each reads from all the others, so their cost grows as the square of their number."""
_MOST_MEMORY = 4 << 30
"""A larger partition could overflow the 32-bit offsets of its own columns."""
_LINKS_WORTH_A_THREAD = 1_000_000
_FEW_THREADS = 4


def bounds_for(summaries: Collection[dict[str, Any]], workers: Collection[dict[str, Any]]) -> list[int]:
    """The keys between partitions of about equal work, as few as fit the workers and keep them all busy.

    The summaries are those of the files, and the workers are as Dask's scheduler describes them.
    """
    keys = np.array([key for each in summaries for key in each["keys"]], np.int64)
    weights = np.array([weight for each in summaries for weight in each["weights"]])
    memory = min(
        [_MOST_MEMORY, *(each["memory_limit"] / each["nthreads"] for each in workers if each["memory_limit"])]
    )
    needed = math.ceil(weights.sum() * BYTES_A_LINK / memory)
    if needed > MOST_PARTITIONS:
        enough = memory * needed / MOST_PARTITIONS
        raise RequestError(
            f"Each thread of a worker needs {enough / 1e9:.2g} GB, and has {memory / 1e9:.2g}."
        )
    useful = max(int(weights.sum() // _LINKS_WORTH_A_THREAD), _FEW_THREADS)
    threads = min(sum(each["nthreads"] for each in workers) or 1, useful)
    count, order = min(math.ceil(needed / threads) * threads, MOST_PARTITIONS), np.argsort(keys)
    places = np.searchsorted(np.cumsum(weights[order]), weights.sum() * np.arange(1, count) / count)
    return keys[order][places].tolist()
