"""Parts the institutions that share a name, by their countries and towns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fieldrank.etl.identity.known import BY_ID, Known
from fieldrank.etl.identity.parts import Rank
from fieldrank.etl.identity.spellings import Spelling
from fieldrank.etl.identity.towns import Town, country_in, find_town, town_of, towns_in
from fieldrank.etl.identity.words import (
    country_name,
    key_of,
    state_in,
    wider_country,
    words_in,
)

_SHARE, _STRINGS = 0.15, 25
"""A second place with this share of the mentions, or a second country with so many strings, is no slip."""
_HOME_SHARE = 2 / 3
_NEAR_KILOMETRES, _CAMPUS_KILOMETRES = 25, 45
_WITH_SEPARATE_CAMPUSES = frozenset({"US", "IN", "IR", "PK", "PH"})
"""Elsewhere a university's name is its own in the whole country, and its campuses are one institution."""
_says_local = re.compile(
    r"\b(?:hospital|infirmary|hospice|polyclinic|misericordia|clinic|college|medical-center|museum)\b"
).search
_WORLDWIDE = frozenset({"world", "international", "european", "nations"})


class Use(NamedTuple):
    """The mentions of a name that agree in these respects."""

    country: str
    town: int
    is_inverted: bool
    """It is `Ash University`, and not `University of Ash`."""
    strings: int
    mentions: int


@dataclass
class Namesake:
    key: str
    """Of the name that it shares."""
    id: str
    country: str
    uses: list[Use]
    suffix: str = ""
    """The place that tells it from the others."""
    town: Town | None = None
    """Set where one in another town would be another institution."""


@dataclass
class _Site:
    town: Town
    uses: list[Use] = field(default_factory=list)

    def orders(self) -> set[bool]:
        return {use.is_inverted for use in self.uses}


def namesakes(spelling: Spelling, uses: Sequence[Use]) -> list[Namesake]:
    """The institutions among the uses of one name. The main one has the name's key as its id."""
    if len(uses) == 1 and not spelling.is_national and spelling.key not in BY_ID:
        town = town_of(uses[0].town) if uses[0].town >= 0 and _is_local(spelling, uses[0].country) else None
        return [Namesake(spelling.key, spelling.key, uses[0].country, list(uses), town=town)]
    return [each for whole in _by_country(spelling, uses) for each in _by_town(spelling, whole)]


def _count(uses: Sequence[Use]) -> int:
    return sum(use.mentions for use in uses)


def _by_country(spelling: Spelling, uses: Sequence[Use]) -> list[Namesake]:
    by_country: dict[str, list[Use]] = defaultdict(list)
    for use in uses:
        by_country[wider_country(use.country)].append(use)
    unplaced = by_country.pop("", [])
    placed = sum(map(_count, by_country.values()))
    named = country_in(spelling.label) if len(by_country) > 1 else ""
    largest = sorted(
        by_country, key=lambda country: (-_count(by_country[country]), country != named, country)
    )
    known = BY_ID.get(spelling.key)
    home = wider_country(known.country) if known and not known.is_campus else next(iter(largest), "")
    main = Namesake(spelling.key, spelling.key, "", unplaced + by_country.pop(home, []))
    found = [main]
    for country, abroad in sorted(by_country.items()):
        if _is_namesake(spelling, sum(use.strings for use in abroad), _count(abroad) / placed):
            found.append(_of_country(spelling, abroad, country))
        else:
            main.uses += abroad
    if spelling.is_national and home and not known:
        # Which country is the commonest must not decide whose ministry has the plain id.
        stays = unplaced if by_country else []
        found[:1] = [_of_country(spelling, [use for use in main.uses if use not in stays], home)]
        found += [Namesake(spelling.key, spelling.key, "", stays)]
    else:
        main.country = known.country if known and not known.is_campus else _narrowest(main.uses, home)
        main.country = main.country or (known.country if known else "")
    return [each for each in found if each.uses]


def _of_country(spelling: Spelling, uses: list[Use], wider: str) -> Namesake:
    country = _narrowest(uses, wider)
    return Namesake(spelling.key, f"{spelling.key}-{wider.lower()}", country, uses, country_name(country))


def _narrowest(uses: Sequence[Use], country: str) -> str:
    """Hong Kong or Macao where a third of the mentions say so, since the others may say only China."""
    if country != "CN":
        return country
    counts = {code: _count([use for use in uses if use.country == code]) for code in ("CN", "HK", "MO")}
    return next((code for code in ("HK", "MO") if counts[code] and 2 * counts[code] >= counts["CN"]), country)


