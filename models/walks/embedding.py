"""One DeepWalk or node2vec embedding of a network: the only way into `skipgram`."""

from functools import partial

import numpy as np
from scipy import sparse

from fieldrank.models.corpus import Floats
from fieldrank.models.walks import skipgram
from fieldrank.models.walks.recipes import DIMENSION, Recipe
from fieldrank.models.walks.walking import nearby_pairs, random_state, walk

_BATCH = 1024
_NOISE_PER_NODE = 16


def embed(adjacency: sparse.csr_array, recipe: Recipe, rng: np.random.Generator) -> Floats:
    """A vector for each node of a symmetric adjacency matrix with sorted rows. It runs on one thread.

    A node's degree, its long-run share of a walk, stands for its frequency. Isolated nodes keep
    their random first vectors. The learning rate falls linearly to zero.
    """
    nodes = adjacency.shape[0]
    starts, neighbours = adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.uint32)
    degrees = np.diff(starts).astype(np.float64)
    vectors, outputs = skipgram.zero_rows(nodes), skipgram.zero_rows(nodes + skipgram.GROUP)
    state = random_state(rng)
    vectors[:, :DIMENSION] = rng.uniform(-1, 1, (nodes, DIMENSION)) / DIMENSION
    joined = np.flatnonzero(degrees)
    if not len(joined):
        return vectors[:, :DIMENSION].copy()

    if recipe.hierarchical_softmax:
        paths = skipgram.huffman_paths(degrees, np.lexsort((rng.random(nodes), degrees)))
        descend = partial(skipgram.descend_hierarchical, paths=paths)
    else:
        shares = degrees**0.75
        copies = np.rint(shares * (_NOISE_PER_NODE * nodes / shares.sum())).astype(np.int64)
        noise = np.repeat(np.arange(nodes, dtype=np.uint32), copies)
        descend = partial(skipgram.descend_sampled, noise=noise, state=state)

    for done in range(recipe.walks_per_node):
        origins = rng.permutation(joined)
        for first in range(0, len(origins), _BATCH):
            batch = origins[first : first + _BATCH]
            walks = walk(
                starts, neighbours, batch, recipe.walk_length, float(recipe.p), float(recipe.q), state
            )
            left = 1 - (done + first / len(origins)) / recipe.walks_per_node
            descend(vectors, outputs, nearby_pairs(walks, recipe.window, state), recipe.learning_rate * left)
    return vectors[:, :DIMENSION].copy()
