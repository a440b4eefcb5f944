"""Scores from embeddings: GAEPIM's equations 11 and 12, without the n × n similarity matrix."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numba
import numpy as np

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.device import best_device
from fieldrank.models.errors import ModelError
from fieldrank.models.network import Network
from fieldrank.models.simd import above, aligned, inlined, kernel, load, store, total, zero

THRESHOLD = 0.95
TILE = 80
"""A row's similarities to this many others fill ten registers."""
STRIPES = 16
"""Tiles are summed in this many groups whatever the number of threads, which fixes the rounding."""
PAIRS_AT_ONCE_ON_GPU = 2**25
_SAMPLE = 64


def similarity_scores(
    embedding: Floats, network: Network, threshold: float = THRESHOLD
) -> tuple[Floats, Floats]:
    """The `(scores, counts)` of equation 12 for every node."""
    counts = similarity_counts(embedding, threshold)
    return scores_from_counts(counts, network), counts


def scores_from_counts(counts: Floats, network: Network) -> Floats:
    """score_i = count_i + Σ count_v over i's neighbours v in the simple, undirected network."""
    return counts + network.simple @ counts


def similarity_counts(embedding: Floats, threshold: float = THRESHOLD) -> Floats:
    """count_i = Σ_j S_ij over the j, i among them, whose cosine similarity S_ij exceeds `threshold`.

    The pairs counted are exactly those of a float64 computation. A row of zeros has no direction, is
    similar to nothing and counts 0. Raises `ModelError` if the embedding is not finite.
    """
    if not 0 <= threshold < 1:
        raise ModelError(f"The similarity threshold must be at least 0 and below 1, not {threshold}.")
    rows = np.asarray(embedding, np.float64)
    norms = np.linalg.norm(rows, axis=1)
    if not np.isfinite(norms).all():
        raise ModelError("The embedding holds numbers that are not finite, so its training diverged.")
    counts = np.zeros(len(rows))
    if (kept := np.flatnonzero(norms)).size:
        unit = rows[kept] / norms[kept, None]
        device = best_device()
        others = (
            _sums_on_cpu(unit, threshold) if device == "cpu" else sums_with_torch(unit, threshold, device)
        )
        counts[kept] = 1 + others
    return counts


