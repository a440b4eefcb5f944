"""Trains the members of an autoencoder to tell the network's edges from its non-edges."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.device import map_on_cores
from fieldrank.models.errors import ModelError
from fieldrank.models.gaepim.choices import Choices
from fieldrank.models.gaepim.encoders import Encoder, Weights
from fieldrank.models.gaepim.held_out import joined_pairs, unjoined_pairs
from fieldrank.models.gaepim.layers import HIDDEN, LANES, decode
from fieldrank.models.network import Network

NODES_IN_TRAINING = 200_000
"""Groups of members train at once only while their nodes add up to no more, which bounds the memory."""


@dataclass(frozen=True)
class Member:
    hidden: Floats
    """H¹, which equation 12 compares."""
    codes: Floats
    """Z, whose dot products predict edges."""


def train(
    kind: type[Encoder], network: Network, features: Floats, choices: Choices, seed: int, members: int
) -> Iterator[Member]:
    """Trains `members` models, each from its own random start.

    They train in groups of eight, each group on one thread, so the number of cores changes no result.
    A member is the same however many others are asked for.
    """
    encoder = kind(network, standardized(features, network), choices)
    edges = joined_pairs(network)

    def trained(group: int) -> tuple[Floats, Floats]:
        rng = np.random.default_rng([seed % 2**64, group])
        weights = encoder.initial_weights(rng)
        if edges.size and choices.steps:
            _run_adam(encoder, weights, sampled_pairs(network, edges, choices, rng), choices)
        with torch.no_grad():
            return encoder.hidden(weights).numpy(), encoder.codes(weights, np.arange(network.nodes)).numpy()

    groups = range(-(-members // LANES))
    results = map_on_cores(trained, groups, NODES_IN_TRAINING // network.nodes, queued=1)
    for group, (hidden, codes) in enumerate(results):
        for lane in range(min(LANES, members - group * LANES)):
            yield Member(hidden[..., lane].copy(), codes[..., lane].copy())


def standardized(features: Floats, network: Network) -> Floats:
    """The features centred, then times one number that gives rows a mean squared length of 10.

    The encoders have no bias, so features far from zero would switch every ReLU on or off together.
    """
    if features.ndim != 2 or len(features) != network.nodes or not np.isfinite(features).all():
        raise ModelError(
            f"The features must be one row of finite numbers for each of {network.nodes:,} nodes."
        )
    centred = np.subtract(features, features.mean(axis=0, dtype=np.float64), dtype=np.float32, order="C")
    squares = np.einsum("ij,ij->", centred, centred, dtype=np.float64)
    centred *= np.sqrt(HIDDEN * len(centred) / squares) if squares else 0
    return centred


def sampled_pairs(
    network: Network, edges: Ints, choices: Choices, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints]]:
    """Each step's edges and non-edges."""
    size = min(choices.pairs, edges.shape[1])
    for non_edges in np.array_split(
        unjoined_pairs(network, size * choices.steps, rng), choices.steps, axis=1
    ):
        yield edges[:, rng.choice(edges.shape[1], size, replace=False)], non_edges


def reconstruction_loss(encoder: Encoder, weights: Weights, edges: Ints, non_edges: Ints) -> Tensor:
    """The sum over members of the mean cross-entropy of σ(Z_i · Z_j).

    Equations 6 and 10 have edges only, which predicting 1 everywhere would satisfy.
    """
    pairs = np.concatenate([edges, non_edges], axis=1)
    is_chosen = np.bincount(pairs.ravel()) > 0
    logits = decode(encoder.codes(weights, np.flatnonzero(is_chosen)), (np.cumsum(is_chosen) - 1)[pairs])
    labels = torch.zeros_like(logits)
    labels[: edges.shape[1]] = 1
    return functional.binary_cross_entropy_with_logits(logits, labels) * LANES


def _run_adam(
    encoder: Encoder, weights: Weights, batches: Iterator[tuple[Ints, Ints]], choices: Choices
) -> None:
    """Adam (Kingma and Ba 2015). `torch.optim` would cost seconds, since it imports torch's compiler."""
    means = [torch.zeros_like(weight.requires_grad_()) for weight in weights]
    squares = [torch.zeros_like(weight) for weight in weights]
    for step, batch in enumerate(batches, 1):
        gradients = torch.autograd.grad(reconstruction_loss(encoder, weights, *batch), weights)
        slowdown = min(1, 2 * (1 - (step - 1) / choices.steps))
        unbias = 1 - choices.decay**step
        for weight, rate, gradient, mean, square in zip(
            weights, encoder.rates, gradients, means, squares, strict=True
        ):
            mean.lerp_(gradient, 1 - choices.decay)
            square.lerp_(gradient * gradient, 1 - choices.decay)
            weight.data.addcdiv_(mean, (square / unbias).sqrt_().add_(1e-8), value=-rate * slowdown / unbias)
