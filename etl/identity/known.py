"""The institutions, campuses and companies that `knowledge/` names, indexed by their spellings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fieldrank.etl.identity.kinds import kind_of
from fieldrank.etl.identity.words import key_of, knowledge, name_key, tokens_of, words_in, words_of
from fieldrank.etl.names import slug


@dataclass
class Known:
    id: str
    name: str
    country: str
    """Of a company, which is one organization in all its countries, that of its head office."""
    kind: str = ""
    campuses: dict[tuple[str, ...], "Known"] = field(default_factory=dict)
    """For a name that campuses share, the campus that each place points to."""
    flagship: "Known | None" = None
    is_campus: bool = False
    """Its place tells it from its namesakes, so the country need not."""
    has_other_campuses: bool = False
    shared_name: str = ""
    """For a flagship, the name that its campuses share."""
    places: tuple[str, ...] = ()
    """For a campus, the keys of the places that point to it."""

    def campus_in(self, words: tuple[str, ...]) -> "Known | None":
        """The campus whose place comes first in `words`, by the longest match."""
        for start in range(len(words) if self.campuses and not CAMPUS_WORDS.isdisjoint(words) else 0):
            for end in range(min(len(words), start + 3), start, -1):
                if campus := self.campuses.get(words[start:end]):
                    return campus
        return None


CAMPUS_WORDS: set[str] = set()
"""The first word of each place that points to a campus."""
BY_ID: dict[str, Known] = {}
BY_KEY: dict[str, Known] = {}
BY_WORD_ORDER: dict[tuple[str, ...], Known] = {}
"""Names that differ from another only in the order or the language of their words."""
_ORDERED_KEYS: set[str] = set()
BRANDS: dict[tuple[str, ...], tuple[Known, bool]] = {}
"""Names that count at the start of a longer one, and whether they must be written in capitals."""


def known_name(tokens: Sequence[str], words: Sequence[str], key: str) -> Known | None:
    """The institution that these words name exactly."""
    if key in _ORDERED_KEYS:
        for spelling in (tuple(token.lower() for token in tokens), tuple(words)):
            if spelling in BY_WORD_ORDER:
                return BY_WORD_ORDER[spelling]
    return BY_KEY.get(key)


def id_of(name: str) -> str:
    """The id of the institution whose whole name this is, with no department or address to cut off."""
    tokens = tokens_of(name)
    words, kinds = words_of(tokens)
    key = name_key(words, kinds)
    if known := known_name(tokens, words, key):
        return (known.flagship or known).id
    for end in range(min(len(words) - 1, 8) if words[-1:] in _CAMPUS_ENDINGS else 0, 1, -1):
        shared = known_name(tokens[:end], words[:end], name_key(words[:end], kinds[:end]))
        if shared and (campus := shared.campuses.get(words[end + (kinds[end] == "o") :])):
            return campus.id
    return key


def _entry(name: str, country: str) -> Known:
    return BY_ID.setdefault(slug(name), Known(slug(name), name.strip('"'), country))


def _index(spelling: str, entry: Known, *, is_company: bool = False) -> None:
    tokens = tokens_of(spelling)
    words, kinds = words_of(tokens)
    if spelling.startswith('"'):
        BY_WORD_ORDER[tuple(token.lower() for token in tokens)] = entry
        BY_WORD_ORDER.setdefault(words, entry)
        BY_WORD_ORDER.setdefault(
            tuple(word for word, kind in zip(words, kinds, strict=True) if kind != "o"), entry
        )
        _ORDERED_KEYS.add(key_of(spelling))
        return
    BY_KEY.setdefault(key_of(spelling), entry)
    if is_company or not re.search("[UIL]", kinds):
        BRANDS.setdefault(words, (entry, spelling.isupper()))


def _index_campuses(country: str, line: str) -> None:
    spellings, *campuses = line.split(" | ")
    names = spellings.split("/")
    shared = Known(slug(names[0]), names[0].strip('"'), country, has_other_campuses="..." in campuses)
    shared.kind = BY_ID[shared.id].kind if shared.id in BY_ID else ""
    for campus in campuses:
        if campus == "...":
            continue
        listed, _, own_name = campus.lstrip("*").partition("=")
        places = listed.split("/")
        name = own_name or f"{shared.name}, {places[0]}"
        is_listed = slug(name) in BY_ID
        entry = _entry(name, country)
        pointers = [words_in(place)[0] for place in places]
        shared.campuses |= dict.fromkeys(pointers, entry)
        CAMPUS_WORDS.update(words[0] for words in pointers)
        entry.places += tuple(map("".join, pointers))
        entry.kind = entry.kind or shared.kind
        if campus.startswith("*"):
            shared.flagship, entry.shared_name = entry, shared.name
        elif not is_listed:
            entry.is_campus = True
    if shared.flagship:
        shared.country = shared.flagship.country
    for name in names:
        _index(name, shared)


def _index_all() -> None:
    institutions = []
    for country, line in knowledge("institutions.txt"):
        listed, _, kind = line.partition(" | =")
        institutions.append((country, names := listed.split(" | ")))
        kinds = (kind for kind in map(kind_of, names) if kind not in ("other", "company"))
        _entry(names[0], country).kind = kind or next(kinds, "other")
    companies = [(country, line.split(" | ")) for country, line in knowledge("companies.txt")]
    for country, names in companies:
        _entry(names[0], country).kind = "company"
    for country, line in knowledge("campuses.txt"):
        _index_campuses(country, line)
    for country, names in institutions:
        for name in names:
            _index(name, _entry(names[0], country))
    only_as_worded = {slug(names[0]) for _, names in institutions if names[0].startswith('"')}
    for entry in BY_ID.values():
        if entry.id not in only_as_worded:
            BY_KEY.setdefault(key_of(entry.name), entry)
    for country, names in companies:
        for name in names:
            _index(name, _entry(names[0], country), is_company=True)


_index_all()
KNOWN_KEYS = frozenset({*BY_KEY, *_ORDERED_KEYS})
_CAMPUS_ENDINGS = {place[-1:] for it in (*BY_KEY.values(), *BY_WORD_ORDER.values()) for place in it.campuses}
