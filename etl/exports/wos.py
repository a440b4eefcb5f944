"""Web of Science. Each form is turned into the tab-delimited one: tags, with `; ` between values."""

import re
from collections.abc import Sequence

from fieldrank.etl.exports import bibtex, people, tagged, wos_references
from fieldrank.etl.exports.entries import head_text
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
from fieldrank.etl.lists import label_key
from fieldrank.etl.records import Affiliation, Author, Paper, required_id

WITH_REFERENCES = (
    'In Web of Science, export a plain text or tab-delimited file with "Full Record and Cited References"'
)
_CUT = "Papers of which Web of Science lists fewer references than it counts"

_EXCEL_COLUMNS = {
    **{"Authors": "au", "Author Full Names": "af", "Group Authors": "ca", "Book Authors": "ba"},
    **{"Article Title": "ti", "Source Title": "so", "Document Type": "dt", "Author Keywords": "de"},
    **{"Keywords Plus": "id", "Abstract": "ab", "Addresses": "c1", "Reprint Addresses": "rp", "ORCIDs": "oi"},
    **{"Cited References": "cr", "Cited Reference Count": "nr", "Times Cited, WoS Core": "tc"},
    **{"Times Cited, All Databases": "z9", "Publication Year": "py", "Publication Date": "pd"},
    **{"Volume": "vl", "Start Page": "bp", "End Page": "ep", "Article Number": "ar", "DOI": "di"},
    **{"Early Access Date": "ea", "WoS Categories": "wc", "Research Areas": "sc", "Pubmed Id": "pm"},
    **{"UT (Unique WOS ID)": "ut", "UT (Unique ID)": "ut"},
}
_EXCEL_TAGS = {label_key(name): tag for name, tag in _EXCEL_COLUMNS.items()}
_BIBTEX_TAGS = {
    **{"title": "ti", "booktitle": "so", "journal": "so", "type": "dt", "keywords": "de", "abstract": "ab"},
    **{"keywords-plus": "id", "orcid-numbers": "oi", "number-of-cited-references": "nr", "times-cited": "tc"},
    **{"year": "py", "volume": "vl", "pages": "bp", "article-number": "ar", "doi": "di", "unique-id": "ut"},
    **{"earlyaccessdate": "ea", "web-of-science-categories": "wc", "research-areas": "sc"},
}
_RIS_TAGS = {"TI": "ti", "T2": "so", "AB": "ab", "PY": "py", "VL": "vl", "SP": "bp", "EP": "ep", "C7": "ar"}
_RIS_TAGS |= {"DO": "di", "AN": "ut", "C6": "ea"}
_RIS_TYPES = {"JOUR": "article", "CPAPER": "proceedings paper", "CONF": "proceedings paper"}
_RIS_TYPES |= {"CHAP": "book chapter", "BOOK": "book"}
_USED = frozenset(tag.upper() for tag in [*_EXCEL_TAGS.values(), "bf", "ps"])
_ONE_A_LINE = frozenset({"AU", "AF", "BA", "BF", "CA", "GP", "CR"})

TABS = Table(
    [["TI", "AU"], ["TI", "UT"]],
    ["PT", "AU", "SO", "PY", "UT", "DI", "CR"],
    3,
    has_bare_tabs=True,
    key="ut",
    whole_key=r"(?:\w+:)?\w{15,}|(?!WOS:|ISI:)[A-Z]+:\S+",
)
EXCEL = Table([["Article Title", "UT (Unique WOS ID)"], ["Article Title", "UT (Unique ID)"]])

_ACCESSION = re.compile(r"(?:(?:WOS|ISI):)?((?:A\d{4}|\d{5})\w{10})|\S+")
_NAMED_ADDRESS = re.compile(r"\[([^\]]*)\]([^\[]*)")
_REPRINT = re.compile(r"([^()]+?) \((?:reprint|corresponding) author\), ([^;]*)", re.IGNORECASE)
_EMAIL = re.compile(r"\s*\([^()]*@[^()]*\)")
_ORCID = re.compile(r"([^;/]+)/\s*(\d{4}-\d{4}-\d{4}-\d{3}[\dXx])")


def is_bibtex(head: bytes) -> bool:
    keys = re.findall(r"^@\w+\{ ?(\S*)", head_text(head), re.MULTILINE)
    return (
        bibtex.opens(head)
        and bool(keys)
        and all(key.startswith(("WOS:", "ISI:")) for key in keys[:-1] or keys)
    )


def is_ris(head: bytes) -> bool:
    """A reference manager keeps the accession number too, among records from elsewhere, but not this note."""
    return tagged.RIS.opens(head) and b"N1  - Times Cited in Web of Science" in head


def from_plain(tags: tagged.Tags, references: References) -> Paper:
    row = {
        tag.lower(): "\n".join(values).replace("\n", "; " if tag in _ONE_A_LINE else " ")
        for tag, values in tags.items()
        if tag in _USED
    }
    if "C1" in tags:
        # An address has a line of its own in the Core Collection, and is wrapped in other databases.
        lines = "\n".join(tags["C1"])
        row["c1"] = re.sub(r"(?<=\.)\n", "; ", lines).replace("\n", " ")
    return from_row(row, references)


