"""DeepWalk (Perozzi et al. 2014) and node2vec (Grover and Leskovec 2016), each followed by equation 12."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numba
import numpy as np

from models.corpus import Floats
from models.evaluation.stability import is_settled
from models.gaepim.similarity import THRESHOLD, similarity_scores
from models.network import Network
from models.walks.embedding import DEEPWALK, DIMENSION, NODE2VEC, Recipe, embed

FEWEST_MEMBERS, MOST_MEMBERS = 16, 160
_MEMBERS_AT_ONCE = 8


@dataclass(frozen=True)
class Walked:
    scores: Floats
    """For every node: equation 12's score, averaged over the members."""
    parameters: dict[str, Any]


def deepwalk(network: Network, seed: int, members: int | None = None) -> Walked:
    """Uniform walks and hierarchical softmax. By default, members are added until the top 50 is settled."""
    return _rank(DEEPWALK, network, seed, members)


def node2vec(network: Network, seed: int, members: int | None = None) -> Walked:
    """Biased walks and negative sampling. By default, members are added until the top 50 is settled."""
    return _rank(NODE2VEC, network, seed, members)


def estimated_seconds(nodes: int, edges: int) -> float:
    """A rough time of either method with its default members. Equation 12 is the square term."""
    return 64 * (2e-5 * nodes + 1e-7 * edges + 2e-10 * nodes**2) / numba.config.NUMBA_NUM_THREADS


def _rank(recipe: Recipe, network: Network, seed: int, members: int | None) -> Walked:
    """Each member has its own random stream and one thread, so the number of cores changes nothing."""
    streams = np.random.default_rng(seed).spawn(members or MOST_MEMBERS)
    total, paper_scores = np.zeros(network.nodes), []
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
        for first in range(0, len(streams), _MEMBERS_AT_ONCE):
            group = streams[first : first + _MEMBERS_AT_ONCE]
            for embedding in pool.map(partial(embed, network.simple, recipe), group):
                scores, _ = similarity_scores(embedding, network)
                total += scores
                paper_scores.append(scores[: network.papers].astype(np.float32))
            if not members and len(paper_scores) >= FEWEST_MEMBERS and is_settled(np.array(paper_scores)):
                break
    settings = {"dimension": DIMENSION, "threshold": THRESHOLD, "members": len(paper_scores)}
    return Walked(total / len(paper_scores), asdict(recipe) | settings)
