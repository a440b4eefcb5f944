"""What a user can ask OpenAlex for: a search, an institution, a person, a journal or a list of DOIs."""

import logging
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.dumps.openalex import short_id
from fieldrank.etl.errors import InputError
from fieldrank.etl.openalex.api import Api
from fieldrank.etl.openalex.pages import (
    DRIFT,
    MOST_CITED_FIRST,
    NUMBERED_WORKS,
    PAGE_SIZE,
    Pages,
    Query,
    Work,
    any_of,
    credits,
    fits_filter,
    id_of,
    references_of,
)
from fieldrank.etl.services.http import AllowanceError

log = logging.getLogger(__name__)

MIN_CITERS = 2
CITED_SHARE = 0.25
"""The works that a search's matches cite most join them, up to this share of their number or one page."""

_OLDEST_FIRST = {"sort": "publication_date"}
"""New works then come last, and move no others while the pages are read."""
_SURE_CITERS = (1 - 10 * DRIFT) * NUMBERED_WORKS
"""Works with this many citations in all have no more citers than numbered pages reach."""


class NoWorksError(InputError):
    """OpenAlex has none of what was asked for."""


@dataclass
class Selection(ABC):
    """Each kind says its cost before it is spent."""

    @property
    @abstractmethod
    def identity(self) -> str:
        """Two selections with one identity can use each other's pages."""

    @abstractmethod
    def _own_works(self, pages: Pages) -> Iterator[Work]: ...

    def _cited_works(self, pages: Pages) -> Iterator[Work]:
        return iter(())

    def missing(self) -> list[str]:
        """Once `works` has ended, the ids that were asked for and not found."""
        return []

    def works(self, pages: Pages, with_citers: bool = False) -> Iterator[Work]:
        """Each work once."""
        citations: dict[str, int] = {}
        for work in self._own_works(pages):
            if id_of(work) not in citations:
                count = work.get("cited_by_count")
                citations[id_of(work)] = count if isinstance(count, int) else 1
                yield work
        if not citations:
            raise NoWorksError(f"OpenAlex has no work {self}.")
        seen = set(citations)
        for works in (self._cited_works(pages), _citers(pages, citations) if with_citers else ()):
            for work in works:
                if id_of(work) not in seen:
                    seen.add(id_of(work))
                    yield work


@dataclass
class Search(Selection):
    """The `limit` most cited works that match in title or abstract, then those that they cite most."""

    text: str
    limit: int

    def __post_init__(self) -> None:
        """Plain words are one phrase. Quotes or AND, OR and NOT make it a query in OpenAlex's language."""
        words = " ".join(self.text.split())
        if not words:
            raise InputError("The search for OpenAlex is empty. Give a phrase, such as 'membrane computing'.")
        self.text = words if re.search(r'"|\b(?:AND|OR|NOT)\b', words) else f'"{words}"'
        self._query = {"search.title_and_abstract": self.text} | MOST_CITED_FIRST
        self._references: dict[str, set[str]] = {}

    def __str__(self) -> str:
        return f"with {self.text} in its title or abstract"

    @property
    def identity(self) -> str:
        return self.text

    def _own_works(self, pages: Pages) -> Iterator[Work]:
        api = pages.api
        log.info("This search costs at most %s credits. %s", f"{self._credits(self.limit):,}", api.allowance)
        total = pages.first(self._query).total
        wanted, received = min(self.limit, total), 0
        if total:
            taken = f"the {self.limit:,} most cited" if total > self.limit else "them"
            _say_cost(f"OpenAlex has {total:,} matching works. Fetching {taken}", self._credits(wanted))

        def require_all_credits(so_far: int) -> None:
            nonlocal received
            received = so_far
            api.require_credits(self._credits(wanted, received), f"Fetching {wanted:,} works")

        try:
            for work in pages.works(self._query, self.limit, require_all_credits):
                self._references[id_of(work)] = references_of(work)
                yield work
        except AllowanceError as error:
            error.possible = self._affordable_works(api, max(received, PAGE_SIZE))
            raise

    def _cited_works(self, pages: Pages) -> Iterator[Work]:
        citers = Counter(id for ids in self._references.values() for id in ids if id not in self._references)
        cited = sorted((-number, id) for id, number in citers.items() if number >= MIN_CITERS)
        del cited[_most_cited_works(len(self._references)) :]
        log.info("Fetching the %s works that these cite most", f"{len(cited):,}")
        for batch in pages.batches(id for _, id in cited):
            yield from pages.with_ids("openalex", batch)

    def _credits(self, matches: int, received: int = 0) -> int:
        """The most that it costs to fetch the rest of so many matches, and the works that they cite."""
        return credits(self._query, matches - received) + credits({}, _most_cited_works(matches))

    def _affordable_works(self, api: Api, received: int) -> int:
        """The largest limit that the credits cover, with enough over to ask for a few pages twice."""
        usable = api.usable_credits
        most = self.limit if api.has_key else min(self.limit, NUMBERED_WORKS)
        limits = range(most - most % PAGE_SIZE, received, -PAGE_SIZE)
        covered = (
            each for each in limits if usable is None or self._credits(each, received) <= 0.95 * usable
        )
        return next(covered, received if usable is None or usable >= self._credits(received, received) else 0)


