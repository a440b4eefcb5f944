"""Kernels for eight independent models at once, one in each lane of the CPU's vector registers.

Every array of numbers is C-ordered float32 whose last axis is the member, and a node's state is 10 × 8.
With rows of ten numbers, torch's batched products spend most of their time on strides. Here a state stays in
ten registers, and on CHI a training step is two to three times as fast as with DGL's sparse products.

A kernel whose name ends in `back` gives another's gradients. None checks bounds, so only `layers` calls them.
"""

from typing import Any, NamedTuple

import numpy as np

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.simd import fold, inlined, kernel, load, load_repeated, prefetch, store, zero

LANES = 8
HIDDEN = 10
"""The paper's d1 = d2 = d3 = d4."""
STATE = HIDDEN * LANES
_BLOCK = 32
"""The states of this many nodes fit the nearest cache."""
_EDGES_AHEAD = 8


class Lists(NamedTuple):
    """A sparse matrix: row i has the entries from `starts[i]` to `starts[i + 1]`."""

    starts: Ints
    columns: Ints
    values: Floats


@kernel
def restricted(matrix: Lists, places: Ints) -> Lists:
    """The entries whose column has a place that is not negative, with that place as their column."""
    starts, columns, values = matrix
    kept_columns, kept_values = np.empty_like(columns), np.empty_like(values)
    before, kept_starts, kept = np.empty(len(columns) + 1, np.uint32), np.empty_like(starts), np.uint64(0)
    for entry in range(len(columns)):
        place = places[columns[entry]]
        before[entry], kept_columns[kept], kept_values[kept] = kept, place, values[entry]
        kept += np.uint64(place >= 0)
    before[-1] = kept
    for row in range(len(starts)):
        kept_starts[row] = before[starts[row]]
    return Lists(kept_starts, kept_columns[:kept], kept_values[:kept])


@inlined
def _has_entries(matrix: Lists, row: int) -> bool:
    return matrix.starts[np.uint64(row)] < matrix.starts[np.uint64(row + 1)]


@inlined
def _entries(matrix: Lists, row: int) -> range:
    return range(np.uint64(matrix.starts[np.uint64(row)]), np.uint64(matrix.starts[np.uint64(row + 1)]))


@inlined
def _add(array: Floats, index: int, state: Any) -> None:
    store(array, index, load(array, index, STATE) + state)


@inlined
def _add_lanes(array: Floats, index: int, lanes: Any) -> None:
    store(array, index, load(array, index, LANES) + lanes)


@inlined
def _look_ahead(matrix: Lists, entry: int, states: Floats) -> None:
    prefetch(
        states,
        matrix.columns[min(entry + np.uint64(_EDGES_AHEAD), np.uint64(len(matrix.columns) - 1))],
        STATE,
    )


@inlined
def _gathered(matrix: Lists, row: int, states: Floats) -> Any:
    total = zero(STATE)
    for entry in _entries(matrix, row):
        _look_ahead(matrix, entry, states)
        total += load(states, matrix.columns[entry], STATE) * matrix.values[entry]
    return total


@inlined
def _spread(matrix: Lists, row: int, state: Any, states: Floats) -> None:
    for entry in _entries(matrix, row):
        _look_ahead(matrix, entry, states)
        _add(states, matrix.columns[entry], state * matrix.values[entry])


@kernel
def convolve(outgoing: Lists, features: Floats, weights: Floats, hidden: Floats, result: Floats) -> None:
    """hidden = ReLU(features · weights), and result += outgoingᵀ · hidden."""
    for node in range(len(features)):
        state = zero(STATE)
        for a in range(len(weights)):
            state += load(weights, a, STATE) * features[node, a]
        state = max(state, 0)
        store(hidden, node, state)
        _spread(outgoing, node, state, result)


