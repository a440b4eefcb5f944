"""GAEPIM's two encoders. Each holds several members: independent models that share one pass over the edges."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from models.corpus import Floats
from models.gaepim.choices import HIDDEN, Choices
from models.gaepim.messages import Adjacency
from models.network import Network

Weights = list[Tensor]
"""An encoder's trainable weights. The first axis of each is the member."""


def typed_adjacencies(network: Network, choices: Choices) -> list[sparse.csr_array]:
    """The weighted matrix A_k of each edge type that has edges. Row i lists the nodes that i hears from."""
    matrices = []
    for name, edges in network.edges.items():
        if len(edges.source):
            shape = (network.nodes, network.nodes)
            matrix = sparse.csr_array((edges.weight, (edges.source, edges.target)), shape, np.float32)
            if name != "PP" or choices.citations == "both":
                matrix = matrix.maximum(matrix.T)
            elif choices.citations == "from citers":
                matrix = matrix.T.tocsr()
            matrices.append(matrix)
    return matrices or [sparse.csr_array((network.nodes, network.nodes), dtype=np.float32)]


class Gcn:
    """Equation 5: H¹ = ReLU(D̃⁻¹ Ã X W⁰) and Z = D̃⁻¹ Ã H¹ W¹, with Ã = A + I."""

    def __init__(self, network: Network, features: Floats, choices: Choices) -> None:
        looped = sum(typed_adjacencies(network, choices), sparse.eye_array(network.nodes, format="csr"))
        self.adjacency = Adjacency(looped)
        self.inverse_degrees = torch.tensor(1 / looped.sum(axis=1), dtype=torch.float32)[:, None]
        self.smoothed = self.adjacency @ torch.from_numpy(features) * self.inverse_degrees

    def initial_weights(self, rng: np.random.Generator) -> list[Floats]:
        return [_glorot(rng, self.smoothed.shape[1], HIDDEN), _glorot(rng, HIDDEN, HIDDEN)]

    def __call__(self, weights: Weights) -> tuple[Tensor, Tensor]:
        """H¹ and Z, each members × nodes × width."""
        first, second = weights
        hidden = _side_by_side(self.smoothed, first).relu_()
        spread = (self.adjacency @ hidden) * self.inverse_degrees[:, :, None]
        return hidden.transpose(0, 1), torch.bmm(spread.transpose(0, 1), second)


class Gtn:
    """Equations 7 to 9, with no product of two adjacency matrices."""

    def __init__(self, network: Network, features: Floats, choices: Choices) -> None:
        matrices = typed_adjacencies(network, choices)
        self.types, self.channels, self.features = len(matrices), choices.channels, torch.from_numpy(features)
        self.each_type = Adjacency(sparse.vstack(matrices))
        self.all_types = Adjacency(sparse.hstack(matrices))
        degrees = [matrix.sum(axis=1) for matrix in matrices]
        self.path_sums = torch.tensor(np.array([outer @ inner for outer in matrices for inner in degrees]))

    def initial_weights(self, rng: np.random.Generator) -> list[Floats]:
        return [
            rng.normal(0, 0.1, (2, self.channels, self.types)),
            _glorot(rng, self.features.shape[1], HIDDEN),
            _glorot(rng, self.channels * HIDDEN, HIDDEN),
        ]

    def __call__(self, weights: Weights) -> tuple[Tensor, Tensor]:
        selectors, first, second = weights
        members, nodes = len(first), len(self.features)
        outer, inner = selectors.softmax(dim=-1).unbind(dim=1)
        mixes = outer[..., :, None] * inner[..., None, :]
        degrees = (mixes.flatten(2) @ self.path_sums + 1)[..., None]
        projected = (self.features @ first)[:, None]
        hidden = ((self._paths(mixes, projected) + projected) / degrees).relu()
        hidden = hidden.transpose(1, 2).reshape(members, nodes, -1)
        mixed = torch.bmm(hidden, second)[:, None]
        codes = self._paths(mixes.sum(dim=1, keepdim=True), mixed) + self.channels * mixed
        return hidden, codes[:, 0] / degrees.sum(dim=1)

    def _paths(self, mixes: Tensor, rows: Tensor) -> Tensor:
        members, channels = mixes.shape[:2]
        nodes = rows.shape[2]
        steps = (self.each_type @ rows[:, 0].transpose(0, 1)).transpose(0, 1).reshape(members, self.types, -1)
        mixed = torch.bmm(mixes.flatten(1, 2), steps).view(members, channels, self.types * nodes, HIDDEN)
        return (self.all_types @ mixed.permute(2, 0, 1, 3)).permute(1, 2, 0, 3)


Encoder = Gcn | Gtn


def _glorot(rng: np.random.Generator, inputs: int, outputs: int) -> Floats:
    bound = np.sqrt(6 / (inputs + outputs))
    return rng.uniform(-bound, bound, (inputs, outputs))


def _side_by_side(rows: Tensor, weights: Tensor) -> Tensor:
    """`rows` times each member's matrix, as nodes × members × 10."""
    return (rows @ weights.transpose(0, 1).flatten(1)).view(len(rows), len(weights), HIDDEN)
