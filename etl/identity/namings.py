"""The key, the label and the place of each institution that the pieces of an affiliation name."""

from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec

from fieldrank.etl.identity.addresses import Whereabouts, whereabouts
from fieldrank.etl.identity.choosing import addresses, campus_after, institutions, lesser_name
from fieldrank.etl.identity.hospitals import university_hospital
from fieldrank.etl.identity.known import BY_KEY, Known
from fieldrank.etl.identity.labels import spelled_out
from fieldrank.etl.identity.parts import Piece, Rank
from fieldrank.etl.identity.words import country_name, key_of, state_in, wider_country
from fieldrank.etl.names import slug

_follows_and = attrgetter("follows_and")


class Naming(msgspec.Struct, gc=False, frozen=True):
    key: str
    label: str
    rank: int
    country: str
    place: str
    """The first town after the name."""
    town: int
    """That town's number in the list of towns, or -1."""
    is_loose: bool = False
    is_national: bool = False
    acronym: str = ""
    """The key of an acronym that stands right after the name."""
    unit: str = ""
    """The key of a named laboratory, center or school in the same address."""


def namings_of(pieces: list[Piece]) -> tuple[Naming, ...]:
    named = [at for at, piece in enumerate(pieces) if piece.rank > Rank.BARE]
    if named and pieces[at := named[-1]].rank == Rank.UNIVERSITY and not any(map(_follows_and, pieces)):
        # Most statements name one university after its units, which leaves nothing to choose.
        units = [pieces[it] for it in named[:-1]]
        if not units or (all(map(_is_plain_unit, units)) and not any(it.country for it in pieces[:at])):
            naming = _naming(
                pieces, at, whereabouts(pieces[at], pieces[at + 1 :]), units[0].key if units else ""
            )
            return (naming,) if naming else ()
    return tuple(chain.from_iterable(map(_namings, addresses(pieces))))


def _is_plain_unit(piece: Piece) -> bool:
    return piece.rank == Rank.UNIT and not piece.is_national


def _namings(address: list[Piece]) -> list[Naming]:
    named = [at for at, piece in enumerate(address) if piece.rank > Rank.BARE]
    chosen = institutions(address, named) if named else lesser_name(address)
    namings: list[Naming] = []
    is_joint = any(map(_follows_and, address))
    for at in chosen:
        piece = address[at]
        where = whereabouts(piece, address[at + 1 :])
        unit = ""
        if is_joint and at != chosen[-1] and any(it.follows_and for it in address[at + 1 :]):
            # `A & B, Paris, France` does not say which of the two is in France.
            where = where._replace(country="", town=None)
        elif len(named) > 1 and len(chosen) == 1 and not is_joint:
            units = (address[it] for it in named if it != at and address[it].rank == Rank.UNIT)
            unit = next((it.key for it in units if not it.is_national), "")
        is_owned = piece.is_hospital and piece.needs_place and len(namings) == 1 and not is_joint
        if is_owned and (label := university_hospital(piece.words, spelled_out(namings[0].label))):
            namings.append(_at(where, key_of(label), label, Rank.INSTITUTE))
        elif naming := _naming(address, at, where, unit):
            namings.append(naming)
    return namings


def _at(where: Whereabouts, key: str, label: str, rank: int, **more: Any) -> Naming:
    return Naming(
        key, label, rank, where.country, where.place, where.town.number if where.town else -1, **more
    )


def _naming(address: list[Piece], at: int, where: Whereabouts, unit: str) -> Naming | None:
    piece, after = address[at], address[at + 1 :]
    # In China, every city has its Center for Disease Control and Prevention.
    is_a_citys = (
        where.country == "CN" and where.town and piece.rank == Rank.UNIT and piece.key.endswith("center")
    )
    if piece.is_national and is_a_citys:
        label = f"{piece.label}, {where.label}"
        return _at(where, key_of(label), label, piece.rank)
    if piece.is_national:
        return _at(where, piece.key, piece.label, piece.rank, is_national=True, unit=unit)
    entry, key = piece.known, piece.key
    may_lack_place = entry.has_other_campuses if entry else piece.rank != Rank.BARE
    if may_lack_place:
        entry = _known_with_place(key_of(entry.name) if entry else key, address, at, where) or entry
    if entry:
        return _at(where, *_known_name(piece, entry, after, where), unit=unit)
    label, rank = piece.label, piece.rank or Rank.UNIT
    if piece.needs_place:
        if where.label and label.lower() != "hospital":
            label = f"{label}, {where.label}"
            key = key_of(label)
        elif key.count("-") < (2 if piece.rank == Rank.UNIVERSITY else 3):
            return None
    # In `Oak Inc, Ashford and Elm University`, a town ends one address and a name begins the next.
    is_loose = piece.is_loose or bool(at and address[at - 1].rank and "and" in piece.words)
    acronym = after[0].key if after and after[0].is_acronym and not after[0].known else ""
    return _at(where, key, label, rank, is_loose=is_loose, acronym=acronym, unit=unit)


def _known_with_place(key: str, address: list[Piece], at: int, where: Whereabouts) -> Known | None:
    """The known institution whose name a comma has cut from its place: `Chinese University, Hong Kong`."""
    piece = address[at]
    proper, _, common = ("", "", key) if piece.needs_place or piece.known else key.partition("-")
    places = [where.place]
    if where.country in ("HK", "SG") or (piece.needs_place and where.country and not where.place):
        places.append(key_of(country_name(where.country)))
    if at and not proper:
        places.append(address[at - 1].town)
    for place in places:
        if place and (found := BY_KEY.get(f"{proper}{place}-{common}")):
            return found
    return None


def _known_name(piece: Piece, entry: Known, after: list[Piece], where: Whereabouts) -> tuple[str, str, int]:
    """A known name means its campus, or something else where it is an acronym in another country."""
    if entry.campuses and (campus := campus_after(entry, after)):
        entry = campus
    elif where.place and (
        entry.has_other_campuses or (not piece.is_acronym and _is_in_own_state(entry, where))
    ):
        label = f"{entry.name}, {where.label}"
        return key_of(label), label, piece.rank
    if piece.is_acronym and entry is piece.known:
        countries = {wider_country(where.country), wider_country(entry.country)} - {""}
        is_abroad = len(countries) == 2 and not entry.is_campus and entry.kind != "company"
        if is_abroad or (entry.campuses and not entry.flagship):
            return slug(f"{piece.label} {where.place or where.country}"), piece.label, Rank.BARE
    entry = entry.flagship or entry
    return entry.id, entry.name, Rank.UNIVERSITY


def _is_in_own_state(shared: Known, where: Whereabouts) -> bool:
    """Whether a university whose every campus has a name of its own has one in this town."""
    if shared.flagship or not shared.campuses:
        return False
    return bool(where.town and where.town.state and where.town.state == state_in(shared.name))
