"""How likely it is that the citing paper faults a work, and in which sentence.

The encoder knows a fault that one sentence states, such as "the method of [1] is slow". A dispute over
findings is seldom stated so. It shows in many mentions that hold the work at a distance, and in the citing
paper's title or abstract. No labelled set has such disputes, so their words and weights are set, not fitted.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import exp
from typing import NamedTuple

from fieldrank.models.phocus.bands import NEGATIVE
from fieldrank.models.phocus.marking import works_cited
from fieldrank.models.phocus.mentions import CitedWork, Mention, MentionReading

NEGATIVE_FROM = 0.75
"""The line for a negative factor. Three in four sentences that reach it are criticism by UMich's labels."""
CONTESTED_FROM = 0.5
"""From here on, a work's many mentions do not show that the paper builds on it."""

_UNDER_THE_LINE = 0.7
_SHORT_LIST = 4
"""A sentence that cites more works than this says less and less about each."""

_NOT = r"(?:not|cannot|unable to|fail(?:s|ed|ure)? to)"
_DISAGREES = re.compile(
    r"\b(?<!not )(?:(?:contrast|contrary) to|(?:contrasts?|conflicts?|inconsistent|incompatible|at odds) with"
    r"|contradict|disagree|refut|disprov|argu\w+ (?:\w+ )?against|into question|cast\w* doubt"
    rf"|{_NOT} (?:be )?(?:support|agree|confirm|reproduc|replicat|corroborat|consistent))"
)
_DISTANCES = re.compile(
    r"^(?:however|but|yet|nevertheless)\b|\b(?:claim(?:s|ed)|argue[ds]|assert(?:s|ed)|concluded|stated"
    r"|purported|postulated|speculated|interpreted|attributed|concerns|unable to|alternative to|discrepan"
    r"|than (?:\w+ )?reported|misinterpret|(?:over|under)estimated|flaw|erroneous|incorrectly|mistaken"
    r"|(?:they|authors|al\.?|\d\)) (?:\w+ )?(?:suggest|propos|assum|did not))"
)
_NEXT_CLAUSE = re.compile(r"^[^(\[]*[,;] |[)\]][,;.]? \w")
_ANNOUNCES = re.compile(
    r"\b(?:re-?(?:visit|examin|evaluat|assess|analys|analyz)|reconsider|rebut|refut|comment on|reply to"
    r"|questioned|into question|casts? doubt|contrary to|contradict|no evidence|argues? against|at odds with"
    r"|challenges? (?:the|this|that|a|previous)\b|(?:not|inconsistent with) (?:the )?(?:previous|earlier)"
    rf"|{_NOT} (?:be )?(?:support|confirm|reproduc|replicated?\b))"
)


class Criticism(NamedTuple):
    confidence: float
    by_mention: list[float]
    """How much each mention speaks for it."""


def criticism(work: CitedWork, readings: Sequence[MentionReading]) -> Criticism:
    """The higher of two confidences: that the mentions state a fault, and that they carry on a dispute."""
    pairs = list(zip(work.mentions, readings, strict=True))
    faults = [_weight(mention) * _stated_fault(reading) for mention, reading in pairs]
    doubts = [_weight(mention) * _doubt(mention) for mention in work.mentions]
    use = max(
        mention.weight * reading.use * (reading.citation_class > NEGATIVE) for mention, reading in pairs
    )
    # The harshest mention alone puts a work on the list. To cross the line, half of them must be harsh.
    stated = (max(faults) + sorted(faults)[len(faults) // 2]) / 2 * (1 - use / 2 * (use > 0.5))
    by_mention = [fault + doubt / 2 for fault, doubt in zip(faults, doubts, strict=True)]
    if work.author_overlap:
        # Authors who fault their own work are nearly always improving it.
        return Criticism(stated / 2, by_mention)
    against = sum(map(max, doubts, (fault * (fault > CONTESTED_FROM) for fault in faults)))
    is_announced = _announces_dispute(work.citing_title, work.citing_abstract)
    most, needed = (1, 1 / 5) if is_announced else (_UNDER_THE_LINE, 1 / 3)
    disputed = most * (1 - exp(-against / 1.75)) * min(against / len(pairs) / needed, 1)
    return Criticism(max(stated, disputed), by_mention)


def _weight(mention: Mention) -> float:
    return mention.weight * min(_SHORT_LIST / works_cited(mention), 1)


def _stated_fault(reading: MentionReading) -> float:
    if reading.citation_class == NEGATIVE:
        return NEGATIVE_FROM + 0.05 * reading.fault
    return _UNDER_THE_LINE * reading.fault


def _doubt(mention: Mention) -> float:
    """The work is what a sentence disagrees with only if it follows within the clause."""
    text = mention.text.lower()
    if not (found := _DISAGREES.search(text)):
        return 0.4 * bool(_DISTANCES.search(text))
    between = text[found.end() : mention.span[0] if mention.span else None]
    return 1.0 if between and not _NEXT_CLAUSE.search(between) else 0.5


@lru_cache(maxsize=1)
def _announces_dispute(title: str, abstract: str) -> bool:
    return bool(_ANNOUNCES.search(f"{title} {abstract}".lower()))
