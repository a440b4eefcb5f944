"""The citation span: the words of a paragraph that speak of one cited work (section 4.3).

Boosted trees score each word by its place among the sentence's segments and citations. Outside the citing
sentence, their logit is averaged with the sentence-pair classifier's. No parser is needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from fieldrank.models.phocus.context import SPAN_FROM, SPAN_REACH, Neighbours, pair_features
from fieldrank.models.phocus.examples import Example
from fieldrank.models.phocus.marking import OTHER, TARGET, Word, citing_words, neighbour_words
from fieldrank.models.phocus.mentions import Mention
from fieldrank.models.phocus.trees import Trees, boost

_BREAKS = (
    {","},
    {";", ":"},
    {"and", "or"},
    {"but", "while", "whereas", "although", "though", "however", "unlike"},
    {"which", "that", "who", "where"},
    {"we", "our"},
    {OTHER},
)


@dataclass(frozen=True)
class ScoredSentence:
    sentence: int
    words: list[Word]
    probabilities: np.ndarray


def score_words(
    trees: Trees, mentions: Sequence[Mention], neighbours: Sequence[Neighbours]
) -> list[list[ScoredSentence]]:
    """For each mention, the words of its sentence and of those that the walk outward reached."""
    sentences = [
        (row, sentence, *_word_features(mention, sentence))
        for row, (mention, around) in enumerate(zip(mentions, neighbours, strict=True))
        for sentence in sorted([mention.sentence, *around.span])
    ]
    features = [rows for *_, rows in sentences]
    margins = np.split(trees.margins(np.vstack(features)), np.cumsum(list(map(len, features)))[:-1])
    scored: list[list[ScoredSentence]] = [[] for _ in mentions]
    for (row, sentence, words, _), logits in zip(sentences, margins, strict=True):
        if sentence == mentions[row].sentence:
            logits[[word.text == TARGET for word in words]] = np.inf
        elif words:
            logits[:] = (logits.mean() + logit(neighbours[row].span[sentence])) / 2
        scored[row].append(ScoredSentence(sentence, words, expit(logits)))
    return scored


def span_text(mention: Mention, scored: Sequence[ScoredSentence]) -> str:
    """The span as printed in the paper, with an ellipsis for each gap."""
    parts: list[str] = []
    unbroken = False
    for sentence in scored:
        text = mention.paragraph[sentence.sentence]
        inside = sentence.probabilities >= SPAN_FROM
        edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
        for first, after in zip(edges[::2], edges[1::2], strict=True):
            if parts and not (unbroken and first == 0):
                parts.append("…")
            start = text.rfind(" ", 0, sentence.words[first].start) + 1 if first else 0
            end = text.find(" ", sentence.words[after - 1].end) if after < len(inside) else -1
            parts.append(text[start : end if end >= 0 else None])
        unbroken = bool(inside[-1:].any())
    return " ".join(parts)


def token_predictions(example: Example, scored: Sequence[ScoredSentence]) -> list[bool]:
    """The prediction for each of a labelled set's own tokens, from the word that holds or follows it."""
    by_sentence = {s.sentence: ([word.end for word in s.words], s.probabilities) for s in scored if s.words}
    predictions = []
    for sentence, start, _, _ in example.tokens:
        ends, probabilities = by_sentence.get(sentence, ([0], np.zeros(1)))
        predictions.append(bool(probabilities[_word_at(ends, start)] >= SPAN_FROM))
    return predictions


def fit_span_trees(examples: Sequence[Example]) -> Trees:
    features, labels = [], []
    for example in examples:
        mention = example.mention
        first, last = mention.sentence - SPAN_REACH, mention.sentence + SPAN_REACH
        for sentence in range(max(first, 0), min(last + 1, len(mention.paragraph))):
            words, rows = _word_features(mention, sentence)
            tokens = [token for token in example.tokens if token[0] == sentence]
            ends = [token[2] for token in tokens]
            features.append(rows)
            labels += [tokens[_word_at(ends, word.start)][3] for word in words]
    # The words of one sentence share most features, so a leaf has to span many sentences.
    return boost(
        np.vstack(features), np.array(labels), 150, num_leaves=12, min_data_in_leaf=600, extra_trees=True
    )


def _word_at(ends: list[int], position: int) -> int:
    return min(int(np.searchsorted(ends, position, "right")), len(ends) - 1)


def _word_features(mention: Mention, sentence: int) -> tuple[list[Word], np.ndarray]:
    """A neighbour's words are measured from the end of it that is nearer to the target."""
    own = sentence == mention.sentence
    words = citing_words(mention) if own else neighbour_words(mention, sentence)
    texts = [word.text for word in words]
    place = texts.index(TARGET) if own else (0 if sentence > mention.sentence else len(words) - 1)
    if own and texts[place + 1 : place + 2] == [OTHER]:
        texts[place + 1] = TARGET
    index = np.arange(len(words))
    columns = [index - place]
    for kind in _BREAKS:
        marks = np.array([text in kind for text in texts], bool)
        passed = np.cumsum(marks)
        columns.append(np.abs(passed - passed[place]) if words else passed)
    places = np.array([-1000, *(i for i, text in enumerate(texts) if text == OTHER), len(words) + 1000])
    following = np.searchsorted(places, index)
    columns += [places[following] - index, index - places[following - 1]]
    columns.append(np.abs(index - place) - np.minimum(columns[-1], columns[-2]))
    shared = [
        *pair_features(mention, sentence),
        sentence,
        len(mention.paragraph) - sentence,
        len(mention.paragraph),
    ]
    return words, np.column_stack([*columns, np.tile(shared, (len(words), 1))]).astype(np.float32)
