"""A BERT-family encoder from the model hub, fine-tuned by low-rank adapters (LoRA; Hu et al., 2021)."""

import logging
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional

from models.device import best_device, cpu_has_bfloat16
from models.errors import ModelError
from models.phocus.marking import TARGET

log = logging.getLogger(__name__)

Weights = dict[str, np.ndarray]

RANK = 16
_MAX_TOKENS = 128
_FILES = ("tokenizer.json", "config.json", "model.safetensors")
_HEAD_RATE = 2e-3
_REMEMBERED = 100_000


@dataclass(frozen=True)
class Backbone:
    name: str
    revision: str
    adapted_layers: int
    """How many of the top layers get adapters."""
    learning_rate: float
    """The adapters' peak rate. Too high a rate makes every text's vector the same."""


class Encoder:
    """Text to a vector, and to the logits of each task that it was tuned on.

    The vector is the mean of the last layer beside its value at the first [MASK], which marks the target.
    """

    def __init__(self, backbone: Backbone, weights: Weights, base: Weights | None = None) -> None:
        """`base` holds the adapters that `weights` were tuned on top of."""
        self.device = torch.device(best_device())
        self.weights = weights
        self._logits: dict[str, np.ndarray] = {}
        self.tokenizer, self.model = _pretrained(backbone)
        self.heads = {
            name.split(":")[1]: (weights[name].astype(np.float32), weights[f"bias:{name[5:]}"])
            for name in sorted(weights)
            if name.startswith("head:")
        }
        for name, layer in _adaptable(self.model, backbone):
            for adapters in filter(None, (base, weights)):
                up, down = (torch.tensor(adapters[f"{part}:{name}"]).float() for part in ("up", "down"))
                layer.weight += up @ down
        self.model.to(self.device, _fast_type(self.device))

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each text: the logits of every task side by side, each task's less their mean.

        A sentence is asked for as a neighbour and again as a citing one, so recent answers are kept.
        """
        if len(self._logits) > _REMEMBERED:
            self._logits.clear()
        new = [text for text in dict.fromkeys(texts) if text not in self._logits]
        vectors = self.vectors(new)
        tasks = [vectors @ weight.T + bias for weight, bias in self.heads.values()]
        rows = np.hstack([task - task.mean(1, keepdims=True) for task in tasks])
        self._logits.update(zip(new, rows, strict=True))
        return np.array([self._logits[text] for text in texts]).reshape(len(texts), rows.shape[1])

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        rows = self.tokenizer.encode_batch(list(texts))
        vectors = np.zeros((len(rows), 2 * self.model.config.hidden_size), np.float32)
        # A text's padding follows from its own length, so its rounding does not depend on the other texts.
        widths = np.array([-(-len(row.ids) // 8) * 8 for row in rows])
        with torch.inference_mode():
            for width in np.unique(widths):
                alike = np.flatnonzero(widths == width)
                for batch in np.array_split(alike, math.ceil(len(alike) * width / 1000)):
                    vectors[batch] = self.pooled([rows[i] for i in batch], int(width)).cpu().numpy()
        return vectors

    def pooled(self, rows: Sequence[Any], width: int) -> torch.Tensor:
        ids = torch.tensor([row.ids + [0] * (width - len(row.ids)) for row in rows], device=self.device)
        present = torch.tensor([[i < len(row.ids) for i in range(width)] for row in rows], device=self.device)
        states = self.model(ids, attention_mask=present).last_hidden_state.float()
        mean = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        target = ids.eq(self.tokenizer.encode(TARGET, add_special_tokens=False).ids[0]).int().argmax(1)
        return torch.cat([mean, states[torch.arange(len(rows)), target]], 1)


def fine_tune(
    backbone: Backbone,
    texts: Sequence[str],
    labels: Sequence[Mapping[str, int]],
    epochs: Sequence[Sequence[int]],
    *,
    balance: float,
    seed: int,
    base: Weights | None = None,
) -> Weights:
    """Adapters and one linear head per task, trained together. A text may have labels for several tasks.

    Each epoch lists the rows that it visits. A class weighs (its share of the visits) ** -balance.
    """
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    encoder = Encoder(backbone, {}, base=base)
    device, precision = encoder.device, _fast_type(encoder.device)
    rows = encoder.tokenizer.encode_batch(list(texts))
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
    adapters = [value for name, value in trained.items() if name.startswith(("up:", "down:"))]
    heads = [value for name, value in trained.items() if name.startswith(("head:", "bias:"))]
    optimizer = torch.optim.AdamW([{"params": adapters}, {"params": heads}], fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        for group, peak in zip(optimizer.param_groups, (backbone.learning_rate, _HEAD_RATE), strict=True):
            group["lr"] = peak * min(done / 0.08, (1 - done) / 0.92)
        with torch.autocast(device.type, precision, enabled=precision != torch.float32):
            vectors = functional.dropout(
                encoder.pooled([rows[i] for i in batch], int(lengths[batch].max())), 0.1
            )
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
    on_gpu = device.type == "cuda"
    native = torch.cuda.is_bf16_supported(including_emulation=False) if on_gpu else cpu_has_bfloat16()
    return torch.bfloat16 if native else torch.float32


def _pretrained(backbone: Backbone) -> tuple[Tokenizer, Any]:
    """The files of a pinned revision, once cached, are found without asking the hub."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download
    from transformers import BertModel
    from transformers.utils import logging as hub_logging

    try:
        paths = [Path(hf_hub_download(backbone.name, name, revision=backbone.revision)) for name in _FILES]
    # The hub's client raises errors of several unrelated families.
    except Exception as error:
        raise ModelError(
            f"The encoder {backbone.name} could not be downloaded from Hugging Face: {error}"
        ) from error
    hub_logging.set_verbosity_error()
    hub_logging.disable_progress_bar()
    tokenizer = Tokenizer.from_file(str(paths[0]))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    model = BertModel.from_pretrained(paths[0].parent, add_pooling_layer=False, use_safetensors=True)
    return tokenizer, model.eval().requires_grad_(False)
