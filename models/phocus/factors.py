"""What the encoder and the span model find in each mention (section 3.2), as numbers for section 3.3."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.special import softmax

from fieldrank.models.phocus.bands import EXTENDS, NEGATIVE
from fieldrank.models.phocus.classifier import LOGIT_SCALE
from fieldrank.models.phocus.context import SPAN_FROM, ContextModel
from fieldrank.models.phocus.encoder import Encoder, columns
from fieldrank.models.phocus.marking import OTHER, TARGET, Word
from fieldrank.models.phocus.mentions import Mention
from fieldrank.models.phocus.passages import passage
from fieldrank.models.phocus.span import ScoredSentence, score_words, span_text
from fieldrank.models.phocus.trees import Trees

_CONTRASTS = {";", "but", "whereas", "while", "although", "though"}
_READ_AGAIN_FROM = 0.1


@dataclass(frozen=True)
class TextModels:
    context: ContextModel
    span: Trees


@dataclass(frozen=True)
class Factors:
    context_a: str
    context_b: str
    span: str
    cit_word: int
    features: np.ndarray
    """The encoder's logits for the span's words in the citing sentence, read between its neighbours."""


def find_factors(models: TextModels, mentions: Sequence[Mention]) -> list[Factors]:
    neighbours = models.context.walk(mentions)
    scored = score_words(models.span, mentions, neighbours)
    citing = [
        _about_target(next(each for each in own if each.sentence == mention.sentence))
        for mention, own in zip(mentions, scored, strict=True)
    ]
    features = LOGIT_SCALE * _logits(models.context.encoder, mentions, citing)
    return [
        Factors(
            around.text(mention, -1),
            around.text(mention, 1),
            span_text(mention, words),
            around.cit_word(mention),
            row,
        )
        for mention, around, words, row in zip(mentions, neighbours, scored, features, strict=True)
    ]


def classifier_features(models: TextModels, mentions: Sequence[Mention]) -> np.ndarray:
    return np.array([factors.features for factors in find_factors(models, mentions)])


def _logits(encoder: Encoder, mentions: Sequence[Mention], citing: Sequence[list[Word]]) -> np.ndarray:
    """What may be a fault or an extension is read again, with both neighbours whatever they hold."""
    logits = encoder.logits([passage(mention, 1, own) for mention, own in zip(mentions, citing, strict=True)])
    rare = softmax(logits[:, columns("class")], 1)[:, [NEGATIVE, EXTENDS]].sum(1)
    again = np.flatnonzero(rare > _READ_AGAIN_FROM).tolist()
    logits[again] = encoder.logits([passage(mentions[row], 1, citing[row], whole=True) for row in again])
    return logits


def _about_target(sentence: ScoredSentence) -> list[Word]:
    """The span, less any contrasting clause about another citation, which a span keeps as background."""
    clauses: list[list[Word]] = [[]]
    for word in compress(sentence.words, sentence.probabilities >= SPAN_FROM):
        if word.text in _CONTRASTS:
            clauses.append([])
        clauses[-1].append(word)
    cited = [{word.text for word in clause} & {TARGET, OTHER} for clause in clauses]
    return [word for clause, own in zip(clauses, cited, strict=True) if own != {OTHER} for word in clause]
