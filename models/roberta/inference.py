"""RoBERTa's encoder (Liu et al. 2019), for inference on many short texts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from fieldrank.models.corpus import Floats
from fieldrank.models.device import best_device
from fieldrank.models.roberta.dense import can_multiply_bytes
from fieldrank.models.roberta.in_bytes import ByteLayers
from fieldrank.models.roberta.layers import Pair, layer_weights, weight_and_bias
from fieldrank.models.roberta.pretrained import WIDTH, model_file

if TYPE_CHECKING:
    from fieldrank.models.roberta.in_floats import FloatLayers

LAYERS = 12
MAX_TOKENS = 512
FIRST_POSITION = 2
"""RoBERTa numbers positions from one past its padding token."""

_CALIBRATION_TEXTS = (
    "Sorting tides by their height: a study of 12 harbours",
    "University of the Sea, Department of Physics",
    "Why do gulls count? Learning graphs from noisy data",
    " we use the same method, although it is slow. however, their model does not scale.",
)
"""What `ByteLinear` sets its scales by. They are fixed, so that a vector depends on its own text alone."""


class Roberta:
    """Embeds a text as the mean of its tokens' last hidden states. A text is cut at 512 tokens.

    Texts are packed end to end into blocks, and a text's vector is the same, bit for bit, whatever shares
    its block.
    """

    def __init__(
        self, layers: int = LAYERS, adapters: Mapping[str, Pair] | None = None, *, float32: bool = False
    ) -> None:
        """Keeps the lowest `layers`. Products are in bytes where that is faster, unless `float32`."""
        self.tokenizer = tokenizer()
        file = safe_open(model_file("model.safetensors"), "numpy")
        self.words, positions, kind = (
            file.get_tensor(f"roberta.embeddings.{name}_embeddings.weight")
            for name in ("word", "position", "token_type")
        )
        self.positions = positions[FIRST_POSITION:] + kind
        norm = weight_and_bias(file, "embeddings.LayerNorm", {})
        weights = (layer_weights(file, layer, adapters or {}) for layer in range(layers))
        self.layers: ByteLayers | FloatLayers
        if float32 or best_device() != "cpu" or not can_multiply_bytes():
            from fieldrank.models.roberta import in_floats

            self.layers = in_floats.FloatLayers(norm, weights)
        else:
            typical = [each.ids for each in self.tokenizer.encode_batch_fast(_CALIBRATION_TEXTS)]
            self.layers = ByteLayers(norm, weights, self._embedded(typical), list(map(len, typical)))

    def embed(self, texts: Sequence[str]) -> Floats:
        """One float32 row of 768 numbers for each text."""
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        vectors = np.empty((len(texts), WIDTH), np.float32)
        for text, states in self.read(tokens):
            vectors[text] = states.mean(axis=0)
        return vectors

    def read(self, tokens: Sequence[list[int]]) -> Iterator[tuple[int, Floats]]:
        """Each text's number and its tokens' last states, in no stated order."""
        lengths = list(map(len, tokens))
        blocks = list(_blocks(lengths, self.layers.block_tokens(lengths)))
        inputs = [[tokens[text] for text in block] for block in blocks]
        for block, states in zip(blocks, self.layers.map(self._states, inputs), strict=True):
            ends = np.cumsum([lengths[text] for text in block])
            yield from zip(block, np.split(states, ends[:-1]), strict=True)

    def _states(self, tokens: list[list[int]]) -> Floats:
        return self.layers(self._embedded(tokens), list(map(len, tokens)))

    def _embedded(self, tokens: list[list[int]]) -> Floats:
        return np.concatenate([self.words[ids] + self.positions[: len(ids)] for ids in tokens])


def tokenizer() -> Tokenizer:
    """A text that holds "<s>" or "<mask>" is still only text."""
    loaded = Tokenizer.from_file(str(model_file("tokenizer.json")))
    loaded.enable_truncation(MAX_TOKENS)
    loaded.encode_special_tokens = True
    return loaded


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
