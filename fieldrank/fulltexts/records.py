"""The records that full texts give: one for each paper, and one for each work in its list.

They are resolved like those of any export, so a reference joins its paper or becomes a cited-only work.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from fieldrank.etl.exports.printed_references import identifies
from fieldrank.etl.exports.references import CitedWork
from fieldrank.etl.exports.values import other_ids
from fieldrank.etl.fulltext.document import Reference
from fieldrank.etl.records import Author, Paper, reference_id
from fieldrank.etl.resolve.members import OLD_ALIASES
from fieldrank.etl.works.matching import Match
from fieldrank.etl.works.work import TEXT_OF, Work
from fieldrank.fulltexts.papers import OWN_KEY, SOURCE, Placement
from fieldrank.fulltexts.store import ADDED
from fieldrank.loading.catching_up import drafting
from fieldrank.workspace import Workspace

_PLACED = f"""
    SELECT key, key AS paper, cited_only FROM old_Paper WHERE starts_with(key, '{OWN_KEY}')
    UNION ALL SELECT alias.key, paper.key, cited_only
    FROM old_Paper paper JOIN (FROM {OLD_ALIASES} WHERE starts_with(key, '{OWN_KEY}')) alias USING (node)
"""
_DOUBTS = f"""
    SELECT doubt.key, title, year, partner, reason
    FROM (SELECT key, title, year FROM old_Paper WHERE cited_only IS NULL) record JOIN (
        SELECT unnest([key, partner]) AS key, unnest([partner, key]) AS partner, reason FROM old_verdicts
        WHERE place = 0 AND (starts_with(key, '{OWN_KEY}') OR starts_with(partner, '{OWN_KEY}'))
    ) doubt ON record.key = partner ORDER BY ALL
"""


class Resolved(NamedTuple):
    """What has become of the texts' records."""

    held: set[str]
    """All their keys."""
    papers: dict[str, str]
    """The key of each one's paper."""
    cited_only: set[str]
    doubts: dict[str, Match]
    """For a paper, a loaded record that it may be."""


def resolved(workspace: Workspace) -> Resolved:
    with drafting(workspace, "") as draft, draft.tables() as tables:
        held = tables.sql(f"SELECT '{OWN_KEY}' || id FROM records WHERE source = '{SOURCE}'").fetchall()
        placed, doubts = (tables.sql(query).fetchall() for query in (_PLACED, _DOUBTS))
    return Resolved(
        {key for (key,) in held},
        {key: paper for key, paper, _ in placed},
        {paper for _, paper, is_cited_only in placed if is_cited_only},
        {
            key: Match(Work(title, year, None, [], other), reason)
            for key, title, year, other, reason in doubts
        },
    )


def gives_works(placement: Placement) -> bool:
    """A paper that the user made by hand has no record for its text's to join."""
    return placement.texts[0].origin == ADDED and not placement.key.startswith("user:")


class Records:
    def __init__(self, placements: Sequence[Placement]) -> None:
        self._papers: list[Paper] = []
        self._works: dict[str, Reference] = {}
        self.listed: dict[str, list[str | None]] = {}
        """For each paper that `gives_works`, the key of each reference's record, if it has one."""
        for placement in placements:
            references = placement.texts[0].record.references
            keys: list[str | None] = [None] * len(references)
            if gives_works(placement):
                keys = self.listed[placement.key] = list(map(_reference_key, references))
                self._works |= {key: each for key, each in zip(keys, references, strict=True) if key}
            if placement.own or gives_works(placement):
                self._papers.append(_paper(placement, keys))

    @property
    def keys(self) -> set[str]:
        return {*self._works, *(OWN_KEY + paper.id for paper in self._papers)}

    def besides(self, held: Collection[str]) -> list[Paper]:
        papers = [paper for paper in self._papers if OWN_KEY + paper.id not in held]
        return papers + [_cited_work(key, each) for key, each in self._works.items() if key not in held]


def _paper(placement: Placement, keys: Sequence[str | None]) -> Paper:
    document, own = placement.texts[0].record, placement.own
    key = placement.key if own or placement.key.startswith(TEXT_OF) else TEXT_OF + placement.key
    id = key.removeprefix(OWN_KEY)
    # An id that names no record still counts among the references.
    references = [(each or f"{id}#{number}").removeprefix(OWN_KEY) for number, each in enumerate(keys, 1)]
    paper = Paper(SOURCE, id, "", None, None, document.abstract, document.keywords)
    paper.authors, paper.references = document.authors, references
    # Beside a loaded paper with another DOI or none, it says nothing by which it could join a second one.
    if own or (document.doi and document.doi == placement.doi):
        paper.title, paper.year, paper.doi = document.title or "", document.year, placement.doi
        paper.venue, paper.volume, paper.pages = document.venue, document.volume, document.pages
    return paper


def _reference_key(reference: Reference) -> str | None:
    title, authors = reference.title or "", tuple(name.surname for name in reference.authors[:1])
    work = CitedWork(
        title, reference.year, reference.doi, reference.venue, authors, reference.volume, reference.pages
    )
    if not ((title or authors or reference.venue) and identifies(work)):
        return None
    # Two files may print one text, and give different fields beside it.
    fields = (title, reference.year, work.doi, work.venue, work.volume, work.pages, reference.pmid)
    return OWN_KEY + reference_id(f"{reference.text} {fields} {list(map(tuple, reference.authors))}")


def _cited_work(key: str, reference: Reference) -> Paper:
    return Paper(
        SOURCE,
        key.removeprefix(OWN_KEY),
        reference.title or "",
        reference.year,
        reference.doi,
        venue=reference.venue,
        authors=[Author(str(name)) for name in reference.authors],
        volume=reference.volume,
        pages=reference.pages,
        ids=list(other_ids(reference.pmid, text=reference.text)),
        cited_only=True,
        as_cited=reference.text,
    )
