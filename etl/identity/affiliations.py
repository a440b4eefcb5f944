"""The institutions that one affiliation string names, read without looking at any other string."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from etl.identity.known import Known
from etl.identity.parts import Piece, Rank, read_part
from etl.identity.words import key_of
from etl.names import slug


class Naming(NamedTuple):
    key: str
    label: str
    rank: int
    country: str
    place: str
    """The first town after the name."""
    is_loose: bool = False
    acronym: str = ""
    """The key of an acronym that stands right after the name."""
    unit: str = ""
    """The key of a named laboratory, center or school in the same address."""


NAMINGS = pa.schema(
    [
        ("row", pa.int64()),
        ("key", pa.string()),
        ("label", pa.string()),
        ("rank", pa.int8()),
        ("country", pa.string()),
        ("place", pa.string()),
        ("is_loose", pa.bool_()),
        ("acronym", pa.string()),
        ("unit", pa.string()),
    ]
)

LONGEST_AFFILIATION = 2000
_NOISE = re.compile(
    r"#(?:TAB|N|R)#|\|c\||<[^<>]{0,80}>|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+|(?:https?://|www\.)\S+"
)
_TEX = re.compile(r"\\[\"'`^~]|[{}¨]")
_COMPANY_COMMA = re.compile(r",(?= ?(?:Inc|Ltd|LLC|Incorporated|Limited)\b)", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,()\[\]/|@:，、（）]| [-–—]+ ")
# These belong to a federation, whose name follows theirs.
_FEDERATIONS = frozenset(
    {"london-university", "national-university-of-ireland", "state-university-of-new-york"}
)


def read_affiliation(text: str) -> list[Naming]:
    """The institutions in the order in which they are named. One may be named twice."""
    namings: list[Naming] = []
    for statement in _cleaned(text[:LONGEST_AFFILIATION]).split(";"):
        pieces = [piece for part in _SEPARATOR.split(statement) for piece in read_part(part.strip())]
        for address in _addresses(pieces):
            namings += _namings(address)
    if len(namings) > 1 and any(naming.rank > Rank.BARE for naming in namings):
        return [naming for naming in namings if naming.rank > Rank.BARE]
    return namings


def read_affiliations(texts: pa.Array, first_row: int) -> pa.Table:
    """A row for each naming in each text. It is a pure function of one shard."""
    rows = [
        (row, *naming)
        for row, text in enumerate(texts.to_pylist(), first_row)
        for naming in read_affiliation(text or "")
    ]
    return pa.table(list(zip(*rows, strict=True)), schema=NAMINGS) if rows else NAMINGS.empty_table()


def _cleaned(text: str) -> str:
    if "&" in text and ";" in text:
        text = html.unescape(html.unescape(text))
    if re.search(r"[#|<@\\{¨]|www\.|://", text):
        text = _NOISE.sub(" ", _TEX.sub("", text))
    return _COMPANY_COMMA.sub("", text)


def _addresses(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Runs of pieces. A run ends where a name follows a country, or `and` follows a place."""
    start, is_named, is_closed = 0, False, False
    for at, piece in enumerate(pieces):
        follows_place = piece.follows_and and pieces[at - 1].rank <= Rank.BARE
        if is_named and (follows_place or (is_closed and (piece.rank > Rank.UNIT or piece.follows_and))):
            yield pieces[start:at]
            start, is_named, is_closed = at, False, False
        is_named = is_named or piece.rank > Rank.BARE
        is_closed = is_closed or (is_named and bool(piece.country))
    yield pieces[start:]


def _namings(address: list[Piece]) -> list[Naming]:
    best = max([piece.rank for piece in address], default=Rank.NONE)
    if not best:
        return []
    chosen = [at for at, piece in enumerate(address) if piece.rank == best]
    if len(chosen) > 1:
        chosen = _whole_institutions(address, chosen)
    # `A & B, Paris, France` does not say which of the two is in France.
    country = _country(address[chosen[0] :]) if len(chosen) == 1 else ""
    unit = next((piece.key for piece in address if piece.rank == Rank.UNIT), "") if best > Rank.UNIT else ""
    namings = (_naming(address[at], address[at + 1 :], country, unit) for at in chosen)
    return [naming for naming in namings if naming]


def _whole_institutions(address: list[Piece], chosen: list[int]) -> list[int]:
    """Of several names with the best rank, those that are not a town, a part or a gloss of another."""
    rank = address[chosen[0]].rank
    if rank == Rank.BARE:
        return chosen[:1]
    if rank < Rank.UNIVERSITY:
        return [at for at in chosen if at == chosen[-1] or address[at + 1].follows_and]
    first = address[chosen[0]]
    if first.key == "city-university-of-london" or first.key in _FEDERATIONS:
        return chosen[:1] if first.key not in _FEDERATIONS else chosen
    distinct = {address[at].key: at for at in reversed(chosen)}
    whole = [
        at
        for key, at in distinct.items()
        if at == chosen[0] or not (key in _FEDERATIONS or _is_gloss(address[at]))
    ]
    return sorted([at for at in whole if not address[at].needs_place] or whole)


def _is_gloss(piece: Piece) -> bool:
    """A shared acronym, or a town such as Stanford, after an institution's full name."""
    is_shared_acronym = piece.is_acronym and piece.known is not None and bool(piece.known.campuses)
    return not piece.follows_and and (is_shared_acronym or piece.words == "stanford")


def _country(pieces: Sequence[Piece]) -> str:
    return next((piece.country for piece in pieces if piece.country), "") or next(
        (piece.state_country for piece in pieces if piece.state_country), ""
    )


def _naming(piece: Piece, after: list[Piece], country: str, unit: str) -> Naming | None:
    town = next((other for other in after if other.place and not other.is_acronym), None)
    place = town.place if town else ""
    if entry := piece.known:
        if campus := _campus(entry, after):
            return Naming(campus.id, campus.name, piece.rank, country, place, unit=unit)
        if entry.has_other_campuses and town:
            label = f"{entry.name}, {town.label}"
            return Naming(key_of(label), label, piece.rank, country, place, unit=unit)
        if piece.is_acronym and (entry.campuses or (country and entry.country not in ("", country))):
            if not entry.flagship or (country and entry.country != country):
                return Naming(
                    f"{slug(piece.label)}-{place or country.lower()}".strip("-"),
                    piece.label,
                    Rank.BARE,
                    country,
                    place,
                )
        entry = entry.flagship or entry
        return Naming(entry.id, entry.name, piece.rank, country if entry.country else "", place, unit=unit)
    if piece.needs_place:
        if town:
            (placed,) = read_part(f"{piece.label} {town.label}")[:1]
            return Naming(placed.key or piece.key, placed.label or piece.label, piece.rank, country, place)
        if piece.key.count("-") < 2:
            return None
    acronym = after[0].key if after and after[0].is_acronym and not after[0].known else ""
    return Naming(piece.key, piece.label, piece.rank, country, place, piece.is_loose, acronym, unit)


def _campus(shared: Known, after: list[Piece]) -> Known | None:
    if not shared.campuses:
        return None
    for piece in after:
        if piece.rank == Rank.UNIVERSITY and not piece.is_acronym:
            if shared.flagship:
                return None
        elif campus := shared.campus_in(piece.words):
            return campus
    return None
