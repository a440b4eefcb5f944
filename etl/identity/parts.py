"""What one comma-separated part of an affiliation holds: a name, a place, or neither."""

import re
from functools import lru_cache

import msgspec

from fieldrank.etl.identity import agencies
from fieldrank.etl.identity.hospitals import hospital_range
from fieldrank.etl.identity.known import Known
from fieldrank.etl.identity.phrases import Phrase, has_proper
from fieldrank.etl.identity.words import COUNTRIES


class Rank:
    """How surely a name is a whole institution. The best rank in an address hides the others.

    Plain numbers, since an enum's members are slow to look up, and each string needs dozens.
    """

    NONE = 0
    """No name or, with a key, one such as `Institute of Physics` that counts only if nothing else does."""
    BARE = 1
    """Proper words alone: a company, an acronym, or a town."""
    UNIT = 2
    """A named laboratory, center or school, which may be part of something."""
    INSTITUTE = 3
    UNIVERSITY = 4
    """A university, or any known institution."""


class Piece(msgspec.Struct, gc=False, eq=False):
    """Many strings share one piece, so nothing changes it once its part is read."""

    words: tuple[str, ...]
    """All its words, in which to look for a campus."""
    kinds: str = ""
    country: str = ""
    state_country: str = ""
    state: str = ""
    """The code of a state of the United States."""
    town: str = ""
    """The name of a listed town."""
    place: str = ""
    """Its proper words, if it could be a town."""
    rank: int = Rank.NONE
    key: str = ""
    label: str = ""
    known: Known | None = None
    is_acronym: bool = False
    is_loose: bool = False
    """The name was cut out of a longer text, and may begin with the end of a department's name."""
    needs_place: bool = False
    """A name such as `University of Technology`, which means nothing without its town."""
    is_national: bool = False
    """A name such as `Ministry of Health`, which each country may have once."""
    is_hospital: bool = False
    is_terse: bool = False
    """It is written as Web of Science writes, whose addresses begin with the institution."""
    follows_and: bool = False


_ASIAN_NAME = re.compile(r"\w{2,12}?(?:大学|大學|대학교|科学院)")
_is_department = re.compile("[SMo&]*D[SMPNo&]*").fullmatch
_is_address = re.compile("[PNAo9]+").fullmatch
_is_no_name = re.compile("[DARUI]").search
_PUBLIC_BODIES = agencies.MINISTRIES | agencies.OFFICES
_PUBLIC_SIGNS = agencies.MINISTRIES | agencies.PUBLIC_MATTERS | agencies.NATIONAL | {"office"}


@lru_cache(maxsize=1 << 18)
def read_part(part: str) -> tuple[Piece, ...]:
    """The pieces of a part: one, or several where `and` joins two affiliations."""
    if not part.isascii() and (asian := _ASIAN_NAME.search(part)):
        return (Piece((), rank=Rank.UNIVERSITY, key=asian[0], label=asian[0]),)
    phrase = Phrase(part.strip())
    words, kinds = phrase.words, phrase.kinds
    # Most parts are a department, a street or a town, which need few of the rules.
    if words and not phrase.may_name() and not phrase.may_end_in_region():
        if _is_department(kinds) and _PUBLIC_SIGNS.isdisjoint(words):
            return (Piece(words, kinds),)
        if _is_address(kinds):
            piece = Piece(words, kinds, town=phrase.town(0, len(words), len(words)))
            return (_without_head_word(piece, phrase, 0, len(kinds.rstrip("9"))),)
    if "&" not in phrase.kinds:
        return (_piece(phrase, 0, len(phrase.tokens)),) if phrase.tokens else ()
    pieces, start = [], 0
    for end in (*phrase.joints(), len(phrase.tokens)):
        pieces.append(piece := _piece(phrase, start, end))
        piece.follows_and = start > 0
        start = end + 1
    return tuple(pieces)


