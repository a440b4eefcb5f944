"""Finding single works in OpenAlex: by an id, by their place in a journal, or by their title."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.dumps.openalex import short_id
from fieldrank.etl.names import fold
from fieldrank.etl.openalex.pages import MOST_CITED_FIRST, Pages, Query, Work, any_of, credits, fits_filter
from fieldrank.etl.records import MAX_ID_CHARACTERS
from fieldrank.etl.works.titles import DISTINCTIVE_LETTERS, Likeness, likeness, title_key
from fieldrank.etl.works.work import ARXIV_DOI

PLACE, TITLE = "place", "title"
TITLES_A_SEARCH = 5
"""A search costs the same for several titles as for one, but a long one may not end in time."""

_FILTERS = {"openalex": "openalex", "doi": "doi", "pmid": "ids.pmid", "mag": "ids.mag"}
"""The kinds of id, the surest first."""
_SHAPES = {"openalex": r"W\d+", "doi": r"10\.\S+/\S+", "pmid": r"\d+", "mag": r"\d+"}
_TITLE_BYTES = 200
_CANDIDATES = 3


class Clue(NamedTuple):
    """One way to find a work."""

    kind: str
    """A kind of id, `PLACE` or `TITLE`."""
    value: str
    """The id, the volume and the first page, or the title."""
    year: int | None = None
    words: str = ""
    """For a place, the title or the reference as it is cited, which tells the works at that place apart."""

    @property
    def key(self) -> str:
        return ascii(tuple(self))

    @property
    def is_id(self) -> bool:
        return self.kind in _FILTERS


def by_ids(ids: Iterable[str]) -> list[Clue]:
    """For those of the ids, each behind its kind, that OpenAlex knows works by."""
    clues = set()
    for id in ids:
        kind, _, value = re.sub("^arxiv:", ARXIV_DOI, id).partition(":")
        if kind in _SHAPES and len(value) <= MAX_ID_CHARACTERS and re.fullmatch(_SHAPES[kind], value):
            clues.add(Clue(kind, value))
    return sorted(clues, key=lambda clue: (list(_FILTERS).index(clue.kind), clue.value))


def by_description(
    title: str | None, year: int | None, volume: str | None, pages: str | None, as_cited: str | None
) -> list[Clue]:
    """The cheaper first."""
    clues = []
    place = f"{volume or ''} {re.split('[-–]', pages or '')[0].strip()}"
    if year and re.fullmatch(r"\w{1,20} \w{1,20}", place) and (as_cited or title):
        clues.append(Clue(PLACE, place, year, as_cited or title or ""))
    if title and len(title_key(title)) >= (1 if year else DISTINCTIVE_LETTERS):
        clues.append(Clue(TITLE, title, year))
    return clues


def requests(pages: Pages, clues: Sequence[Clue]) -> list[list[Clue]]:
    """The clues in groups that one request answers, each group in the place of its first clue."""
    places = {clue: place for place, clue in enumerate(dict.fromkeys(clues))}
    by_kind = defaultdict(list)
    for clue in places:
        by_kind[clue.kind].append(clue)
    titles = by_kind[TITLE]
    groups = [titles[start : start + TITLES_A_SEARCH] for start in range(0, len(titles), TITLES_A_SEARCH)]
    groups += [[clue] for clue in by_kind[PLACE]]
    for kind in _FILTERS:
        batches = pages.batches(clue.value for clue in by_kind[kind])
        groups += [[Clue(kind, value) for value in batch] for batch in batches]
    return sorted(groups, key=lambda group: places[group[0]])


def cost(group: Sequence[Clue]) -> int:
    return credits({}) * fits_filter(group[0].value) if group[0].is_id else credits(_query(group))


def answers(pages: Pages, group: Sequence[Clue]) -> Iterator[dict[Clue, list[Work]]]:
    """For each clue the works that may be meant, a request at a time. The resolver decides which are."""
    kind = group[0].kind
    if group[0].is_id:
        found: dict[Clue, list[Work]] = {clue: [] for clue in group}
        for work in pages.with_ids(_FILTERS[kind], [clue.value for clue in group]):
            found.get(group[0] if len(group) == 1 else Clue(kind, _id(work, kind)), []).append(work)
        yield found
        return
    page = pages.first(_query(group))
    found = {
        clue: list(
            map(pages.with_all_authors, [work for work in page.works if _fits(work, clue)][:_CANDIDATES])
        )
        for clue in group
    }
    # The matches of one common title may have pushed the others off the page.
    hidden = [clue for clue in group if not found[clue] and len(group) > 1 and page.total > len(page.works)]
    yield {clue: works for clue, works in found.items() if clue not in hidden}
    yield from chain.from_iterable(answers(pages, [clue]) for clue in hidden)


def _id(work: Work, kind: str) -> str:
    if kind == "doi":
        return normalize_doi(str(work.get("doi"))) or ""
    address = work["id"] if kind == "openalex" else (work.get("ids") or {}).get(kind)
    return str(short_id(str(address).rstrip("/")))


def _query(group: Sequence[Clue]) -> Query:
    if group[0].kind == PLACE:
        volume, page = group[0].value.split()
        place = f"publication_year:{group[0].year},biblio.volume:{volume},biblio.first_page:{page}"
        return {"filter": place} | MOST_CITED_FIRST
    # A work that appeared online first is cited under either year.
    years = sorted({clue.year + shift for clue in group if clue.year for shift in (-1, 0, 1)})
    dated = any_of("publication_year", map(str, years)) if all(clue.year for clue in group) else {}
    return (
        {"search.title": " OR ".join(f'"{_phrase(clue.value)}"' for clue in group)} | dated | MOST_CITED_FIRST
    )


def _phrase(title: str) -> str:
    """Its first words, without the signs of OpenAlex's query language."""
    words = " ".join(re.findall(r"\w+(?:['’.]\w+)*", title.lower())).encode()
    kept = words[:_TITLE_BYTES].decode(errors="ignore")
    return kept.rsplit(" ", 1)[0] if len(words) > _TITLE_BYTES else kept


def _fits(work: Work, clue: Clue) -> bool:
    title = str(work.get("title") or "")
    if clue.kind == TITLE:
        return likeness(title, clue.value) >= Likeness.PART
    first: Work = next(iter(work.get("authorships") or ()), {})
    name = f"{first.get('raw_author_name') or ''} {(first.get('author') or {}).get('display_name') or ''}"
    # Web of Science writes `VANDERBERG J` for van der Berg.
    cited = [word for word in fold(clue.words).split() if len(word) > 1]
    is_named = any(each.endswith(word) for word in fold(name).split() if len(word) > 1 for each in cited)
    return is_named or likeness(title, clue.words) >= Likeness.PART
