"""A BERT-family encoder from the model hub, fine-tuned by low-rank adapters (LoRA; Hu et al., 2021)."""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from models.device import best_device
from models.errors import ModelError

log = logging.getLogger(__name__)

Text = str | tuple[str, str]
Weights = dict[str, np.ndarray]

RANK = 16
_MAX_TOKENS = 128


@dataclass(frozen=True)
class Backbone:
    name: str
    revision: str
    adapted_layers: int
    """How many of the top layers get adapters."""


class Encoder:
    """Text to a vector, and to the logits of each task that it was tuned on.

    The vector is the mean of the last layer beside its value at the first [MASK], which marks the target.
    """

    def __init__(self, backbone: Backbone, weights: Weights, *, fast: bool = False) -> None:
        """`fast` computes in bfloat16, whose rounding depends a little on the other texts of a batch."""
        self.device = torch.device(best_device())
        self.weights = weights
        self.tokenizer, self.model = _pretrained(backbone)
        self.heads = {
            name.split(":")[1]: (weights[name].astype(np.float32), weights[f"bias:{name[5:]}"])
            for name in sorted(weights)
            if name.startswith("head:")
        }
        for name, layer in _adaptable(self.model, backbone):
            if f"up:{name}" in weights:
                up, down = (torch.tensor(weights[f"{part}:{name}"]).float() for part in ("up", "down"))
                layer.weight += up @ down
        self.model.to(self.device, _fast_type(self.device) if fast else torch.float32)

    def vectors(self, texts: Sequence[Text]) -> np.ndarray:
        distinct = list(dict.fromkeys(texts))
        rows = self.tokens(distinct)
        vectors = np.zeros((len(rows), 2 * self.model.config.hidden_size), np.float32)
        order = np.argsort([len(row.ids) for row in rows], kind="stable")
        with torch.inference_mode():
            for first in range(0, len(order), 16):
                batch = order[first : first + 16]
                vectors[batch] = self.pooled([rows[i] for i in batch]).cpu().numpy()
        place = {text: i for i, text in enumerate(distinct)}
        return vectors[[place[text] for text in texts]]

    def logits(self, vectors: np.ndarray, task: str) -> np.ndarray:
        weight, bias = self.heads[task]
        return vectors @ weight.T + bias

    def tokens(self, texts: Sequence[Text]) -> list[Any]:
        return self.tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS).encodings if texts else []

    def pooled(self, rows: Sequence[Any]) -> torch.Tensor:
        ids, segments, present = (
            nn.utils.rnn.pad_sequence([torch.tensor(getattr(row, part)) for row in rows], True).to(
                self.device
            )
            for part in ("ids", "type_ids", "attention_mask")
        )
        states = self.model(ids, attention_mask=present, token_type_ids=segments).last_hidden_state.float()
        mean = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        target = (ids == self.tokenizer.mask_token_id).int().argmax(1)
        return torch.cat([mean, states[torch.arange(len(rows)), target]], 1)


def fine_tune(
    backbone: Backbone,
    texts: Sequence[Text],
    labels: Sequence[Mapping[str, int]],
    epochs: Sequence[Sequence[int]],
    *,
    balance: float,
    seed: int,
) -> Weights:
    """Adapters and one linear head per task, trained together. A text may have labels for several tasks.

    Each epoch lists the rows that it visits. A class weighs (its share of the visits) ** -balance.
    """
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    encoder = Encoder(backbone, {}, fast=True)
    device, precision = encoder.device, _fast_type(encoder.device)
    rows = encoder.tokens(texts)
    visits = np.concatenate(epochs)
    tasks = sorted({task for row in labels for task in row})
    targets = {task: torch.tensor([row.get(task, -100) for row in labels]) for task in tasks}

    trained: dict[str, torch.Tensor] = {}
    for name, layer in _adaptable(encoder.model, backbone):
        trained[f"down:{name}"] = torch.randn(RANK, layer.in_features) / math.sqrt(layer.in_features)
        trained[f"up:{name}"] = torch.zeros(layer.out_features, RANK)
        layer.register_forward_hook(
            lambda _, given, result, name=name: (
                result
                + functional.linear(
                    functional.linear(given[0], trained[f"down:{name}"]), trained[f"up:{name}"]
                )
            )
        )
    class_weights = {}
    for task, target in targets.items():
        counts = (
            torch.bincount(target[visits][target[visits] >= 0], minlength=max(2, int(target.max()) + 1)) + 1
        )
        weight = counts.float() ** -balance
        class_weights[task] = (weight * counts.sum() / (weight * counts).sum()).to(device)
        trained[f"head:{task}"] = torch.zeros(len(counts), 2 * encoder.model.config.hidden_size)
        trained[f"bias:{task}"] = (weight * counts / (weight * counts).sum()).log()
    for name, value in trained.items():
        trained[name] = value.to(device).requires_grad_()

    lengths = np.array([len(row.ids) for row in rows])
    batches = [batch for epoch in epochs for batch in _batches(rng.permutation(epoch), lengths, rng)]
    optimizer = torch.optim.AdamW(trained.values(), lr=2e-3, weight_decay=0.01, fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        optimizer.param_groups[0]["lr"] = 2e-3 * min(done / 0.08, (1 - done) / 0.92)
        with torch.autocast(device.type, precision, enabled=precision != torch.float32):
            vectors = functional.dropout(encoder.pooled([rows[i] for i in batch]), 0.1)
        losses = [
            functional.cross_entropy(
                functional.linear(vectors, trained[f"head:{task}"], trained[f"bias:{task}"]),
                targets[task][batch].to(device),
                class_weights[task],
                reduction="sum",
            )
            for task in tasks
        ]
        optimizer.zero_grad()
        (torch.stack(losses).sum() / len(batch)).backward()
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        if step % 200 == 199:
            log.info("Fine-tuning %s: step %d of %d", backbone.name, step + 1, len(batches))
    return {name: value.detach().half().cpu().numpy() for name, value in trained.items()}


def _batches(rows: np.ndarray, lengths: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Batches of like length, in random order, so that little time goes to padding."""
    batches = []
    for pool in np.array_split(rows, math.ceil(len(rows) / 1200)):
        batches += np.array_split(pool[np.argsort(lengths[pool], kind="stable")], math.ceil(len(pool) / 24))
    return [batches[i] for i in rng.permutation(len(batches))]


def _adaptable(model: Any, backbone: Backbone) -> Iterator[tuple[str, nn.Linear]]:
    layers = model.encoder.layer
    for depth in range(len(layers) - backbone.adapted_layers, len(layers)):
        for name, module in layers[depth].named_modules():
            if isinstance(module, nn.Linear) and not name.endswith("key"):
                yield f"{depth}.{name}", module


def _fast_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def _pretrained(backbone: Backbone) -> tuple[Any, Any]:
    from transformers import BertModel, BertTokenizer
    from transformers.utils import logging as hub_logging

    hub_logging.set_verbosity_error()
    hub_logging.disable_progress_bar()
    try:
        tokenizer = BertTokenizer.from_pretrained(backbone.name, revision=backbone.revision)
        model = BertModel.from_pretrained(
            backbone.name, revision=backbone.revision, add_pooling_layer=False, use_safetensors=True
        )
    except OSError as error:
        raise ModelError(
            f"The encoder {backbone.name} is not in the Hugging Face cache and could not be downloaded: {error}"
        ) from error
    return tokenizer, model.eval().requires_grad_(False)