@dataclass
class _ById(Selection):
    id: str
    years: Sequence[int] | None = None

    @abstractmethod
    def _filters(self, pages: Pages) -> list[str]:
        """A work belongs if it passes any."""

    @property
    def identity(self) -> str:
        return f"{self.id} {self._years}"

    @property
    def _years(self) -> str:
        return "{}-{}".format(*self.years) if self.years else ""

    def __str__(self) -> str:
        return f"of the {type(self).__name__.lower()} {self.id}" + (self._years and f" in {self._years}")

    def _own_works(self, pages: Pages) -> Iterator[Work]:
        log.info("The works %s cost 1 credit for each 100. %s", self, pages.api.allowance)
        dated = self._years and f",publication_year:{self._years}"
        queries = [{"filter": each + dated} | _OLDEST_FIRST for each in self._filters(pages)]
        totals = [pages.first(query).total for query in queries]
        if any(totals):
            cost = sum(credits({}, max(total, 1)) for total in totals)
            _say_cost(f"OpenAlex has {max(totals):,} of them. Fetching them", cost)
        for query in queries:
            yield from pages.works(query)


class Institution(_ById):
    """With its units, such as its hospitals and laboratories."""

    def _filters(self, pages: Pages) -> list[str]:
        found = pages.one(
            f"institutions/ror:{self.id}",
            {"select": "id,display_name"},
            lambda answer: (short_id(answer["id"]), answer["display_name"]),
        )
        if not found:
            raise NoWorksError(f"OpenAlex has no institution with the ROR id {self.id}.")
        log.info("%s is %s", self.id, found[1])
        return [f"authorships.institutions.lineage:{found[0]}"]


class Person(_ById):
    """By OpenAlex's profile of the person, and by the iDs that publishers deposited."""

    def _filters(self, pages: Pages) -> list[str]:
        return [f"authorships.author.orcid:{self.id}", f"authorships.raw_orcid:{self.id}"]


class Journal(_ById):
    def _filters(self, pages: Pages) -> list[str]:
        return [f"primary_location.source.issn:{self.id}"]


@dataclass
class Dois(Selection):
    dois: Sequence[str]

    def __post_init__(self) -> None:
        self._found: set[str | None] = set()

    def __str__(self) -> str:
        return f"with any of the {len(self.dois):,} DOIs"

    @property
    def identity(self) -> str:
        return " ".join(["dois", *self.dois])

    def missing(self) -> list[str]:
        return [doi for doi in self.dois if doi not in self._found]

    def _own_works(self, pages: Pages) -> Iterator[Work]:
        batches = list(pages.batches(self.dois))
        cost = sum(credits({}) for batch in batches if fits_filter(batch[0]))
        log.info("%s DOIs cost %s credits. %s", f"{len(self.dois):,}", f"{cost:,}", pages.api.allowance)
        for batch in batches:
            for work in pages.with_ids("doi", batch):
                self._found.add(batch[0] if len(batch) == 1 else normalize_doi(str(work.get("doi"))))
                yield work


def _citers(pages: Pages, citations: dict[str, int]) -> Iterator[Work]:
    """`citations` has each work's count. Works are asked for together while their citers fit one list."""
    lists: list[tuple[Query, int]] = []
    for batch in pages.batches(id for id, count in citations.items() if count):
        together: list[list[str]] = [[]]
        for id in batch:
            if together[-1] and sum(citations[each] for each in [*together[-1], id]) > _SURE_CITERS:
                together.append([])
            together[-1].append(id)
        lists += [(any_of("cites", ids), sum(citations[id] for id in ids)) for ids in together]
    cost = sum(credits(query, count) for query, count in lists)
    _say_cost(f"These works have {sum(citations.values()):,} citations. Fetching the citing works", cost)
    for query, _ in lists:
        yield from pages.works(query | _OLDEST_FIRST)


def _say_cost(doing: str, cost: int) -> None:
    log.info("%s costs up to %s credits", doing, f"{cost:,}")


def _most_cited_works(matches: int) -> int:
    return max(PAGE_SIZE, int(CITED_SHARE * matches))
