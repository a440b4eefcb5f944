"""Trains the members of an autoencoder to tell the network's edges from its non-edges."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from models.corpus import Floats, Ints
from models.errors import ModelError
from models.gaepim.choices import Choices
from models.gaepim.decoder import loss_gradient
from models.gaepim.encoders import Encoder, Weights
from models.gaepim.held_out import joined_pairs, unjoined_pairs
from models.network import Network

SIDE_BY_SIDE = 8


@dataclass(frozen=True)
class Member:
    hidden: Floats
    """H¹, which equation 12 compares."""
    codes: Floats
    """Z, whose dot products predict edges."""


def train(
    kind: type[Encoder], network: Network, features: Floats, choices: Choices, seed: int, members: int
) -> Iterator[Member]:
    """Trains `members` models, each from its own random start."""
    encoder = kind(network, standardized(features, network), choices)
    edges = joined_pairs(network)
    for first in range(0, members, SIDE_BY_SIDE):
        rng = np.random.default_rng([seed % 2**64, first])
        starts = [encoder.initial_weights(rng) for _ in range(min(SIDE_BY_SIDE, members - first))]
        weights = [
            torch.tensor(np.array(parts, np.float32), requires_grad=True)
            for parts in zip(*starts, strict=True)
        ]
        if edges.size:
            _descend(encoder, weights, _batches(network, edges, choices, rng), choices)
        with torch.no_grad():
            hidden, codes = encoder(weights)
        yield from map(Member, hidden.numpy(), codes.numpy())


def standardized(features: Floats, network: Network) -> Floats:
    """The features times one number, so that their size does not decide how fast training moves."""
    if features.ndim != 2 or len(features) != network.nodes or not np.isfinite(features).all():
        raise ModelError(
            f"The features must be one row of finite numbers for each of {network.nodes:,} nodes."
        )
    size = np.sqrt(np.einsum("ij,ij->", features, features, dtype=np.float64) / max(features.size, 1))
    return np.divide(features, size or 1, dtype=np.float32, order="C")


def _batches(
    network: Network, edges: Ints, choices: Choices, rng: np.random.Generator
) -> Iterator[tuple[Ints, int]]:
    size = min(choices.pairs, edges.shape[1])
    for _ in range(choices.steps):
        chosen = edges[:, rng.choice(edges.shape[1], size, replace=False)]
        yield np.concatenate([chosen, unjoined_pairs(network, size, rng)], axis=1), size


def _descend(
    encoder: Encoder, weights: Weights, batches: Iterator[tuple[Ints, int]], choices: Choices
) -> None:
    """Adam (Kingma and Ba 2015). `torch.optim` takes longer to import than these few weights take to train."""
    means = [torch.zeros_like(weight) for weight in weights]
    squares = [torch.zeros_like(weight) for weight in weights]
    for step, (pairs, edges) in enumerate(batches, 1):
        _, codes = encoder(weights)
        errors = loss_gradient(codes.detach().contiguous().numpy(), np.ascontiguousarray(pairs), edges)
        gradients = torch.autograd.grad(codes, weights, torch.from_numpy(errors))
        rate = choices.learning_rate * min(1, 2 * (1 - (step - 1) / choices.steps))
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean.lerp_(gradient, 0.1)
            square.lerp_(gradient * gradient, 0.01)
            scale = (square / (1 - 0.99**step)).sqrt_().add_(1e-8)
            weight.data.addcdiv_(mean, scale, value=-rate / (1 - 0.9**step))
