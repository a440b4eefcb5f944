"""What two sets of papers under like names have in common, as numbers.

All that is used is within the names' block, so a change to a corpus alters only the blocks that it reaches.
"""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fieldrank.etl.people.spellings import (
    FAMILIES,
    FREQUENT_GIVEN_NAMES,
    Agreement,
    Reading,
    agreement,
    stem_of,
)

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]

_PARTNERS = 6
"""A candidate is compared with this many of the largest that share a clue, which keeps the time linear."""
_SYLLABLE = re.compile("[aeiou]+")


class Clue(IntEnum):
    COAUTHOR = 0
    """By family name and initial, as are the next."""
    COMMON_COAUTHOR = 1
    FULL_COAUTHOR = 2
    """With the given name."""
    ORGANIZATION = 3
    ADDRESS = 4
    CITATION = 5
    """One cites the other."""
    VENUE = 6
    WORD = 7
    VENUE_WORD = 8
    ADDRESS_WORD = 9
    PHRASE = 10
    PAPER = 11
    """Both stand in one byline, and so are two people."""


@dataclass(frozen=True)
class Candidates:
    """Each is some papers that one person wrote, within one block. Most fields have a value for each."""

    readings: list[Reading]
    """The distinct readings, from the barest to the fullest."""
    reading: Ints
    block: Ints
    papers: Ints
    placed: Ints
    """How many of the papers name an organization for the person."""
    coauthors: Ints
    """Summed over the papers."""
    first_year: Floats
    last_year: Floats
    sources: Ints
    """One bit for each source that gave the person an id."""
    given_names: Ints
    """How many different given names the block has, which shows how common its family name is."""
    holder: Ints
    """With the next two, each clue of each candidate, in the order of holder and clue."""
    clue: Ints
    count: Ints
    kind: Ints
    """The `Clue` of each clue. A clue belongs to one block."""

    def merged(self, into: Ints) -> Self:
        """`into` gives each candidate's new number."""
        size = int(into.max()) + 1

        def gathered(how: np.ufunc, values: NDArray[Any], start: float = 0) -> NDArray[Any]:
            found = np.full(size, start, values.dtype)
            how.at(found, into, values)
            return found

        keys, places = np.unique(into[self.holder] * len(self.kind) + self.clue, return_inverse=True)
        holder, clue = np.divmod(keys, max(len(self.kind), 1))
        is_shared = np.bincount(clue, minlength=len(self.kind))[clue] > 1
        return replace(
            self,
            reading=gathered(np.maximum, self.reading),
            block=gathered(np.maximum, self.block),
            papers=gathered(np.add, self.papers),
            placed=gathered(np.add, self.placed),
            coauthors=gathered(np.add, self.coauthors),
            first_year=gathered(np.fmin, self.first_year, np.nan),
            last_year=gathered(np.fmax, self.last_year, np.nan),
            sources=gathered(np.bitwise_or, self.sources),
            given_names=gathered(np.maximum, self.given_names),
            holder=holder[is_shared],
            clue=clue[is_shared],
            count=np.bincount(places, self.count, len(keys)).astype(np.int64)[is_shared],
        )


@dataclass(frozen=True)
class Comparison:
    """Pairs of candidates whose names agree, and who wrote no paper together."""

    small: Ints
    large: Ints
    level: Ints
    """The `Agreement` of the names."""
    shared: NDArray[np.bool_]
    """Whether they share a clue of each kind."""
    features: dict[str, NDArray[Any]]


