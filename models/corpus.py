"""A set of papers and the citations among them, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

UNKNOWN_YEAR = 0


def benchmark_papers(cited_only: Mask) -> Mask:
    """The records, since cited-only works are a sample chosen for being cited. Without any, all papers."""
    return cited_only if cited_only.all() else ~cited_only


@dataclass(frozen=True)
class Authorship:
    """One entry for each author of each paper, ordered by paper and then by position."""

    paper: Ints
    author: Ints
    authors: int


@dataclass(frozen=True)
class Corpus:
    """Papers are numbered from 0 in the order of their ids, so the lower number wins a tie.

    Citations are distinct, hold no self-loop, and are ordered by citing and then cited paper.
    """

    years: Ints
    reference_counts: Ints
    """Distinct references of each paper, inside this corpus or not."""
    venues: Ints
    """Each paper's venue, numbered from 0, or -1."""
    authorship: Authorship
    citing: Ints
    cited: Ints
    local_factors: Floats
    self_citations: Mask
    cited_only: Mask | None = None
    """The works that references describe and no record does, if there are any."""

    @property
    def papers(self) -> int:
        return len(self.years)

    @cached_property
    def records(self) -> Mask:
        """The papers that others are measured against."""
        return np.ones(self.papers, bool) if self.cited_only is None else benchmark_papers(self.cited_only)

    @cached_property
    def first_references(self) -> Ints:
        """Paper j makes the citations from `first_references[j]` up to `first_references[j + 1]`."""
        lasts = np.flatnonzero(self.citing[1:] != self.citing[:-1])
        starts = np.zeros(self.papers + 1, np.int64)
        starts[self.citing[lasts] + 1] = lasts + 1
        starts[self.citing[-1:] + 1] = len(self.citing)
        return np.maximum.accumulate(starts)

    @cached_property
    def wrote(self) -> sparse.csr_array:
        """A row for each author, with 1 in the column of each of their papers."""
        own = self.authorship
        ones = np.ones(len(own.paper), np.float32)
        return sparse.csr_array((ones, (own.author, own.paper)), (own.authors, self.papers))

    def links(self, kept: Mask) -> sparse.csr_array:
        """A row for each paper, with 1 in the column of each paper that a kept citation of it goes to."""
        starts = np.concatenate([[0], np.cumsum(kept)])[self.first_references].astype(self.cited.dtype)
        return sparse.csr_array(
            (np.ones(starts[-1], np.float32), self.cited[kept], starts), (self.papers,) * 2
        )

    def received(self, values: Floats | Mask | None = None) -> Floats:
        """For each paper, the sum of one value for each citation to it, or else their number."""
        return np.bincount(self.cited, values, self.papers).astype(np.float64, copy=False)

    def published_by(self, year: int) -> Mask:
        """A paper of unknown year may be of any, so it is not among these."""
        return (self.years != UNKNOWN_YEAR) & (self.years <= year)

    def known_from(self, papers: Mask) -> Mask:
        """These papers, without the cited-only works that none of them cites."""
        if self.cited_only is None:
            return papers
        return papers & (~self.cited_only | (self.received(papers[self.citing]) > 0))

    def until(self, year: int) -> "Corpus":
        """What a dump of the papers up to `year` would give. No later record leaves a trace in it."""
        return self.subset(self.known_from(self.published_by(year)))

    def subset(self, kept: Mask) -> "Corpus":
        """The kept papers, numbered anew, and the citations among them. Authors keep their numbers."""
        numbers = (np.cumsum(kept) - 1).astype(self.citing.dtype)
        inside = self.with_citations(kept[self.citing] & kept[self.cited])
        entries = kept[self.authorship.paper]
        return replace(
            inside,
            years=self.years[kept],
            reference_counts=self.reference_counts[kept],
            venues=self.venues[kept],
            cited_only=None if self.cited_only is None else self.cited_only[kept],
            authorship=replace(
                self.authorship,
                paper=numbers[self.authorship.paper[entries]],
                author=self.authorship.author[entries],
            ),
            citing=numbers[inside.citing],
            cited=numbers[inside.cited],
        )

    def with_bylines(self, kept: Mask) -> "Corpus":
        """The same papers, of which only the kept ones have authors."""
        own, entries = self.authorship, kept[self.authorship.paper]
        return replace(self, authorship=replace(own, paper=own.paper[entries], author=own.author[entries]))

    def with_citations(self, kept: Mask) -> "Corpus":
        """The same papers, with their reference counts, and only the kept citations."""
        return replace(
            self,
            citing=self.citing[kept],
            cited=self.cited[kept],
            local_factors=self.local_factors[kept],
            self_citations=self.self_citations[kept],
        )
