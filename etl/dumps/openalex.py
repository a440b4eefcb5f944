"""OpenAlex works, from API pages or the snapshot's lines, in the layouts of 2022 and later."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import msgspec

from fieldrank.etl.dumps import json_records
from fieldrank.etl.dumps.abstracts import from_inverted_index
from fieldrank.etl.dumps.shards import Shard
from fieldrank.etl.records import FRONT_MATTER, Affiliation, Author, Paper, Record, described_id, required_id

WORK_FIELDS = (
    *("id", "doi", "title", "publication_year", "type", "is_retracted", "is_paratext", "cited_by_count"),
    *("primary_location", "authorships", "keywords", "topics", "abstract_inverted_index", "referenced_works"),
    *("biblio", "ids", "locations"),
)
"""All that is read of a work, as today's API calls it."""

_MIN_SCORE = 0.3
"""Older works also list the ancestors of their concepts, with scores down to 0."""
_NO_AUTHOR = ("A9999999999", "A5317838346")
"""OpenAlex's ids for an unknown and for a deleted author."""
_ARXIV = re.compile(r"(?:arxiv\.org/(?:abs|pdf)/|10\.48550/arxiv\.)(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})")


class _Entity(msgspec.Struct, gc=False):
    id: str | None = None
    display_name: str | None = None
    orcid: str | None = None
    score: float | str | None = None


class _Institution(_Entity, gc=False):
    ror: str | None = None
    country_code: str | None = None
    type: str | None = None


class _Affiliation(msgspec.Struct, gc=False):
    raw_affiliation_string: str | None = None
    institution_ids: list[str] | None = None


class _Authorship(msgspec.Struct, gc=False):
    author: _Entity | None = None
    raw_author_name: str | None = None
    raw_orcid: str | None = None
    institutions: list[_Institution] | None = None
    affiliations: list[_Affiliation] | None = None
    raw_affiliation_strings: list[str] | None = None
    raw_affiliation_string: str | None = None


class _Location(msgspec.Struct, gc=False):
    source: _Entity | None = None
    raw_source_name: str | None = None


class _Copy(msgspec.Struct, gc=False):
    landing_page_url: str | None = None


class _Biblio(msgspec.Struct, gc=False):
    volume: str | None = None
    first_page: str | None = None
    last_page: str | None = None


class _Ids(msgspec.Struct, gc=False):
    pmid: str | int | None = None
    mag: str | int | None = None


class _Work(msgspec.Struct, gc=False):
    id: str | None = None
    doi: str | None = None
    title: str | None = None
    display_name: str | None = None
    publication_year: int | None = None
    type: str | None = None
    is_retracted: bool | None = None
    is_paratext: bool | None = None
    is_xpac: bool | None = None
    is_authors_truncated: bool | None = None
    cited_by_count: int | None = None
    primary_location: _Location | None = None
    host_venue: _Entity | None = None
    authorships: list[_Authorship] | None = None
    keywords: list[_Entity] | None = None
    topics: list[_Entity] | None = None
    concepts: list[_Entity] | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None
    referenced_works: list[str] | None = None
    biblio: _Biblio | None = None
    ids: _Ids | None = None
    locations: list[_Copy] | None = None
    cited_only: bool | None = None
    """Fieldrank's own mark, on a work that it looked up to describe a paper."""
    results: "list[_Work] | None" = None
    """A page has this and none of the others."""


def is_work(record: Any) -> bool:
    return isinstance(record, dict) and "openalex.org/W" in str(record.get("id"))


def is_page(record: dict[str, Any]) -> bool:
    results = record.get("results")
    return isinstance(results, list) and any(map(is_work, results))


def short_id(address: str | None) -> str | None:
    """`W123` for `https://openalex.org/W123`."""
    return address.rpartition("/")[2] if address else None


def read(shard: Shard, source: str) -> Iterator[Record]:
    return json_records.read(shard, _Work, partial(_paper, source), _works)