@kernel
def convolve_back(
    outgoing: Lists, features: Floats, hidden: Floats, errors: Floats, of_weights: Floats
) -> None:
    of_block = np.empty((_BLOCK, STATE), np.float32)
    for first in range(0, len(features), _BLOCK):
        block = features[first : first + _BLOCK]
        for node in range(len(block)):
            error = _gathered(outgoing, first + node, errors)
            store(of_block, node, error * (load(hidden, first + node, STATE) > 0))
        for a in range(len(of_weights)):
            total = zero(STATE)
            for node in range(len(block)):
                total += load(of_block, node, STATE) * block[node, a]
            _add(of_weights, a, total)


@kernel
def relay(
    incoming: Lists, outgoing: Lists, mix: Floats, states: Floats, received: Floats, result: Floats
) -> None:
    """Each node gathers states by each type k, and spreads Σ_k mix[l, k] times them by each type l.

    Both matrices have a row for each type of each node. `received` keeps the sums that were gathered.
    """
    types, kept = len(mix), 0
    kinds = np.empty(types, np.int64)
    for node in range(len(states)):
        first = kept
        for inner in range(types):
            if _has_entries(incoming, node * types + inner):
                store(received, kept, _gathered(incoming, node * types + inner, states))
                kinds[kept - first] = inner
                kept += 1
        for outer in range(types):
            if _has_entries(outgoing, node * types + outer):
                mixed = zero(STATE)
                for own in range(kept - first):
                    mixed += load(received, first + own, STATE) * load(mix, outer * types + kinds[own], LANES)
                _spread(outgoing, node * types + outer, mixed, result)


@kernel
def relay_back(
    incoming: Lists, outgoing: Lists, mix: Floats, received: Floats, errors: Floats, of_states: Floats
) -> Floats:
    """Adds to the gradient of `relay`'s states, and returns that of its mix."""
    types, kept, of_mix = len(mix), 0, np.zeros_like(mix)
    kinds, returned = np.empty(types, np.int64), np.empty((types, STATE), np.float32)
    for node in range(len(of_states)):
        count = 0
        for outer in range(types):
            if _has_entries(outgoing, node * types + outer):
                store(returned, count, _gathered(outgoing, node * types + outer, errors))
                kinds[count] = outer
                count += 1
        for inner in range(types):
            if _has_entries(incoming, node * types + inner):
                mixed = zero(STATE)
                for own in range(count):
                    use, error = kinds[own] * types + inner, load(returned, own, STATE)
                    mixed += error * load(mix, use, LANES)
                    _add_lanes(of_mix, use, fold(error * load(received, kept, STATE)))
                _spread(incoming, node * types + inner, mixed, of_states)
                kept += 1
    return of_mix


