"""RoBERTa with the adapters and heads that `fine_tuning` makes: from a passage to the logits of each task."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fieldrank.models.corpus import Floats
from fieldrank.models.phocus.passages import Passage, tokenized

if TYPE_CHECKING:
    from fieldrank.models.roberta.inference import Roberta

Weights = dict[str, np.ndarray]

TASKS = {
    "class": 4,
    "polarity": 3,
    "before": 2,
    "after": 2,
    "stance": 7,
    "function": 6,
    "soft_function": 7,
    "intent": 3,
    "sentiment": 3,
}
"""Each task's number of classes, in the order of the logits. `before` and `after` ask whether that
neighbour is context. The last five are the tuning sets' own schemes."""

_MOST_CACHED = 100_000


def columns(task: str) -> slice:
    """Where a task's logits stand."""
    start = sum(list(TASKS.values())[: list(TASKS).index(task)])
    return slice(start, start + TASKS[task])


class Encoder:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._logits: dict[Passage, Floats] = {}

    @cached_property
    def roberta(self) -> "Roberta":
        """It takes seconds to load, and a quick reading does without it."""
        from fieldrank.models.roberta.inference import Roberta

        names = [name.removeprefix("up:") for name in self.weights if name.startswith("up:")]
        adapters = {name: (self.weights[f"up:{name}"], self.weights[f"down:{name}"]) for name in names}
        layers = {name.split(".")[2] for name in names}
        return Roberta(layers=len(layers), adapters=adapters)

    def logits(self, passages: Sequence[Passage]) -> Floats:
        """A row for each passage, which depends on no other: every task's logits, each less their mean.

        A passage is asked for to find its context and again for its class, so recent answers are kept.
        """
        if len(self._logits) > _MOST_CACHED:
            self._logits.clear()
        new = [each for each in dict.fromkeys(passages) if each not in self._logits]
        tokens = tokenized(self.roberta.tokenizer, new)
        centre, spread, head, bias = (self.weights[name] for name in ("centre", "spread", "head", "bias"))
        for row, states in self.roberta.read([each.ids for each in tokens]):
            # BLAS's threads would fight torch's for the cores, so these small products go without it.
            parts = np.einsum("pt,tw->pw", tokens[row].pooling, (states - centre) / spread)
            logits = np.einsum("cw,w->c", head, parts.ravel()) + bias
            for task in TASKS:
                logits[columns(task)] -= logits[columns(task)].mean()
            self._logits[new[row]] = logits
        return np.array([self._logits[each] for each in passages]).reshape(len(passages), len(bias))
