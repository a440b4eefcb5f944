"""Any table of papers, by the usual names of its columns."""

import re
from collections.abc import Iterator
from contextlib import suppress

from fieldrank.etl.exports import entries, mixed_references, people
from fieldrank.etl.exports.references import References
from fieldrank.etl.exports.tables import Row, Table, cell
from fieldrank.etl.exports.values import (
    document_type,
    identified,
    items,
    keywords_in,
    other_ids,
    page_range,
    plain_number,
    quoted_items,
    whole_number,
    year_in,
)
from fieldrank.etl.files import Member
from fieldrank.etl.fulltext.name_lists import split_names
from fieldrank.etl.records import Affiliation, Author, Paper

WITH_REFERENCES = "Add a column named references, with ; between its DOIs or printed references"

_TITLE = ["title", "articletitle", "documenttitle", "papertitle", "itemtitle", "primarytitle", "paper"]
_AUTHORS = ["authorfullnames", "authors", "author", "authornames", "authorname", "creators", "byline"]
_YEAR = ["year", "publicationyear", "pubyear", "yearpublished", "yearofpublication", "published", "date"]
_YEAR += ["publicationdate", "datepublished"]
_DOI = ["doi", "dois", "itemdoi", "doiurl", "doilink", "articledoi", "paperdoi"]
_REFERENCES = ["references", "citedreferences", "referencelist", "refs", "bibliography", "citedworks"]
_REFERENCES += ["referencedois", "citeddois", "referencedworks", "internalreferences"]
_VENUE = ["journal", "sourcetitle", "venue", "publicationtitle", "journalbook", "journalname", "journaltitle"]
_VENUE += ["conference", "booktitle", "secondarytitle", "publication", "source"]
_CITATIONS = ["citedby", "timescited", "citations", "citationcount", "cites", "articlecitationcount"]
_CITATIONS += ["citedbycount", "ncitation"]
_KEYWORDS = ["keywords", "authorkeywords", "manualtags", "tags"]
_ADDRESSES = ["affiliations", "affiliation", "authoraffiliations", "authoraffiliation", "institutions"]
_ADDRESSES += ["institution", "organizations", "organization", "addresses"]
_ID = ["id", "paperid", "key", "publicationid"]

_SUM = re.compile(r"(?:grand |sub)?(?:totals?|sum|average|mean)\W*", re.IGNORECASE)

BYLINED = Table(
    [[title] for title in _TITLE[:-1]],
    (*_AUTHORS, *_REFERENCES),
    fewest=1,
    unless=("action", "award", "file", "path", "rank"),
)
"""A table that can be told from the manifests, awards, corrections and results that a folder may hold too."""
ANY = Table(
    [[name] for name in (*_TITLE, *_DOI)], (*_AUTHORS, *_YEAR, *_DOI, *_REFERENCES), 1, unless=["action"]
)


def shards(table: Table, member: Member) -> Iterator[entries.Batch]:
    """Rows that have ids may cite each other by them, and so must be read together."""
    found = table.shards(member)
    for batch in found:
        if any(cell(each.fields, *_ID) and cell(each.fields, *_REFERENCES) for each in batch.entries):
            batch.entries += [entry for rest in found for entry in rest.entries]
            batch.is_last = True
        yield batch


def read(batch: entries.Batch, source: str) -> Iterator[entries.Exported]:
    """A table's own id is often a row's number, so it only ever leads to a lasting one."""
    ids = {}
    for entry in batch.entries:
        if own := plain_number(cell(entry.fields, *_ID)):
            with suppress(ValueError):
                ids[own] = _paper(source, entry.fields).id

    def convert(row: Row, references: References) -> Paper:
        paper = _paper(source, row)
        _place(paper, items(cell(row, *_ADDRESSES)), references)
        cited = mixed_references.split(cell(row, *_REFERENCES))
        paper.references = references.listed(
            cited, lambda text: ids.get(text.removesuffix(".0")) or mixed_references.parse(text)
        )
        return paper

    return entries.read(convert, batch, source)


def _paper(source: str, row: Row) -> Paper:
    kind, retracted = document_type(items(cell(row, "documenttype", "type", "publicationtype", "itemtype")))
    paper = Paper(
        source,
        "",
        cell(row, *_TITLE),
        year=year_in(*map(row.get, _YEAR)),
        doi=cell(row, *_DOI),
        abstract=cell(row, "abstract", "abstractnote", "summary"),
        keywords=keywords_in(cell(row, *_KEYWORDS)),
        type=kind,
        retracted=retracted,
        source_citations=whole_number(cell(row, *_CITATIONS)),
        venue=cell(row, *_VENUE),
        authors=_authors(cell(row, *_AUTHORS)),
        volume=plain_number(cell(row, "volume", "vol", "journalvolume")),
        pages=page_range(cell(row, "pages", "startpage", "firstpage"), cell(row, "endpage", "lastpage")),
        ids=other_ids(cell(row, "pmid", "pubmedid"), row.get("pmcid"), cell(row, "url", "link")),
    )
    if _SUM.fullmatch(paper.title) and not (paper.authors or paper.doi):
        raise ValueError("it sums the other rows")
    return identified(paper)


def _authors(text: str) -> list[Author]:
    if re.search(r"[;|\n]|^\[['\"]", text):
        names = list(map(people.family_first, quoted_items(text) or items(re.sub(r"[|\n]", ";", text))))
    else:
        names = list(map(str, split_names(text)))
    return people.byline(map(people.author, names))


def _place(paper: Paper, addresses: list[str], references: References) -> None:
    if len(addresses) == len(paper.authors):
        for author, address in zip(paper.authors, addresses, strict=True):
            author.affiliations.append(Affiliation(address))
    else:
        people.share_addresses(paper.authors, addresses, references, paper.id)
