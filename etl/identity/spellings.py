"""What a whole corpus shows about its institutions' names: which are one, and which are only towns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from etl.identity.known import BY_ID, BY_KEY
from etl.identity.parts import Rank
from etl.identity.words import name_key, region_keys, tokens_of, words_of

# Romanized names of different towns there often differ by one letter, as Changzhou and Cangzhou do.
_CLOSE_SPELLINGS = frozenset({"CN", "TW", "JP", "KR", "VN", "IN", ""})
_SHORTEST_MISTYPED = 8


@dataclass(slots=True)
class Spelling:
    """What the strings that share a key have in common."""

    key: str
    label: str
    rank: int
    strings: int
    is_loose: bool
    country: str
    place: str
    as_town: int
    """How many strings have this name as the town of an institution."""
    whole: str | None
    """The institution that most often has this name as its acronym, or as one of its units."""
    as_part: int


def join_spellings(spellings: Mapping[str, Spelling]) -> dict[str, str | None]:
    """The key that each key gives way to, or None for one that is no institution.

    Every rule needs evidence from other strings: likeness of spelling alone joins nothing.
    """
    joins: dict[str, str | None] = {}
    for key, spelling in spellings.items():
        if key not in BY_ID and (meant := _meant(spelling, spellings)) != key:
            joins[key] = meant
    joins |= _mistyped([spelling for key, spelling in spellings.items() if key not in joins])
    return {key: _last(key, joins) for key in joins}


def _last(key: str, joins: Mapping[str, str | None]) -> str | None:
    path: list[str] = []
    current: str | None = key
    while current is not None and current in joins:
        if current in path:
            return min(path[path.index(current) :])
        path.append(current)
        current = joins[current]
    return current


def _meant(spelling: Spelling, spellings: Mapping[str, Spelling]) -> str | None:
    if spelling.whole and spelling.rank <= Rank.UNIT and spelling.as_part >= spelling.strings / 2:
        whole = spellings.get(spelling.whole)
        if whole and (not spelling.country or whole.country in ("", spelling.country)):
            return spelling.whole
    if spelling.rank == Rank.BARE:
        if spelling.as_town * 2 >= spelling.strings or spelling.key in region_keys():
            return None
        university = spellings.get(f"{spelling.key}-university")
        if university and spelling.place and spelling.place == university.place:
            return university.key
    return next(_shorter(spelling, spellings), spelling.key)


def _shorter(spelling: Spelling, spellings: Mapping[str, Spelling]) -> Iterator[str]:
    """Names of the corpus that this one is, but for a department before it or its own town after it."""
    words, kinds = words_of(tokens_of(spelling.label))
    head = max(kinds.find("U"), 0 if "U" in kinds else kinds.find("I"))
    if head < 0:
        return
    for first in range(head + 1 if spelling.is_loose else 1):
        for last in range(len(words), head, -1):
            if last < len(words) and (kinds[last] not in "PN" or kinds[last - 1] in "o&N"):
                continue
            key = name_key(words[first:last], kinds[first:last])
            known = BY_KEY.get(key)
            shorter = spellings.get((known.flagship or known).id if known else key)
            if not shorter or shorter is spelling or "P" not in kinds[first:last]:
                continue
            tail = "".join(words[last:])
            is_own_town = bool(shorter.place) and tail.startswith(shorter.place)
            if not tail or is_own_town or words[last] == words[last - 1]:
                yield shorter.key


def _mistyped(spellings: list[Spelling]) -> dict[str, str | None]:
    """Names one slip of the finger from a commoner one in the same town or, outside Asia, country."""
    blocks: dict[tuple[str, ...], list[Spelling]] = defaultdict(list)
    for spelling in sorted(spellings, key=lambda it: (it.key not in BY_ID, -it.strings, it.key)):
        if spelling.rank < Rank.INSTITUTE:
            continue
        proper, _, common = _plain_key(spelling).partition("-")
        where = spelling.place if spelling.country in _CLOSE_SPELLINGS else spelling.country
        if where and len(proper) >= _SHORTEST_MISTYPED and proper.isalpha():
            # One slip leaves either end of a long word as it was.
            blocks[where, common, "start", proper[:4]].append(spelling)
            blocks[where, common, "end", proper[-4:]].append(spelling)
    joins: dict[str, str | None] = {}
    for block in blocks.values():
        commonest = [(_plain_key(spelling), spelling.key) for spelling in block[:20]] if block[1:] else []
        for at, spelling in enumerate(block):
            near = (key for plain, key in commonest[:at] if OSA.distance(plain, spelling.key) == 1)
            if spelling.key not in BY_ID and (meant := next(near, None)):
                joins.setdefault(spelling.key, meant)
    return joins


def _plain_key(spelling: Spelling) -> str:
    return name_key(*words_of(tokens_of(spelling.label))) if spelling.key in BY_ID else spelling.key
