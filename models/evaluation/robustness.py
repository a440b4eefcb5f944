"""Robustness R (Schneider et al. 2011), equation 13 of GAEPIM."""

import numba
import numpy as np
from scipy import sparse

from fieldrank.models.corpus import Ints
from fieldrank.models.simd import kernel


def robustness(adjacency: sparse.csr_array, order: Ints) -> float:
    """R = mean over i of (largest component without the first i nodes of `order`) / (all nodes).

    Lower means that the nodes matter more. The matrix is symmetric, and `order` holds at least one node and
    none twice. The nodes are put back last to first, so that components only merge and are found once.
    """
    sizes = _largest_components(adjacency.indptr, adjacency.indices, np.asarray(order, np.int64))
    return float(sizes.mean() / adjacency.shape[0])


@numba.njit
def _put_back(node: int, neighbours: Ints, parents: Ints, sizes: Ints) -> int:
    """Union by size with path halving. Returns the size of the node's component. Absent nodes have size 0."""
    root, sizes[node] = node, 1
    for neighbour in neighbours:
        if sizes[neighbour] == 0:
            continue
        other = int(neighbour)
        while parents[other] != other:
            parents[other] = parents[parents[other]]
            other = parents[other]
        if other != root:
            if sizes[other] >= sizes[root]:
                root, other = other, root
            parents[other] = root
            sizes[root] += sizes[other]
    return sizes[root]


@kernel
def _largest_components(starts: Ints, neighbours: Ints, order: Ints) -> Ints:
    nodes = len(starts) - 1
    is_removed = np.zeros(nodes, np.bool_)
    for node in order:
        is_removed[node] = True
    kept = np.flatnonzero(~is_removed)
    parents, sizes = np.arange(nodes), np.zeros(nodes, np.int64)
    largest, result = 0, np.empty(len(order), np.int64)
    for step in range(nodes):
        if step < len(kept):
            node = kept[step]
        else:
            node = order[nodes - 1 - step]
            result[nodes - 1 - step] = largest
        largest = max(largest, _put_back(node, neighbours[starts[node] : starts[node + 1]], parents, sizes))
    return result
