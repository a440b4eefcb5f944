"""The loops over all citations."""

from typing import Any

import numba
import numpy as np

from fieldrank.models.corpus import Floats, Ints
from fieldrank.snapshot.store import ROW


@numba.njit(cache=True, nogil=True)
def add_along(rows: Ints, others: Ints, weights: Any, values: Floats, sums: Floats) -> None:
    """`values` and `sums` have a row for each work, and as many columns. `weights` may be None."""
    if values.shape[1] == 1:
        # Without the inner loop, it takes a third of the time.
        flat_values, flat_sums = values.ravel(), sums.ravel()
        for link in range(len(rows)):
            value = flat_values[np.uint64(others[link] & ROW)]
            flat_sums[np.uint32(rows[link])] += value if weights is None else value * weights[link]
        return
    for link in range(len(rows)):
        row, other = np.uint32(rows[link]), np.uint64(others[link] & ROW)
        weight = 1.0 if weights is None else weights[link]
        for column in range(values.shape[1]):
            sums[row, column] += values[other, column] * weight


def distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """`np.unique` with the inverse, in a tenth of its time, through one bit for each row of any partition."""
    rows = int(np.bitwise_or.reduce(numbers) & ROW) // 64 + 1
    bits = np.zeros(((int(numbers.max(initial=0)) >> 32) + 1, rows), np.uint64)
    _mark(numbers, bits)
    counts = np.bitwise_count(bits)
    before = np.cumsum(counts, dtype=np.int32).reshape(bits.shape) - counts
    found, places = np.empty(int(counts.sum()), np.int64), np.empty(len(numbers), np.int32)
    _place(numbers, bits, before, found, places)
    return found, places


@numba.njit(cache=True, nogil=True)
def _mark(numbers: Ints, bits: Any) -> None:
    for number in numbers:
        bits[number >> 32, (number & ROW) >> 6] |= np.uint64(1) << np.uint64(number & 63)


@numba.njit(cache=True, nogil=True)
def _place(numbers: Ints, bits: Any, before: Ints, found: Ints, places: Ints) -> None:
    for at, number in enumerate(numbers):
        word = number >> 32, (number & ROW) >> 6
        lower, place = bits[word] & ((np.uint64(1) << np.uint64(number & 63)) - np.uint64(1)), before[word]
        # The compiler makes one instruction of this loop.
        while lower:
            lower, place = lower & (lower - np.uint64(1)), place + 1
        places[at], found[place] = place, number
