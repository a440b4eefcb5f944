"""GAEPIM's two encoders. Each holds eight members: independent models that share one pass over the edges."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.gaepim.adjacency import Adjacency
from fieldrank.models.gaepim.choices import Choices
from fieldrank.models.gaepim.layers import HIDDEN, LANES, Convolution, PathMeans, TwoSteps, project, transform
from fieldrank.models.network import Network

Weights = list[Tensor]
"""An encoder's trainable weights. The last axis of each is the member."""


def typed_adjacencies(network: Network, choices: Choices) -> list[sparse.csr_array]:
    """The weighted matrix A_k of each edge type that has edges. Row i lists the nodes that i hears from."""
    matrices = []
    for name, edges in network.edges.items():
        if len(edges.source):
            shape = (network.nodes, network.nodes)
            matrix = sparse.csr_array((edges.weight, (edges.source, edges.target)), shape, np.float32)
            if name != "PP" or choices.citations == "both ways":
                matrix = matrix.maximum(matrix.T)
            elif choices.citations == "from citers":
                matrix = matrix.T.tocsr()
            matrices.append(matrix)
    return matrices or [sparse.csr_array((network.nodes, network.nodes), dtype=np.float32)]


class Gcn:
    """Equation 5: H¹ = ReLU(D̃⁻¹ Ã X W⁰) and Z = D̃⁻¹ Ã H¹ W¹, with Ã = A + I."""

    def __init__(self, network: Network, features: Floats, choices: Choices) -> None:
        looped = sum(typed_adjacencies(network, choices), sparse.eye_array(network.nodes, format="csr"))
        averaging = looped / looped.sum(axis=1)[:, None]
        self.smoothed = torch.from_numpy(Adjacency(averaging) @ features)
        self.convolve = Convolution(averaging, self.smoothed.numpy())
        self.rates = [choices.learning_rate] * 2

    def initial_weights(self, rng: np.random.Generator) -> Weights:
        """W⁰ and W¹."""
        return [_glorot(rng, self.smoothed.shape[1]), _glorot(rng, HIDDEN)]

    def hidden(self, weights: Weights) -> Tensor:
        """H¹."""
        return project(self.smoothed, weights[0]).relu()

    def codes(self, weights: Weights, chosen: Ints) -> Tensor:
        """Z, for the chosen nodes."""
        return transform(self.convolve(weights[0], chosen), weights[1])


class Gtn:
    """Equations 7 to 9, with no product of two adjacency matrices.

    Q1·Q2·U is Σ w1_l·w2_k · A_l·A_k·U over the pairs of types, and those products of weights are a channel's
    mix. Ã_H takes one such pass, with the channels' mixes added.
    """

    def __init__(self, network: Network, features: Floats, choices: Choices) -> None:
        matrices = typed_adjacencies(network, choices)
        self.types, self.channels, self.features = len(matrices), choices.channels, torch.from_numpy(features)
        self.rates = [choices.selector_rate, choices.learning_rate, choices.learning_rate]
        self.two_steps, self.nodes = TwoSteps(matrices), np.arange(network.nodes)
        # The usual ten features are propagated once, before training. Wide ones would not fit.
        is_narrow, ones = features.shape[1] == HIDDEN, np.ones((network.nodes, 1), np.float32)
        sums = _path_sums(matrices, np.hstack([features, ones]) if is_narrow else ones)
        self.path_weights = torch.from_numpy(sums[:, :-1, -1].copy())
        self.means = PathMeans(sums) if is_narrow else None

    def initial_weights(self, rng: np.random.Generator) -> Weights:
        """The selectors W1 and W2 of each channel, W^aggre and W¹."""
        selectors = torch.tensor(
            rng.normal(0, 0.1, (2, self.channels, self.types, LANES)), dtype=torch.float32
        )
        return [selectors, _glorot(rng, self.features.shape[1]), _glorot(rng, self.channels * HIDDEN)]

    def hidden(self, weights: Weights) -> Tensor:
        """The channels of H¹, side by side."""
        mixes = _mixes(weights[0])
        if self.means:
            return self.means.hidden(_with_loops(mixes), weights[1])
        projected = project(self.features, weights[1])
        return torch.cat([self._averaged(projected, mix, 1, self.nodes).relu() for mix in mixes], dim=1)

    def codes(self, weights: Weights, chosen: Ints) -> Tensor:
        """Z, for the chosen nodes."""
        selectors, first, second = weights
        mixes = _mixes(selectors)
        if self.means:
            joined = self.means.transformed(_with_loops(mixes), first, second)
        else:
            joined = transform(self.hidden(weights), second)
        return self._averaged(joined, mixes.sum(dim=0), self.channels, chosen)

    def _averaged(self, states: Tensor, mix: Tensor, loops: int, chosen: Ints) -> Tensor:
        """Each chosen node's mean of the states along the paths of a mix, and of `loops` times its own."""
        degrees = self.path_weights.index_select(0, torch.from_numpy(chosen)) @ mix.flatten(0, 1) + loops
        return self.two_steps(states, mix, loops, chosen) * (1 / degrees)[:, None]


Encoder = Gcn | Gtn


def _glorot(rng: np.random.Generator, inputs: int) -> Tensor:
    bound = np.sqrt(6 / (inputs + HIDDEN))
    return torch.tensor(rng.uniform(-bound, bound, (inputs, HIDDEN, LANES)), dtype=torch.float32)


def _mixes(selectors: Tensor) -> Tensor:
    """Channels × outer types × inner types × members."""
    outer, inner = selectors.softmax(dim=2)
    return outer[:, :, None] * inner[:, None, :]


def _with_loops(mixes: Tensor) -> Tensor:
    """Each channel's weights on the kinds of `_path_sums`."""
    return torch.cat([mixes.flatten(1, 2), torch.ones(len(mixes), 1, LANES)], dim=1)


def _path_sums(matrices: list[sparse.csr_array], rows: Floats) -> Floats:
    """Nodes × kinds × width: A_l·A_k·rows for each pair of types, and then the rows themselves."""
    graphs = [Adjacency(matrix) for matrix in matrices]
    received = np.hstack([inner @ rows for inner in graphs])
    return np.hstack([*(outer @ received for outer in graphs), rows]).reshape(len(rows), -1, rows.shape[1])