def _works(record: _Work) -> Sequence[_Work]:
    return [record] if record.results is None else record.results


def _paper(source: str, work: _Work) -> Paper:
    location = work.primary_location or _Location()
    venue = location.source or work.host_venue or _Entity()
    biblio = work.biblio or _Biblio()
    pages = dict.fromkeys(filter(None, (biblio.first_page, biblio.last_page)))
    return Paper(
        source,
        required_id(short_id(work.id)),
        work.title or work.display_name or "",
        year=work.publication_year,
        doi=work.doi,
        abstract=from_inverted_index(work.abstract_inverted_index or {}),
        keywords=_names(work.keywords),
        fos=list(dict.fromkeys(_names(work.topics) + _names(work.concepts))),
        type=FRONT_MATTER if work.is_paratext else work.type,
        retracted=work.is_retracted,
        source_citations=work.cited_by_count,
        venue=venue.display_name or location.raw_source_name,
        venue_id=short_id(venue.id),
        authors=list(map(_author, work.authorships or ())),
        references=list(filter(None, map(short_id, work.referenced_works or ()))),
        volume=biblio.volume,
        pages="-".join(pages) if biblio.first_page else None,
        ids=_other_ids(work),
        cited_only=bool(work.cited_only),
        has_truncated_authors=bool(work.is_authors_truncated),
        is_xpac=bool(work.is_xpac),
    )


def _other_ids(work: _Work) -> list[str]:
    given = work.ids or _Ids()
    numbers = {"pmid": given.pmid, "mag": given.mag}
    ids = [f"{kind}:{short_id(str(id).rstrip('/'))}".lower() for kind, id in numbers.items() if id]
    addresses = " ".join(filter(None, [work.doi, *(each.landing_page_url for each in work.locations or ())]))
    return ids + [f"arxiv:{id}" for id in dict.fromkeys(_ARXIV.findall(addresses.lower()))]


def _names(entities: list[_Entity] | None) -> list[str]:
    return [each.display_name for each in entities or () if each.display_name and _is_likely(each.score)]


def _is_likely(score: float | str | None) -> bool:
    try:
        return score is None or float(score) >= _MIN_SCORE
    except ValueError:
        return True


def _author(authorship: _Authorship) -> Author:
    person = authorship.author or _Entity()
    identifier = short_id(person.id)
    if identifier in _NO_AUTHOR:
        return Author(authorship.raw_author_name, None, authorship.raw_orcid, _affiliations(authorship))
    name = person.display_name or authorship.raw_author_name
    return Author(name, identifier, person.orcid or authorship.raw_orcid, _affiliations(authorship))


def _affiliations(authorship: _Authorship) -> list[Affiliation]:
    """Each raw string with each institution that it names, and the name of any institution with no string."""
    institutions = authorship.institutions or []
    ids = {each.id: _institution_id(each) for each in institutions if each.id}
    links = authorship.affiliations
    if not links:
        # Before 2024 a work does not say which string names which institution.
        strings = authorship.raw_affiliation_strings or [authorship.raw_affiliation_string or ""]
        links = [_Affiliation(string, list(ids)) for string in strings] if len(institutions) < 2 else []
    pairs = [
        (link.raw_affiliation_string, organization)
        for link in links
        if link.raw_affiliation_string
        for organization in [ids[each] for each in link.institution_ids or () if each in ids] or [None]
    ]
    named = {organization for _, organization in pairs}
    for each in institutions:
        if each.display_name and _institution_id(each) not in named:
            pairs.append((each.display_name, _institution_id(each)))
    return [Affiliation(*pair) for pair in dict.fromkeys(pairs)]


def _institution_id(institution: _Institution) -> str | None:
    if not (address := institution.ror or institution.id):
        return None
    id = f"{'ror' if institution.ror else 'openalex'}:{short_id(address)}"
    return described_id(id, institution.country_code, institution.type)
