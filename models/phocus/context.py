"""Which sentences around a citation speak of it: a sentence-pair classifier, applied outward (section 3.2).

The tuned encoder reads the citing sentence together with its neighbours, one on each side, so that one
reading serves two pairs. Logistic regression on its logits and on cue words answers two questions. Is the
neighbour needed to judge the citation (`context`)? Is it in the citation span (`span`), which is wider?
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fieldrank.models.phocus.encoder import Encoder, columns
from fieldrank.models.phocus.examples import Example, folds
from fieldrank.models.phocus.marking import OTHER, TARGET, Word, citing_words, joined, neighbour_words
from fieldrank.models.phocus.mentions import Mention
from fieldrank.models.phocus.passages import is_read, passage

SPAN_FROM = 0.38
"""Half the span's F1, which is the best cut for calibrated probabilities (Lipton et al., 2014)."""
SPAN_REACH = 2
"""The span holds no sentence farther than this from the citing one."""

Pair = tuple[Mention, int]
"""A mention, and another sentence of its paragraph."""

_CUES = [
    re.compile(pattern)
    for pattern in (
        r"\b(we|our|us|i|my)\b",
        r"\b(they|their|he|his|she|her|the authors?)\b",
        r"^(\S+ ){0,3}(they|their|he|his|she|her|the authors?)\b",
        r"^(\S+ ){0,2}(this|these|such|it|its|both)\b",
        r"\b(this|these|that|such|their|the) (\S+ )?"
        r"(approach|method|model|algorithm|system|technique|work|stud)",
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
    """What the walk from one mention found."""

    related: list[int]
    """The unbroken runs of related sentences on both sides."""
    span: dict[int, float]
    """For each sentence within reach, the probability that it is in the span."""

    def text(self, mention: Mention, step: int) -> str:
        """context_a (`step` -1) or context_b (1)."""
        return " ".join(
            mention.paragraph[i] for i in sorted(self.related) if (i - mention.sentence) * step > 0
        )

    def cit_word(self, mention: Mention) -> int:
        return len(f"{self.text(mention, -1)} {mention.text} {self.text(mention, 1)}".split())


@dataclass(frozen=True)
class ContextModel:
    encoder: Encoder
    context_weights: np.ndarray
    span_weights: np.ndarray
    """In both, the last is the bias."""
    related_from: float

    def walk(self, mentions: Sequence[Mention]) -> list[Neighbours]:
        """Goes outward from each mention until a sentence is irrelevant or the paragraph ends."""
        found = [Neighbours([], {}) for _ in mentions]
        front = [(row, step, True) for row in range(len(mentions)) for step in (-1, 1)]
        distance = 1
        while front:
            reached = [
                (row, step, unbroken, at)
                for row, step, unbroken in front
                if 0 <= (at := mentions[row].sentence + step * distance) < len(mentions[row].paragraph)
            ]
            context, span = self.probabilities([(mentions[row], at) for row, _, _, at in reached])
            front = []
            for (row, step, unbroken, at), in_context, in_span in zip(reached, context, span, strict=True):
                if related := unbroken and in_context >= self.related_from:
                    found[row].related.append(at)
                if distance <= SPAN_REACH:
                    found[row].span[at] = in_span
                if related or (in_span >= SPAN_FROM and distance < SPAN_REACH):
                    front.append((row, step, related))
            distance += 1
        return found

    def probabilities(self, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
        if not pairs:
            return np.zeros(0), np.zeros(0)
        rows = _pair_rows(self.encoder, pairs)
        return _predict(self.context_weights, rows), _predict(self.span_weights, rows)


def fit_context(encoder: Encoder, examples: Sequence[Example]) -> tuple[np.ndarray, float]:
    """The weights, and the threshold with the best F1 in cross-validation within these examples."""
    pairs = [(example, sentence) for example in examples for sentence in example.context]
    rows = _pair_rows(encoder, [(example.mention, sentence) for example, sentence in pairs])
    labels = np.array([example.context[sentence] for example, sentence in pairs])
    inner = folds([example.group for example, _ in pairs])
    held_out = np.zeros(len(rows))
    for fold in np.unique(inner):
        held_out[inner == fold] = _predict(
            _fit(rows[inner != fold], labels[inner != fold]), rows[inner == fold]
        )
    order = np.argsort(-held_out)
    f1 = 2 * np.cumsum(labels[order]) / (np.arange(1, len(order) + 1) + labels.sum())
    return _fit(rows, labels), float(held_out[order[f1.argmax()]])


def fit_span_sentences(encoder: Encoder, examples: Sequence[Example]) -> np.ndarray:
    """A sentence counts as in the span if most of its tokens are."""
    pairs, labels = [], []
    for example in examples:
        inside = defaultdict(list)
        for sentence, _, _, label in example.tokens:
            inside[sentence].append(label)
        for sentence, own in inside.items():
            if 0 < abs(sentence - example.mention.sentence) <= SPAN_REACH:
                pairs.append((example.mention, sentence))
                labels.append(np.mean(own) >= 0.5)
    return _fit(_pair_rows(encoder, pairs), np.array(labels))


def _predict(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return expit(rows @ weights[:-1] + weights[-1])


def _fit(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    centre, spread = rows.mean(0), rows.std(0) + 0.05
    # The verdict and the place matter most, and are held back least.
    spread[:5] /= 5
    fitted = LogisticRegression(C=0.003).fit((rows - centre) / spread, labels)
    weights = fitted.coef_[0] / spread
    return np.append(weights, fitted.intercept_[0] - centre @ weights)


def _pair_rows(encoder: Encoder, pairs: Sequence[Pair]) -> np.ndarray:
    """The encoder's verdict on the pair, its place, and the other features.

    Those stand twice: for every neighbour, and for the next sentence alone. A neighbour that is not read has
    no verdict, and the logits of the mention's own passage.
    """
    cues = np.array([pair_features(*pair) for pair in pairs], float)
    read = np.array([[is_read(*pair)] for pair in pairs])
    distances = np.where(read, abs(cues[:, :1]), 1).astype(int).ravel()
    logits = encoder.logits([passage(pair[0], far) for pair, far in zip(pairs, distances, strict=True)])
    offsets, features = cues[:, :1], np.hstack([np.log1p(cues[:, 1:]), logits])
    verdicts = np.where(offsets < 0, *(logits[:, columns(side)][:, 1:] for side in ("before", "after")))
    places = [offsets < 0, abs(offsets) > 1, offsets == 1, read]
    return np.hstack([read * verdicts, *places, features, (offsets == 1) * features])


def pair_features(mention: Mention, sentence: int) -> list[float]:
    """The neighbour's offset, and then counts and cue words, none of them negative."""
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
