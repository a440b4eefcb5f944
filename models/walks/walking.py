"""Random walks, and the pairs of nearby nodes that skip-gram learns from."""

import numpy as np

from fieldrank.models.corpus import Ints, Mask
from fieldrank.models.simd import inlined, kernel


def random_state(rng: np.random.Generator) -> Ints:
    """The state of a stream of random numbers that is cheap enough for one draw per step."""
    return rng.integers(2**64, size=1, dtype=np.uint64)


@inlined
def random_below(state: Ints, bound: int) -> int:
    """A random integer in 0..bound-1, for a bound up to 2³², from SplitMix64 (Steele et al. 2014)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)


@kernel
def _are_joined(starts: Ints, neighbours: Ints, ones: Ints, others: Ints) -> Mask:
    """Binary searches in the shorter row of each pair.

    They advance together and without branches, so that the processor overlaps their waits for memory.
    """
    lows, sizes = np.empty(len(ones), np.uint64), np.empty(len(ones), np.uint64)
    sought, going, count = np.empty_like(ones), np.empty_like(ones), len(ones)
    for pair in range(count):
        one, other = ones[pair], others[pair]
        row = one ^ (one ^ other) * np.uint32(_degree(starts, other) < _degree(starts, one))
        sought[pair] = one ^ other ^ row
        lows[pair], sizes[pair], going[pair] = starts[row], _degree(starts, row), pair
    while count:
        unfinished = np.uint64(0)
        for pair in going[:count]:
            half = sizes[pair] >> np.uint64(1)
            lows[pair] += half * np.uint64(neighbours[lows[pair] + half] <= sought[pair])
            sizes[pair] -= half
            going[unfinished] = pair
            unfinished += np.uint64(sizes[pair] > 1)
        count = int(np.int64(unfinished))
    found = np.empty(len(ones), np.bool_)
    for pair in range(len(ones)):
        found[pair] = neighbours[lows[pair]] == sought[pair]
    return found


@inlined
def _degree(starts: Ints, node: int) -> int:
    return starts[node + np.uint32(1)] - starts[node]


@kernel
def walk(starts: Ints, neighbours: Ints, origins: Ints, length: int, p: float, q: float, state: Ints) -> Ints:
    """One column of `length` nodes for each origin, on a CSR matrix with sorted rows.

    A step weighs 1/p back to the previous node, 1 to a neighbour of that node and 1/q elsewhere
    (Grover and Leskovec 2016), so p = q = 1 is DeepWalk's uniform walk. Steps are drawn by rejection:
    tables of second-order probabilities would grow with the square of a venue's degree.
    All the walks take each step together, and those rejected try again. No origin may be isolated.
    """
    scale = 2**30 / max(1 / p, 1, 1 / q)
    back, near, far = int(scale / p), int(scale), int(scale / q)
    weights = np.array([far, near, back, back])
    walks = np.empty((length, len(origins)), np.uint32)
    columns, draws, previous, candidates = np.empty((4, len(origins)), np.uint32)
    for column in range(len(origins)):
        walks[0, column] = origins[column]
    for step in range(1, length):
        for column in range(len(origins)):
            columns[column] = column
        rejected = len(origins)
        while rejected:
            for column in columns[:rejected]:
                node = walks[step - 1, column]
                place = np.uint64(starts[node]) + random_below(state, _degree(starts, node))
                walks[step, column] = neighbours[place]
            if step == 1 or back == near == far:
                break
            doubts = 0
            for column in columns[:rejected]:
                columns[doubts], draws[doubts] = column, random_below(state, 2**30)
                previous[doubts], candidates[doubts] = walks[step - 2, column], walks[step, column]
                doubts += draws[doubts] >= min(back, near, far)
            joined = _are_joined(starts, neighbours, previous[:doubts], candidates[:doubts])
            rejected = 0
            for doubt in range(doubts):
                weight = weights[np.uint64(joined[doubt] + 2 * (candidates[doubt] == previous[doubt]))]
                columns[rejected] = columns[doubt]
                rejected += draws[doubt] >= weight
    return walks


@kernel
def nearby_pairs(walks: Ints, window: int, state: Ints) -> Ints:
    """For each place in each walk, its node and one other node at most `window` steps away.

    Distance d has weight window - d + 1, as in word2vec. One pair for each place follows the same
    objective as all of them, with less repetition. Walks must be at least twice as long as the window.
    """
    length, columns = walks.shape
    distances = np.array([d for d in range(-window, window + 1) for _ in range(window - abs(d) + 1) if d])
    pairs = np.empty((length * columns, 2), np.uint32)
    for step in range(length):
        for column in range(columns):
            distance = distances[random_below(state, len(distances))]
            other = step + distance if 0 <= step + distance < length else step - distance
            pairs[step * columns + column, 0] = walks[step, column]
            pairs[step * columns + column, 1] = walks[other, column]
    return pairs
