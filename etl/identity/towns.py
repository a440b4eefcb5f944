"""The world's towns, by which an address is told from a name, and a namesake from its neighbour."""

import gzip
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from math import cos, hypot, radians
from pathlib import Path
from typing import NamedTuple

from fieldrank.etl.identity.words import (
    COUNTRIES,
    plain_meaning,
    state_in,
    wider_country,
    words_in,
)

TOWNS_FILE = Path(__file__).parent / "knowledge" / "towns.tsv.gz"
_KILOMETRES_A_DEGREE = 111
_WELL_KNOWN_THOUSANDS, _TIMES_LARGER = 50, 8
_is_saint = re.compile(r"(?:St|Saint|Sainte|San|Santa|Santo|São)\b").match


class Town(NamedTuple):
    number: int
    name: str
    country: str
    state: str
    """In the United States only."""
    thousands: int
    latitude: float
    longitude: float

    def kilometres_to(self, other: "Town") -> float:
        east = (self.longitude - other.longitude) * cos(radians(self.latitude))
        return _KILOMETRES_A_DEGREE * hypot(self.latitude - other.latitude, east)


@cache
def _lines() -> list[str]:
    return gzip.decompress(TOWNS_FILE.read_bytes()).decode().split("\n")


@cache
def town_numbers() -> dict[str, list[int]]:
    """The towns of each name, largest first. A name is its words' meanings, run together."""
    numbers: dict[str, list[int]] = {}
    for number, line in enumerate(_lines()):
        for spelling in line[: line.index("\t")].split(","):
            numbers.setdefault("".join(map(plain_meaning, spelling.split())), []).append(number)
    return numbers


@cache
def town_of(number: int) -> Town:
    _, name, country, state, thousands, latitude, longitude = _lines()[number].split("\t")
    return Town(number, name, country, state, int(thousands), float(latitude), float(longitude))


@lru_cache(maxsize=1 << 16)
def find_town(name: str, country: str = "", state: str = "") -> Town | None:
    """The largest town of this name in the state or country, or else one far larger than any abroad."""
    towns = list(map(town_of, town_numbers().get(name, ())))
    if state and country in ("", "US"):
        found = next((town for town in towns if town.state == state), None)
        if found or country:
            return found
    if country:
        return next((town for town in towns if wider_country(town.country) == wider_country(country)), None)
    if not towns or towns[0].thousands < _WELL_KNOWN_THOUSANDS:
        return None
    abroad = next((town.thousands for town in towns if town.country != towns[0].country), 0)
    return towns[0] if towns[0].thousands >= _TIMES_LARGER * abroad else None


def towns_in(name: str, country: str) -> list[Town]:
    """The towns that a name holds. A small town of a saint's name says nothing of the saint's hospital."""
    numbers = town_numbers()
    names = ("".join(words) for words in _spans(name))
    found = (find_town(each, country) for each in names if each in numbers)
    return [it for it in found if it and (it.thousands >= _WELL_KNOWN_THOUSANDS or not _is_saint(it.name))]


def country_in(name: str) -> str:
    """The country that a name spells out, or whose state or well-known town it holds."""
    if state_in(name):
        return "US"
    spelled = (COUNTRIES[words] for words in _spans(name) if words in COUNTRIES and len("".join(words)) > 3)
    return next(spelled, "") or next((town.country for town in towns_in(name, "")), "")


def _spans(name: str) -> Iterator[tuple[str, ...]]:
    """Runs of up to three words with a proper one among them, the longest first."""
    words, kinds = words_in(name)
    for length in (3, 2, 1):
        for at in range(len(words) - length + 1):
            if "P" in kinds[at : at + length]:
                yield words[at : at + length]
