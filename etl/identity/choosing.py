"""Which pieces of an affiliation are whole institutions, and not their units, towns or glosses."""

from collections.abc import Iterator

from fieldrank.etl.identity.addresses import is_town, region
from fieldrank.etl.identity.kinds import kind_of
from fieldrank.etl.identity.known import Known
from fieldrank.etl.identity.parts import Piece, Rank
from fieldrank.etl.identity.words import STATES

_FEDERATIONS = frozenset({"london-university"})
_ALSO_TOWNS = frozenset({("stanford",), ("orange",)})


def addresses(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Runs of pieces. A run ends where a name follows a country, or `and` follows a place."""
    start, is_named, is_closed = 0, False, False
    for at, piece in enumerate(pieces):
        if piece.follows_and:
            ends = is_closed or (is_named and pieces[at - 1].rank <= Rank.BARE)
        else:
            ends = is_closed and piece.rank > Rank.UNIT
        if ends:
            yield pieces[start:at]
            start, is_named, is_closed = at, False, False
        if piece.rank > Rank.BARE:
            is_named = True
        if is_named and piece.country and not piece.is_national:
            is_closed = True
    yield pieces[start:]


def lesser_name(address: list[Piece]) -> list[int]:
    """Proper words that are no town or subject, or else a name of common words, which its town completes."""
    common = [at for at, piece in enumerate(address) if piece.key and not piece.rank]
    if common[:1] == [0] and address[0].is_terse:
        return [0]
    bare: list[int] = []
    for at, piece in enumerate(address):
        after = address[at + 1 :]
        if is_town(piece, after):
            break
        if piece.rank:
            is_last = not any(other.place or (other.town and not other.country) for other in after)
            before_state = bool(after) and after[0].words[:1] in STATES and not after[0].town
            if piece.place and not piece.is_acronym and is_last and (bare or common or (at and before_state)):
                break
            bare.append(at)
    if bare and (bare[1:] or common) and _is_subject(address[bare[0]]):
        return bare[1:2] or common[-1:]
    return bare[:1] or common[-1:]


def _is_subject(piece: Piece) -> bool:
    """`Discovery Biology` is a department's name, and `Oak Technology` a company's."""
    return not piece.place and not piece.is_terse and kind_of(piece.label) != "company"


def institutions(address: list[Piece], named: list[int]) -> list[int]:
    """Of the names in one address, those that are not a unit, a town or a gloss of another."""
    best = max(address[at].rank for at in named)
    joined = {it for at in named if address[at].follows_and for it in (at - 1, at)}
    partners = [at for at in named if at in joined and address[at].rank == Rank.INSTITUTE]
    hospitals = [at for at in named if address[at].is_hospital]
    hospitals = ([at for at in hospitals if not address[at].needs_place] or hospitals)[-1:]
    chosen = [at for at in named if address[at].rank == best]
    if best == Rank.UNIVERSITY:
        distinct = sorted({address[at].key: at for at in reversed(chosen)}.values())
        whole = [at for at in distinct if at == chosen[0] or not _is_gloss(address[at], address[at + 1 :])]
        whole = sorted([at for at in whole if not address[at].needs_place] + partners or whole)
        return whole + [at for at in hospitals if at not in whole]
    if hospitals:
        return sorted({*hospitals, *partners})
    begins_with_whole = not partners and any(piece.is_terse for piece in address)
    if begins_with_whole and address[0].key and not is_town(address[0], address[1:]):
        return [0]
    last = address[chosen[-1]]
    if chosen[-1] and last.key == "education-ministry" and region(last, address[chosen[-1] :])[0] == "CN":
        # China's key laboratories name the ministry that pays for them.
        return chosen[-2:-1]
    return sorted({chosen[-1], *partners})


def _is_gloss(piece: Piece, after: list[Piece]) -> bool:
    """Whether a name after another is only its federation, its acronym or its town."""
    if piece.follows_and:
        return False
    if piece.known and piece.known.campuses:
        return piece.is_acronym or not (piece.known.flagship or campus_after(piece.known, after))
    return piece.key in _FEDERATIONS or piece.words in _ALSO_TOWNS


def campus_after(shared: Known, after: list[Piece]) -> Known | None:
    for piece in after:
        is_another = piece.rank == Rank.UNIVERSITY and not piece.is_acronym and piece.known is not shared
        if is_another and shared.flagship:
            return None
        if campus := shared.campus_in(piece.words):
            return campus
    return None