@kernel
def times_matrices(states: Floats, matrices: Floats, result: Floats) -> None:
    """result[n, b] = Σ_a states[n, a] · matrices[a, b], for a multiple of ten b."""
    inputs, channels = len(matrices), matrices.shape[1] // HIDDEN
    for node in range(states.size // (inputs * LANES)):
        for channel in range(channels):
            total = zero(STATE)
            for a in range(inputs):
                total += load(matrices, a * channels + channel, STATE) * load(
                    states, node * inputs + a, LANES
                )
            store(result, node * channels + channel, total)


@kernel
def add_outer_sums(left: Floats, right: Floats, result: Floats) -> None:
    """result[a, b] += Σ_n left[n, a] · right[n, b], for ten b."""
    inputs, nodes = len(result), right.size // STATE
    for first in range(0, nodes, _BLOCK):
        for a in range(inputs):
            total = zero(STATE)
            for node in range(first, min(first + _BLOCK, nodes)):
                total += load(right, node, STATE) * load(left, node * inputs + a, LANES)
            _add(result, a, total)


@kernel
def _path_means(
    paths: Lists, sums: Floats, mixes: Floats, first: int, means: Floats, degrees: Floats
) -> None:
    """For the nodes from `first` on, each channel's mix of their sums, over its mix of their weights."""
    channels, kinds = mixes.shape[:2]
    for node in range(len(means)):
        for channel in range(channels):
            total, degree = zero(STATE), zero(LANES)
            for entry in _entries(paths, first + node):
                weight = load(mixes, channel * kinds + paths.columns[entry], LANES)
                total += load_repeated(sums, entry, HIDDEN) * weight
                degree += weight * paths.values[entry]
            store(means, node * channels + channel, total * (1 / degree))
            store(degrees, node * channels + channel, degree)


@kernel
def first_layer(
    paths: Lists, sums: Floats, mixes: Floats, weights: Floats, first: int, hidden: Floats
) -> tuple[Floats, Floats]:
    """hidden = ReLU(means · weights) for the nodes from `first` on. Returns the means and the degrees."""
    means, degrees = np.empty_like(hidden), np.empty((len(hidden), len(mixes), LANES), np.float32)
    _path_means(paths, sums, mixes, first, means, degrees)
    times_matrices(means, weights, hidden)
    for row in range(hidden.size // STATE):
        store(hidden, row, max(load(hidden, row, STATE), 0))
    return means, degrees


@kernel
def two_layers(
    paths: Lists, sums: Floats, mixes: Floats, weights: Floats, second: Floats, result: Floats
) -> None:
    """result = `first_layer` · second, a block at a time, so that the hidden layer never leaves the cache."""
    for first in range(0, len(result), _BLOCK):
        block = result[first : first + _BLOCK]
        hidden = np.empty((len(block), len(second), LANES), np.float32)
        first_layer(paths, sums, mixes, weights, first, hidden)
        times_matrices(hidden, second, block)


@kernel
def two_layers_back(
    paths: Lists, sums: Floats, mixes: Floats, weights: Floats, turned: tuple[Floats, Floats], errors: Floats
) -> tuple[Floats, Floats, Floats]:
    """The gradients of the mixes and of both matrices, which are also given `turned`, or transposed."""
    channels, kinds = mixes.shape[:2]
    of_mixes, of_weights = np.zeros_like(mixes), np.zeros_like(weights)
    of_second = np.zeros((channels * HIDDEN, HIDDEN, LANES), np.float32)
    for first in range(0, len(errors), _BLOCK):
        block = errors[first : first + _BLOCK]
        hidden = np.empty((len(block), channels * HIDDEN, LANES), np.float32)
        of_hidden, of_means = np.empty_like(hidden), np.empty_like(hidden)
        means, degrees = first_layer(paths, sums, mixes, weights, first, hidden)
        add_outer_sums(hidden, block, of_second)
        times_matrices(block, turned[1], of_hidden)
        for row in range(len(block) * channels):
            store(of_hidden, row, load(of_hidden, row, STATE) * (load(hidden, row, STATE) > 0))
        add_outer_sums(means, of_hidden, of_weights)
        times_matrices(of_hidden, turned[0], of_means)
        for node in range(len(block)):
            for channel in range(channels):
                row = node * channels + channel
                of_total = load(of_means, row, STATE) * (1 / load(degrees, row, LANES))
                of_degree = fold(of_total * load(means, row, STATE))
                for entry in _entries(paths, first + node):
                    through_total = fold(of_total * load_repeated(sums, entry, HIDDEN))
                    use = channel * kinds + paths.columns[entry]
                    _add_lanes(of_mixes, use, through_total - of_degree * paths.values[entry])
    return of_mixes, of_weights, of_second


@kernel
def pair_dots(codes: Floats, pairs: Ints, result: Floats) -> None:
    """result[p] = codes[pairs[0, p]] · codes[pairs[1, p]]."""
    for pair in range(len(result)):
        store(result, pair, fold(load(codes, pairs[0, pair], STATE) * load(codes, pairs[1, pair], STATE)))


@kernel
def pair_dots_back(codes: Floats, pairs: Ints, errors: Floats, of_codes: Floats) -> None:
    for pair in range(len(errors)):
        for end in range(2):
            _add(
                of_codes,
                pairs[end, pair],
                load(codes, pairs[1 - end, pair], STATE) * load(errors, pair, LANES),
            )
