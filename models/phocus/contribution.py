"""What a cited work gave the citing paper: its class, score and local factor (section 3.3)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from fieldrank.models.phocus.bands import EXTENDS, NEGATIVE, RELATED, USES, local_factor
from fieldrank.models.phocus.classifier import Classifier, faults
from fieldrank.models.phocus.criticism import CONTESTED_FROM, NEGATIVE_FROM, criticism
from fieldrank.models.phocus.factors import Factors, TextModels, find_factors
from fieldrank.models.phocus.marking import works_cited
from fieldrank.models.phocus.mentions import CitedWork, Mention, MentionReading, Reading
from fieldrank.models.phocus.quick import quick_readings
from fieldrank.models.phocus.ranker import Ranker, ranking_features
from fieldrank.models.phocus.trained import load_models
from fieldrank.models.phocus.versions import model_version

Item = TypeVar("Item")

UNMENTIONED = Reading(RELATED, 0.25, local_factor(RELATED, 0.25))
"""A work that is listed and never cited in the text: related, and low in that band."""

_USES_FROM, _EXTENDS_FROM = 0.8, 0.93
"""The scores from which a work has these classes, whatever its single mentions say."""
_MOST_WORKS = {USES: 4, EXTENDS: 2}
"""A sentence that cites more works than this cannot give one of them the class by itself."""
_OBJECTION_FROM = 0.1
_MENTIONS_AT_ONCE = 2000


def read_citations(
    works: Sequence[CitedWork], models: Path | None = None, *, quick: bool = False
) -> list[Reading]:
    """A reading of each work, which depends on no other work. `models` is a folder from `fieldrank train`.

    The first call that has a mention to read fetches the encoder from the model hub, unless it is `quick`.
    """
    version = model_version(models, quick=quick)
    readings = iter(_read([work for work in works if work.mentions], models, quick))
    return [
        replace(next(readings) if work.mentions else UNMENTIONED, model_version=version) for work in works
    ]


def _read(works: Sequence[CitedWork], folder: Path | None, quick: bool) -> list[Reading]:
    if not works:
        return []
    models = load_models(folder)
    if quick:
        mentions = by_work(works, quick_readings(models.words, all_mentions(works)))
    else:
        mentions = [mention_readings(models.classifier, own) for own in factors_by_work(models.text, works)]
    return read_works(models.ranker, works, mentions)


def all_mentions(works: Iterable[CitedWork]) -> list[Mention]:
    return [mention for work in works for mention in work.mentions]


def by_work(works: Sequence[CitedWork], of_mentions: Iterable[Item]) -> list[list[Item]]:
    rest = iter(of_mentions)
    return [list(islice(rest, len(work.mentions))) for work in works]


def factors_by_work(models: TextModels, works: Sequence[CitedWork]) -> list[list[Factors]]:
    def found(mentions: list[Mention]) -> Iterator[Factors]:
        for first in range(0, len(mentions), _MENTIONS_AT_ONCE):
            yield from find_factors(models, mentions[first : first + _MENTIONS_AT_ONCE])

    return by_work(works, found(all_mentions(works)))


def mention_readings(classifier: Classifier, factors: Sequence[Factors]) -> list[MentionReading]:
    features = np.array([each.features for each in factors])
    answers = (classifier.sentiments, classifier.classes, classifier.uses, faults)
    return [
        MentionReading(each.context_a, each.context_b, each.span, sentiment, each.cit_word, *rest)
        for each, sentiment, *rest in zip(factors, *(ask(features).tolist() for ask in answers), strict=True)
    ]


def ranker_rows(works: Sequence[CitedWork], mentions: Sequence[Sequence[MentionReading]]) -> np.ndarray:
    return np.array([ranking_features(*pair) for pair in zip(works, mentions, strict=True)], float)


def read_works(
    ranker: Ranker, works: Sequence[CitedWork], mentions: Sequence[Sequence[MentionReading]]
) -> list[Reading]:
    scores = ranker.scores(ranker_rows(works, mentions)).tolist()
    return [_reading(*each) for each in zip(works, mentions, scores, strict=True)]


def _reading(work: CitedWork, mentions: Sequence[MentionReading], score: float) -> Reading:
    """The score picks the class, so that the bands keep its order. One clear sentence can only raise it."""
    confidence, against = criticism(work, mentions)
    stated = [_stated_class(*pair) for pair in zip(work.mentions, mentions, strict=True)]
    if confidence >= NEGATIVE_FROM:
        citation_class = NEGATIVE
    elif confidence >= CONTESTED_FROM or score < _USES_FROM:
        citation_class = max(stated)
    else:
        citation_class = EXTENDS if score >= _EXTENDS_FROM and max(stated) >= USES else max(*stated, USES)

    def strength(number: int) -> tuple[float, ...]:
        mention = work.mentions[number]
        if citation_class == NEGATIVE:
            return (against[number],)
        return stated[number], mention.weight * mentions[number].use / works_cited(mention)

    order = sorted(range(len(mentions)), key=strength, reverse=True)
    factor = local_factor(citation_class, score)
    harshest = against.index(max(against))
    passage = f"{work.mentions[harshest].text} {mentions[harshest].context_b}".strip()
    objection = passage if confidence >= _OBJECTION_FROM else None
    return Reading(citation_class, score, factor, mentions, order, confidence, objection)


def _stated_class(mention: Mention, reading: MentionReading) -> int:
    """What one mention proves: related, unless it is prose and cites few works."""
    if reading.citation_class < USES or not mention.is_prose:
        return RELATED
    cited = works_cited(mention)
    proved = (each for each, most in _MOST_WORKS.items() if each <= reading.citation_class and cited <= most)
    return max(proved, default=RELATED)
