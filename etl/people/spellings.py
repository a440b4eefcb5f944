"""The ways to read a printed name, and whether two readings may be one person's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import OSA

from fieldrank.etl.names import name_words, person_key, without_umlauts

_PARTICLES = frozenset("al bin da das de del della den der di do dos du e el la le ten ter van von y".split())  # noqa: SIM905
_SLAVIC_ENDING = re.compile(r"(?<=[a-z]{3}[kn])(?:i[ijy]|y[ij]?)$")
_UNSPACED = re.compile(r"[\u3400-\u9fff\uac00-\ud7af]{2,4}")
_KOREAN = {"gim": "kim", "i": "lee", "bag": "park", "choe": "choi", "gang": "kang", "gwon": "kwon"}
"""The usual spellings of family names, where they are not the transliteration."""
_FEMININE_ENDINGS = ("", "a", "e", "la", "le", "na", "ne", "ina", "ine", "ette")
_STEM = 4
"""Given names are compared if they share this many first letters."""


def _lines(name: str) -> list[list[str]]:
    text = without_umlauts((Path(__file__).parent / "knowledge" / name).read_text())
    return [line.split() for line in text.splitlines() if not line.startswith("#")]


def _formal_names() -> dict[str, list[str]]:
    found = defaultdict(list)
    for formal, *short in _lines("nicknames.txt"):
        for each in short:
            found[each].append(formal)
    return dict(found)


_FORMAL = _formal_names()
FAMILIES = {name: kind for kind, *names in _lines("families.txt") for name in names}
"""`eastern` or `common`, for the family names that very many researchers share."""
FREQUENT_GIVEN_NAMES = frozenset(name for names in _lines("given.txt") for name in names)


class Reading(NamedTuple):
    family: str
    """Its last word."""
    given: str
    """The other words, folded. An initial is one letter, and a hyphen stays within the first name."""
    script: str = ""
    """The name as it is printed, where that is not in Latin letters."""
    is_variant: bool = False
    """It takes a nickname, a middle name, a first surname or another order for granted."""

    @property
    def first(self) -> str:
        """The first given name, or "" where there is only an initial."""
        word = self.given.partition(" ")[0]
        return word.replace("-", "") if _is_written(word) else ""


class Agreement(IntEnum):
    NONE = 0
    INITIALS = 1
    """Neither name spells the first given name."""
    INITIAL = 2
    """One does."""
    NEAR = 3
    """A variant, another script, a short form or a slip."""
    FULL = 4


def readings(name: str) -> list[Reading]:
    """The plain reading and then the variants. A group and a placeholder have none.

    Each is of another block: only the readings with one family name and initial are compared.
    """
    words = name_words(name)
    if not words:
        return []
    script = "" if all(map(str.isascii, words)) else " ".join(words)
    if script:
        words = _transliterated(words)
    *others, family = words
    if FAMILIES.get(family) != "eastern":
        others = without_umlauts(" ".join(others)).split()
    given = [word for at, word in enumerate(others) if at == 0 or word not in _PARTICLES or len(word) == 1]
    plain = Reading(_family(family), " ".join(given), script)
    found = {(plain.family, plain.given[:1]): plain}
    for other_family, other_given in _variants(family, given):
        variant = Reading(_family(other_family), " ".join(other_given), script, True)
        found.setdefault((variant.family, variant.given[:1]), variant)
    return list(found.values())


def stem_of(first: str) -> str:
    """The first letters of a given name, or of the one that it is short for."""
    if first in _FORMAL:
        first = next((each for each in _FORMAL[first] if each[0] == first[0]), first)
    return first[:_STEM]


def group_name(name: str) -> str:
    """What the spellings of a consortium's name share. It is "" for a person and for a placeholder."""
    return "" if name_words(name) else person_key(name)


def agreement(one: Reading, other: Reading) -> tuple[Agreement, int]:
    """How the first given names agree, and how many further names do. That is -1 where only one has any."""
    if (one.is_variant and other.is_variant) or (one.script and other.script and _differ(one, other)):
        return Agreement.NONE, 0
    level, middles = _given_agreement(one, other)
    if level and (one.is_variant or other.is_variant or bool(one.script) != bool(other.script)):
        is_spelled = level >= Agreement.NEAR or not (one.is_variant or other.is_variant)
        return Agreement.NEAR if is_spelled else Agreement.NONE, middles
    return level, middles