def from_excel(row: Row, references: References) -> Paper:
    return from_row(
        {_EXCEL_TAGS[name]: text for name, text in row.items() if name in _EXCEL_TAGS}, references
    )


def from_bibtex(fields: bibtex.Fields, references: References) -> Paper:
    # Until 2022, most values had a second pair of braces.
    bare = {name: re.sub(r"(?s)^\{(?!\[\}|''\})(.*)\}$", r"\1", text) for name, text in fields.items()}
    bare = {name: bibtex.unescaped(text) for name, text in bare.items()}
    row = {tag: " ".join(bare[name].split()) for name, tag in _BIBTEX_TAGS.items() if name in bare}
    names = [" ".join(name.split()) for name in bibtex.names(bare.get("author", ""))]
    addresses = items(bare.get("affiliation"), "\n")
    row["af"] = "; ".join(names)
    row["rp"] = "; ".join(filter(_REPRINT.match, addresses))
    row["c1"] = "; ".join(_bracketed(each, names) for each in addresses if not _REPRINT.match(each))
    row["cr"] = "; ".join(each.removesuffix(".") for each in items(bare.get("cited-references"), "\n"))
    return from_row(row, references)


def from_ris(tags: tagged.Tags, references: References) -> Paper:
    row = {tag: tagged.first(tags, name) for name, tag in _RIS_TAGS.items()}
    row |= {
        tag: "; ".join(tagged.every(tags, name)) for name, tag in (("AU", "au"), ("KW", "de"), ("AD", "c1"))
    }
    row["dt"] = _RIS_TYPES.get(tagged.first(tags, "TY"), "")
    row["tc"] = citations_in_note(" ".join(tagged.every(tags, "N1")))
    return from_row(row, references)


def from_row(row: Row, references: References) -> Paper:
    kind, retracted = document_type(items(row.get("dt")))
    paper = Paper(
        references.source,
        _accession_number(row.get("ut")),
        row.get("ti", ""),
        year=year_in(row.get("py"), row.get("ea"), row.get("pd")),
        doi=row.get("di"),
        abstract=row.get("ab"),
        keywords=items(row.get("de")) + items(row.get("id")),
        fos=items(cell(row, "wc", "sc")),
        type=kind,
        retracted=retracted,
        source_citations=whole_number(cell(row, "tc", "z9")),
        venue=row.get("so"),
        authors=_authors(row),
        volume=plain_number(row.get("vl")),
        pages=page_range(row.get("bp") or row.get("ar") or row.get("ps"), row.get("ep")),
        ids=other_ids(row.get("pm")),
    )
    identified(paper)
    _place(paper, row, references)
    cited = items(row.get("cr"), "; ")
    paper.references = references.listed(cited, wos_references.parse)
    if 0 < len(cited) < (whole_number(row.get("nr")) or 0):
        references.remark(_CUT, paper.id)
    return paper


def _accession_number(text: str | None) -> str:
    if not text:
        return ""
    if not (found := _ACCESSION.fullmatch(text.strip())):
        raise ValueError(f"its UT, {text[:40]!r}, is no accession number")
    return required_id(f"WOS:{found[1]}" if found[1] else found[0])


def _authors(row: Row) -> list[Author]:
    names = next(filter(None, (items(row.get(tag)) for tag in ("af", "au", "bf", "ba"))), [])
    names = [people.family_first(_EMAIL.sub("", name) if "@" in name else name) for name in names]
    authors = people.byline(map(people.author, names)) or people.byline(
        map(people.author, items(row.get("ca")))
    )
    for name, orcid in _ORCID.findall(row.get("oi", "")):
        if len(found := people.named(authors, people.family_first(name.strip()))) == 1:
            found[0].orcid = orcid
    return authors


def _place(paper: Paper, row: Row, references: References) -> None:
    """Since 2008, an address follows its authors in brackets. Before, only the reprint author's does."""
    authors, text = paper.authors, row.get("c1", "")
    unnamed = items(text.partition("[")[0])
    for names, addresses in _NAMED_ADDRESS.findall(text):
        own, *others = items(addresses) or [""]
        _give(authors, items(names), own)
        unnamed += others
    if len(unnamed) > 1 and unnamed[0].count(",") == 1 and people.named(authors, unnamed[0]):
        # Zoological Record writes one author, and then that author's address.
        _give(authors, unnamed[:1], unnamed[1])
        return
    unplaced = [each for each in authors if not each.affiliations]
    if unplaced and (len(authors) > 1 or not unnamed):
        for names, address in _REPRINT.findall(row.get("rp", "")):
            _give(unplaced, items(names), address)
    if unnamed := [address.rstrip(".") for address in unnamed]:
        people.share_addresses(authors, unnamed, references, paper.id)


def _give(authors: Sequence[Author], names: Sequence[str], address: str) -> None:
    place = Affiliation(address.strip().rstrip("."))
    for name in names:
        for author in people.named(authors, name):
            if place not in author.affiliations:
                author.affiliations.append(place)


def _bracketed(line: str, names: Sequence[str]) -> str:
    """In BibTeX, only a comma parts an address from its authors."""
    *others, rest = line.split("; ")
    last = max((name for name in names if rest.startswith(f"{name}, ")), key=len, default="")
    return f"[{'; '.join([*others, last])}] {rest[len(last) + 2 :]}" if last else rest
