"""Fine-tunes RoBERTa on all tasks at once, by low-rank adapters (LoRA; Hu et al., 2021) and linear heads."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fieldrank.models.corpus import Ints
from fieldrank.models.device import best_device
from fieldrank.models.phocus.encoder import TASKS, Weights, columns
from fieldrank.models.phocus.examples import Example, take
from fieldrank.models.phocus.passages import PARTS, Tokens, passage, tokenized
from fieldrank.models.roberta.inference import tokenizer
from fieldrank.models.roberta.pretrained import MODEL, WIDTH, model_file

log = logging.getLogger(__name__)

LAYERS = 10
"""RoBERTa's top two serve its pretraining. Frozen, it classes citations no better with them."""
EPOCHS = 4
RANK = 16

_ADAPTER_RATE, _HEAD_RATE = 7e-4, 5e-4
_BATCH = 16
_BALANCE = 0.5
"""A class weighs its share of the visits to the power of minus this."""
_ROWS_WITH_STANCE, _ROWS_WITHOUT = 900, 50
"""An epoch visits at most this many rows of a kind, so that time goes to the rare and telling ones."""
_UNLABELLED = -100


def tune_encoder(examples: Sequence[Example], seed: int) -> Weights:
    """An example may have labels for any of `TASKS`. The caller's random state is left as it was."""
    on_gpu = best_device() == "cuda"
    with torch.random.fork_rng([torch.cuda.current_device()] if on_gpu else [], device_type="cuda"):
        torch.default_generator.manual_seed(seed)
        if on_gpu:
            torch.cuda.manual_seed(seed)
        return _tune(examples, np.random.default_rng(seed))


def _tune(examples: Sequence[Example], rng: np.random.Generator) -> Weights:
    epochs = [_epoch(examples, rng) for _ in range(EPOCHS)]
    tokens = tokenized(tokenizer(), [passage(example.mention, whole=True) for example in examples])
    lengths = np.array([len(each.ids) for each in tokens])
    batches = [batch for epoch in epochs for batch in _batches(epoch, lengths, rng)]
    labels = torch.tensor([_labels(example) for example in examples], device=best_device())
    visited = labels[np.concatenate(epochs)]
    counts = [
        torch.bincount(visited[:, task][visited[:, task] >= 0], minlength=classes) + 1.0
        for task, classes in enumerate(TASKS.values())
    ]
    class_weights = [count**-_BALANCE * count.sum() / (count ** (1 - _BALANCE)).sum() for count in counts]

    model = _AdaptedRoberta(
        take(tokens, epochs[0][:32]), torch.cat([(1 - _BALANCE) * c.log() for c in counts])
    )
    optimizer = torch.optim.AdamW(
        [{"params": list(model.adapters.values())}, {"params": [model.head, model.bias]}], fused=True
    )
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        for group, peak in zip(optimizer.param_groups, (_ADAPTER_RATE, _HEAD_RATE), strict=True):
            group["lr"] = peak * min(done / 0.06, (1 - done) / 0.94)
        logits = model.logits(take(tokens, batch))
        losses = [
            functional.cross_entropy(logits[:, columns(task)], truth, weights, reduction="sum")
            for task, truth, weights in zip(TASKS, labels[batch].T, class_weights, strict=True)
        ]
        optimizer.zero_grad()
        (torch.stack(losses).sum() / len(batch)).backward()
        nn.utils.clip_grad_norm_([*model.adapters.values(), model.head, model.bias], 1.0)
        optimizer.step()
        if step % 100 == 99:
            log.info("Fine-tuning %s: step %d of %d", MODEL, step + 1, len(batches))
    return model.weights()