class Comparer:
    """Holds what is known of the readings, which stay as the candidates merge."""

    def __init__(self, readings: list[Reading]) -> None:
        self.readings = readings
        self.first = np.unique(["", *(each.first for each in readings)], return_inverse=True)[1][1:]
        self.stem = np.unique(["", *(stem_of(each.first) for each in readings)], return_inverse=True)[1][1:]
        self.family = np.array([FAMILIES.get(each.family, "") for each in readings])
        self.is_given_frequent = np.array([each.first in FREQUENT_GIVEN_NAMES for each in readings])
        self.is_long = np.array([len(_SYLLABLE.findall(each.given)) > 1 for each in readings])
        self.is_plain = np.array([not each.is_variant for each in readings])
        self._agreements: dict[int, tuple[Agreement, int]] = {}

    def compare(self, found: Candidates, is_open: NDArray[np.bool_]) -> Comparison:
        """The pairs that are worth comparing, among the candidates that are open."""
        small, large = self._pairs(found, is_open)
        level, middles = self._agree(found.reading[small], found.reading[large])
        small, large, level, middles = (each[level > 0] for each in (small, large, level, middles))
        counts, features = _overlaps(found, small, large)
        features |= _careers(found, small, large) | self._names(found, small, large, level, middles)
        kept = counts[:, Clue.PAPER] == 0
        features = {name: values[kept] for name, values in features.items()}
        return Comparison(small[kept], large[kept], level[kept], counts[kept] > 0, features)

    def _pairs(self, found: Candidates, is_open: NDArray[np.bool_]) -> tuple[Ints, Ints]:
        size = len(found.papers)
        by_size = np.argsort(-found.papers, kind="stable")
        rank = np.argsort(by_size)
        is_telling = (found.kind < Clue.WORD) | (found.kind == Clue.PHRASE)
        is_telling |= (found.kind < Clue.PAPER) & (
            np.bincount(found.clue, minlength=len(found.kind)) <= _PARTNERS
        )
        telling = is_open[found.holder] & is_telling[found.clue]
        holder = np.concatenate([found.holder[telling], np.flatnonzero(is_open)])
        # The block itself is a clue that all of its candidates share.
        clue = np.concatenate([found.clue[telling], len(found.kind) + found.block[is_open]])
        first, keys = self.first[found.reading[holder]], []
        for group in (clue, clue * (len(self.readings) + 1) + first):
            order = np.lexsort((rank[holder], group))
            ranks, place = rank[holder[order]], _places(group[order])
            later, step = _spread(np.minimum(place, _PARTNERS))
            keys.append(ranks[later] * size + ranks[later - place[later] + step])
        small, large = (by_size[each] for each in np.divmod(np.unique(np.concatenate(keys)), size))
        stem, other_stem = self.stem[found.reading[small]], self.stem[found.reading[large]]
        kept = (stem == other_stem) | (stem == 0) | (other_stem == 0)
        return small[kept], large[kept]

    def _agree(self, readings: Ints, others: Ints) -> tuple[Ints, Ints]:
        size, known = len(self.readings), self._agreements
        keys, places = np.unique(readings * size + others, return_inverse=True)
        for key in set(keys.tolist()).difference(known):
            known[key] = agreement(self.readings[key // size], self.readings[key % size])
        found = np.array([known[key] for key in keys.tolist()], np.int64).reshape(-1, 2)[places]
        return found[:, 0], found[:, 1]

    def _names(
        self, found: Candidates, small: Ints, large: Ints, level: Ints, middles: Ints
    ) -> dict[str, NDArray[Any]]:
        """How well the names agree, and how many others of the block might bear them."""
        first, is_plain = self.first[found.reading], self.is_plain[found.reading]
        name = np.unique(found.block * (len(self.readings) + 1) + first, return_inverse=True)[1]
        is_spelled = first[small] * first[large] > 0
        fuller = np.where(first[small] > first[large], small, large)

        def rivals(weights: NDArray[Any]) -> NDArray[Any]:
            of_name, of_block = (np.bincount(each, weights * is_plain) for each in (name, found.block))
            return np.log(
                np.maximum(np.where(is_spelled, of_name[name[large]], of_block[found.block[large]]), 2)
            )

        spelled_papers = np.bincount(found.block, found.papers * is_plain * (first > 0))[found.block[large]]
        share = (np.bincount(name, found.papers)[name[fuller]] + 1) / (spelled_papers + 1)
        family = self.family[found.reading[large]]
        is_initial, is_eastern = level == Agreement.INITIAL, family == "eastern"
        return {
            "initials": level == Agreement.INITIALS,
            "initial": is_initial,
            "near": level == Agreement.NEAR,
            "middle names": middles > 0,
            "middle initials": (middles > 0) & ~is_spelled,
            "one middle name": middles < 0,
            "eastern": is_eastern,
            "eastern initial": is_eastern & ~is_spelled,
            "eastern middle name": is_eastern & (middles < 0),
            "eastern long name": is_eastern & is_spelled & self.is_long[found.reading[large]],
            "common": family == "common",
            "common initial": (family == "common") & ~is_spelled,
            "common given name": is_spelled & self.is_given_frequent[found.reading[large]],
            "rivals": rivals(np.ones(len(first))),
            "rival papers": (rival_papers := rivals(found.papers)),
            "dominance": found.papers[large] / np.exp(rival_papers) * np.log(found.papers[large]),
            "given names": np.log(np.maximum(found.given_names[large], 1)),
            "part of the initial": np.log(np.minimum(share, 1)) * is_initial,
        }


def _overlaps(found: Candidates, small: Ints, large: Ints) -> tuple[NDArray[Any], dict[str, NDArray[Any]]]:
    """How many clues of each kind the pairs share, how few others have them, and how typical they are."""
    starts = np.searchsorted(found.holder, np.arange(len(found.papers) + 1))
    pair, step = _spread(np.diff(starts)[small])
    own = starts[small[pair]] + step
    keys, wanted = (
        found.holder * len(found.kind) + found.clue,
        large[pair] * len(found.kind) + found.clue[own],
    )
    other = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    pair, own, other = (each[keys[other] == wanted] for each in (pair, own, other))
    cell = pair * len(Clue) + found.kind[found.clue[own]]

    def summed(weights: Floats | None) -> NDArray[Any]:
        return np.bincount(cell, weights, len(small) * len(Clue)).reshape(-1, len(Clue))

    usual = np.minimum(found.count / found.papers[found.holder], 1)
    # How often the rest of the block has the clue, as if it had some more papers that lack it.
    rest = np.bincount(found.clue, found.count)[found.clue[own]] - found.count[own] - found.count[other]
    others = (
        np.bincount(found.block, found.papers)[found.block[small]] - found.papers[small] - found.papers[large]
    )
    background = (rest + 0.5) / (others[pair] + 50)
    counts = summed(None)
    measures = {
        "shared": np.log1p(counts),
        "usual": np.log1p(summed(np.sqrt(usual[own] * usual[other]))),
        "distinctive": np.log1p(summed(np.sqrt(usual[own]) * np.log1p(usual[other] / background))),
    }
    features = {
        f"{measure} {kind.name.lower().replace('_', ' ')}": values[:, kind]
        for kind in list(Clue)[: Clue.PAPER]
        for measure, values in measures.items()
    }
    is_placed = np.minimum(found.placed[small], found.placed[large]) > 0
    is_new_circle = ~counts[:, : Clue.ORGANIZATION].any(axis=1)
    fewer = np.minimum(found.coauthors[small], found.coauthors[large])
    are_strangers = counts[:, : Clue.WORD].sum(axis=1) == 0
    return counts, features | {
        "strangers": are_strangers,
        "strangers, by the more papers": are_strangers * np.log(found.papers[large]),
        "strangers, by the fewer papers": are_strangers * np.log(found.papers[small]),
        "other organization": is_placed & (counts[:, Clue.ORGANIZATION] + counts[:, Clue.ADDRESS] == 0),
        "other coauthors": np.log1p(fewer) * is_new_circle,
    }


def _careers(found: Candidates, small: Ints, large: Ints) -> dict[str, NDArray[Any]]:
    first, last = (each[[small, large]] for each in (found.first_year, found.last_year))
    gap = np.nan_to_num(np.clip(first.max(axis=0) - last.min(axis=0), 0, 60))
    return {
        "constant": np.ones(len(small)),
        "fewer papers": np.log(found.papers[small]),
        "more papers": np.log(found.papers[large]),
        "gap": np.log1p(gap),
        "long gap": np.maximum(gap - 10, 0) / 10,
    }


def _places(groups: Ints) -> Ints:
    """Each item's place within its run of equal values."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _spread(counts: Ints) -> tuple[Ints, Ints]:
    """Each index as often as its count says, and beside it 0, 1, 2 and so on."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - (np.cumsum(counts) - counts)[index]
