"""GCNPIM and GTNPIM, from a network and its node features to scores."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from models.corpus import Floats
from models.gaepim.choices import Choices
from models.gaepim.encoders import Encoder, Gcn, Gtn
from models.gaepim.similarity import THRESHOLD, scores_from_counts, similarity_counts
from models.gaepim.training import train
from models.network import Network


@dataclass(frozen=True)
class Ranked:
    scores: Floats
    """For every node: its count plus its neighbours' counts."""
    embedding: Floats
    """The first member's H¹."""
    counts: Floats
    """Equation 12's count of every node, averaged over the members."""
    parameters: dict[str, Any]


def gcnpim(network: Network, features: Floats, seed: int, members: int | None = None) -> Ranked:
    return _rank(Gcn, network, features, seed, members or 16)


def gtnpim(network: Network, features: Floats, seed: int, members: int | None = None) -> Ranked:
    return _rank(Gtn, network, features, seed, members or 8)


def _rank(kind: type[Encoder], network: Network, features: Floats, seed: int, members: int) -> Ranked:
    choices = Choices()
    hidden = [member.hidden for member in train(kind, network, features, choices, seed, members)]
    counts = np.mean([similarity_counts(rows) for rows in hidden], axis=0)
    parameters = asdict(choices) | {"members": members, "threshold": THRESHOLD}
    return Ranked(scores_from_counts(counts, network), hidden[0], counts, parameters)


def estimated_seconds(nodes: int, edges: int, method: str = "gtnpim") -> float:
    """Roughly how long `method` takes on two cores, once the features exist."""
    return 3 + {"gcnpim": 1, "gtnpim": 3}[method] * (nodes + edges / 8) / 10_000 + (nodes / 50_000) ** 2