class _AdaptedRoberta:
    """The frozen RoBERTa of transformers, which has gradients, with the parts that train."""

    def __init__(self, sample: Sequence[Tokens], bias: Tensor) -> None:
        self.device = best_device()
        self.roberta = _pretrained(self.device)
        # A few of RoBERTa's dimensions are huge, and would take up all of the heads' learning.
        states = torch.cat([self._states([each])[0] for each in sample])
        self.centre, self.spread = states.mean(0), 2 * states.std(0).clamp(min=states.std(0).median())
        self.head = nn.Parameter(torch.zeros(len(bias), PARTS * WIDTH, device=self.device))
        self.bias = nn.Parameter(bias)
        self.adapters: dict[str, nn.Parameter] = {}
        for name, layer in self.roberta.named_modules():
            if isinstance(layer, nn.Linear) and not name.endswith("key"):
                down = torch.randn(RANK, layer.in_features) / math.sqrt(layer.in_features)
                for side, start in ("down", down), ("up", torch.zeros(layer.out_features, RANK)):
                    self.adapters[f"{side}:{name}"] = nn.Parameter(start.to(self.device))
                layer.register_forward_hook(partial(self._adapted, name))

    def logits(self, rows: Sequence[Tokens]) -> Tensor:
        states = (self._states(rows) - self.centre) / self.spread
        pooling = _padded([torch.from_numpy(each.pooling.T) for each in rows], 0).to(self.device)
        parts = functional.dropout(pooling.mT @ states, 0.1)
        return functional.linear(parts.flatten(1), self.head, self.bias)

    def weights(self) -> Weights:
        tensors = {name: value.half() for name, value in self.adapters.items()}
        tensors |= {"centre": self.centre, "spread": self.spread, "head": self.head, "bias": self.bias}
        return {name: value.detach().cpu().numpy() for name, value in tensors.items()}

    def _states(self, rows: Sequence[Tokens]) -> Tensor:
        padding = self.roberta.config.pad_token_id
        ids = _padded([torch.tensor(each.ids) for each in rows], padding).to(self.device)
        return self.roberta(ids, attention_mask=ids != padding).last_hidden_state.float()

    def _adapted(self, name: str, _: nn.Module, given: tuple[Tensor], result: Tensor) -> Tensor:
        down, up = (self.adapters[f"{side}:{name}"].to(result.dtype) for side in ("down", "up"))
        return result.flatten(0, 1).addmm(given[0].flatten(0, 1) @ down.T, up.T).view(result.shape)


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    """Loading would draw a progress bar, and list the layers that are left out on purpose."""
    from transformers.utils import logging as output

    verbosity = output.get_verbosity()
    output.set_verbosity_error()
    hook = output.set_tqdm_hook(
        lambda bar, arguments, options: bar(*arguments, **options | {"disable": True})
    )
    try:
        yield
    finally:
        output.set_verbosity(verbosity)
        output.set_tqdm_hook(hook)


def _pretrained(device: str) -> Any:
    from transformers import RobertaModel

    model_file("config.json")
    folder = model_file("model.safetensors").parent
    with _quiet_transformers():
        model = RobertaModel.from_pretrained(folder, add_pooling_layer=False, num_hidden_layers=LAYERS)
    # Emulated, bfloat16 is slower than float32.
    has = torch.cpu.get_capabilities()
    dtype = (
        torch.bfloat16
        if device == "cpu" and (has.get("avx512_bf16") or has.get("amx_bf16"))
        else torch.float32
    )
    return model.eval().requires_grad_(False).to(device, dtype)


def _padded(rows: list[Tensor], value: int) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value)


def _labels(example: Example) -> list[int]:
    citing = example.mention.sentence
    sides = {"before": example.context.get(citing - 1), "after": example.context.get(citing + 1)}
    known = {**example.labels, **{side: int(label) for side, label in sides.items() if label is not None}}
    return [known.get(task, _UNLABELLED) for task in TASKS]


def _epoch(examples: Sequence[Example], rng: np.random.Generator) -> Ints:
    """Rows are of one kind if they have one stance or, lacking that, the same labels."""
    kinds = defaultdict(list)
    for row, example in enumerate(examples):
        stance = example.labels.get("stance")
        labels = frozenset(item for item in example.labels.items() if item[0] != "soft_function")
        kinds[(_ROWS_WITHOUT, labels) if stance is None else (_ROWS_WITH_STANCE, stance)].append(row)
    return rng.permutation([row for (most, _), rows in kinds.items() for row in rng.permutation(rows)[:most]])


def _batches(rows: Ints, lengths: Ints, rng: np.random.Generator) -> list[Ints]:
    """Batches of like length, in random order, so that little time goes to padding."""
    batches = []
    for pool in np.array_split(rows, math.ceil(len(rows) / (60 * _BATCH))):
        by_length = pool[np.argsort(lengths[pool], kind="stable")]
        batches += np.array_split(by_length, math.ceil(len(pool) / _BATCH))
    return take(batches, rng.permutation(len(batches)))