def _piece(phrase: Phrase, start: int, end: int) -> Piece:
    country, state_country, state, stop = phrase.regions(start, end)
    piece = Piece(phrase.words[start:end], phrase.kinds[start:end], country, state_country, state)
    kinds = phrase.kinds[start:stop]
    head = phrase.head(start, stop)
    if head is None or len(kinds) == 2:
        piece.town = phrase.town(start, stop, end)
    if stop == start:
        return piece
    may_name = head is not None or phrase.may_name()
    if may_name and "9" not in kinds and (entry := phrase.known(start, end)):
        piece.country = piece.state_country = piece.state = ""
        return _known(piece, phrase, entry, start, end)
    if may_name and (head is None or phrase.kinds[head] != "U") and (brand := phrase.find_brand(start, stop)):
        return _known(piece, phrase, *brand)
    if head is None or piece.town:
        agency = _agency(piece, phrase, start, stop, end) if "D" in kinds or "S" in kinds else None
        return agency or _without_head_word(piece, phrase, start, stop)
    piece.is_terse = phrase.is_terse()
    if ("I" in kinds or "L" in kinds) and (hospital := hospital_range(phrase, start, stop)):
        first, last, piece.is_loose = hospital
        piece.is_hospital, piece.needs_place = True, not has_proper(phrase.kinds, first, last)
        return _named(piece, phrase, Rank.INSTITUTE, first, last)
    return _with_head_word(piece, phrase, start, head, stop)


def _with_head_word(piece: Piece, phrase: Phrase, start: int, head: int, end: int) -> Piece:
    kinds, words = phrase.kinds, phrase.words
    first, piece.is_loose = phrase.name_start(start, head)
    last = phrase.name_end(first, head, end)
    entry = phrase.known_around(first, head, last, start + len(piece.words))
    if entry or (piece.is_loose and (entry := phrase.known_after_unit(start, first, head, last))):
        return _known(piece, phrase, entry, first, last)
    if kinds[head] == "U":
        piece.needs_place = not has_proper(kinds, first, last)
        return _named(piece, phrase, Rank.UNIVERSITY, first, last)
    rank = _rank(phrase, first, head, last)
    if rank == Rank.INSTITUTE and kinds[head] != "C":
        is_public = words[head] in agencies.AGENCIES or words[head] == "administration"
        if is_public or not agencies.NATIONAL.isdisjoint(words[first:last]):
            return _public(piece, phrase, rank, first, last, last)
    if rank:
        return _named(piece, phrase, rank, first, last)
    if _stands_alone(phrase, first, head, last):
        if agencies.is_nationwide(phrase.key(first, last)):
            return _public(piece, phrase, Rank.UNIT, first, last, last)
        piece.needs_place = True
        return _named(piece, phrase, rank, first, last)
    return piece


def _named(piece: Piece, phrase: Phrase, rank: int, first: int, last: int) -> Piece:
    piece.rank, piece.key, piece.label = rank, phrase.key(first, last), phrase.label(first, last)
    return piece


def _known(piece: Piece, phrase: Phrase, entry: Known, start: int, end: int) -> Piece:
    piece.is_acronym = end - start == 1 and phrase.tokens[start].isupper()
    piece.key, piece.known, piece.is_loose = entry.id, entry, False
    piece.label = phrase.tokens[start] if piece.is_acronym else entry.name
    # Two letters alone are more often a province than HP or GE.
    piece.rank = Rank.BARE if len(piece.label) == 2 and len(piece.words) == 1 else Rank.UNIVERSITY
    return piece


def _rank(phrase: Phrase, first: int, head: int, last: int) -> int:
    before, kind, name = phrase.kinds[first:head], phrase.kinds[head], phrase.kinds[first:last]
    if kind == "C":
        return Rank.INSTITUTE if before.strip("o&") else Rank.NONE
    if "D" in before or "key" in phrase.words[first:head]:
        return Rank.NONE
    if (len(name) > 2 and "national" in phrase.words[first:last]) or (kind == "I" and has_proper(before)):
        return Rank.INSTITUTE
    if len(name) > 2 and phrase.words[first] == "federal" and kind == "I":
        return Rank.INSTITUTE
    if len(name) > 1 and phrase.words[head] in agencies.AGENCIES:
        return Rank.INSTITUTE
    if kind == "L" and not has_proper(before):
        # In English a subject follows, and in `École des Mines` a name may.
        is_named = re.match("[IL]M*o*P", name) and phrase.words[first + 1] not in ("of", "for")
        return Rank.UNIT if is_named else Rank.NONE
    return Rank.UNIT if has_proper(name) else Rank.NONE


