"""Finds the loaded papers that full texts and references may be, through the indexes on DOI and title."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from fieldrank.etl.works.matching import Match, best_match
from fieldrank.etl.works.titles import likeness
from fieldrank.etl.works.work import Work
from fieldrank.graphdb import search
from fieldrank.graphdb.connection import Graph, Row, batches
from fieldrank.lookup import index_words

_CANDIDATES = 25
_BATCH = 1000
_PLAIN_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{3,}(?![\w'’])")


def find_matches(graph: Graph, works: Sequence[Work], *, without: str | None = None) -> list[Match | None]:
    """The best match of each work. `without` passes over cited-only works, and keys that begin with it."""
    return [match for batch in batches(works, _BATCH) for match in _matches(graph, batch, without)]


def papers_by_key(graph: Graph, keys: Iterable[str]) -> dict[str, Work]:
    return {row["asked"]: _work(row) for row in search.papers_by_key(graph, list(keys))}


def _work(row: Row) -> Work:
    more = row["more"]
    return Work(
        None if more["untitled"] else row["name"],
        row["year"],
        row["doi"],
        [each["name"] for each in sorted(row["authors"], key=lambda each: each["position"] or 0)],
        row["key"],
        volume=more["volume"] or "",
        pages=more["pages"] or "",
        ids=more["ids"] or (),
        type=more["type"] or "",
        cited_only=bool(more["cited_only"]),
    )


def _matches(graph: Graph, works: Sequence[Work], without: str | None) -> list[Match | None]:
    def wanted(rows: Iterable[Row]) -> list[Row]:
        return [
            row
            for row in rows
            if not (without and (row["key"].startswith(without) or row["more"]["cited_only"]))
        ]

    by_doi, by_search = defaultdict(list), defaultdict(list)
    for row in wanted(search.papers_by_doi(graph, list({work.doi for work in works if work.doi}))):
        by_doi[row["asked_doi"]].append(_work(row))
    searches = ["" if work.doi in by_doi else _search(work.title or "") for work in works]
    if asked := list(set(searches) - {""}):
        index_words(graph, "paper")
        for row in search.papers_by_words(graph, asked, _CANDIDATES):
            by_search[row["search"]].append(row)
    alike = [
        [row["key"] for row in by_search[each] if likeness(work.title or "", row["title"])]
        for work, each in zip(works, searches, strict=True)
    ]
    rows = wanted(search.papers_by_key(graph, list({key for keys in alike for key in keys})))
    papers = {row["key"]: _work(row) for row in rows}
    return [
        best_match(work, by_doi.get(work.doi) or [papers[key] for key in keys if key in papers])
        for work, keys in zip(works, alike, strict=True)
    ]


def _search(title: str) -> str:
    """Asks for the longest words of either half of the title, so that one misread word loses nothing.

    Only letters and digits reach Lucene, inside quotes.
    """
    words = _PLAIN_WORD.findall(title.lower())[:40] or re.findall(r"[^\W_]+", title.lower())[:10]
    halves = [words[: len(words) // 2], words[len(words) // 2 :]] if len(words) > 3 else [words]
    required = (" ".join(f'+"{word}"' for word in sorted(half, key=len)[-4:]) for half in halves)
    return " ".join(f"({clause})" for clause in required if clause)
