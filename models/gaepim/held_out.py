"""Pairs of nodes to train on, and how well an embedding predicts edges that its training never saw."""

from dataclasses import dataclass, replace

import numpy as np

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.errors import ModelError
from fieldrank.models.network import Edges, Network


@dataclass(frozen=True)
class EdgeSplit:
    train: Network
    """The network without the held-out edges. The others keep their weights."""
    edges: Ints
    """The held-out pairs of nodes, 2 × m."""
    non_edges: Ints
    """As many pairs that no edge of the whole network joins."""


def split_edges(network: Network, seed: int = 0) -> EdgeSplit:
    """Holds out a tenth of the joined pairs, of every type. Papers that cite each other lose both edges.

    Raises `ModelError` if the network has no edge, or no pair without one.
    """
    rng = np.random.default_rng(seed)
    joined = joined_pairs(network)
    if not 0 < joined.shape[1] < network.nodes * (network.nodes - 1) // 2:
        raise ModelError("Edges can be held out only where some pairs of nodes are joined and some are not.")
    held = joined[:, rng.choice(joined.shape[1], max(round(0.1 * joined.shape[1]), 1), replace=False)]
    held_keys = _keys(held[0], held[1], network.nodes)

    def remaining(edges: Edges) -> Edges:
        kept = ~np.isin(_keys(edges.source, edges.target, network.nodes), held_keys)
        return Edges(edges.source[kept], edges.target[kept], edges.weight[kept])

    train = replace(network, edges={name: remaining(edges) for name, edges in network.edges.items()})
    return EdgeSplit(train, held, unjoined_pairs(network, held.shape[1], rng))


def edge_auc(embedding: Floats, split: EdgeSplit) -> float:
    """The chance that a held-out edge has a larger dot product than a non-edge. Ties count half.

    Chance is 0.5. Pass rows of length 1 to compare by cosine.
    """
    edges, non_edges = (
        np.einsum("ij,ij->i", embedding[first], embedding[second], dtype=np.float64)
        for first, second in (split.edges, split.non_edges)
    )
    non_edges.sort()
    beaten = np.searchsorted(non_edges, edges, "left") + np.searchsorted(non_edges, edges, "right")
    return float(beaten.mean() / (2 * len(non_edges)))


def joined_pairs(network: Network) -> Ints:
    """Each pair of neighbours once, 2 × m."""
    pairs = np.array(network.simple.nonzero(), np.int64)
    return pairs[:, pairs[0] < pairs[1]]


def unjoined_pairs(network: Network, count: int, rng: np.random.Generator) -> Ints:
    """`count` uniform draws from the pairs that are not neighbours, or none if there is no such pair."""
    nodes = network.nodes
    found = [np.empty((2, 0), np.int64)]
    if network.simple.nnz >= nodes * (nodes - 1):
        return found[0]
    missing = count
    while missing > 0:
        pairs = rng.integers(nodes, size=(2, missing + missing // 16 + 64))
        found.append(pairs[:, (pairs[0] != pairs[1]) & (network.simple[pairs[0], pairs[1]] == 0)])
        missing -= found[-1].shape[1]
    return np.concatenate(found, axis=1)[:, :count]


def _keys(first: Ints, second: Ints, nodes: int) -> Ints:
    return np.minimum(first, second).astype(np.int64) * nodes + np.maximum(first, second)
