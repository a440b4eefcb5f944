"""What the encoders and the span model find in each mention (section 3.2), as numbers for section 3.3."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import lightgbm
import numpy as np

from models.phocus.classifier import LOGIT_SCALE, WINDOW_COLUMNS
from models.phocus.context import SPAN_FROM, ContextModel
from models.phocus.encoder import Encoder
from models.phocus.function import FAULT, neighbour_text, sentence_text
from models.phocus.marking import OTHER, TARGET, Word
from models.phocus.mentions import Mention
from models.phocus.span import ScoredSentence, score_words, span_text
from models.phocus.window import window_text

_WE = r"\b(we|our|i|this (paper|work|study|article)|here)\b"
_TARGET = re.escape(TARGET)
_SOON = r"(\S+ ){0,12}"
_FAULT = FAULT.pattern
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
_REFERS_BACK = (
    r"\b(their|(this|these|such) (\S+ )?(approach|method|model|algorithm|system|technique|work|stud))"
)
_REPLY_CUES = [
    re.compile(pattern)
    for pattern in (
        r"^(\S+ ){0,3}(however|but|unfortunately|yet|although|while)\b",
        _FAULT,
        _REFERS_BACK,
        rf"{_REFERS_BACK}\S* {_SOON}{_FAULT}",
        _WE,
        OTHER,
    )
]
_CONTRASTS = {";", "but", "whereas", "while", "although", "though"}


@dataclass(frozen=True)
class TextModels:
    context: ContextModel
    span: lightgbm.Booster
    window: Encoder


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
    features = mention_features(models, [mention.sentence for mention in mentions], scored)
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


def mention_features(
    models: TextModels, citing: Sequence[int], scored: Sequence[Sequence[ScoredSentence]]
) -> np.ndarray:
    """A row for each mention, from its span: the logits of the two tuned encoders, and cue phrases.

    Of the citing sentence, only the words in the span are read. The next sentence, where a criticism often
    stands, is read with it, and again alone, where it counts by the probability that it is in the span.
    """
    own: list[list[Word]] = []
    replies: list[list[Word]] = []
    weights = np.zeros((len(citing), 1))
    for row, (sentence, sentences) in enumerate(zip(citing, scored, strict=True)):
        at = {each.sentence: each for each in sentences}
        own.append(_about_target(at[sentence]))
        replies.append(at[sentence + 1].words[:40] if sentence + 1 in at else [])
        weights[row] = at[sentence + 1].probabilities.mean() if replies[-1] else 0
    encoder = models.context.encoder
    windows = models.window.logits([window_text(*pair) for pair in zip(own, replies, strict=True)])
    return np.hstack(
        [
            LOGIT_SCALE * windows[:, :WINDOW_COLUMNS],
            _read(encoder, [sentence_text(words) for words in own], _CUES),
            weights,
            weights * _read(encoder, [neighbour_text(words) for words in replies], _REPLY_CUES),
        ]
    )


def _about_target(sentence: ScoredSentence) -> list[Word]:
    """The span, less any contrasting clause about another citation, which a span keeps as background."""
    clauses: list[list[Word]] = [[]]
    for word in compress(sentence.words, sentence.probabilities >= SPAN_FROM):
        if word.text in _CONTRASTS:
            clauses.append([])
        clauses[-1].append(word)
    cited = [{word.text for word in clause} & {TARGET, OTHER} for clause in clauses]
    return [word for clause, own in zip(clauses, cited, strict=True) if own != {OTHER} for word in clause]


def _read(encoder: Encoder, texts: Sequence[str], cues: Sequence[re.Pattern[str]]) -> np.ndarray:
    found = [[bool(cue.search(text)) for cue in cues] for text in texts]
    return np.hstack([LOGIT_SCALE * encoder.logits(texts), found])
