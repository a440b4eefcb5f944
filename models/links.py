"""Sums along citations, bylines and shared venues or words: all that a formula needs of other papers.

Formulas that use only `Links` and `columns` run on a corpus in memory, and on one in partitions.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fieldrank.models.columns import Values
from fieldrank.models.corpus import Corpus, Floats, Ints, Mask


class Links(ABC):
    papers: int
    years: Values
    records: Values
    reference_counts: Values
    made: Values
    """How many papers of the corpus each one cites."""
    references: Any
    """This and the next four are matrices with a row for each paper, which take `@` and `.T`."""
    authors: Any
    first_authors: Any
    venues: Any
    words: Any
    """None where the texts are not read."""

    @abstractmethod
    def received(self, values: Values) -> Values:
        """For each paper, the sum of its citers' values."""

    @abstractmethod
    def received_from_own(self, values: Values) -> Values:
        """The same, of the citers that share an author with it."""

    @abstractmethod
    def received_from_others(self, values: Values, ages: Values) -> Values:
        """The same, of the other citers, of which a person's k-th counts 1/k."""

    @abstractmethod
    def cited_by_others(self) -> Values:
        """Whether each paper has a citer that shares no author with it."""

    @abstractmethod
    def highest_of_citers(self, values: Values, of: Values) -> Values:
        """For the papers `of`, the highest value among their citers, and at least 0."""

    @abstractmethod
    def highest_of_references(self, values: Values, of: Values) -> Values: ...

    @abstractmethod
    def highest_of_authors(self, values: Values) -> Values: ...

    @abstractmethod
    def on_citations(self, function: Callable[..., Floats], *values: Values) -> Values:
        """`function(corpus, *values)`, which gives each paper a value from its citations and their ends."""

    @abstractmethod
    def flows(self, initials: Sequence[Values], shares: Values, *, by_factor: bool = False) -> list[Values]:
        """`flow.fixed_point` from each of the initial values, with the local factors or without."""

    @abstractmethod
    def known_from(self, papers: Values) -> Values: ...

    @abstractmethod
    def subset(self, kept: Values) -> "Links": ...

    @abstractmethod
    def random(self, rng: np.random.Generator) -> Values:
        """A number from 0 to 1 for each paper."""

    def walks(self, restarts: Sequence[Values], damping: float) -> list[Values]:
        """Solves x = restart + damping · W x, where W shares each paper among those that it cites."""
        flows = self.flows(restarts, damping / np.maximum(self.made, 1))
        return [restart + flow for restart, flow in zip(restarts, flows, strict=True)]


def links_of(corpus: Corpus | Links) -> Links:
    return corpus if isinstance(corpus, Links) else InMemory(corpus)


class InMemory(Links):
    """It imports scipy and numba only where they are needed, since ages and percentiles do without."""

    def __init__(self, corpus: Corpus, words: Any = None) -> None:
        self.corpus, self.words = corpus, words
        self.papers, self.years, self.records = corpus.papers, corpus.years, corpus.records
        self.reference_counts = corpus.reference_counts

    @cached_property
    def made(self) -> Ints:
        return np.diff(self.corpus.first_references)

    @cached_property
    def references(self) -> Any:
        return incidence(self.corpus.cited, self.corpus.first_references, self.papers)

    @cached_property
    def _first_entries(self) -> Ints:
        return np.searchsorted(self.corpus.authorship.paper, np.arange(self.papers + 1))

    @cached_property
    def authors(self) -> Any:
        return incidence(self.corpus.authorship.author, self._first_entries, self.corpus.authorship.authors)

    @property
    def first_authors(self) -> Any:
        authorship, has_author = self.corpus.authorship, np.diff(self._first_entries) > 0
        first = authorship.author[self._first_entries[:-1][has_author]]
        return incidence(first, np.append(0, np.cumsum(has_author)), authorship.authors)

    @property
    def venues(self) -> Any:
        venues = self.corpus.venues
        return incidence(venues[venues >= 0], np.append(0, np.cumsum(venues >= 0)), venues.max() + 1)

    def received(self, values: Floats | Mask) -> Floats:
        return self.corpus.received(values[self.corpus.citing])

    def received_from_own(self, values: Floats) -> Floats:
        own = self.corpus.with_citations(self.corpus.self_citations)
        return own.received(values[own.citing])

    def received_from_others(self, values: Floats, ages: Ints) -> Floats:
        corpus, weights = self.corpus, independence(self.corpus, ages)
        return incidence(corpus.cited, corpus.first_references, self.papers, weights).T @ values

    def cited_by_others(self) -> Mask:
        found = np.zeros(self.papers, bool)
        found[self.corpus.cited[~self.corpus.self_citations]] = True
        return found

    def highest_of_citers(self, values: Ints, of: Mask) -> Ints:
        wanted = np.flatnonzero(of[self.corpus.cited])
        return self._highest(self.corpus.cited[wanted], values[self.corpus.citing[wanted]])

    def highest_of_references(self, values: Ints, of: Mask) -> Ints:
        wanted = np.flatnonzero(of[self.corpus.citing])
        return self._highest(self.corpus.citing[wanted], values[self.corpus.cited[wanted]])

    def highest_of_authors(self, values: Floats) -> Floats:
        return self._highest(self.corpus.authorship.paper, values[self.corpus.authorship.author])

    def _highest(self, papers: Ints, values: Any) -> Any:
        found = np.zeros(self.papers, values.dtype)
        np.maximum.at(found, papers, values)
        return found

    def on_citations(self, function: Callable[..., Floats], *values: Values) -> Floats:
        return function(self.corpus, *values)

    def flows(self, initials: Sequence[Floats], shares: Floats, *, by_factor: bool = False) -> list[Floats]:
        from fieldrank.models.flow import fixed_point

        factors = self.corpus.local_factors if by_factor else None
        return [fixed_point(self.corpus, initial, shares, factors) for initial in initials]

    def known_from(self, papers: Mask) -> Mask:
        return self.corpus.known_from(papers)

    def subset(self, kept: Mask) -> "InMemory":
        return InMemory(self.corpus.subset(kept), None if self.words is None else self.words[kept])

    def random(self, rng: np.random.Generator) -> Floats:
        return rng.random(self.papers)


def independence(corpus: Corpus, ages: Ints) -> Floats:
    """For each citation 1/k, where it is a person's k-th to that paper, or 0 for a self-citation."""
    from fieldrank.models.influence import repeats

    return np.divide(~corpus.self_citations, repeats(corpus, ages), dtype=np.float32)


def incidence(columns: Ints, starts: Ints, width: int, weights: Floats | None = None) -> Any:
    from scipy import sparse

    weights = np.ones(len(columns), np.float32) if weights is None else weights
    return sparse.csr_array((weights, columns, starts.astype(columns.dtype)), shape=(len(starts) - 1, width))
