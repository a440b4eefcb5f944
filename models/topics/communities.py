"""Groups of high modularity in a weighted, undirected graph, on which many runs agree.

igraph's Leiden draws from one generator for the whole process, so a library cannot seed it.
"""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fieldrank.models.compiling import compiled
from fieldrank.models.corpus import Floats, Ints

DISPUTED = 0.05
"""What an edge keeps of its weight where no run puts its ends together."""
THREADS = min(4, os.cpu_count() or 1)
_STEPS_PER_EDGE = 10_000
"""Over all the runs of a consensus, which repay compiling for all but the smallest graphs."""


def consensus(
    graph: sparse.csr_array, resolution: float, fewest: int, rounds: tuple[int, ...], seed: int
) -> Ints:
    """Each node's group, after `rounds` of so many runs of `louvain` each, and one last run.

    Every run's groups are brought to the `fewest` nodes, so that the runs vote on those joins too.
    After a round, each edge is weighed by the share of the runs that kept its ends together (Poulin and
    Théberge, 2019). Single runs differ from each other far more than two such results do.
    """
    rng, degrees = np.random.default_rng(seed), np.diff(graph.indptr)
    graph = sparse.csr_array((graph.data.copy(), *sparse.safely_cast_index_arrays(graph)), graph.shape)

    def agreement(own: np.random.Generator) -> Ints:
        groups = with_at_least(graph, louvain(graph, resolution, own), fewest)
        return np.repeat(groups, degrees) == groups[graph.indices]

    for runs in rounds:
        with ThreadPoolExecutor(THREADS) as pool:
            votes = sum(pool.map(agreement, rng.spawn(runs)), np.zeros(graph.nnz, np.float32))
        graph.data *= DISPUTED + votes / runs
    return with_at_least(graph, louvain(graph, resolution, rng), fewest)


def louvain(graph: sparse.csr_array, resolution: float, rng: np.random.Generator) -> Ints:
    """Each node's group, at a local maximum of Σ over pairs in one group of (A_ij − γ·k_i·k_j / 2m).

    Nodes move to their best group, groups become the nodes of a smaller graph, and so on (Blondel and
    others, 2008). On the way back, the nodes of each level move again. Weights must be positive.
    """
    strengths = graph.sum(axis=1).astype(np.float64)
    return _grouped(graph, strengths, resolution / (strengths.sum() or 1), rng)


def _grouped(graph: sparse.csr_array, strengths: Floats, scale: float, rng: np.random.Generator) -> Ints:
    size, move = len(strengths), compiled(_move, _STEPS_PER_EDGE * graph.nnz)
    edges = unsigned(graph)

    def moved(groups: Ints) -> Ints:
        move(*edges, strengths, scale, rng.permutation(size).astype(np.uint32), groups.view(np.uint32))
        return numbered(groups)

    groups = moved(np.arange(size, dtype=np.int32))
    if groups.max() + 1 == size:
        return groups
    totals = np.bincount(groups, strengths).astype(np.float64)
    return moved(_grouped(_between(graph, groups), totals, scale, rng)[groups])


def with_at_least(graph: sparse.csr_array, groups: Ints, fewest: int) -> Ints:
    """Each smaller group joins the one to which it has the most weight, over the root of that one's total.

    Small groups with no edge to another make one group. If that is still too small, it joins the largest.
    """
    while True:
        sizes, between = np.bincount(groups), _between(graph, groups).tocoo()
        leaving = (sizes[between.row] < fewest) & (between.row != between.col)
        if not leaving.any():
            break
        small, other = between.row[leaving], between.col[leaving]
        order = np.lexsort((other, -between.data[leaving] / np.sqrt(between.sum(axis=1))[other], small))
        best = order[np.diff(small[order], prepend=-1) > 0]
        # Where the smallest go first, two of them can grow into a group of their own.
        best = best[sizes[small[best]] <= 2 * sizes[small[best]].min()]
        joins = sparse.coo_array((np.ones(len(best)), (small[best], other[best])), between.shape)
        groups = connected_components(joins, directed=False)[1][groups]
    is_left = sizes[groups] < fewest
    return numbered(np.where(is_left, len(sizes) if is_left.sum() >= fewest else sizes.argmax(), groups))


def numbered(groups: Ints) -> Ints:
    """The same groups, numbered from 0 with no gap."""
    return (np.cumsum(np.bincount(groups) > 0, dtype=np.int32) - 1)[groups]


def membership(groups: Ints) -> sparse.csr_array:
    """A row for each node, with 1 in the column of its group."""
    rows = np.arange(len(groups) + 1, dtype=np.int32)
    return sparse.csr_array((np.ones(len(groups), np.float32), groups.astype(np.int32), rows))


def unsigned(matrix: sparse.csr_array | sparse.csc_array) -> tuple[Ints, Ints, Floats]:
    """Its indices, starts and weights. Numba checks every signed index for a negative, which is slow."""
    indices, starts = sparse.safely_cast_index_arrays(matrix)
    return indices.view(np.uint32), starts.view(np.uint32), matrix.data.astype(np.float32, copy=False)


def _between(graph: sparse.csr_array, groups: Ints) -> sparse.csr_array:
    """The graph whose nodes are the groups."""
    to_groups = sparse.csr_array(
        (graph.data, groups.astype(np.int32)[graph.indices], graph.indptr), (len(groups), groups.max() + 1)
    )
    return membership(groups).T.tocsr() @ to_groups


def _move(
    others: Ints, starts: Ints, weights: Floats, strengths: Floats, scale: float, queue: Ints, groups: Ints
) -> None:
    """A node is looked at again only when a neighbour has moved (Traag, Waltman and van Eck, 2019)."""
    size = len(groups)
    totals, links = np.zeros(size), np.zeros(size, np.float32)
    for node in range(size):
        totals[groups[node]] += strengths[node]
    is_waiting, touched = np.ones(size, np.bool_), np.empty(size + 1, np.uint32)
    head, waiting = 0, size
    while waiting:
        node = queue[head]
        head, waiting, is_waiting[node] = (head + 1) % size, waiting - 1, False
        count, own = np.uint64(0), groups[node]
        for edge in range(starts[node], starts[node + 1]):
            if others[edge] != node:
                group = groups[others[edge]]
                touched[count] = group
                count += np.uint64(links[group] == 0)
                links[group] += weights[edge]
        totals[own] -= strengths[node]
        cost = scale * strengths[node]
        # A move must gain more than rounding could, or two nodes might trade places for ever.
        best, most = own, links[own] - cost * totals[own] + 1e-4 * strengths[node]
        for group in touched[:count]:
            gain, links[group] = links[group] - cost * totals[group], 0
            if gain > most:
                best, most = group, gain
        totals[best] += strengths[node]
        if best != own:
            groups[node] = best
            for other in others[starts[node] : starts[node + 1]]:
                if not is_waiting[other] and groups[other] != best:
                    queue[(head + waiting) % size] = other
                    waiting, is_waiting[other] = waiting + 1, True
