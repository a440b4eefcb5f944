"""The sentences that cite a paper, from Semantic Scholar's Academic Graph API."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.fulltext.sentences import LONGEST_SENTENCE
from fieldrank.etl.services.http import BadRequestError, NotFoundError, Service, TooLongError
from fieldrank.etl.services.kept import Kept
from fieldrank.etl.works.matching import best_match
from fieldrank.etl.works.work import Work

MOST_CITATIONS = 9_999
"""Of one paper. The API lists no more."""

_PAGE_SIZES = (1000, 100)
"""A page of over 10 MB is refused, and is then asked for in smaller ones."""
_MOST_SENTENCES = 100
_FIELDS = "title,year,authors,externalIds"
_ASKED_AS = {"s2": "CorpusId", "doi": "DOI", "pmid": "PMID", "arxiv": "ARXIV", "mag": "MAG"}
_GIVEN_AS = {"s2": "CorpusId", "pmid": "PubMed", "arxiv": "ArXiv", "mag": "MAG", "pmcid": "PubMedCentral"}


class SemanticScholar(Service):
    name, variable = "Semantic Scholar", "S2"
    key_header, key_form = "x-api-key", "{}"
    key_advice = "Set S2_API_KEY to a key from https://www.semanticscholar.org/product/api, which is free."
    seconds_apart = (3.1, 1.1)
    """A key allows one request a second. Everyone who has none shares one allowance."""


class Citer(NamedTuple):
    work: Work
    sentences: list[str]


class UnaskedError(Exception):
    """The answer is not among those kept, and the service was not to be asked."""


class Citers:
    """Each answer goes into `kept`. An unknown paper, or a list that is withheld, is an empty answer."""

    def __init__(self, service: SemanticScholar, kept: Kept) -> None:
        self.service, self.kept = service, kept

    def of(self, paper: Work, *, may_ask: bool) -> Iterator[list[Citer]]:
        """A page at a time. The paper is sought by each of its ids, and then by its title."""
        for name in self._names(paper, may_ask):
            has_any = False
            for rows in self._pages(name, may_ask):
                has_any = True
                yield [Citer(_work(row["citingPaper"]), _sentences(row)) for row in rows]
            if has_any:
                return

    def _names(self, paper: Work, may_ask: bool) -> Iterator[str]:
        ids = paper.ids_by_kind
        yield from (names := [f"{prefix}:{ids[kind]}" for kind, prefix in _ASKED_AS.items() if kind in ids])
        if paper.title and not names:
            page = self._answer("search/match", {"query": paper.title[:300], "fields": _FIELDS}, may_ask)
            for row in page.get("data", ()):
                if (match := best_match(_work(row), [paper])) and not match.doubt and row.get("paperId"):
                    yield str(row["paperId"])

    def _pages(self, name: str, may_ask: bool) -> Iterator[list[dict[str, Any]]]:
        offset, sizes = 0, list(_PAGE_SIZES)
        while sizes and offset < MOST_CITATIONS:
            size = min(sizes[0], MOST_CITATIONS - offset)
            asked = {"fields": f"contexts,{_FIELDS}", "offset": str(offset), "limit": str(size)}
            page = self._answer(f"{quote(name, safe='/:')}/citations", asked, may_ask)
            if page.get("is_refused"):
                del sizes[0]
                continue
            if rows := [row for row in page.get("data", ()) if isinstance(row.get("citingPaper"), dict)]:
                yield rows
            if page.get("next", 0) <= offset:
                return
            offset = page["next"]

    def _answer(self, path: str, parameters: dict[str, str], may_ask: bool) -> dict[str, Any]:
        key = f"{path}?{urlencode(parameters)}"
        if (answer := self.kept.get(key)) is None:
            if not may_ask:
                raise UnaskedError
            try:
                answer = self.service.get(f"graph/v1/paper/{path}", parameters, _page)
            except NotFoundError:
                answer = {}
            except (BadRequestError, TooLongError):
                answer = {"is_refused": True}
            self.kept.put({key: answer})
        return answer


def _page(answer: Any) -> dict[str, Any]:
    """Any value may be null. One of another type shows here, before the page is kept."""
    rows = [row for row in answer["data"] or () if row]
    for row in rows:
        _work(row.get("citingPaper") or row), _sentences(row)
    return {"data": rows, "next": int(answer.get("next") or 0)} if rows else {}


def _work(paper: dict[str, Any]) -> Work:
    given = paper.get("externalIds") or {}
    ids = [f"{kind}:{given[name]}".lower() for kind, name in _GIVEN_AS.items() if given.get(name)]
    authors = [str(each.get("name") or "") for each in paper.get("authors") or () if each]
    year = int(paper.get("year") or 0) or None
    return Work(str(paper.get("title") or ""), year, normalize_doi(given.get("DOI")), authors, ids=ids)


def _sentences(row: dict[str, Any]) -> list[str]:
    texts = (" ".join(each.split())[:LONGEST_SENTENCE] for each in row.get("contexts") or () if each)
    return list(dict.fromkeys(text.encode(errors="replace").decode() for text in texts if text))[
        :_MOST_SENTENCES
    ]
