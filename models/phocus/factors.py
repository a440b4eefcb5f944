"""What the encoders and the span model find in each mention (section 3.2), as numbers for section 3.3."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np

from models.phocus.context import SPAN_FROM, ContextModel
from models.phocus.encoder import Encoder
from models.phocus.function import sentence_text
from models.phocus.marking import OTHER, TARGET, Word, joined
from models.phocus.mentions import Mention
from models.phocus.span import ScoredSentence, score_words, span_text

_WE = r"\b(we|our|i|this (paper|work|study|article)|here)\b"
_TARGET = re.escape(TARGET)
_SOON = r"(\S+ ){0,12}"
_FAULT = (
    r"\b(fail|lack|suffer|limit(ed|ation)|drawback|shortcoming|disadvantage|weakness|unable|cannot|ignor|neglect"
    r"|overlook|flaw|incorrect|inaccura|inadequa|insufficien|unreliab|unrealistic|impractical|poor|problematic"
    r"|expensive|(do|does|did|is|are|was|were|could) not)"
)
_CUES = [
    re.compile(pattern)
    for pattern in (
        _WE,
        rf"{_WE} {_SOON}(exten[ds]|buil[dt]s? (up)?on|generali[sz]|improves? (up)?on)\S* {_SOON}{_TARGET}",
        rf"{_WE} {_SOON}(inspired|motivated|based on|adapt|modif|variant|follow|deriv)\S* {_SOON}{_TARGET}",
        rf"\b(inspired|motivated|building|following|extending|based) {_SOON}{_TARGET} {_SOON}{_WE}",
        rf"{_WE} {_SOON}(us(e|ed|ing)|employ\w*|adopt\w*|appl(y|ied)|utili[sz]\w*) {_SOON}{_TARGET}",
        rf"\b(was|were|is|are) {_SOON}(using|used|as (previously )?described|according to) {_SOON}{_TARGET}",
        r"\b(similar|consistent|compar|agree|in line|differ)",
        rf"\b(unlike|contrary to|in contrast (to|with)|outperform\w*|better than) {_SOON}{_TARGET}",
        rf"{_TARGET} {_SOON}(but|however)\b",
        rf"{_TARGET} {_SOON}{_FAULT}",
        rf"{_FAULT}\S* {_SOON}{_TARGET}",
        r"\b(success|effective|excellent|state-of-the-art|best|accurate|efficient|robust|influential|seminal)",
        r"\b(see|eg|e g|for example|such as)\b",
        rf"{_TARGET} {OTHER}",
        rf"^(\S+ ){{0,2}}{_TARGET}",
    )
]
_REPLY_CUES = [
    re.compile(pattern)
    for pattern in (r"^(\S+ ){0,3}(however|but|unfortunately|yet|although|while)\b", _FAULT, _WE, OTHER)
]
# Puts logits, whose spread is wide, and cues on a scale where one penalty suits both.
_LOGIT_SCALE = 0.25


@dataclass(frozen=True)
class TextModels:
    context: ContextModel
    span: lightgbm.Booster
    function: Encoder


@dataclass(frozen=True)
class Factors:
    context_a: str
    context_b: str
    span: str
    cit_word: int
    features: np.ndarray
    """The mention's row of `mention_features`."""


def find_factors(models: TextModels, mentions: Sequence[Mention]) -> list[Factors]:
    neighbours = models.context.walk(mentions)
    scored = score_words(models.span, mentions, neighbours)
    features = mention_features(models.function, [mention.sentence for mention in mentions], scored)
    factors = []
    for mention, around, words, row in zip(mentions, neighbours, scored, features, strict=True):
        before, after = (
            " ".join(mention.paragraph[i] for i in around.related(mention.sentence, step)) for step in (-1, 1)
        )
        cit_word = len(f"{before} {mention.text} {after}".split())
        factors.append(Factors(before, after, span_text(mention, words), cit_word, row))
    return factors


def classifier_features(models: TextModels, mentions: Sequence[Mention]) -> np.ndarray:
    """The features of `find_factors`, without the cost of the rest of the walk."""
    scored = score_words(models.span, mentions, models.context.look_ahead(mentions))
    return mention_features(models.function, [mention.sentence for mention in mentions], scored)


def mention_features(
    encoder: Encoder, citing: Sequence[int], scored: Sequence[Sequence[ScoredSentence]]
) -> np.ndarray:
    """A row for each mention, from its span alone: the tuned encoder's logits, and cue phrases.

    Of the citing sentence, only the words in the span are read. The next sentence, where a criticism often
    stands, is read too, and counts by the probability that it is in the span.
    """
    own: list[list[Word]] = []
    replies: list[list[Word]] = []
    weights = np.zeros((len(citing), 1))
    for row, (sentence, sentences) in enumerate(zip(citing, scored, strict=True)):
        at = {each.sentence: each for each in sentences}
        own.append(
            [w for w, p in zip(at[sentence].words, at[sentence].probabilities, strict=True) if p >= SPAN_FROM]
        )
        replies.append(at[sentence + 1].words[:40] if sentence + 1 in at else [])
        weights[row] = at[sentence + 1].probabilities.mean() if replies[-1] else 0
    reply_features = _read(encoder, [f"{joined(words)} {TARGET}" for words in replies], _REPLY_CUES)
    return np.hstack(
        [_read(encoder, [sentence_text(words) for words in own], _CUES), weights, weights * reply_features]
    )


def _read(encoder: Encoder, texts: Sequence[str], cues: Sequence[re.Pattern[str]]) -> np.ndarray:
    vectors = encoder.vectors(texts)
    logits = [encoder.logits(vectors, task) for task in encoder.heads]
    found = np.array([[bool(cue.search(text)) for cue in cues] for text in texts]).reshape(
        len(texts), len(cues)
    )
    return np.hstack([*(_LOGIT_SCALE * (each - each.mean(1, keepdims=True)) for each in logits), found])
