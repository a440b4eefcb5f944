"""The encoder tuned a second time, to judge a citing sentence together with the next one.

A criticism often stands in the next sentence, and only a joint reading can tell whom it is aimed at.
"""

from collections.abc import Sequence
from dataclasses import replace

from models.phocus.classifier import taught_class
from models.phocus.encoder import Encoder, fine_tune
from models.phocus.examples import Example, distinct, take
from models.phocus.function import BACKBONE
from models.phocus.marking import Word, around_target, citing_words, joined, neighbour_words

_EPOCHS = 3


def window_text(citing: list[Word], following: list[Word]) -> str:
    return f"{joined(around_target(citing, 45))} [SEP] {joined(following[:30])}"


def tune_window_encoder(base: Encoder, examples: Sequence[Example], seed: int) -> Encoder:
    """Its first logits are the four classes and the three polarities. Two more tasks only help it learn."""
    texts, labels = [], []
    for example in take(examples, distinct(examples)):
        following = example.mention.sentence + 1
        texts.append(window_text(citing_words(example.mention), neighbour_words(example.mention, following)))
        labels.append(
            {
                "class": taught_class(example),
                "polarity": example.labels["polarity"],
                "purpose": example.labels["umich_purpose"],
                "reply": int(example.context[following]),
            }
        )
    backbone = replace(BACKBONE, learning_rate=1e-3)
    epochs = [range(len(texts))] * _EPOCHS
    weights = fine_tune(backbone, texts, labels, epochs, balance=0.65, seed=seed, base=base.weights)
    return Encoder(backbone, weights, base=base.weights)