def _stands_alone(phrase: Phrase, first: int, head: int, last: int) -> bool:
    """Whether a name of common words may be a whole institution, as `Museum of Art` may."""
    kinds = phrase.kinds[first:last]
    if len(kinds) < 2 or "D" in kinds or phrase.words[head] in ("administration", "clinic"):
        return False
    if phrase.words[head] == "school":
        return "M" in kinds
    return phrase.kinds[head] == "I" or (phrase.words[head] == "center" and len(kinds.replace("o", "")) > 2)


def _agency(piece: Piece, phrase: Phrase, start: int, stop: int, end: int) -> Piece | None:
    """A ministry, or a department, office or service that is a government's."""
    words = phrase.words[start:stop]
    if "9" in phrase.kinds[start:stop]:
        return None
    if _PUBLIC_BODIES.isdisjoint(words):
        # Statistics Canada
        if (
            piece.country
            and phrase.words[stop:end] in COUNTRIES
            and agencies.is_all_public(phrase, start, stop)
        ):
            return _named(piece, phrase, Rank.UNIT, start, end)
        return None
    # The country stays in the label of `Geological Survey of Canada`.
    shown = end if phrase.kinds[stop - 1] == "o" else stop
    if not agencies.MINISTRIES.isdisjoint(words):
        if len(words) == 1 or "D" in phrase.kinds[start:stop].replace("D", "", 1):
            return None
        _public(piece, phrase, Rank.UNIT, start, stop, shown).is_national = True
        return piece
    is_public = not agencies.PUBLIC_MATTERS.isdisjoint(words)
    if agencies.leading_country(phrase, start, stop)[0] and (is_public or "department" not in words):
        return _public(piece, phrase, Rank.INSTITUTE, start, stop, shown)
    if is_public and agencies.follows_government(phrase, start, stop):
        return _named(piece, phrase, Rank.INSTITUTE, start, stop)
    is_military = words[0] == "office" and not {"naval", "army", "military"}.isdisjoint(words)
    if not agencies.NATIONAL.isdisjoint(words) or is_military or (is_public and "survey" in words):
        return _public(piece, phrase, Rank.UNIT, start, stop, shown)
    if agencies.is_all_public(phrase, start, stop):
        piece.needs_place = True
        return _named(piece, phrase, Rank.NONE, start, stop)
    rest = stop - len(phrase.kinds[start:stop].lstrip("PN"))
    if rest > start and (words[-1] in ("office", "board") or agencies.is_all_public(phrase, rest, stop)):
        return _named(piece, phrase, Rank.UNIT, start, stop)
    return None


def _public(piece: Piece, phrase: Phrase, rank: int, first: int, last: int, shown: int) -> Piece:
    """`US Geological Survey` is the `Geological Survey` of the United States."""
    country, rest = agencies.leading_country(phrase, first, last)
    is_plain = not agencies.NATIONAL.isdisjoint(phrase.words[rest:last]) and phrase.kinds[rest] != "P"
    if not has_proper(phrase.kinds, rest, last) or is_plain or phrase.words[rest] in agencies.MINISTRIES:
        piece.country, piece.is_national = country or piece.country, True
    else:
        piece.country, rest = piece.country or country, first
    piece.rank, piece.key, piece.label = rank, phrase.key(rest, last), phrase.label(first, shown)
    return piece


def _without_head_word(piece: Piece, phrase: Phrase, start: int, end: int) -> Piece:
    """Words without a head may be a company or a town. The address and the corpus tell which."""
    kinds = phrase.kinds[start:end]
    if (
        not has_proper(kinds)
        or _is_no_name(kinds)
        or (phrase.words[start] == "service" and kinds[1:2] == "o")
    ):
        return piece
    first = end - len(kinds.lstrip("9o&"))
    key, piece.label = phrase.key(first, end), phrase.label(first, end)
    piece.place = "" if "S" in kinds else key.partition("-")[0]
    # A footnote's number may stand before a company, and Ciudad Universitaria is a district.
    is_address = "9" in kinds[len(phrase.words[start]) == 1 and "S" in kinds :] or "university" in piece.words
    if not is_address and len(key) >= 3:
        piece.rank, piece.key = Rank.BARE, key
        piece.is_acronym = end - first == 1 and piece.label.isupper()
        piece.is_terse = "S" in kinds and phrase.is_terse()
    return piece
