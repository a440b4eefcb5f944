"""Which sentences around a citation speak of it: a sentence-pair classifier, applied outward (section 3.2).

One encoder answers two questions about a pair. Is the neighbour needed to judge the citation (`context`)?
Is it part of the citation span (`span`), which is the wider of the two?
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np
from scipy.special import expit

from models.phocus.encoder import Backbone, Encoder, Weights, fine_tune
from models.phocus.examples import Example
from models.phocus.marking import OTHER, TARGET, Word, around_target, citing_words, joined, neighbour_words
from models.phocus.mentions import Mention
from models.phocus.trees import boost, margins

BACKBONE = Backbone(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", adapted_layers=4
)
RELATED_FROM = 0.3
SPAN_FROM = 0.38
"""Half the F1 aimed at, which is the best cut for calibrated probabilities (Lipton et al., 2014)."""

_SPAN_REACH = 2
_EPOCHS = 2
_NEGATIVES_SHOWN = 0.35
_CUES = [
    re.compile(pattern)
    for pattern in (
        r"\b(we|our|us|i|my)\b",
        r"\b(they|their|he|his|she|her|the authors?)\b",
        r"^(\S+ ){0,3}(they|their|he|his|she|her|the authors?)\b",
        r"^(\S+ ){0,2}(this|these|such|it|its|both)\b",
        r"\b(this|these|that|such|their|the) (\S+ )?(approach|method|model|algorithm|system|technique|work|stud)",
        r"^(however|but|unfortunately|although|while|yet|nevertheless|despite|in contrast|unlike)\b",
        r"\b(not|no|cannot|only|fail|lack|limit|problem|drawback|suffer)",
        r"^(for (example|instance)|specifically|in particular|thus|therefore|hence)\b",
        r"\b(table|figure|fig|section|appendix)\b",
        r"\b(also|another|other|similarly|finally|second|recently)\b",
        r"^the\b",
        r"\b(propos|introduc|present|describ|develop|show|found|report)",
        r"\b(use|used|using|follow|following|adopt|based)\b",
        r"^\d",
    )
]


@dataclass(frozen=True)
class Neighbours:
    """The probabilities of the sentences that the walk from one mention reached, by sentence."""

    context: dict[int, float]
    span: dict[int, float]

    def related(self, sentence: int, step: int) -> list[int]:
        """The unbroken run of related sentences before (`step` -1) or after (1) a sentence, in order."""
        run: list[int] = []
        while self.context.get(sentence := sentence + step, 0) >= RELATED_FROM:
            run.append(sentence)
        return sorted(run)


@dataclass(frozen=True)
class ContextModel:
    encoder: Encoder
    trees: lightgbm.Booster

    def walk(self, mentions: Sequence[Mention]) -> list[Neighbours]:
        """Goes outward from each mention until a sentence is irrelevant or the paragraph ends."""
        found = [Neighbours({}, {}) for _ in mentions]
        front = [(row, mention.sentence, step) for row, mention in enumerate(mentions) for step in (-1, 1)]
        while front := [
            (r, at + step, step) for r, at, step in front if 0 <= at + step < len(mentions[r].paragraph)
        ]:
            context, span = self.probabilities([(mentions[row], at) for row, at, _ in front])
            onward = []
            for (row, at, step), in_context, in_span in zip(front, context, span, strict=True):
                citing = mentions[row].sentence
                found[row].context[at], found[row].span[at] = in_context, in_span
                if at in found[row].related(citing, step) or (
                    in_span >= SPAN_FROM and abs(at - citing) < _SPAN_REACH
                ):
                    onward.append((row, at, step))
            front = onward
        return found

    def look_ahead(self, mentions: Sequence[Mention]) -> list[Neighbours]:
        """The walk's first step forward, which is all that the classifier needs of it."""
        found = [Neighbours({}, {}) for _ in mentions]
        rows = [row for row, mention in enumerate(mentions) if mention.sentence + 1 < len(mention.paragraph)]
        pairs = [(mentions[row], mentions[row].sentence + 1) for row in rows]
        for row, (_, at), in_context, in_span in zip(rows, pairs, *self.probabilities(pairs), strict=True):
            found[row].context[at], found[row].span[at] = in_context, in_span
        return found

    def probabilities(self, pairs: Sequence[tuple[Mention, int]]) -> tuple[np.ndarray, np.ndarray]:
        """For context, the encoder's logit is averaged with that of trees over cue words and position."""
        vectors = self.encoder.vectors([_pair_text(*pair) for pair in pairs])
        context, span = (self.encoder.logits(vectors, task) @ [-1, 1] for task in ("context", "span"))
        cues = margins(self.trees, [pair_features(*pair) for pair in pairs])
        return expit((context + np.log(_NEGATIVES_SHOWN) + cues) / 2), expit(span)


