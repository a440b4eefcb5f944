"""RoBERTa's encoder (Liu et al. 2019), for inference on many short texts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from models.corpus import Floats
from models.device import best_device, cpu_has_bfloat16
from models.gaepim.text_model import WIDTH, model_file

LAYERS = 12
HEADS = 12
MAX_TOKENS = 512
FIRST_POSITION = 2
"""RoBERTa numbers positions from one past its padding token."""
BLOCK_TOKENS = {"cpu": 512, "cuda": 8192}


class Linear:
    """A dense layer, or several side by side. On x86 oneDNN lays the weights out once, not at each call."""

    def __init__(self, weight: Tensor, bias: Tensor, *, gelu: bool = False) -> None:
        self.bias, self.gelu = bias, gelu
        self.is_packed = (
            weight.is_cpu
            and torch.backends.mkldnn.is_available()
            and torch.cpu.get_capabilities()["architecture"] == "x86_64"
        )
        self.weight = (
            torch.ops.mkldnn._reorder_linear_weight(weight, BLOCK_TOKENS["cpu"]) if self.is_packed else weight
        )

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows.to(self.weight.dtype)
        if self.is_packed:
            activation = "gelu" if self.gelu else "none"
            return torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, activation, [], "none")
        result = functional.linear(rows, self.weight, self.bias)
        return functional.gelu(result) if self.gelu else result


class Layer:
    """One transformer layer. The dense products run in `dtype`, and everything else in float32."""

    def __init__(self, weights: dict[str, Tensor], prefix: str, dtype: torch.dtype) -> None:
        def linear(*names: str, gelu: bool = False) -> Linear:
            weight, bias = (
                torch.cat([weights[f"{prefix}.{name}.{part}"].to(dtype) for name in names])
                for part in ("weight", "bias")
            )
            return Linear(weight, bias, gelu=gelu)

        self.query_key_value = linear(*(f"attention.self.{name}" for name in ("query", "key", "value")))
        self.attention_output = linear("attention.output.dense")
        self.intermediate = linear("intermediate.dense", gelu=True)
        self.output = linear("output.dense")
        self.attention_norm = _norm(weights, f"{prefix}.attention.output")
        self.output_norm = _norm(weights, f"{prefix}.output")

    def __call__(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        projected = self.query_key_value(hidden).float()
        attended = torch.zeros_like(hidden)
        for rows, length in _runs(lengths):
            query, key, value = (
                projected[rows].view(-1, length, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
            )
            mixed = functional.scaled_dot_product_attention(query, key, value)
            attended[rows] = mixed.transpose(1, 2).reshape(-1, WIDTH)
        hidden = functional.layer_norm(hidden.add_(self.attention_output(attended)), *self.attention_norm)
        return functional.layer_norm(hidden.add_(self.output(self.intermediate(hidden))), *self.output_norm)


class Roberta:
    """Embeds a text as the mean of its tokens' last hidden states. A text is cut at 512 tokens.

    Texts are packed end to end, without padding between them, into blocks that all have one shape.
    A matrix product then adds up every row in the same order, so that a text's vector is the same,
    bit for bit, whatever shares its block.
    """

    def __init__(self, dtype: torch.dtype | None = None) -> None:
        self.device = best_device()
        self.tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json")))
        self.tokenizer.enable_truncation(MAX_TOKENS)
        # A title that holds "<s>" or "<mask>" is still only text.
        self.tokenizer.encode_special_tokens = True
        weights = load_file(model_file("model.safetensors"), device=self.device)
        self.words = weights["roberta.embeddings.word_embeddings.weight"]
        self.positions = (
            weights["roberta.embeddings.position_embeddings.weight"][FIRST_POSITION:]
            + weights["roberta.embeddings.token_type_embeddings.weight"]
        )
        self.norm = _norm(weights, "roberta.embeddings")
        dtype = dtype or (torch.bfloat16 if self.device == "cpu" and cpu_has_bfloat16() else torch.float32)
        self.layers = [Layer(weights, f"roberta.encoder.layer.{layer}", dtype) for layer in range(LAYERS)]

    def embed(self, texts: Sequence[str]) -> Floats:
        """One float32 row of 768 numbers for each text."""
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        vectors = np.empty((len(texts), WIDTH), np.float32)
        for block in _blocks([len(ids) for ids in tokens], BLOCK_TOKENS[self.device]):
            vectors[block] = [
                states.mean(axis=0) for states in self.hidden_states([tokens[i] for i in block])
            ]
        return vectors

    @torch.inference_mode()
    def hidden_states(self, tokens: list[list[int]]) -> list[Floats]:
        """The last layer's states of each text of one block."""
        lengths = [len(ids) for ids in tokens]
        words = torch.tensor([token for ids in tokens for token in ids], device=self.device)
        positions = torch.cat([self.positions[:length] for length in lengths])
        hidden = functional.pad(
            self.words[words] + positions, (0, 0, 0, BLOCK_TOKENS[self.device] - len(words))
        )
        hidden = functional.layer_norm(hidden, *self.norm)
        for layer in self.layers:
            hidden = layer(hidden, lengths)
        return np.split(hidden.cpu().numpy(), np.cumsum(lengths))[:-1]


def _norm(weights: dict[str, Tensor], prefix: str) -> tuple[list[int], Tensor, Tensor]:
    return [WIDTH], weights[f"{prefix}.LayerNorm.weight"], weights[f"{prefix}.LayerNorm.bias"]


def _blocks(lengths: list[int], size: int) -> Iterator[list[int]]:
    """The texts' numbers, shortest text first, in groups of at most `size` tokens."""
    block: list[int] = []
    used = 0
    for text in sorted(range(len(lengths)), key=lengths.__getitem__):
        if used + lengths[text] > size:
            yield block
            block, used = [], 0
        block.append(text)
        used += lengths[text]
    if block:
        yield block


def _runs(lengths: list[int]) -> Iterator[tuple[slice, int]]:
    """The rows of each run of equally long texts, which attend in one call and need no mask."""
    start = 0
    for length, texts in groupby(lengths):
        end = start + sum(texts)
        yield slice(start, end), length
        start = end
