"""What a whole corpus shows about its institutions' names: which are one, and which are only towns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import duckdb
from rapidfuzz.distance import OSA

from fieldrank.etl.identity.known import BY_ID, BY_KEY
from fieldrank.etl.identity.labels import best_labels
from fieldrank.etl.identity.parts import Rank
from fieldrank.etl.identity.words import COUNTRIES, name_key, region_keys, tokens_of, words_in, words_of

# Romanized names of different towns there often differ by one letter, as Changzhou and Cangzhou do.
_CLOSE_SPELLINGS = frozenset({"CN", "TW", "JP", "KR", "VN", "IN", ""})
_SHORTEST_MISTYPED = 8
_UNITS = ("laboratory", "center", "school")
_is_tail = re.compile("[o&]?[PN]").match
_is_acronym = re.compile("(?![IVX]+$)[A-Z]{3,}").fullmatch


_SPELLINGS = f"""
    WITH labels AS ({best_labels("namings")}),
    keys AS (SELECT key, max(rank) AS rank, sum(strings) AS strings, bool_and(is_loose) AS is_loose,
        bool_or(is_national) AS is_national
        FROM namings GROUP BY key),
    countries AS (SELECT key, arg_min(country, (-n, country)) AS country FROM (
        SELECT key, country, sum(strings) AS n FROM namings WHERE country <> '' GROUP BY ALL) GROUP BY key),
    places AS (SELECT key, arg_min(place, (-n, place)) AS place FROM (
        SELECT key, place, sum(strings) AS n FROM namings WHERE place <> '' GROUP BY ALL) GROUP BY key),
    towns AS (SELECT place AS key, sum(strings) AS as_town FROM namings WHERE rank > 1 GROUP BY ALL),
    wholes AS (SELECT part AS key, arg_min(key, (-n, key)) AS whole, max(n) AS as_part FROM (
        SELECT part, key, sum(strings) AS n
        FROM (SELECT key, strings, unnest([acronym, unit]) AS part FROM namings)
        WHERE part <> '' AND part <> key GROUP BY ALL) GROUP BY part HAVING max(n) * 3 >= sum(n) * 2)
    SELECT key, label, rank, strings, is_poor, is_loose, is_national,
        coalesce(country, ''), coalesce(place, ''), coalesce(as_town, 0), whole, coalesce(as_part, 0)
    FROM keys JOIN labels USING (key) LEFT JOIN countries USING (key) LEFT JOIN places USING (key)
        LEFT JOIN towns USING (key) LEFT JOIN wholes USING (key)
    ORDER BY key"""


@dataclass(slots=True)
class Spelling:
    """What the strings that share a key have in common."""

    key: str
    label: str
    rank: int
    strings: int
    is_poor: bool
    """Every label is shortened, or all in one case."""
    is_loose: bool
    is_national: bool
    country: str
    place: str
    as_town: int
    """How many strings have this name as the town of an institution."""
    whole: str | None
    """The institution that most often has this name as its acronym, or as one of its units."""
    as_part: int


def read_spellings(database: duckdb.DuckDBPyConnection) -> dict[str, Spelling]:
    """By key, from the database's `namings`."""
    return {row[0]: Spelling(*row) for row in database.sql(_SPELLINGS).fetchall()}


def join_spellings(spellings: Mapping[str, Spelling]) -> dict[str, str | None]:
    """The key that each key gives way to, or None for one that is no institution.

    Every rule needs evidence from other strings: likeness of spelling alone joins nothing.
    """
    joins: dict[str, str | None] = {}
    for key, spelling in spellings.items():
        if key not in BY_ID and (joined := _joined_key(spelling, spellings)) != key:
            joins[key] = joined
    joins |= _shortened([spelling for key, spelling in spellings.items() if key not in joins])
    joins |= _mistyped([spelling for key, spelling in spellings.items() if key not in joins])
    return {key: _final_key(key, joins) for key in joins}


def _final_key(key: str, joins: Mapping[str, str | None]) -> str | None:
    path: list[str] = []
    current: str | None = key
    while current is not None and current in joins:
        if current in path:
            return min(path[path.index(current) :])
        path.append(current)
        current = joins[current]
    return current


