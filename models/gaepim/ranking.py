"""GCNPIM and GTNPIM, from a network and its node features to scores."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from fieldrank.models.corpus import Floats
from fieldrank.models.ensemble import average
from fieldrank.models.errors import ModelError
from fieldrank.models.gaepim.choices import GCN_CHOICES, GTN_CHOICES, Choices
from fieldrank.models.network import Network

CHECKPOINTS = (32, 48, 64, 80, 96, 128, 160, 192, 240, 288, 352, 416, 512)
"""The numbers of members at which the default may stop."""
CORE_SECONDS = 180
"""The default trains no more members than fit in about this, but at least one group of eight."""


@dataclass(frozen=True)
class Ranked:
    scores: Floats
    """For every node: its count plus its neighbours' counts."""
    embedding: Floats
    """The first member's H¹."""
    counts: Floats
    """Equation 12's count of every node, averaged over the members, each scaled to their common mean."""
    parameters: dict[str, Any]


def gcnpim(network: Network, features: Floats, seed: int, members: int | None = None) -> Ranked:
    """GAEPIM with the convolutional encoder (equations 5, 11 and 12), averaged over `members` trainings.

    By default members are added until the top 50 no longer depends on the seed. Where the network's size
    stops that first, `parameters["settled"]` is false. `features` has a row of any width for each node.
    """
    return _rank("gcnpim", GCN_CHOICES, network, features, seed, members)


def gtnpim(network: Network, features: Floats, seed: int, members: int | None = None) -> Ranked:
    """As `gcnpim`, with the graph transformer encoder (equations 7 to 9)."""
    return _rank("gtnpim", GTN_CHOICES, network, features, seed, members)


def estimated_seconds(nodes: int, edges: int) -> float:
    """At most about how long the slower method takes by default on two cores, once the features exist."""
    return 3 + affordable_members(nodes, edges, "gtnpim") * _core_seconds(nodes, edges, "gtnpim") / 2


def affordable_members(nodes: int, edges: int, method: str) -> int:
    """The most members that the default trains. It depends on the network alone, never on the clock."""
    fitting = int(CORE_SECONDS / _core_seconds(nodes, edges, method))
    return min(max(fitting - fitting % 8, 8), CHECKPOINTS[-1])


def _core_seconds(nodes: int, edges: int, method: str) -> float:
    """What one member costs: training, which is linear, and equation 12, which is not."""
    return {"gcnpim": 4e-6, "gtnpim": 9e-6}[method] * (1000 + nodes + edges / 8) + 5e-11 * nodes**2


def _rank(
    method: str, choices: Choices, network: Network, features: Floats, seed: int, members: int | None
) -> Ranked:
    # These import torch and numba, which an estimate does not need.
    from fieldrank.models.gaepim.encoders import Gcn, Gtn
    from fieldrank.models.gaepim.similarity import THRESHOLD, scores_from_counts, similarity_scores
    from fieldrank.models.gaepim.training import train

    if not network.papers or (members is not None and members < 1):
        raise ModelError(f"{method} needs at least one paper and one member.")
    most = members or affordable_members(network.nodes, network.simple.nnz // 2, method)
    embedding: list[Floats] = []
    scales: list[float] = []

    def scaled_members() -> Iterator[tuple[Floats, Floats]]:
        for member in train(Gcn if method == "gcnpim" else Gtn, network, features, choices, seed, most):
            if not embedding:
                embedding.append(member.hidden)
            scores, counts = similarity_scores(member.hidden, network)
            # Some members find many times as many nodes alike as others do, and would drown them out.
            scales.append(scale := counts.mean() or 1)
            yield counts / scale, scores[: network.papers] / scale

    checkpoints = {*CHECKPOINTS, max(most, CHECKPOINTS[0])}
    found = average(method, scaled_members(), checkpoints, until_settled=members is None)
    parameters = asdict(choices) | {
        "threshold": THRESHOLD,
        "members": found.members,
        "settled": found.settled,
    }
    if method == "gcnpim":
        del parameters["channels"], parameters["selector_rate"]
    counts = found.mean * (sum(scales) / found.members)
    return Ranked(scores_from_counts(counts, network), embedding[0], counts, parameters)
