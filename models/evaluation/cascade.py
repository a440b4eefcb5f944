"""The independent cascade (Kempe et al. 2003) of GAEPIM section 4.2, for a whole curve in one sweep.

Give each edge a uniform draw, and call it live when the draw is below p. A cascade activates exactly the
nodes within `ROUNDS` live edges of a seed. Along either curve, rising p or a growing seed set, the active
set only grows, so one byte per node and trial is enough: the first point of the curve at which the node
is active. A round is then

    first[v] = min(first[v], max(first[u], gate[u, v]))   over the neighbours u of v,

where an edge's gate is the first point at which it is live. Trials lie side by side, so this is SIMD work,
and all rankings meet the same draws, so their differences are less noisy than their levels.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.simd import kernel

ROUNDS = 5
MOST_POINTS = 255
_NEVER = 255
_LANES = 64
_EDGES_AT_ONCE = 4096


def spread_by_probability(
    adjacency: sparse.csr_array,
    seed_sets: Sequence[Ints],
    probabilities: Sequence[float],
    trials: int,
    rng: np.random.Generator,
) -> Floats:
    """The mean number of active nodes, seeds included, for each seed set and each ascending probability."""
    starts = [np.zeros(len(seeds), np.uint8) for seeds in seed_sets]
    return _spread(adjacency, seed_sets, starts, probabilities, 1, len(probabilities), trials, rng)


def spread_by_size(
    adjacency: sparse.csr_array,
    orders: Sequence[Ints],
    probability: float,
    trials: int,
    rng: np.random.Generator,
) -> Floats:
    """The mean number of active nodes when the first 1, 2, ... nodes of each order are the seeds."""
    starts = [np.arange(len(order)).astype(np.uint8) for order in orders]
    return _spread(adjacency, orders, starts, [probability], _NEVER, max(map(len, orders)), trials, rng)


def _spread(
    adjacency: sparse.csr_array,
    seed_sets: Sequence[Ints],
    starts: Sequence[Ints],
    probabilities: Sequence[float],
    delay: int,
    points: int,
    trials: int,
    rng: np.random.Generator,
) -> Floats:
    """An edge's gate is `delay` for each of the probabilities at which it is not live."""
    if points > MOST_POINTS:
        raise ValueError(f"A curve has at most {MOST_POINTS} points.")
    # One draw serves both directions: a cascade only ever tries an edge from the end that it reached first.
    ends = np.stack(sparse.triu(adjacency, 1, "coo").coords, axis=1).astype(np.uint32)
    limits = np.array(probabilities, np.float32)
    gates = np.empty((len(ends), _LANES), np.uint8)
    arrivals = np.zeros((len(seed_sets), _NEVER + 1), np.int64)
    for done in range(0, trials, _LANES):
        for edge in range(0, len(ends), _EDGES_AT_ONCE):
            block = gates[edge : edge + _EDGES_AT_ONCE].reshape(-1)
            _set_gates(block, rng.random(block.size, np.float32), limits, delay)
        for counts, seeds, start in zip(arrivals, seed_sets, starts, strict=True):
            first = np.full((adjacency.shape[0], _LANES), _NEVER, np.uint8)
            first[seeds] = start[:, None]
            for _ in range(ROUNDS):
                first = _after_round(first, ends, gates)
            _count(first, min(_LANES, trials - done), counts)
    return arrivals[:, :points].cumsum(axis=1) / trials


@kernel
def _set_gates(gates: Ints, draws: Floats, limits: Floats, delay: int) -> None:
    gates[:] = 0
    for limit in limits:
        for place in range(len(gates)):
            gates[place] += np.uint8(delay if draws[place] >= limit else 0)


@kernel
def _after_round(first: Ints, ends: Ints, gates: Ints) -> Ints:
    after = first.copy()
    for edge in range(len(ends)):
        one, other = ends[edge, 0], ends[edge, 1]
        for lane in range(_LANES):
            after[one, lane] = min(after[one, lane], max(first[other, lane], gates[edge, lane]))
        for lane in range(_LANES):
            after[other, lane] = min(after[other, lane], max(first[one, lane], gates[edge, lane]))
    return after


@kernel
def _count(first: Ints, lanes: int, counts: Ints) -> None:
    for node in range(len(first)):
        for lane in range(lanes):
            counts[first[node, lane]] += 1
