"""Where an institution is, by what follows its name."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fieldrank.etl.identity.parts import Piece
from fieldrank.etl.identity.towns import Town, find_town


class Whereabouts(NamedTuple):
    country: str = ""
    town: Town | None = None
    place: str = ""
    """The key of the listed town or, without one, of the first words that could be a town."""
    label: str = ""


def whereabouts(name: Piece, after: Sequence[Piece]) -> Whereabouts:
    """A well-known town stands for a missing country, unless the name is known to be elsewhere."""
    return _whereabouts(
        name.country, name.state_country, name.state, name.known.country if name.known else None, *after
    )


@lru_cache(maxsize=1 << 17)
def _whereabouts(
    country: str, state_country: str, state: str, seat: str | None, *after: Piece
) -> Whereabouts:
    """Many institutions share the end of an address."""
    country, state = region(Piece((), "", country, state_country, state), after)
    unlisted = None
    for at, piece in enumerate(after):
        if piece.is_acronym and piece.town and len(piece.town) < 5 and any(it.town for it in after[at + 1 :]):
            continue
        # After a village, New York and Washington are states.
        may_be_town = piece.town and not (unlisted and piece.state and not piece.label)
        if may_be_town and (town := find_town(piece.town, country, state)):
            if piece.country and not piece.label and town.country != piece.country:
                continue
            if country or state or seat in (None, town.country):
                return Whereabouts(
                    town.country if country in ("", "CN") else country, town, piece.town, town.name
                )
        if not unlisted and piece.place and not piece.is_acronym:
            unlisted = piece
    return Whereabouts(country, None, unlisted.place, unlisted.label) if unlisted else Whereabouts(country)


def region(name: Piece, after: Sequence[Piece]) -> tuple[str, str]:
    """The first country, or else that of the last state, and the last state before it."""
    if name.country:
        return name.country, name.state
    state_country, state = name.state_country, name.state
    for at, piece in enumerate(after, 1):
        state = piece.state or state
        if piece.country and not (at < len(after) and _is_within(piece, after[at])):
            return piece.country, state
        state_country = piece.state_country or state_country
    return state_country, state


def _is_within(piece: Piece, following: Piece) -> bool:
    """Whether a country's name is a town's, as in `Lebanon, NH` and `St Lucia, Australia`."""
    if following.follows_and or following.key or piece.country in ("HK", "MO", "TW", "US"):
        return False
    return bool(following.state or following.state_country or following.country)


def is_town(piece: Piece, after: Sequence[Piece]) -> bool:
    """Whether proper words are a listed town. In `Eaton, Cleveland` a small one's name is a company's."""
    if not piece.town or not (town := find_town(piece.town, *region(piece, after))):
        return False
    next_town = whereabouts(piece, after).town
    return next_town is None or (
        next_town != town and (town.thousands >= 50 or town.kilometres_to(next_town) < 50)
    )
