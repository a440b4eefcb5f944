"""Scopus. Its RIS and BibTeX are turned into the columns of its CSV."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from fieldrank.etl.exports import bibtex, entries, people, scopus_references, tagged
from fieldrank.etl.exports.references import References
from fieldrank.etl.exports.tables import Row, Table, cell
from fieldrank.etl.exports.values import (
    citations_in_note,
    document_type,
    identified,
    items,
    other_ids,
    page_range,
    plain_number,
    whole_number,
    year_in,
)
from fieldrank.etl.names import fold
from fieldrank.etl.records import Affiliation, Author, Paper, Remark

WITH_REFERENCES = 'In Scopus, export a CSV file with "Include references" ticked, under "Other information"'
_CUT_AT = 10
_CUT = f"Papers whose references Scopus has cut at {_CUT_AT}, so that most of their citations are missing"

CSV = Table(
    [["Title", "EID"], ["Title", "Source title", "Art. No."], ["Title", "Author(s) ID"]],
    ["Authors", "Year", "Source title", "Cited by", "Link"],
    fewest=1,
    repeated="fundingtext",
    key="eid",
    whole_key=r"2-s2\.0-\d{10,}",
)

_BIBTEX_COLUMNS = {
    **{"title": "title", "year": "year", "booktitle": "sourcetitle", "journal": "sourcetitle", "doi": "doi"},
    **{"volume": "volume", "pages": "pagestart", "art_number": "artno", "url": "link", "pmid": "pubmedid"},
    **{"affiliation": "affiliations", "affiliations": "affiliations", "abstract": "abstract"},
    **{"author_keywords": "authorkeywords", "keywords": "indexkeywords", "references": "references"},
    **{"type": "documenttype", "document_type": "documenttype", "pubmed_id": "pubmedid"},
}
_RIS_COLUMNS = {
    **{"TI": "title", "PY": "year", "J2": "sourcetitle", "C3": "sourcetitle", "T2": "sourcetitle"},
    **{"DO": "doi", "VL": "volume", "SP": "pagestart", "EP": "pageend", "C7": "artno", "UR": "link"},
    **{"AB": "abstract", "M3": "documenttype", "C2": "pubmedid"},
}
_EID = re.compile(r"2-s2\.0-[\w.-]+")
_FULL_NAME = re.compile(r"(.*?)(?: \((\d+)\))?")
_NO_ABSTRACT = "[No abstract available]"


def is_bibtex(head: bytes) -> bool:
    """A reference manager's library holds entries from Scopus too, but among others."""
    return bibtex.opens(head) and _are_all_marked(head, r"\n\s*@\w+\s*\{", r"\n\s*source ?= ?\{Scopus\}")


def is_ris(head: bytes) -> bool:
    return tagged.RIS.opens(head) and _are_all_marked(head, r"TY  - ", r"DB  - Scopus|N1  - Export Date: ")


def _are_all_marked(head: bytes, opening: str, mark: str) -> bool:
    """The last record in the head may be a part."""
    records = re.split(opening, "\n" + entries.head_text(head))[1:]
    return bool(records) and all(
        re.search(mark, each) or "eid=2-s2.0-" in each for each in records[:-1] or records
    )


def read(
    convert: Callable[[Any, References], Paper], batch: entries.Batch, source: str
) -> Iterator[entries.Exported]:
    """Scopus does not say that it has cut the lists, but most of them then have one length."""
    records = list(entries.read(convert, batch, source))
    citing = [each for each in records if isinstance(each, Paper) and each.references]
    cut = [paper.id for paper in citing if len(paper.references) == _CUT_AT]
    if len(cut) > max(2, len(citing) / 2):
        records += [Remark(_CUT, id) for id in cut]
    return iter(records)


def from_bibtex(fields: bibtex.Fields, references: References) -> Paper:
    row = {
        column: bibtex.unescaped(fields[name]) for name, column in _BIBTEX_COLUMNS.items() if name in fields
    }
    row["authors"] = "; ".join(bibtex.names(fields.get("author", "")))
    row["citedby"] = citations_in_note(fields.get("note", ""))
    return from_row(row, references)


