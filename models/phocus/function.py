"""The encoder that reads a citing sentence, tuned on several sets' labels of citation function at once."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from models.phocus.encoder import Backbone, Weights, fine_tune
from models.phocus.examples import Example
from models.phocus.marking import OTHER, TARGET, Word, around_target, citing_words, joined

BACKBONE = Backbone(
    "intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", adapted_layers=9, learning_rate=1.2e-3
)

FAULT = re.compile(
    r"\b(fail|lack|suffer|limit(ed|ation)|drawback|shortcoming|disadvantage|weakness|unable|cannot|ignor|neglect"
    r"|overlook|flaw|incorrect|inaccura|inadequa|insufficien|unreliab|unrealistic|impractical|poor|problematic"
    r"|expensive|(do|does|did|is|are|was|were|could) not)"
)

_EPOCHS = 3
# An epoch visits at most this many rows of a class, so that time goes to the rare and telling ones.
_ROWS_PER_CLASS = {"intent": 250, "purpose": 200, "function": 550, "polarity": 700}
_CONTRASTS = 250


def sentence_text(words: list[Word]) -> str:
    return joined(around_target(words, 60))


def neighbour_text(words: list[Word]) -> str:
    """A neighbouring sentence is read as though it ended by citing the target."""
    return f"{joined(words[:40])} {TARGET}"


def tune_function_encoder(examples: Sequence[Example], seed: int) -> Weights:
    rng = np.random.default_rng(seed)
    texts = [sentence_text(citing_words(example.mention)) for example in examples]
    labels = [example.labels for example in examples]
    classes = defaultdict(list)
    for row, label in enumerate(labels):
        task = next(task for task in _ROWS_PER_CLASS if task in label)
        # Bad news about the world is easily taken for criticism, so such rows form a class of their own.
        classes[task, label[task], task == "intent" and bool(FAULT.search(texts[row])), len(label)].append(
            row
        )
    short = [
        [
            row
            for key, rows in classes.items()
            if key[:2] == ("polarity", value)
            for row in rows
            if texts[row].count(" ") < 28
        ]
        for value in range(3)
    ]

    epochs = []
    for _ in range(_EPOCHS):
        epoch = [
            row
            for (task, *_), rows in classes.items()
            for row in rng.permutation(rows)[: _ROWS_PER_CLASS[task]]
        ]
        for _ in range(_CONTRASTS if all(short) else 0):
            own, other = rng.choice(3, 2, replace=False)
            epoch.append(len(texts))
            texts.append(_contrast(texts[rng.choice(short[own])], texts[rng.choice(short[other])], rng))
            labels.append({"polarity": int(own)})
        epochs.append(epoch)
    return fine_tune(BACKBONE, texts, labels, epochs, balance=0.5, seed=seed)


def _contrast(own: str, other: str, rng: np.random.Generator) -> str:
    """Two sentences of unlike sentiment as one, which teaches the encoder to judge the target alone."""
    clauses = [own, other.replace(f"{TARGET} {OTHER}", TARGET).replace(TARGET, OTHER)]
    return str(rng.choice([" , whereas ", " , while ", " , but ", " ; ", " , and "])).join(
        rng.permutation(clauses)
    )
