"""RoBERTa's layers with their dense products in bytes, and everything else in float32.

They do without torch, whose import takes as long as reading forty citations.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from threadpoolctl import threadpool_limits

from fieldrank.models.corpus import Floats
from fieldrank.models.device import map_on_cores
from fieldrank.models.roberta.dense import ROWS, ByteLinear
from fieldrank.models.roberta.layers import HEADS, LayerWeights, Pair, runs
from fieldrank.models.roberta.pretrained import WIDTH

_BLOCKS_AT_ONCE = 32
_FEWEST_BLOCKS = 16
_EPSILON = 1e-5
_ERF = (0.0000430638, 0.0002765672, 0.0001520143, 0.0092705272, 0.0422820123, 0.0705230784, 1.0)
"""erf(x) is within 3e-7 of 1 - p(x)^-16, for this polynomial p (Abramowitz and Stegun, 7.1.28)."""


class ByteLayers:
    """Sums of bytes are exact, and a block stays on one thread, so the number of cores changes no result."""

    def __init__(
        self, norm: Pair, layers: Iterable[LayerWeights], typical: Floats, lengths: list[int]
    ) -> None:
        """The `typical` texts set each product's scales. The next layer is read while one is rounded."""
        self.norm, self.layers = norm, []
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as reader:
            unread = iter(layers)
            coming = reader.submit(next, unread, None)
            hidden = _normed(typical, *norm)
            while weights := coming.result():
                coming = reader.submit(next, unread, None)
                self.layers.append(_Layer(weights))
                hidden = self.layers[-1](hidden, lengths)

    def block_tokens(self, lengths: list[int]) -> int:
        """Few texts make smaller blocks, so that no core waits long for another."""
        return min(max([sum(lengths) // _FEWEST_BLOCKS, *lengths, ROWS // 4]), ROWS)

    def map(
        self, work: Callable[[list[list[int]]], Floats], blocks: list[list[list[int]]]
    ) -> Iterator[Floats]:
        return map_on_cores(work, blocks, queued=_BLOCKS_AT_ONCE)

    def __call__(self, embedded: Floats, lengths: list[int]) -> Floats:
        hidden = _normed(embedded, *self.norm)
        for layer in self.layers:
            hidden = layer(hidden, lengths)
        return hidden


class _Layer:
    def __init__(self, weights: LayerWeights) -> None:
        self.query_key_value = ByteLinear(*weights.query_key_value)
        self.attention_output = ByteLinear(*weights.attention_output)
        self.intermediate = ByteLinear(*weights.intermediate)
        self.output = ByteLinear(*weights.output)
        self.attention_norm, self.output_norm = weights.attention_norm, weights.output_norm

    def __call__(self, hidden: Floats, lengths: list[int]) -> Floats:
        hidden += self.attention_output(_attended(self.query_key_value(hidden), lengths))
        hidden = _normed(hidden, *self.attention_norm)
        hidden += self.output(_gelu(self.intermediate(hidden)))
        return _normed(hidden, *self.output_norm)


def _attended(projected: Floats, lengths: list[int]) -> Floats:
    attended = np.empty((len(projected), HEADS, WIDTH // HEADS), np.float32)
    for rows, length in runs(lengths):
        query, key, value = (
            projected[rows].reshape(-1, length, 3, *attended.shape[1:]).transpose(2, 0, 3, 1, 4)
        )
        # Keys by queries, since NumPy reduces far faster across rows than along short ones.
        weights = key @ (query * np.float32((WIDTH // HEADS) ** -0.5)).swapaxes(2, 3)
        weights -= weights.max(axis=2, keepdims=True)
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=2, keepdims=True)
        mixed = attended[rows].reshape(-1, length, *attended.shape[1:]).swapaxes(1, 2)
        np.matmul(weights.swapaxes(2, 3), value, out=mixed)
    return attended.reshape(-1, WIDTH)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _normed(rows: Floats, weight: Floats, bias: Floats) -> Floats:
    normed = np.empty_like(rows)
    for row in range(len(rows)):
        mean = variance = np.float32(0)
        for column in range(WIDTH):
            mean += rows[row, column] / np.float32(WIDTH)
        for column in range(WIDTH):
            variance += (rows[row, column] - mean) ** 2
        scale = np.float32((variance / WIDTH + _EPSILON) ** -0.5)
        for column in range(WIDTH):
            normed[row, column] = (rows[row, column] - mean) * scale * weight[column] + bias[column]
    return normed


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _gelu(rows: Floats) -> Floats:
    """x (1 + erf(x / √2)) / 2, in place."""
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            value = rows[row, column]
            size, power = min(abs(value) * np.float32(0.5**0.5), np.float32(6)), np.float32(0)
            for coefficient in _ERF:
                power = power * size + np.float32(coefficient)
            for _ in range(4):
                power *= power
            rows[row, column] = max(value, np.float32(0)) - abs(value) * np.float32(0.5) / power
    return rows
