"""The names of ministries and agencies, which read like those of a university's departments."""

from fieldrank.etl.identity.phrases import Phrase
from fieldrank.etl.identity.words import COUNTRIES, STATES, knowledge

PUBLIC_MATTERS = frozenset(word for _, line in knowledge("public.txt") for word in line.split())
MINISTRIES = frozenset({"ministry", "federal ministry"})
AGENCIES = frozenset({"agency", "authority", "bureau", "federal bureau", "commission"})
OFFICES = frozenset({"department", "office", "service", "survey", "board", "administration"})
"""These are an agency's only beside the name of a country or state, or with public matters."""
NATIONAL = frozenset({"national", "federal"})
_GOVERNMENTS = frozenset({"county", "city", "state", "government", "municipal", "provincial"})


def leading_country(phrase: Phrase, start: int, end: int) -> tuple[str, int]:
    """The country that `US Geological Survey` begins with, and where the rest begins."""
    for at in range(min(start + 3, end - 1), start, -1):
        if country := COUNTRIES.get(phrase.words[start:at]):
            return country, at
    return "", start


def follows_government(phrase: Phrase, start: int, end: int) -> bool:
    """Whether the range begins with a state, or names a county or city as `Ash County Board` does."""
    starts = (phrase.words[start:at] for at in range(start + 1, min(start + 4, end)))
    return any(words in STATES for words in starts) or (
        not _GOVERNMENTS.isdisjoint(phrase.words[start + 1 : end]) and phrase.kinds[start] in "PN"
    )


def is_all_public(phrase: Phrase, start: int, end: int) -> bool:
    """Whether the range says nothing but what governments look after."""
    pairs = zip(phrase.words[start:end], phrase.kinds[start:end], strict=True)
    words = {word for word, kind in pairs if kind not in "o&"} - OFFICES
    return bool(words) and words <= PUBLIC_MATTERS


def is_nationwide(key: str) -> bool:
    """Whether a long name of common words, as `Center for Food and Water Safety`, is one in its country."""
    words = key.split("-")
    return "college" not in words and len(words) + (len(PUBLIC_MATTERS.intersection(words)) > 1) > 4