def _is_namesake(spelling: Spelling, strings: int, share: float) -> bool:
    """Whether a name's strings in a second country are another institution, not a branch or a slip."""
    words, kinds = words_in(spelling.label)
    if "U" not in kinds and not _WORLDWIDE.isdisjoint(words):
        return False
    if spelling.is_national:
        return True
    if known := BY_ID.get(spelling.key):
        if known.is_campus or known.kind == "company":
            return False
        if "P" not in kinds:
            return True
        if strings == 1 and share < 0.5:
            return False
    elif kinds.endswith("C") or (spelling.rank == Rank.BARE and not spelling.label.isupper()):
        return False
    return share >= _SHARE or strings >= _STRINGS


def _is_local(spelling: Spelling, country: str) -> bool:
    """Whether many towns may each have a hospital, college or museum of this name."""
    if spelling.rank in (Rank.BARE, Rank.UNIVERSITY) or not _says_local(spelling.key):
        return False
    return "college" in spelling.key or not towns_in(spelling.label, country)


def _by_town(spelling: Spelling, whole: Namesake) -> list[Namesake]:
    located = [use for use in whole.uses if use.town >= 0 and use.country == whole.country]
    if spelling.rank == Rank.BARE or spelling.is_national or not located:
        return [whole]
    known = BY_ID.get(spelling.key) if whole.id == spelling.key else None
    if known or len(located) > 1:
        whole.town, apart = _sites_apart(spelling, known, whole.country, located)
    else:
        whole.town, apart = town_of(located[0].town) if _is_local(spelling, whole.country) else None, []
    moved = {use for site in apart for use in site.uses}
    whole.uses = [use for use in whole.uses if use not in moved]
    others = [
        Namesake(spelling.key, _placed_id(spelling, it.town), whole.country, it.uses, it.town.name, it.town)
        for it in apart
    ]
    return [whole] * bool(whole.uses) + others


def _sites_apart(
    spelling: Spelling, known: Known | None, country: str, uses: list[Use]
) -> tuple[Town | None, list[_Site]]:
    """The town of the main institution, where that matters, and the sites that are other institutions."""
    words, kinds = words_in(spelling.label)
    is_university, is_local = spelling.rank == Rank.UNIVERSITY, _is_local(spelling, country)
    state = state_in(spelling.label) if country == "US" and "U" in kinds and is_university else ""
    is_one_campus = known and known.places and not known.shared_name
    if known and (not state or is_one_campus or "center" in words):
        return None, []
    sites = _sites(uses, _NEAR_KILOMETRES if is_local else _CAMPUS_KILOMETRES)
    seats = [town for place in known.places if (town := find_town(place, "US", state))] if known else []
    home = _home(sites, "".join(words), seats)
    others = [site for site in sites if site is not home]
    if not others:
        return sites[0].town if is_local else None, []
    total = _count(uses)
    has_campuses = country in _WITH_SEPARATE_CAMPUSES and (
        is_university or (country == "IN" and "I" in kinds)
    )
    has_no_main = home and not state and _count(home.uses) < _HOME_SHARE * total
    if (is_local or has_campuses) and has_no_main and not towns_in(spelling.label, country):
        return None, sites

    def is_apart(site: _Site) -> bool:
        if is_local or (state and site.town.state == state):
            return True
        is_other_name = is_university and home is not None and site.orders().isdisjoint(home.orders())
        return (has_campuses or is_other_name) and not known and _count(site.uses) >= _SHARE * total

    apart = list(filter(is_apart, others))
    return home.town if home and apart else None, apart


def _home(sites: list[_Site], name: str, seats: list[Town]) -> _Site | None:
    """The site at a flagship's seat or in the town of the name, and else the commonest."""
    if seats:
        return next((site for site in sites if site.town.kilometres_to(seats[0]) < _CAMPUS_KILOMETRES), None)
    return next((site for site in sites if key_of(site.town.name).partition("-")[0] in name), sites[0])


def _placed_id(spelling: Spelling, town: Town) -> str:
    """The id that the name has where a string writes the town into it."""
    id = key_of(f"{spelling.label} {town.name}")
    return id if id != spelling.key else f"{id}-{town.number}"


def _sites(uses: Sequence[Use], kilometres: float) -> list[_Site]:
    """Groups of neighbouring towns, each around its commonest, and the commonest first."""
    sites: list[_Site] = []
    for use in sorted(uses, key=lambda use: (-use.mentions, use.town)):
        town = town_of(use.town)
        site = next((site for site in sites if site.town.kilometres_to(town) < kilometres), None)
        if site is None:
            sites.append(site := _Site(town))
        site.uses.append(use)
    return sorted(sites, key=lambda site: (-_count(site.uses), site.town.number))
