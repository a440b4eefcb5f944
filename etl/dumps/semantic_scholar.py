"""The `papers`, `abstracts` and `citations` datasets of Semantic Scholar (Kinney et al. 2023)."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from fieldrank.etl.dumps import json_records
from fieldrank.etl.dumps.shards import Shard
from fieldrank.etl.records import NO_VALUE, Author, Citation, Paper, Record, Remark, required_id

_FULL_TEXTS = "Records skipped because they are full texts from Semantic Scholar (s2orc), and not papers"


class _Author(msgspec.Struct, gc=False):
    authorId: str | None = None
    name: str | None = None


class _ExternalIds(msgspec.Struct, gc=False):
    DOI: str | None = None
    PubMed: str | int | None = None
    ArXiv: str | None = None
    MAG: str | int | None = None


class _Journal(msgspec.Struct, gc=False):
    name: str | None = None
    volume: str | int | None = None
    pages: str | int | None = None


class _FieldOfStudy(msgspec.Struct, gc=False):
    category: str = ""


class _Text(msgspec.Struct, gc=False):
    """A part of a full text, of which only the presence is read."""


class _Paper(msgspec.Struct, gc=False):
    """A row of `papers`, of `abstracts`, or of `s2orc` in either version."""

    corpusid: str | int | None = None
    externalids: _ExternalIds | None = None
    title: str | None = None
    abstract: str | None = None
    year: int | None = None
    authors: list[_Author | str] | None = None
    venue: str | None = None
    journal: _Journal | None = None
    publicationvenueid: str | None = None
    publicationtypes: list[str] | None = None
    citationcount: int | None = None
    s2fieldsofstudy: list[_FieldOfStudy] | None = None
    body: _Text | str | None = None
    bibliography: _Text | str | None = None
    content: _Text | None = None


class _Citation(msgspec.Struct, gc=False):
    citationid: str | int | None = None
    citingcorpusid: str | int | None = None
    citedcorpusid: str | int | None = None
    contexts: list[str] | None = None


def is_paper(record: dict[str, Any]) -> bool:
    return "corpusid" in record and "title" in record and not is_full_text(record)


def is_abstract(record: dict[str, Any]) -> bool:
    return "corpusid" in record and "abstract" in record and not is_full_text(record)


def is_full_text(record: dict[str, Any]) -> bool:
    return "corpusid" in record and not record.keys().isdisjoint({"body", "bibliography", "content"})


def is_citation(record: dict[str, Any]) -> bool:
    return "citingcorpusid" in record


def read_papers(shard: Shard, source: str) -> Iterator[Record]:
    return json_records.read(shard, _Paper, partial(_paper, source))


def read_citations(shard: Shard, source: str) -> Iterator[Record]:
    return json_records.read(shard, _Citation, partial(_citation, source, Counter()))


def _paper(source: str, paper: _Paper) -> Paper | Remark:
    if any(part is not None for part in (paper.body, paper.bibliography, paper.content)):
        return Remark(_FULL_TEXTS, str(paper.corpusid))
    # Most papers are journal articles beside whatever else they are, so that type says the least.
    types = sorted(paper.publicationtypes or (), key="JournalArticle".__eq__)
    ids, journal = paper.externalids or _ExternalIds(), paper.journal or _Journal()
    others = {"pmid": ids.PubMed, "arxiv": ids.ArXiv, "mag": ids.MAG}
    return Paper(
        source,
        required_id(paper.corpusid),
        paper.title or "",
        year=paper.year,
        doi=ids.DOI,
        abstract=paper.abstract,
        fos=list(dict.fromkeys(field.category for field in paper.s2fieldsofstudy or ())),
        type=types[0] if types else None,
        source_citations=paper.citationcount,
        venue=paper.venue or journal.name,
        venue_id=paper.publicationvenueid,
        authors=[
            Author(each.name, each.authorId) for each in paper.authors or () if isinstance(each, _Author)
        ],
        volume=str(journal.volume or ""),
        pages="".join(str(journal.pages or "").split()),
        ids=[f"{kind}:{id}".lower() for kind, id in others.items() if id],
    )


def _citation(source: str, seen: Counter[str], citation: _Citation) -> Citation:
    citing = required_id(citation.citingcorpusid, "citing id")
    if citation.citedcorpusid is None or citation.citedcorpusid in NO_VALUE:
        cited = f"?{_row_id(citation, seen)}"
    else:
        cited = required_id(citation.citedcorpusid, "cited id")
    return Citation(source, citing, cited, citation.contexts or [])


def _row_id(citation: _Citation, seen: Counter[str]) -> str:
    """Early releases have no `citationid`. There a row is known by its content, and repeats are numbered."""
    if citation.citationid is not None and citation.citationid not in NO_VALUE:
        return required_id(citation.citationid, "citation id")
    digest = xxh3_64_hexdigest(msgspec.json.encode(citation))
    seen[digest] += 1
    return f"{digest}-{seen[digest]}"