def _joined_key(spelling: Spelling, spellings: Mapping[str, Spelling]) -> str | None:
    if (whole := spellings.get(spelling.whole or "")) and _is_part(spelling, whole):
        return whole.key
    if spelling.rank == Rank.BARE:
        if spelling.as_town * 2 >= spelling.strings or spelling.key in region_keys():
            return None
        university = spellings.get(f"{spelling.key}-university")
        if university and spelling.place and spelling.place == university.place:
            return university.key
    return next(_shorter_names(spelling, spellings), spelling.key)


def _is_part(spelling: Spelling, whole: Spelling) -> bool:
    """Whether a name alone means the institution whose acronym or unit it is in other strings."""
    if spelling.as_part * 2 < spelling.strings or len({spelling.country, whole.country} - {""}) == 2:
        return False
    is_unit = spelling.rank == Rank.UNIT and spelling.key.endswith(_UNITS) and "medical" not in spelling.key
    return spelling.rank == Rank.BARE or (is_unit and len({spelling.place, whole.place} - {""}) < 2)


def _shorter_names(spelling: Spelling, spellings: Mapping[str, Spelling]) -> Iterator[str]:
    """Names of the corpus that this one is, but for a department before it or a harmless tail."""
    if spelling.is_national:
        return
    words, kinds = words_in(spelling.label)
    head = kinds.find("U" if "U" in kinds else "I")
    if head < 0:
        return
    ends = [
        at for at in range(len(words) - 1, head, -1) if kinds[at - 1] not in "o&N" and _is_tail(kinds, at)
    ]
    # North, National and the like belong to the name that follows them.
    starts = [at for at in range(1, head + 1) if spelling.is_loose and kinds[at - 1] not in "NM"]
    for first in (0, *starts):
        for last in (len(words), *ends) if first else ends:
            key = name_key(words[first:last], kinds[first:last])
            known = BY_KEY.get(key)
            shorter = spellings.get((known.flagship or known).id if known else key)
            is_name = shorter is not spelling and "P" in kinds[first:last]
            if (
                shorter
                and is_name
                and len({spelling.country, shorter.country} - {""}) < 2
                and (last == len(words) or _adds_no_campus(tokens_of(spelling.label)[last:], shorter))
            ):
                yield shorter.key


def _adds_no_campus(tail: list[str], name: Spelling) -> bool:
    """Whether words after a name are its own town or country, an acronym or a partner, and no campus."""
    words, kinds = words_of(tail[tail[0].lower() in ("in", "at") :])
    if kinds[:1] == "&" or (_is_acronym(tail[0]) and not name.label.isupper()):
        return True
    place = "".join(words)
    is_own_town = bool(name.place) and place.startswith(name.place)
    return is_own_town or COUNTRIES.get(words) == name.country or place == name.key.partition("-")[0]


def _shortened(spellings: list[Spelling]) -> dict[str, str | None]:
    """Shortened names whose words begin those of just one full name in the same place."""

    def sorted_words(spelling: Spelling) -> list[str]:
        words, kinds = words_in(spelling.label)
        return sorted(word for word, kind in zip(words, kinds, strict=True) if kind not in "o&C")

    short = [it for it in spellings if it.is_poor and it.place and it.key not in BY_ID]
    places = {it.place for it in short}
    blocks: dict[tuple[str, ...], list[tuple[str, list[str]]]] = defaultdict(list)
    for spelling in spellings:
        if not spelling.is_poor and spelling.place in places and not _has_namesake(spelling):
            words = sorted_words(spelling)
            blocks[spelling.place, *(word[:3] for word in words)].append((spelling.key, words))
    joins: dict[str, str | None] = {}
    for spelling in short:
        words = sorted_words(spelling)
        block = blocks.get((spelling.place, *(word[:3] for word in words)), ())
        fits = [key for key, full in block if all(map(str.startswith, full, words))]
        if len(fits) == 1 and len(words) > 1:
            joins[spelling.key] = fits[0]
    return joins


def _has_namesake(spelling: Spelling) -> bool:
    """Whether it is listed only as it is worded, since another institution has the same words."""
    return spelling.key in BY_ID and _plain_key(spelling) not in BY_KEY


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
            if spelling.key not in BY_ID and (joined := next(near, None)):
                joins.setdefault(spelling.key, joined)
    return joins


def _plain_key(spelling: Spelling) -> str:
    return name_key(*words_in(spelling.label)) if spelling.key in BY_ID else spelling.key