def contradict(one: Reading, other: Reading) -> bool:
    """Whether no one person has both names, whoever else is joined to them."""
    return not _given_agreement(one, other)[0] or bool(one.script and other.script and _differ(one, other))


def _given_agreement(one: Reading, other: Reading) -> tuple[Agreement, int]:
    first, other_first = one.first, other.first
    words, other_words = (each.given.replace("-", " ").split() for each in (one, other))
    if not (first and other_first):
        level = Agreement.INITIAL if first or other_first else Agreement.INITIALS
        return _with_middles(level, words[1:], other_words[1:])
    if "".join(words) == "".join(other_words) and first != other_first:
        return Agreement.FULL, 0
    middles, other_middles = one.given.split()[1:], other.given.split()[1:]
    if first == other_first:
        return _with_middles(Agreement.FULL, middles, other_middles)
    is_near = FAMILIES.get(one.family) != "eastern" and _are_near(first, other_first)
    return _with_middles(Agreement.NEAR if is_near else Agreement.NONE, middles, other_middles)


def _with_middles(level: Agreement, words: Sequence[str], others: Sequence[str]) -> tuple[Agreement, int]:
    """The shorter list of middle names must stand, in its order, within the longer."""
    short, long = sorted((words, others), key=len)
    rest = iter(long)
    if all(any(word.startswith(each) or each.startswith(word) for each in rest) for word in short):
        return level, len(short) or -bool(long)
    return Agreement.NONE, 0


def _are_near(one: str, other: str) -> bool:
    """Chris and Christopher, or Sergei and Sergey, but not Daniel and Daniela, or Mario and Maria."""
    short, long = sorted((one, other), key=len)
    if long in _FORMAL.get(short, ()) or short in _FORMAL.get(long, ()):
        return True
    if (one[-1] in "ae") != (other[-1] in "ae") and long[len(short) :] in _FEMININE_ENDINGS:
        return False
    return len(short) >= _STEM and (long.startswith(short) or OSA.distance(one, other) == 1 < len(short) - 4)


def _variants(family: str, given: list[str]) -> Iterator[tuple[str, list[str]]]:
    if not given:
        return
    for formal in _FORMAL.get(given[0], ()):
        yield family, [formal, *given[1:]]
    if len(given) > 1 and FAMILIES.get(family) != "eastern":
        if _is_written(given[1]):
            yield family, given[1:]
        if _is_written(given[-1]):
            yield given[-1], given[:-1]
    # Of the two orders of two words, one variant is enough for them to meet.
    if all(map(_is_written, given)) and (len(given) == 2 or (len(given) == 1 and given[0] > family)):
        yield given[0].replace("-", ""), [*given[1:], family]


def _transliterated(words: list[str]) -> list[str]:
    if _UNSPACED.fullmatch(whole := "".join(words)):
        whole = words[-1] + words[0] if len(words) == 2 and len(words[-1]) == 1 else whole
        family, *given = (anyascii(each).lower() for each in whole)
        return ["-".join(given), _KOREAN.get(family, family)]
    spelled = (
        re.sub("[^a-z-]", "", anyascii(word).lower())[: 1 if len(word) == 1 else None] for word in words
    )
    return [word for word in spelled if word] or words


def _differ(one: Reading, other: Reading) -> bool:
    """Many Chinese names sound alike."""
    scripts = [each.script.replace(" ", "") for each in (one, other)]
    return all(map(_UNSPACED.fullmatch, scripts)) and sorted(scripts[0]) != sorted(scripts[1])


@lru_cache(maxsize=1 << 16)
def _family(word: str) -> str:
    return _SLAVIC_ENDING.sub("y", without_umlauts(word))


def _is_written(word: str) -> bool:
    return len(word) > 1 and (word[1] != "-" or len(word) > 3)
