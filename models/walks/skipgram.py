"""Skip-gram's two objectives (Mikolov et al. 2013), as steps of stochastic gradient descent.

The logistic steps of one node come in groups of up to eight, which share one vector of sigmoids. The errors
of a few groups are found before any row moves, so that the processor works on all of them at once.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.simd import aligned, dots, inlined, kernel, load, prefetch, store, zero
from fieldrank.models.walks.walking import random_below

WIDTH = 16
"""A row fills one cache line."""
NEGATIVES = 5
GROUP = 8
_SAMPLED = 1 + NEGATIVES
_GROUPS_AT_ONCE = 8


class Paths(NamedTuple):
    """Each leaf's path up a Huffman tree, as groups `starts[leaf]` to `starts[leaf + 1]` of eight steps."""

    starts: Ints
    parents: Ints
    halves: Ints
    """Twice the side. A path is filled up with spare rows of zeros, which a label of a half leaves zero."""


def zero_rows(count: int) -> Floats:
    rows = aligned((count, WIDTH))
    rows[:] = 0
    return rows


@kernel
def huffman_paths(frequencies: Floats, ascending: Ints) -> Paths:
    """Of n leaves, the inner nodes are numbered from 0 to the root n - 2, and eight spare rows follow."""
    leaves = len(frequencies)
    links, totals = np.zeros(2 * leaves - 2, np.int64), np.zeros(leaves - 1)
    leaf = inner = 0
    for parent in range(leaves - 1):
        for side in range(2):
            if leaf < leaves and (inner == parent or frequencies[ascending[leaf]] <= totals[inner]):
                child, weight = ascending[leaf], frequencies[ascending[leaf]]
                leaf += 1
            else:
                child, weight = leaves + inner, totals[inner]
                inner += 1
            links[child] = 2 * parent + side
            totals[parent] += weight
    depths, starts = np.zeros(len(links) + 1, np.int64), np.zeros(leaves + 1, np.uint32)
    for child in range(len(links) - 1, -1, -1):
        depths[child] = depths[leaves + links[child] // 2] + 1
    for leaf in range(leaves):
        starts[leaf + 1] = starts[leaf] + -(-depths[leaf] // GROUP)
    parents, halves = np.empty(starts[-1] * GROUP, np.uint32), np.ones(starts[-1] * GROUP, np.uint8)
    for leaf in range(leaves):
        child = leaf
        for step in range(starts[leaf] * GROUP, starts[leaf + 1] * GROUP):
            parents[step] = leaves - 1 + step % GROUP
            if child < len(links):
                parents[step], halves[step] = links[child] // 2, 2 * (links[child] % 2)
                child = leaves + links[child] // 2
    return Paths(starts, parents, halves)


@inlined
def _sigmoid(logits: Any) -> Any:
    """Within 0.0007, by Lambert's continued fraction of tanh, which reaches 1 at 3.647."""
    x = min(max(logits * 0.5, -3.647), 3.647)
    square = x * x
    return 0.5 + x * (472.5 + square * (52.5 + square * 0.5)) / (945 + square * (420 + square * 15))


@numba.njit(inline="always")
def _descend(
    vectors: Floats, outputs: Floats, nodes: Ints, rows: Ints, halves: Ints, size: int, rate: float
) -> None:
    """Moves each node and its group of `size` output rows, so that they predict the group's labels."""
    errors = np.empty((_GROUPS_AT_ONCE, GROUP), np.float32)
    for first in range(0, len(nodes), _GROUPS_AT_ONCE):
        count = min(_GROUPS_AT_ONCE, len(nodes) - first)
        for place in range(count):
            vector = load(vectors, nodes[np.uint64(first + place)], WIDTH)
            store(errors, place, dots(rows, first + place, size, outputs, vector))
        for place in range(count):
            labels = load(halves, first + place, GROUP) * 0.5
            store(errors, place, (labels - _sigmoid(load(errors, place, GROUP))) * rate)
        for place in range(count):
            group, coming = np.uint64(first + place), np.uint64(min(first + place + count, len(nodes) - 1))
            vector, change = load(vectors, nodes[group], WIDTH), zero(WIDTH)
            prefetch(vectors, nodes[coming], WIDTH)
            for step in range(size):
                prefetch(outputs, rows[coming, step], WIDTH)
                row, error = rows[group, step], errors[place, step]
                weights = load(outputs, row, WIDTH)
                store(outputs, row, weights + vector * error)
                change += weights * error
            store(vectors, nodes[group], vector + change)


@kernel
def descend_hierarchical(vectors: Floats, outputs: Floats, pairs: Ints, rate: float, paths: Paths) -> None:
    """Raises P(context | node), the product of the sigmoids on the context's path in the Huffman tree."""
    starts, parents, halves = paths
    count = 0
    for context in pairs[:, 1]:
        count += starts[context + np.uint32(1)] - starts[context]
    nodes, rows = np.empty(count, np.uint32), np.empty((count, GROUP), np.uint32)
    labels, place = np.empty((count, GROUP), np.uint8), np.uint64(0)
    for pair in range(len(pairs)):
        coming = starts[pairs[min(pair + 16, len(pairs) - 1), 1]]
        prefetch(parents, coming, GROUP)
        prefetch(parents, coming + 1, GROUP)
        prefetch(halves, coming, GROUP)
        context = pairs[pair, 1]
        for group in range(starts[context], starts[context + np.uint32(1)]):
            nodes[place] = pairs[pair, 0]
            for step in range(GROUP):
                rows[place, step] = parents[np.uint64(group * GROUP + step)]
            for step in range(GROUP):
                labels[place, step] = halves[np.uint64(group * GROUP + step)]
            place += np.uint64(1)
    _descend(vectors, outputs, nodes, rows, labels, GROUP, rate)


@kernel
def descend_sampled(
    vectors: Floats, outputs: Floats, pairs: Ints, rate: float, noise: Ints, state: Ints
) -> None:
    """Raises log σ(node·context) + Σ log σ(-node·other), over `NEGATIVES` others drawn from `noise`."""
    rows, halves = np.empty((len(pairs), _SAMPLED), np.uint32), np.zeros((len(pairs), GROUP), np.uint8)
    for pair in range(len(pairs)):
        rows[pair, 0], halves[pair, 0] = pairs[pair, 1], 2
        for step in range(1, _SAMPLED):
            rows[pair, step] = noise[random_below(state, len(noise))]
    _descend(vectors, outputs, pairs[:, 0], rows, halves, _SAMPLED, rate)
