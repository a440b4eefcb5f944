"""RoBERTa's layers in float32, by torch: for a GPU, and for a processor without AVX2."""

from collections.abc import Callable, Iterable, Iterator

import torch
from torch import Tensor
from torch.nn import functional

from fieldrank.models.corpus import Floats
from fieldrank.models.device import best_device
from fieldrank.models.roberta.layers import HEADS, LayerWeights, Pair, runs
from fieldrank.models.roberta.pretrained import WIDTH


class FloatLayers:
    """All blocks are padded to one shape, so that a matrix product adds up every row in the same order."""

    def __init__(self, norm: Pair, layers: Iterable[LayerWeights]) -> None:
        self.device = best_device()
        self.rows = 8192 if self.device == "cuda" else 512
        self.norm = self._tensors(norm)
        self.layers = [list(map(self._tensors, layer)) for layer in layers]

    def block_tokens(self, _lengths: list[int]) -> int:
        return self.rows

    def map(
        self, work: Callable[[list[list[int]]], Floats], blocks: list[list[list[int]]]
    ) -> Iterator[Floats]:
        return map(work, blocks)

    @torch.inference_mode()
    def __call__(self, embedded: Floats, lengths: list[int]) -> Floats:
        rows = torch.from_numpy(embedded).to(self.device)
        hidden = _normed(functional.pad(rows, (0, 0, 0, self.rows - len(rows))), self.norm)
        for (
            query_key_value,
            attention_output,
            attention_norm,
            intermediate,
            output,
            output_norm,
        ) in self.layers:
            attended = _attended(functional.linear(hidden, *query_key_value), lengths)
            hidden = _normed(hidden.add_(functional.linear(attended, *attention_output)), attention_norm)
            inner = torch.ops.aten.gelu_(functional.linear(hidden, *intermediate))
            hidden = _normed(hidden.add_(functional.linear(inner, *output)), output_norm)
        return hidden[: len(rows)].cpu().numpy()

    def _tensors(self, pair: Pair) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.device) for array in pair]


def _normed(hidden: Tensor, norm: list[Tensor]) -> Tensor:
    return functional.layer_norm(hidden, [WIDTH], norm[0], norm[1])


def _attended(projected: Tensor, lengths: list[int]) -> Tensor:
    attended = projected.new_zeros(len(projected), WIDTH)
    for rows, length in runs(lengths):
        query, key, value = projected[rows].view(-1, length, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value)
        attended[rows] = mixed.transpose(1, 2).reshape(-1, WIDTH)
    return attended