def sums_with_torch(unit: Floats, threshold: float, device: str) -> Floats:
    """For each unit row, the sum of its similarities above `threshold` to the other rows."""
    import torch

    rows = torch.from_numpy(unit).to(device)
    step = max(PAIRS_AT_ONCE_ON_GPU // len(rows), 1)
    sums = []
    for start in range(0, len(rows), step):
        block = rows[start : start + step] @ rows.T
        block.diagonal(start).zero_()
        sums.append(torch.threshold_(block, threshold, 0).sum(dim=1))
    return torch.cat(sums).cpu().numpy()


def _sums_on_cpu(unit: Floats, threshold: float) -> Floats:
    nodes, width = unit.shape
    order = _order_by_direction(unit, np.arange(nodes))
    exact = unit.take(order, axis=0)
    tiles = aligned((-(-nodes // TILE), width, TILE))
    tiles[:] = np.pad(exact, ((0, -nodes % TILE), (0, 0))).reshape(-1, TILE, width).swapaxes(1, 2)
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        stripes = pool.map(
            partial(_stripe_sums, exact, tiles, float(threshold)), range(min(STRIPES, len(tiles)))
        )
        sums = np.empty(nodes)
        sums[order] = sum(stripe[:nodes] for stripe in stripes)
    return sums


def _order_by_direction(unit: Floats, members: Ints) -> Ints:
    """`members`, halved again and again along their widest spread, so that each tile is a narrow cone."""
    if len(members) <= TILE:
        return members
    half = -(-len(members) // (2 * TILE)) * TILE
    members = members[_along_widest_spread(unit, members).argpartition(half)]
    return np.concatenate(
        [_order_by_direction(unit, members[:half]), _order_by_direction(unit, members[half:])]
    )


@inlined
def _dot(left: Floats, i: int, right: Floats, j: int) -> float:
    product = 0.0
    for axis in range(left.shape[1]):
        product += left[i, axis] * right[j, axis]
    return product


@kernel
def _along_widest_spread(unit: Floats, members: Ints) -> Floats:
    """Each member's place on the first principal axis of a sample, after three steps of power iteration."""
    sample, width = members[:: -(-len(members) // _SAMPLE)], unit.shape[1]
    mean, axes = np.zeros((1, width)), np.zeros((4, width))
    for row in sample:
        for axis in range(width):
            mean[0, axis] += unit[row, axis] / len(sample)
    for step in range(4):
        middle = _dot(mean, 0, axes, step - 1)
        for row in sample:
            place = _dot(unit, row, axes, step - 1) - middle if step else 1 - _dot(unit, row, mean, 0)
            for axis in range(width):
                axes[step, axis] += place * (unit[row, axis] - mean[0, axis])
    places = np.empty(len(members))
    for member in range(len(members)):
        places[member] = _dot(unit, members[member], axes, 3)
    return places


@kernel
def _cone(rows: Floats, threshold: float) -> tuple[Floats, float]:
    """A tile's axis, and the least product with it of a row that is similar to any row of the tile.

    Angles obey the triangle inequality, so that bound loses no pair.
    """
    centre = np.zeros((1, rows.shape[1]))
    for row in range(len(rows)):
        for axis in range(rows.shape[1]):
            centre[0, axis] += rows[row, axis] / len(rows)
    length, widest = np.sqrt(_dot(centre, 0, centre, 0)) + 1e-300, 1.0
    for row in range(len(rows)):
        widest = min(widest, _dot(rows, row, centre, 0) / length)
    angle = np.arccos(max(widest, -1.0)) + np.arccos(threshold)
    return centre, length * np.cos(min(angle + 1e-6, np.pi))


@inlined
def _products(tiles: Floats, tile: int, rows: Floats, row: int) -> Any:
    products = zero(TILE)
    for axis in range(rows.shape[1]):
        products += load(tiles, tile * rows.shape[1] + axis, TILE) * rows[np.uint64(row), axis]
    return products


@kernel
def _stripe_sums(exact: Floats, tiles: Floats, threshold: float, first_tile: int) -> Floats:
    """What the pairs (i, j) with i < j add to both their nodes, for j in every `STRIPES`th tile."""
    # A float32 dot product of unit vectors is within this of the true one.
    error = (exact.shape[1] + 4) * 2.0**-23
    sums, chosen = np.zeros(len(tiles) * TILE), np.empty(TILE + 1, np.int64)
    nearness, column_sums = np.empty(TILE, np.float32), np.empty(TILE, np.float32)
    # Row i of a tile meets only the later ones there.
    later = np.zeros((TILE, TILE), np.float32)
    for row in range(TILE):
        later[row, row + 1 :] = 1
    for tile in range(first_tile, len(tiles), STRIPES):
        start, end = tile * TILE, min((tile + 1) * TILE, len(exact))
        centre, least = _cone(exact[start:end], threshold)
        for other in range(tile + 1):
            near = _products(tiles, other, centre, 0) > least - error
            if not total(near):
                continue
            store(nearness, 0, near)
            store(column_sums, 0, zero(TILE))
            count = np.uint64(0)
            for place in range(min(TILE, end - other * TILE)):
                chosen[count] = other * TILE + place
                count += np.uint64(nearness[place] > 0)
            for place in range(count):
                row = chosen[place]
                products = _products(tiles, tile, exact, row)
                if other == tile:
                    products = products * load(later, row - start, TILE)
                sure = above(products, threshold + error)
                if total(above(products, threshold - error) - sure):
                    _add_exactly(exact, row, max(start, row + 1), end, threshold, sums)
                else:
                    sums[np.uint64(row)] += total(sure)
                    store(column_sums, 0, load(column_sums, 0, TILE) + sure)
            for place in range(TILE):
                sums[np.uint64(start + place)] += column_sums[place]
    return sums


@inlined
def _add_exactly(exact: Floats, row: int, start: int, end: int, threshold: float, sums: Floats) -> None:
    """In float64, for a row with a similarity that float32 cannot place."""
    for other in range(start, end):
        similarity = _dot(exact, row, exact, other)
        if similarity > threshold:
            sums[row] += similarity
            sums[other] += similarity
