"""Who an author's citations come from, and how that compares with authors of like output and career age."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from fieldrank.models.cohorts import FEWEST_PEERS
from fieldrank.models.corpus import UNKNOWN_YEAR, Corpus, Floats, Ints, Mask

MEASURES = ("self", "coauthors", "institution", "reciprocity", "concentration")
TOP_CITERS = 5
FEWEST_CITATIONS = 5
"""The shares of fewer citations say too little to be compared."""
MOST_PEERS = 200
PEER_YEARS = 5
"""Starting this many years apart is as unlike as having twice the papers."""


class Citer(NamedTuple):
    author: int
    citations: int
    is_coauthor: bool
    cited_back: int


class Circle(NamedTuple):
    counts: Ints
    """The citations under each of the `MEASURES`."""
    totals: Ints
    """Those of which each is a share. The last two leave out self-citations."""

    @property
    def shares(self) -> Floats:
        return np.divide(self.counts, self.totals, out=np.full(len(MEASURES), np.nan), where=self.totals > 0)


class Standing(NamedTuple):
    circle: Circle
    peers: Ints
    medians: Floats
    percentiles: Floats
    """Ties count half. NaN where there are too few citations or peers."""


class Citers:
    """`named` has a row for each author, and `placed` one for each paper, with the organizations they name.

    Only the citations that the `counted` papers make are counted.
    """

    def __init__(
        self, corpus: Corpus, named: sparse.csr_array, placed: sparse.csr_array, counted: Mask
    ) -> None:
        self.corpus, self._named, self._placed = corpus, named, placed
        self._cites, self._teams = corpus.links(counted[corpus.citing]), corpus.wrote.T.tocsr()
        self._cited_by = self._cites.T.tocsr()
        self.papers = np.diff(corpus.wrote.indptr)
        self.citations = corpus.wrote @ np.diff(self._cited_by.indptr)

    @cached_property
    def first_years(self) -> Ints:
        """Those with no dated paper start in the median year."""
        own, years = self.corpus.authorship, self.corpus.years
        first, dated = np.full(own.authors, 9999, years.dtype), years[own.paper] != UNKNOWN_YEAR
        np.minimum.at(first, own.author[dated], years[own.paper[dated]])
        return np.where(first == 9999, int(np.median(first)), first)

    def standing(self, author: int) -> Standing:
        circle, peers = self.circle(author), self.peers(author)
        theirs = np.array([self.circle(peer).shares for peer in peers]).reshape(-1, len(MEASURES)).T
        medians, percentiles = np.full((2, len(MEASURES)), np.nan)
        for at, (own, others) in enumerate(zip(circle.shares, theirs, strict=True)):
            known = others[~np.isnan(others)]
            if len(known) >= FEWEST_PEERS and circle.totals[at] >= FEWEST_CITATIONS:
                medians[at], percentiles[at] = np.median(known), 50 * np.mean(1 + np.sign(own - known))
        return Standing(circle, peers, medians, percentiles)

    def peers(self, author: int) -> Ints:
        """Up to 200 with half to twice the papers and a start within five years, and at least 30."""
        others = np.flatnonzero(self.citations >= FEWEST_CITATIONS)
        others = others[others != author]
        by_output = np.abs(np.log2(self.papers[others] / max(self.papers[author], 1)))
        by_age = np.abs(self.first_years[others] - self.first_years[author]) / PEER_YEARS
        distances = np.maximum(by_output, by_age)
        count = np.clip(np.count_nonzero(distances <= 1), FEWEST_PEERS * 3 // 2, MOST_PEERS)
        return others[np.argsort(distances, kind="stable")[:count]]

    def circle(self, author: int) -> Circle:
        """A citation counts under the first that fits of `self`, `coauthors` and `institution`.

        Reciprocity counts those from a paper with an author whom this one cites, and concentration those
        from a paper with one of the five people who cite this one most.
        """
        own = self.corpus.wrote[[author]].indices
        citing = self._cited_by[own].indices
        is_own = np.isin(citing, own)
        teams, places = self._teams[citing[~is_own]], self._placed[citing[~is_own]]
        organizations = self._named[[author]].indices
        by_coauthor = _holds(teams, self._teams[own].indices)
        people, times = np.unique(teams.indices, return_counts=True)
        counts = [
            is_own,
            by_coauthor,
            _holds(places, organizations) & ~by_coauthor,
            _holds(teams, self._cited_authors(own)),
            _holds(teams, people[np.argsort(-times, kind="stable")[:TOP_CITERS]]),
        ]
        everyone, others = len(citing), teams.shape[0]
        totals = [everyone, everyone, everyone * bool(len(organizations)), others, others]
        return Circle(np.array([np.count_nonzero(each) for each in counts]), np.array(totals))

    def leading(self, author: int, limit: int | None) -> list[Citer]:
        """The people who cite this author most, in papers that the two did not write together."""
        own = self.corpus.wrote[[author]].indices
        citing = self._cited_by[own].indices
        people, times = np.unique(self._teams[citing[~np.isin(citing, own)]].indices, return_counts=True)
        first = np.argsort(-times, kind="stable")[:limit]
        back = np.bincount(self._cited_authors(own), minlength=len(self.papers))
        columns = (
            people[first],
            times[first],
            np.isin(people[first], self._teams[own].indices),
            back[people[first]],
        )
        return [Citer(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def _cited_authors(self, own: Ints) -> Ints:
        """One entry for each author of each citation that these papers make, other than to each other."""
        cited = self._cites[own].indices
        return self._teams[cited[~np.isin(cited, own)]].indices


def _holds(rows: sparse.csr_array, columns: Ints) -> Mask:
    """Which rows have an entry in one of these columns."""
    hits = np.concatenate([[0], np.cumsum(np.isin(rows.indices, columns))])
    return np.diff(hits[rows.indptr]) > 0