def from_ris(tags: tagged.Tags, references: References) -> Paper:
    row = {column: value for tag, column in _RIS_COLUMNS.items() if (value := tagged.first(tags, tag))}
    for tag, column in (("AU", "authors"), ("AD", "affiliations"), ("KW", "authorkeywords")):
        row[column] = "; ".join(tagged.every(tags, tag))
    row["references"] = in_notes(tags)
    row["citedby"] = citations_in_note(" ".join(tagged.every(tags, "N1")).partition("References: ")[0])
    return from_row(row, references)


def in_notes(tags: tagged.Tags) -> str:
    """The references of a record in RIS, which has no tag for them."""
    return "".join(note.partition("References: ")[2] for note in tagged.every(tags, "N1"))


def from_row(row: Row, references: References) -> Paper:
    eid = _EID.search(row.get("link", "")) or _EID.search(row.get("eid", ""))
    if "eid" in row and not eid:
        raise ValueError(f"its EID, {row['eid'][:40]!r}, is no id of Scopus")
    kind, retracted = document_type(items(row.get("documenttype")))
    paper = Paper(
        references.source,
        eid[0] if eid else "",
        row.get("title", ""),
        year=year_in(row.get("year")),
        doi=row.get("doi"),
        abstract=row.get("abstract", "").removeprefix(_NO_ABSTRACT),
        keywords=items(row.get("authorkeywords")) + items(row.get("indexkeywords")),
        type=kind,
        retracted=retracted,
        source_citations=whole_number(row.get("citedby")),
        venue=row.get("sourcetitle"),
        authors=_authors(row),
        volume=plain_number(row.get("volume")),
        pages=page_range(cell(row, "pagestart", "artno"), row.get("pageend")),
        ids=other_ids(row.get("pubmedid")),
    )
    identified(paper)
    addresses = items(row.get("affiliations"))
    if not _place(paper.authors, items(row.get("authorswithaffiliations")), addresses):
        people.share_addresses(paper.authors, addresses, references, paper.id)
    cited = scopus_references.split(row.get("references", ""))
    paper.references = references.listed(cited, scopus_references.parse)
    return paper


def _authors(row: Row) -> list[Author]:
    if full := [found for name in items(row.get("authorfullnames")) if (found := _FULL_NAME.fullmatch(name))]:
        return people.byline(people.author(found[1], found[2]) for found in full)
    names = _short_names(row.get("authors", ""))
    ids = [id if id.isdigit() else None for id in items(row.get("authorsid"))]
    return people.byline(map(people.author, names, ids if len(ids) == len(names) else [None] * len(names)))


def _short_names(text: str) -> list[str]:
    """From `Roy B.; Greco S.`, `Roy, B.; Greco, S.`, `Roy B., Greco S.` or `Roy, B., Greco, S.`."""
    if ";" in text:
        return list(map(people.family_first, items(text)))
    names: list[str] = []
    for part in items(text, ","):
        is_junior = re.fullmatch(r"[JS]r\.?|II|III|IV", part)
        if names and (is_junior or ("," not in names[-1] and people.family_first(part) == part)):
            names[-1] += f", {part}"
        else:
            names.append(people.family_first(part))
    return names


def _place(authors: Sequence[Author], lines: Sequence[str], addresses: Sequence[str]) -> bool:
    """Each line is an author's name and then that author's addresses, with only commas between them all."""
    longest_first = sorted(addresses, key=len, reverse=True)
    for at, line in enumerate(lines):
        if len(lines) == len(authors):
            owners = [authors[at]]
        else:
            owners = people.named(authors, _short_names(line)[0] if line.strip(", ") else "")[:1]
        rest, found = line, []
        for address in longest_first:
            if address in rest:
                found.append((line.index(address), address))
                rest = rest.replace(address, "")
        own = [address for _, address in sorted(found)]
        for author in owners:
            author.affiliations += map(Affiliation, own or _after_name(line, author))
    return any(author.affiliations for author in authors)


def _after_name(line: str, author: Author) -> list[str]:
    """For an export without the column of affiliations, where an author's addresses stay one."""
    name, _, rest = line.partition(", ")
    given, _, address = rest.partition(", ")
    is_given = people.family_first(name) == name and fold(given)[:1] == fold(author.name or "")[:1]
    return [text] if (text := address if is_given else rest) else []
