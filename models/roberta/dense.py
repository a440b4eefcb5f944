"""RoBERTa's dense layers, which take nearly all of its time, as products of bytes."""

from collections.abc import Callable
from functools import cache

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_features

from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.roberta import avx2
from fieldrank.models.roberta.avx2 import ZERO
from fieldrank.models.simd import aligned

ROWS = 512
"""oneDNN lays weights out for this many rows at a time."""

Product = Callable[[Ints], Floats]
"""From rows of unsigned bytes to (rows - `ZERO`) · weightsᵀ, each column times its step."""


@cache
def _has(instructions: str) -> bool:
    return bool(get_host_cpu_features().get(instructions))


def can_multiply_bytes() -> bool:
    return _has("avx2")


def is_onednn_faster() -> bool:
    return _has("avx512bw") or _has("avxvnni") or not avx2.is_supported()


class ByteLinear:
    """Multiplies bytes. Each row is rounded on its own scale and sums are exact, so no row affects another.

    A few of RoBERTa's dimensions are huge, and would use up that scale. So the first call, which has to bring
    typical rows, centres each dimension and moves part of its spread into the weights (Xiao et al., 2023).
    """

    product: Product | None = None

    def __init__(self, weight: Floats, bias: Floats) -> None:
        self.weight, self.bias = weight, bias

    def __call__(self, rows: Floats) -> Floats:
        if self.product is None:
            self.product = self._calibrate(rows)
        levels, steps = _rounded_rows(rows, self.centre, self.gain)
        return _rescaled(self.product(levels), steps, self.bias)

    def _calibrate(self, typical: Floats) -> Product:
        """Without BLAS, whose rounding depends on the number of cores."""
        weight = vars(self).pop("weight")
        self.centre = np.median(typical, axis=0)
        spread = np.abs(typical - self.centre).max(axis=0)
        self.gain = np.maximum(spread, np.median(spread)) ** -0.5
        self.bias = self.bias + np.einsum("oi,i->o", weight, self.centre)
        product = onednn_product if is_onednn_faster() else avx2_product
        return product(*rounded_weights(weight, 1 / self.gain))


def onednn_product(weights: Ints, steps: Floats) -> Product:
    import torch

    packed = torch.ops.onednn.qlinear_prepack(torch.from_numpy(weights), [ROWS, weights.shape[1]])
    scales = torch.from_numpy(steps), torch.zeros(len(steps), dtype=torch.int64)
    return lambda levels: torch.ops.onednn.qlinear_pointwise(
        *(torch.from_numpy(levels), 1.0, ZERO),
        *(packed, *scales, None),
        *(1.0, 0, torch.float32, "none", [], "none"),
    ).numpy()


def avx2_product(weights: Ints, steps: Floats) -> Product:
    loose = avx2.pack(weights)
    packed = aligned(loose.shape, np.int8)
    packed[:] = loose
    return lambda levels: avx2.multiply(levels, packed, steps)


@numba.njit(cache=True, nogil=True)
def _rescaled(sums: Floats, steps: Floats, bias: Floats) -> Floats:
    for row in range(len(sums)):
        step = steps[row]
        for column in range(len(bias)):
            sums[row, column] = sums[row, column] * step + bias[column]
    return sums


@numba.njit(inline="always")
def _largest_magnitude(values: Floats) -> np.float32:
    # Without their signs, floats order as their bits do, and numba vectorizes only a maximum of integers.
    largest = np.float32(1e-20).view(np.uint32)
    for bits in values.view(np.uint32):
        largest = max(largest, np.uint32(bits & np.uint32(0x7FFFFFFF)))
    return np.uint32(largest).view(np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _rounded_rows(rows: Floats, centre: Floats, gain: Floats) -> tuple[Ints, Floats]:
    """Bytes and a step for each row, such that (rows - centre) · gain is about (bytes - `ZERO`) · step."""
    levels, steps = np.empty(rows.shape, np.uint8), np.empty(len(rows), np.float32)
    scaled = np.empty(rows.shape[1], np.float32)
    for row in range(len(rows)):
        for column in range(len(scaled)):
            scaled[column] = (rows[row, column] - centre[column]) * gain[column]
        steps[row] = step = _largest_magnitude(scaled) / np.float32(127)
        inverse = np.float32(1) / step
        for column in range(len(scaled)):
            levels[row, column] = np.int32(scaled[column] * inverse + np.float32(ZERO + 0.5))
    return levels, steps


@numba.njit(cache=True, nogil=True)
def rounded_weights(weights: Floats, gain: Floats) -> tuple[Ints, Floats]:
    """Signed bytes and a step for each row, such that weights · gain is about bytes · step.

    Without VNNI, sums of products have to fit 16 bits. So each pair of neighbours adds up to at most 128, and
    the magnitudes of every other pair among sixteen, which `avx2` adds together, to at most 258.
    """
    levels, steps = np.empty(weights.shape, np.int8), np.empty(len(weights), np.float32)
    pairs, eights = np.empty(len(gain) // 2, np.float32), np.empty(len(gain) // 8, np.float32)
    for row in range(len(weights)):
        scaled = weights[row] * gain
        for pair in range(len(pairs)):
            pairs[pair] = scaled[2 * pair] + scaled[2 * pair + 1]
        for eight in range(len(eights)):
            first, total = np.uint64(eight // 2 * 16 + eight % 2 * 2), np.float32(0)
            for offset in (0, 1, 4, 5, 8, 9, 12, 13):
                total += abs(scaled[first + np.uint64(offset)])
            eights[eight] = total / 2
        largest = max(_largest_magnitude(scaled), _largest_magnitude(pairs), _largest_magnitude(eights))
        steps[row] = step = largest / np.float32(127)
        for column in range(len(scaled)):
            levels[row, column] = np.int32(np.rint(scaled[column] / step))
    return levels, steps
