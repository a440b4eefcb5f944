"""Decides which paper each stored full text is."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from fieldrank.etl.fulltext.document import Document
from fieldrank.etl.works.matching import Match, best_match
from fieldrank.etl.works.titles import title_key
from fieldrank.etl.works.work import Work
from fieldrank.fulltexts.search import find_matches, papers_by_key
from fieldrank.fulltexts.store import ADDED, FETCHED, StoredText
from fieldrank.graphdb import fulltexts
from fieldrank.graphdb.connection import Graph

SOURCE = "fulltext"
OWN_KEY = f"{SOURCE}:"
_VERSION = re.compile(r"(?<=\d)(?:\.|[./]?v)\d$")
_SAME_LIST = 0.7
"""Two readings of one paper share this much of its references. A PDF gives nine in ten titles right."""


@dataclass
class Placement:
    """One paper and its full texts."""

    key: str
    texts: list[StoredText] = field(default_factory=list)
    """The first is the one that is read."""
    own: Work | None = None
    """What the text says of its paper, where no dump holds that."""
    doubt: Match | None = None
    doi: str | None = None


def place_texts(graph: Graph, texts: Sequence[StoredText]) -> list[Placement]:
    """Depends on the texts and the dumps' papers alone, so never on the order in which they came."""
    texts = sorted(texts, key=lambda text: (bool(text.chosen), _completeness(text)), reverse=True)
    chosen = papers_by_key(graph, {text.chosen for text in texts if text.chosen})
    # A fetched text is only evidence, and goes when its paper does.
    texts = [text for text in texts if text.origin != FETCHED or text.chosen in chosen]
    sought = {text.digest: _work(text.record) for text in texts if text.chosen not in chosen}
    matches = {}
    if fulltexts.has_papers_besides(graph, OWN_KEY):
        matches = dict(zip(sought, find_matches(graph, list(sought.values()), without=OWN_KEY), strict=True))
    placements: dict[str, Placement] = {}
    earlier: dict[str, list[tuple[Document, Placement]]] = defaultdict(list)
    for text in texts:
        first = next(_listed(text.record), None)
        names = list(filter(None, (text.record.doi, title_key(text.record.title or ""), first)))
        match = Match(chosen[text.chosen]) if text.chosen in chosen else matches.get(text.digest)
        if found := _placement(text.record, match, [each for name in names for each in earlier[name]]):
            placement = placements.setdefault(found.key, found)
            placement.texts.append(text)
            for name in names:
                earlier[name].append((text.record, placement))
    for placement in placements.values():
        placement.texts.sort(key=_completeness, reverse=True)
    return list(placements.values())


def _placement(
    document: Document, match: Match | None, alike: Sequence[tuple[Document, Placement]]
) -> Placement | None:
    """`match` is among the dumps' papers, and `alike` holds placed texts that may be of the same paper."""
    work = _work(document)
    if not match or match.doubt:
        if copied := next((placement for other, placement in alike if _is_copy(document, other)), None):
            return copied
        own = best_match(work, [placement.own for _, placement in alike if placement.own])
        match = own if own and not (own.doubt and match) else match
    if match and not match.doubt:
        return Placement(match.paper.key, doi=match.paper.doi)
    if not work.title:
        return None
    # A load would merge two papers with one DOI.
    doi = None if match and match.paper.doi == work.doi else work.doi
    identity = f"{work.letters} {work.year} {sorted(work.surnames)}"
    key = OWN_KEY + (doi or hashlib.sha256(identity.encode()).hexdigest()[:16])
    return Placement(key, own=replace(work, key=key, doi=doi), doubt=match, doi=doi)


def _is_copy(one: Document, other: Document) -> bool:
    """The same references under the same title tell one paper, however little of its front was read."""
    dois = {_VERSION.sub("", each.doi) for each in (one, other) if each.doi}
    if len(dois) > 1 or (one.year and other.year and abs(one.year - other.year) > 1):
        return False
    has_title = any(
        titled.title and title_key(titled.title) in title_key(f"{printed.title} {printed.first_page}")
        for titled, printed in ((one, other), (other, one))
    )
    lists = [set(_listed(each)) for each in (one, other)]
    return has_title and len(lists[0] & lists[1]) > _SAME_LIST * max(map(len, lists))


def _listed(document: Document) -> Iterator[str]:
    return (title_key(reference.title or reference.text) for reference in document.references)


def _completeness(text: StoredText) -> tuple[object, ...]:
    """Of two texts of one paper, this prefers the user's own, and the publisher's XML to a PDF."""
    record = text.record
    return (
        text.origin != FETCHED,
        text.origin == ADDED,
        bool(record.doi),
        text.cited,
        sum(len(author.affiliations) for author in record.authors),
        text.digest,
    )


def _work(document: Document) -> Work:
    names = [author.name for author in document.authors]
    return Work(document.title, document.year, document.doi, names, text=document.first_page)
