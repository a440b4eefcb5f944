"""The differentiable steps in which each member has weights of its own. States are nodes × 10 × members.

A training step decodes a few thousand nodes, so messages are passed to the `chosen` nodes alone.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.gaepim import lanes
from fieldrank.models.gaepim.lanes import HIDDEN, LANES, Lists
from fieldrank.models.simd import aligned


class Convolution:
    """matrix · ReLU(features · weights), for a fixed sparse matrix and features that the members share."""

    def __init__(self, matrix: sparse.sparray, features: Floats) -> None:
        self.outgoing, self.features = _lists(matrix.T), features

    def __call__(self, weights: Tensor, chosen: Ints) -> Tensor:
        outgoing = _towards(chosen, self.outgoing, len(self.features))
        return _Convolve.apply(weights, outgoing, self.features, len(chosen))


class TwoSteps:
    """(loops · I + Σ mix[l, k] · A_l·A_k) · states, where no product of two matrices is formed."""

    def __init__(self, matrices: Sequence[sparse.csr_array]) -> None:
        by_node = np.arange(len(matrices) * matrices[0].shape[0]).reshape(len(matrices), -1).T.ravel()
        self.incoming = _lists(sparse.vstack(matrices, "csr")[by_node])
        self.outgoing = _lists(sparse.vstack([matrix.T.tocsr() for matrix in matrices], "csr")[by_node])
        self.rows_with_entries = int(np.count_nonzero(np.diff(self.incoming.starts)))

    def __call__(self, states: Tensor, mix: Tensor, loops: int, chosen: Ints) -> Tensor:
        return _Relay.apply(states, mix, self, loops, chosen)


class PathMeans:
    """A first layer on ten features that have already been summed along each kind of path.

    `sums` is nodes × kinds × 11, and its last column is the paths' weight.
    `mixes` is channels × kinds × members.
    """

    def __init__(self, sums: Floats) -> None:
        self.paths = _lists(sparse.csr_array(sums[..., -1]))
        self.sums, self.nodes = np.ascontiguousarray(sums[sums[..., -1] != 0][:, :-1]), len(sums)

    def hidden(self, mixes: Tensor, weights: Tensor) -> Tensor:
        """Each channel's ReLU(mean features · weights), side by side. It has no gradient."""
        hidden = aligned((self.nodes, len(mixes) * HIDDEN, LANES))
        lanes.first_layer(self.paths, self.sums, _array(mixes), _array(weights), 0, hidden)
        return torch.from_numpy(hidden)

    def transformed(self, mixes: Tensor, weights: Tensor, second: Tensor) -> Tensor:
        """`transform(hidden(mixes, weights), second)`."""
        return _TwoLayers.apply(mixes, weights, second, self)


def project(features: Tensor, matrices: Tensor) -> Tensor:
    """The features, which the members share, times each member's width × 10 matrix."""
    return (features @ matrices.flatten(1)).view(len(features), HIDDEN, LANES)


def transform(states: Tensor, matrices: Tensor) -> Tensor:
    """Each member's states, of one or more channels, times its matrix of ten columns."""
    return _Transform.apply(states, matrices)


def decode(codes: Tensor, pairs: Ints) -> Tensor:
    """The logits Z_i · Z_j of the listed pairs (2 × m), as m × members."""
    return _Decode.apply(codes, np.ascontiguousarray(pairs))


def _lists(matrix: sparse.sparray) -> Lists:
    rows = sparse.csr_array(matrix, dtype=np.float32)
    return Lists(rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32), rows.data)


def _towards(chosen: Ints, outgoing: Lists, nodes: int) -> Lists:
    places = np.full(nodes, -1, np.int32)
    places[chosen] = np.arange(len(chosen))
    return lanes.restricted(outgoing, places)


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().contiguous().numpy()


def _zero_states(nodes: int) -> Floats:
    states = aligned((nodes, HIDDEN, LANES))
    states.fill(0)
    return states


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, weights: Tensor, outgoing: Lists, features: Floats, chosen: int) -> Tensor:
        hidden, result = aligned((len(features), HIDDEN, LANES)), _zero_states(chosen)
        context.given, context.width = (outgoing, features, hidden), len(weights)
        lanes.convolve(outgoing, features, _array(weights), hidden, result)
        return torch.from_numpy(result)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        lanes.convolve_back(*context.given, _array(gradient), of_weights := _zero_states(context.width))
        return torch.from_numpy(of_weights), None, None, None


class _Relay(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, states: Tensor, mix: Tensor, steps: TwoSteps, loops: int, chosen: Ints
    ) -> Tensor:
        context.given = steps.incoming, _towards(chosen, steps.outgoing, len(states)), _array(mix)
        context.own = len(states), loops, torch.from_numpy(chosen)
        context.received = aligned((steps.rows_with_entries, HIDDEN, LANES))
        result = states.index_select(0, torch.from_numpy(chosen)).mul_(loops)
        lanes.relay(*context.given, _array(states), context.received, result.numpy())
        return result

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        nodes, loops, chosen = context.own
        of_states = torch.from_numpy(_zero_states(nodes)).index_copy_(0, chosen, gradient * loops)
        of_mix = lanes.relay_back(*context.given, context.received, _array(gradient), of_states.numpy())
        return of_states, torch.from_numpy(of_mix), None, None, None


class _TwoLayers(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, mixes: Tensor, weights: Tensor, second: Tensor, means: PathMeans) -> Tensor:
        context.given = means.paths, means.sums, _array(mixes), _array(weights)
        context.turned = _array(weights.transpose(0, 1)), _array(second.transpose(0, 1))
        lanes.two_layers(*context.given, _array(second), result := aligned((means.nodes, HIDDEN, LANES)))
        return torch.from_numpy(result)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return *map(
            torch.from_numpy, lanes.two_layers_back(*context.given, context.turned, _array(gradient))
        ), None


class _Transform(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, matrices: Tensor) -> Tensor:
        context.save_for_backward(states, matrices)
        lanes.times_matrices(
            _array(states), _array(matrices), result := aligned((len(states), HIDDEN, LANES))
        )
        return torch.from_numpy(result)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        (states, matrices), errors = context.saved_tensors, _array(gradient)
        lanes.times_matrices(errors, _array(matrices.transpose(0, 1)), of_states := aligned(states.shape))
        lanes.add_outer_sums(_array(states), errors, of_matrices := _zero_states(len(matrices)))
        return torch.from_numpy(of_states), torch.from_numpy(of_matrices)


class _Decode(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, codes: Tensor, pairs: Ints) -> Tensor:
        context.given = _array(codes), pairs
        lanes.pair_dots(*context.given, logits := aligned((pairs.shape[1], LANES)))
        return torch.from_numpy(logits)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        codes, pairs = context.given
        lanes.pair_dots_back(codes, pairs, _array(gradient), of_codes := _zero_states(len(codes)))
        return torch.from_numpy(of_codes), None
