"""Lists of works from OpenAlex: each whole or not at all, paid for once, and within the day's allowance."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, urlencode

from fieldrank.etl.dumps.openalex import WORK_FIELDS, is_work, short_id
from fieldrank.etl.errors import InputError
from fieldrank.etl.openalex.api import (
    FILTER_CREDITS,
    KEY_ADVICE,
    LONGEST_ADDRESS,
    SEARCH_CREDITS,
    Api,
)
from fieldrank.etl.services.http import AllowanceError, NotFoundError, PassingError
from fieldrank.etl.services.kept import Kept

log = logging.getLogger(__name__)

PAGE_SIZE = 100
"""The most works in a page, and the most values in a filter."""
NUMBERED_WORKS = 10_000
"""Numbered pages end here. Cursors go on, but need a key."""
DRIFT = 0.01
"""OpenAlex changes while its pages are read. This share of a list may go missing, with a warning."""
MOST_CITED_FIRST = {"sort": "cited_by_count:desc"}

_LISTED_AUTHORS = 100
"""A work in a page shows no more."""
_SELECT = {"select": ",".join(WORK_FIELDS)}
_PAGE_LAYOUT = {"per_page": str(PAGE_SIZE)} | _SELECT
_OTHER_PARAMETERS_BYTES = 300
"""Room in an address for a filter's name, an order and a cursor."""
_FILTER_SIGNS = re.compile("[,|+]")

Work = dict[str, Any]
Query = dict[str, str]


class Page(NamedTuple):
    works: list[Work]
    total: int
    cursor: str | None


def credits(query: Query, works: int = 1) -> int:
    """The cost of the pages that hold so many works."""
    is_search = any(name.startswith("search") for name in query)
    return math.ceil(works / PAGE_SIZE) * (SEARCH_CREDITS if is_search else FILTER_CREDITS)


def any_of(name: str, values: Iterable[str]) -> Query:
    return {"filter": f"{name}:{'|'.join(values)}"}


def fits_filter(value: str) -> bool:
    """Whether it is free of the signs that part filters and their values."""
    return not _FILTER_SIGNS.search(value)


def id_of(work: Work) -> str:
    return str(short_id(work["id"]))


def references_of(work: Work) -> set[str]:
    return {
        str(short_id(each)) for each in work.get("referenced_works") or () if each and isinstance(each, str)
    }


