"""Each paper's most similar papers, by the cosine of sparse rows, with no n×n matrix."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from scipy import sparse

from fieldrank.models.compiling import compiled
from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.topics.communities import THREADS, unsigned

STEPS = 1_000_000_000
"""The most products that one search may make."""
_LONGEST_LIST = 500


def weighted(counts: sparse.csr_array) -> sparse.csr_array:
    """(1 + ln count) · ln(rows / rows that hold the column), in rows of length 1.

    A column that only one row holds joins no two rows, and is left out.
    """
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.where(holders > 1, np.log(counts.shape[0] / holders.clip(1)), 0).astype(np.float32)
    rows = counts.astype(np.float32)
    rows.data = (1 + np.log(rows.data)) * rarity[rows.indices]
    rows.eliminate_zeros()
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
    return rows


def nearest(rows: sparse.csr_array, k: int) -> sparse.csr_array:
    """Row i holds the products of row i with the `k` other rows for which they are largest.

    Each column takes part only for the rows in which it weighs most, as many as `STEPS` allows. So the
    products are exact where columns are rare, and those are the columns that matter.
    """
    size, columns = rows.shape[0], rows.tocsc()
    holders = np.diff(columns.indptr).astype(np.int64)
    longest = _LONGEST_LIST
    while (steps := int(holders @ holders.clip(0, longest))) > STEPS and longest > k:
        longest = longest * 3 // 4
    for column in np.flatnonzero(holders > longest).tolist():
        weights = columns.data[columns.indptr[column] : columns.indptr[column + 1]]
        weights[np.argpartition(weights, -longest)[:-longest]] = 0
    columns.eliminate_zeros()
    found, products = np.zeros((size, k), np.int32), np.zeros((size, k), np.float32)
    by_row, by_column = unsigned(rows), unsigned(columns)
    search, ends = compiled(_search, steps), np.linspace(0, size, THREADS + 1).astype(int).tolist()
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(lambda part: search(*by_row, *by_column, *part, found, products), pairwise(ends)))
    starts = np.arange(size + 1, dtype=np.int32) * k
    similar = sparse.csr_array((products.ravel(), found.ravel(), starts), (size, size))
    similar.eliminate_zeros()
    return similar


def _search(
    columns: Ints,
    starts: Ints,
    weights: Floats,
    holders: Ints,
    list_starts: Ints,
    held: Floats,
    first: int,
    end: int,
    found: Ints,
    products: Floats,
) -> None:
    size, k = found.shape
    sums, touched = np.zeros(size, np.float32), np.empty(size + 1, np.uint32)
    for row in range(first, end):
        count, least = np.uint64(0), np.float32(0)
        for entry in range(starts[row], starts[row + 1]):
            weight = weights[entry]
            for place in range(list_starts[columns[entry]], list_starts[columns[entry] + 1]):
                other = holders[place]
                touched[count] = other
                before = sums[other]
                count += np.uint64(before == 0)
                sums[other] = before + weight * held[place]
        sums[row] = 0
        for other in touched[:count]:
            product, sums[other] = sums[other], 0
            if product > least:
                place = k - 1
                while place and products[row, place - 1] < product:
                    products[row, place], found[row, place] = products[row, place - 1], found[row, place - 1]
                    place -= 1
                products[row, place], found[row, place] = product, other
                least = products[row, k - 1]
