"""The weights of RoBERTa's layers, and how a block of texts lies in them."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from fieldrank.models.corpus import Floats

HEADS = 12

Pair = tuple[Floats, Floats]
"""A weight and its bias, or an adapter's two factors."""


class LayerWeights(NamedTuple):
    query_key_value: Pair
    attention_output: Pair
    attention_norm: Pair
    intermediate: Pair
    output: Pair
    output_norm: Pair


def weight_and_bias(file: Any, name: str, adapters: Mapping[str, Pair]) -> Pair:
    """From an open safetensors file. An adapter's product is added to the weight that it names."""
    weight, bias = (file.get_tensor(f"roberta.{name}.{part}") for part in ("weight", "bias"))
    if name in adapters:
        weight += np.matmul(*(factor.astype(np.float32) for factor in adapters[name]))
    return weight, bias


def layer_weights(file: Any, layer: int, adapters: Mapping[str, Pair]) -> LayerWeights:
    def pair(name: str) -> Pair:
        return weight_and_bias(file, f"encoder.layer.{layer}.{name}", adapters)

    weights, biases = zip(
        *(pair(f"attention.self.{name}") for name in ("query", "key", "value")), strict=True
    )
    rest = (
        "attention.output.dense attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
    )
    return LayerWeights((np.concatenate(weights), np.concatenate(biases)), *map(pair, rest.split()))


def runs(lengths: list[int]) -> Iterator[tuple[slice, int]]:
    """The rows of each run of equally long texts, which attend in one call and need no mask."""
    start = 0
    for length, texts in groupby(lengths):
        end = start + sum(texts)
        yield slice(start, end), length
        start = end