class Pages:
    """Each whole answer goes into `kept`, and is never asked for again while it is there."""

    def __init__(self, api: Api, kept: Kept) -> None:
        self.api, self.kept = api, kept

    def first(self, query: Query) -> Page:
        return self._page(query, self._start(query))

    def works(
        self, query: Query, limit: int | None = None, before_paying: Callable[[int], None] | None = None
    ) -> Iterator[Work]:
        """The list, or its first `limit` works. `before_paying` hears how many came before a new page."""
        place = self._start(query)
        page = self._page(query, place)
        promised, received, places = page.total, 0, [place]
        if min(limit or promised, promised) > NUMBERED_WORKS and "page" in place:
            raise AllowanceError(
                f"OpenAlex has {promised:,} such works, and gives {NUMBERED_WORKS:,} without a key. "
                f"{KEY_ADVICE}"
            )
        seen: set[str] = set()
        while True:
            wanted = min(limit or page.total, page.total)
            received += len(page.works)
            for work in page.works:
                if work["id"] not in seen and len(seen) != limit:
                    seen.add(work["id"])
                    yield self.with_all_authors(work)
            if received >= wanted:
                break
            place = {"cursor": str(page.cursor)} if "cursor" in place else {"page": str(len(places) + 1)}
            if before_paying and self.kept.get(_page_key(query, place)) is None:
                before_paying(received)
            page = self._page(query, place, received, promised)
            places.append(place)
        # A work that comes twice has moved between two pages, and has pushed another out of sight.
        if len(seen) < (1 - DRIFT) * wanted:
            self.kept.forget(_page_key(query, each) for each in places)
            raise InputError(
                f"OpenAlex changed while its pages were read: they hold {len(seen):,} of the {wanted:,} "
                "works. Try again."
            )
        if len(seen) < wanted:
            log.warning(
                "OpenAlex changed meanwhile, so %s of %s works are missing.", wanted - len(seen), wanted
            )

    def batches(self, values: Iterable[str]) -> Iterator[list[str]]:
        """The values in their order, in lists that one filter takes. One that no filter takes is alone."""
        room = LONGEST_ADDRESS - self.api.address_bytes("works", _PAGE_LAYOUT) - _OTHER_PARAMETERS_BYTES
        batch: list[str] = []
        used = 0
        for value in values:
            if not fits_filter(value):
                yield [value]
                continue
            size = len(quote_plus(f"{value}|"))
            if batch and (len(batch) == PAGE_SIZE or used + size > room):
                yield batch
                batch, used = [], 0
            batch.append(value)
            used += size
        if batch:
            yield batch

    def with_ids(self, name: str, batch: list[str]) -> Iterator[Work]:
        """The works of one of the `batches`, by the filter `name`. An id that OpenAlex lacks gives none."""
        if fits_filter(batch[0]):
            yield from self.works(any_of(name, batch))
        elif work := self.one(f"works/{name}:{quote(batch[0])}", _SELECT, _whole_work):
            yield work

    def one(self, path: str, parameters: Query, read: Callable[[Any], Any]) -> Any:
        """What `read` makes of one work or institution, which is free. None if OpenAlex has none."""
        try:
            return self._answer(path, parameters, read, 0)
        except NotFoundError:
            return None

    def with_all_authors(self, work: Work) -> Work:
        """A shortened list would give the first authors the credit of all."""
        listed = work.get("authorships")
        if not isinstance(listed, list) or len(listed) < _LISTED_AUTHORS:
            return work
        whole = self.one(
            f"works/{id_of(work)}", {"select": "authorships"}, lambda got: list(got["authorships"])
        )
        return work | {"authorships": whole or listed, "is_authors_truncated": not whole}

    def _start(self, query: Query) -> Query:
        """A key that is set after a failure takes over the numbered pages that were fetched without one."""
        numbered = {"page": "1"}
        begun = self.kept.get(_page_key(query, numbered))
        is_numbered = not self.api.has_key or (begun and Page(*begun).total <= NUMBERED_WORKS)
        return numbered if is_numbered else {"cursor": "*"}

    def _page(self, query: Query, place: Query, before: int = 0, promised: int = 0) -> Page:
        read = partial(_whole_page, before=before, promised=promised, by_cursor="cursor" in place)
        return Page(*self._answer("works", _parameters(query, place), read, credits(query)))

    def _answer(self, path: str, parameters: Query, read: Callable[[Any], Any], cost: int) -> Any:
        key = _key(path, parameters)
        if (answer := self.kept.get(key)) is None:
            self.api.require_credits(cost)
            answer = self.api.get(path, parameters, read)
            self.kept.put({key: answer})
        return answer


def _parameters(query: Query, place: Query) -> Query:
    return query | _PAGE_LAYOUT | place


def _key(path: str, parameters: Query) -> str:
    return f"{path}?{urlencode(parameters)}"


def _page_key(query: Query, place: Query) -> str:
    return _key("works", _parameters(query, place))


def _whole_work(answer: Any) -> Work:
    if not is_work(answer):
        raise ValueError("it is no work")
    return answer


def _whole_page(answer: Any, before: int, promised: int, by_cursor: bool) -> Page:
    """A search that takes too long is answered as a success, and only `meta.count` shows what is missing."""
    meta = answer["meta"]
    page = Page(list(filter(is_work, answer["results"])), int(meta["count"]), meta.get("next_cursor"))
    total = page.total if page.total >= (1 - DRIFT) * promised else promised
    received = before + len(page.works)
    goes_on = bool(page.works and page.cursor) if by_cursor else len(page.works) >= PAGE_SIZE
    if received < total and not goes_on:
        raise PassingError(f"OpenAlex promised {total:,} works and broke off after {received:,}.")
    return page._replace(total=total)
