"""Joins the candidates of a block into people, the surest pairs first.

A logistic model gives each pair's log-odds. Each round joins the pairs above its bar, and the next compares
what they have become, so that evidence adds up.
`python -m benchmarks.quality.people DATA --fit` makes the weights.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldrank.etl.people.evidence import Candidates, Clue, Comparer, Comparison, Floats, Ints
from fieldrank.etl.people.spellings import Agreement, Reading, contradict

WEIGHTS = Path(__file__).with_name("weights.json")
_BARS = (3.5, 2.2, 1.4, 0.9, 0.7, 0.7)
_DOUBT = -1.5
"""A pair that stays apart is listed above these log-odds."""


class Verdicts(NamedTuple):
    """On pairs of the first candidates."""

    one: Ints
    other: Ints
    is_joined: NDArray[np.bool_]
    confidence: Floats
    reason: Ints
    """One bit for each `Clue` that they share."""


@dataclass
class _Person:
    """What forbids a join."""

    readings: set[int]
    papers: set[int] = field(default_factory=set)
    marks: dict[str, str] = field(default_factory=dict)

    def excludes(self, other: "_Person", readings: list[Reading]) -> bool:
        return (
            not self.papers.isdisjoint(other.papers)
            or any(other.marks.get(kind, mark) != mark for kind, mark in self.marks.items())
            or any(
                contradict(readings[a], readings[b])
                for a in self.readings - other.readings
                for b in other.readings - self.readings
            )
        )

    def take(self, other: "_Person") -> None:
        self.readings |= other.readings
        self.papers |= other.papers
        self.marks |= other.marks


class Clustering:
    def __init__(self, found: Candidates, marks: Mapping[int, dict[str, str]]) -> None:
        """`marks` are ids of which a person has one of each kind, such as an ORCID."""
        self.found, self.comparer = found, Comparer(found.readings)
        self.verdicts: list[Verdicts] = []
        self.number = np.arange(len(found.papers))
        """What each of the first candidates has become."""
        self._leader = self.number.copy()
        self._people: dict[int, _Person] = {}
        for at, own in marks.items():
            self._person(at).marks |= own
        is_paper = found.kind[found.clue] == Clue.PAPER
        for at, paper in zip(found.holder[is_paper].tolist(), found.clue[is_paper].tolist(), strict=True):
            self._person(at).papers.add(paper)

    def rounds(self, weights: Mapping[str, float] | None = None) -> Iterator[Comparison]:
        """Yields each round's pairs before it joins any, and leaves the `verdicts`."""
        is_open = np.ones(len(self.number), bool)
        for bar in (*_BARS, np.inf):
            pairs = self.comparer.compare(self.found, is_open)
            yield pairs
            odds = self._log_odds(pairs, weights or _shipped_weights())
            # A block in which nothing is left to join is not compared again.
            is_live = np.isin(self.found.block, self.found.block[pairs.small[odds > _BARS[-1]]]) & (
                bar < np.inf
            )
            doubts = np.flatnonzero(~is_live[pairs.small] & (odds > _DOUBT)).tolist()
            doubts = [at for at in doubts if not self._excludes(pairs.small[at], pairs.large[at])]
            self._record(pairs, odds, doubts, is_joined=False)
            if not is_live.any():
                return
            into = self._join(pairs, odds, bar)
            is_open = np.bincount(into, is_live) > 0

    def _log_odds(self, pairs: Comparison, weights: Mapping[str, float]) -> Floats:
        """Two ids of one source, and the variants of a name, also need proof.

        That is a co-author, an organization, a citation, or equal first and middle names.
        """
        odds = np.round(sum(weight * pairs.features[name] for name, weight in weights.items()), 6)
        has_ids = self.found.sources[pairs.small] & self.found.sources[pairs.large] > 0
        is_long_name = (pairs.level == Agreement.FULL) & pairs.features["middle names"]
        has_proof = pairs.shared[:, : Clue.VENUE].any(axis=1) | is_long_name
        return np.where((has_ids | (pairs.level == Agreement.NEAR)) & ~has_proof, np.minimum(odds, 0), odds)

    def _join(self, pairs: Comparison, odds: Floats, bar: float) -> Ints:
        """Each candidate joins the likeliest larger one that nothing forbids. Returns the new numbers."""
        above = np.flatnonzero(odds > bar)
        above = above[np.argsort(-odds[above], kind="stable")]
        parents: dict[int, int] = {}
        joined = []
        for at, small, large in zip(
            *(each.tolist() for each in (above, pairs.small[above], pairs.large[above])), strict=True
        ):
            if small in parents:
                continue
            while large in parents:
                large = parents[large]
            if large != small and not self._excludes(small, large):
                joined.append(at)
                self._person(large).take(self._person(small))
                parents[small] = large
        self._record(pairs, odds, joined, is_joined=True)
        roots = np.arange(len(self._leader))
        roots[list(parents)] = list(parents.values())
        while (roots != roots[roots]).any():
            roots = roots[roots]
        kept, into = np.unique(roots, return_inverse=True)
        self.found, self.number, self._leader = self.found.merged(into), into[self.number], self._leader[kept]
        return into

    def _excludes(self, one: int, other: int) -> bool:
        return self._person(one).excludes(self._person(other), self.found.readings)

    def _person(self, at: int) -> _Person:
        leader = int(self._leader[at])
        if leader not in self._people:
            self._people[leader] = _Person({int(self.found.reading[at])})
        return self._people[leader]

    def _record(self, pairs: Comparison, odds: Floats, chosen: list[int], *, is_joined: bool) -> None:
        one, other = (self._leader[each[chosen]] for each in (pairs.small, pairs.large))
        reason = pairs.shared[chosen] @ (1 << np.arange(len(Clue)))
        confidence = (1 + np.tanh(odds[chosen] / 2)) / 2
        self.verdicts.append(Verdicts(one, other, np.full(len(chosen), is_joined), confidence, reason))


@cache
def _shipped_weights() -> dict[str, float]:
    return json.loads(WEIGHTS.read_text())