def tune_pair_encoder(examples: Sequence[Example], seed: int) -> Weights:
    """Nine neighbours in ten are not context, so an epoch shows a sample of those."""
    rng = np.random.default_rng(seed)
    labelled = {}
    for example in examples:
        for sentence, related in example.context.items():
            labelled[_pair_text(example.mention, sentence)] = {"context": int(related)}
        inside = defaultdict(list)
        for sentence, _, _, label in example.tokens:
            inside[sentence].append(label)
        for sentence, labels in inside.items():
            if 0 < abs(sentence - example.mention.sentence) <= _SPAN_REACH:
                labelled[_pair_text(example.mention, sentence)] = {"span": int(np.mean(labels) >= 0.5)}
    shown = np.array([_NEGATIVES_SHOWN if label == {"context": 0} else 1 for label in labelled.values()])
    epochs = [np.flatnonzero(rng.random(len(shown)) < shown).tolist() for _ in range(_EPOCHS)]
    return fine_tune(BACKBONE, list(labelled), list(labelled.values()), epochs, balance=0, seed=seed)


def fit_context_trees(examples: Sequence[Example]) -> lightgbm.Booster:
    rows = [(example.mention, *labelled) for example in examples for labelled in example.context.items()]
    features = np.array([pair_features(mention, sentence) for mention, sentence, _ in rows])
    return boost(features, np.array([label for _, _, label in rows]), 150, num_leaves=6, min_data_in_leaf=30)


def pair_features(mention: Mention, sentence: int) -> list[float]:
    citing = citing_words(mention)
    neighbour = citing if sentence == mention.sentence else neighbour_words(mention, sentence)
    offset = sentence - mention.sentence
    between = neighbour if abs(offset) < 2 else neighbour_words(mention, sentence - int(np.sign(offset)))
    texts = [word.text for word in citing]
    place = texts.index(TARGET)
    shared = len(_stems(citing) & _stems(neighbour))
    return [
        offset,
        place,
        len(texts) - place,
        texts[place + 1 : place + 2] == [OTHER],
        shared,
        shared / (1 + len(_stems(neighbour))),
        *(value for words in (citing, neighbour, between) for value in _sentence_features(joined(words))),
    ]


def _sentence_features(text: str) -> list[float]:
    return [
        text.count(" "),
        text.count(OTHER),
        text.count(TARGET),
        *(bool(cue.search(text)) for cue in _CUES),
    ]


def _stems(words: list[Word]) -> set[str]:
    return {word.text[:6] for word in words if len(word.text) > 4 and word.text != TARGET}


def _pair_text(mention: Mention, sentence: int) -> tuple[str, str]:
    offset = sentence - mention.sentence
    side = ("before", "earlier") if offset < 0 else ("after", "later")
    neighbour = joined(neighbour_words(mention, sentence)[:30])
    return f"{side[abs(offset) > 1]} : {neighbour}", joined(around_target(citing_words(mention), 30))
