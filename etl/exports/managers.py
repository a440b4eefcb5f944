"""RIS and BibTeX from reference managers, publishers and the databases that have no reader of their own."""

import re

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.exports import bibtex, mixed_references, people, scopus
from fieldrank.etl.exports.references import References
from fieldrank.etl.exports.tagged import Tags, every, first
from fieldrank.etl.exports.values import (
    citations_in_note,
    identified,
    ids_in_note,
    items,
    keywords_in,
    other_ids,
    page_range,
    whole_number,
    year_in,
)
from fieldrank.etl.names import fold
from fieldrank.etl.records import Affiliation, Author, Paper

_RIS_TYPES = {
    **{"JOUR": "article", "EJOUR": "article", "CONF": "conference paper", "CPAPER": "conference paper"},
    **{"BOOK": "book", "EBOOK": "book", "EDBOOK": "book", "CHAP": "book chapter", "ECHAP": "book chapter"},
    **{"THES": "thesis", "RPRT": "report", "DATA": "dataset", "PAT": "patent", "UNPB": "preprint"},
}
_BIBTEX_TYPES = {
    **{"inproceedings": "conference paper", "conference": "conference paper", "incollection": "book chapter"},
    **{"inbook": "book chapter", "phdthesis": "thesis", "mastersthesis": "thesis", "techreport": "report"},
}
# Embase writes the authors before each address.
_NAMED_ADDRESS = re.compile(r"\(([^()]+)\) (.+)")


def from_ris(tags: Tags, references: References) -> Paper:
    notes = "\n".join(tags.get("N1", ()))
    links = every(tags, "UR") + every(tags, "L2") + every(tags, "L3") + every(tags, "M3")
    noted = ids_in_note(notes)
    is_pubmed = re.search("pubmed|medline|nlm", first(tags, "DB") + first(tags, "DP"), re.IGNORECASE)
    pmid = noted.get("pmid") or (first(tags, "C5") if "Embase" in first(tags, "DB") else "")
    paper = Paper(
        references.source,
        "",
        first(tags, "TI", "T1", "CT", "BT"),
        year=year_in(*(first(tags, tag) for tag in ("PY", "Y1", "DA"))),
        doi=normalize_doi(first(tags, "DO", "DI")) or noted.get("doi") or _linked_doi(links),
        abstract=first(tags, "AB", "N2"),
        keywords=items("\n".join(tags.get("KW", ())), "\n"),
        type=_ris_type(tags),
        source_citations=whole_number(citations_in_note(notes)),
        venue=first(tags, "JF", "T2", "JO", "JA", "J2", "C3")
        or (first(tags, "BT") if "TI" in tags else None),
        authors=_ris_authors(tags),
        volume=first(tags, "VL", "VO"),
        pages=page_range(first(tags, "SP", "C7"), first(tags, "EP")),
        ids=other_ids(pmid or (first(tags, "AN") if is_pubmed else ""), noted.get("pmcid"), " ".join(links)),
    )
    identified(paper)
    if not any(author.affiliations for author in paper.authors):
        addresses = items("\n".join(tags.get("AD", ())), "\n")
        people.share_addresses(paper.authors, addresses, references, paper.id)
    paper.references = references.listed(
        mixed_references.split(scopus.in_notes(tags)), mixed_references.parse
    )
    return paper


def from_bibtex(fields: bibtex.Fields, references: References) -> Paper:
    def text(*names: str) -> str:
        return next((bibtex.plain(fields[name]) for name in names if fields.get(name)), "")

    notes = "\n".join(fields.get(name, "") for name in ("note", "annote", "extra"))
    archive = fields.get("archiveprefix") or fields.get("eprinttype", "")
    addresses = f"{archive}:{fields.get('eprint')} {fields.get('url')} {text('journal')} {text('volume')}"
    paper = Paper(
        references.source,
        "",
        text("title"),
        year=year_in(fields.get("year"), fields.get("date")),
        doi=normalize_doi(fields.get("doi")) or _linked_doi([fields.get("url", "")]),
        abstract=text("abstract"),
        keywords=keywords_in(text("keywords", "keyword")),
        type=_BIBTEX_TYPES.get(fields["@"], fields["@"]),
        source_citations=whole_number(citations_in_note(notes)),
        venue=text("journal", "journaltitle", "booktitle"),
        authors=people.byline(
            people.author(bibtex.plain(name)) for name in bibtex.names(fields.get("author", ""))
        ),
        volume=text("volume"),
        pages=page_range(text("pages", "articleno", "eid")),
        ids=other_ids(fields.get("pmid") or ids_in_note(notes).get("pmid"), fields.get("pmcid"), addresses),
    )
    identified(paper)
    people.share_addresses(paper.authors, items(text("affiliation", "affiliations")), references, paper.id)
    # A library keeps the references that its entries brought from Scopus or Web of Science.
    cited = bibtex.unescaped(fields.get("references") or fields.get("cited-references", "").strip("{}"))
    paper.references = references.listed(mixed_references.split(cited), mixed_references.parse)
    return paper


def _ris_type(tags: Tags) -> str | None:
    kind = first(tags, "M3")
    is_telling = kind.lower() in ("erratum", "review", "preprint", "conference paper", "editorial", "letter")
    return kind if is_telling else _RIS_TYPES.get(first(tags, "TY"))


def _ris_authors(tags: Tags) -> list[Author]:
    """OpenAlex writes each author's addresses after the name."""
    authors: list[Author] = []
    opening = "AU" if "AU" in tags else "A1"
    is_after_author = False
    for tag, value in tags.in_order:
        if tag == opening:
            authors += [people.author(people.family_first(name)) for name in items(value)]
        elif tag == "C1" and is_after_author and authors:
            authors[-1].affiliations.append(Affiliation(value))
        is_after_author = tag == opening or (is_after_author and tag == "C1")
    authors = people.byline(authors)
    for found in filter(None, map(_NAMED_ADDRESS.fullmatch, every(tags, "M1"))):
        for name in items(found[1]):
            for author in people.named(authors, people.family_first(name.partition(",")[0])):
                author.affiliations.append(Affiliation(found[2]))
    return authors


def _linked_doi(links: list[str]) -> str | None:
    """A publisher's own address may go on after the DOI, so only a resolver's counts."""
    resolved = (link for link in links if re.match(r"(?:https? )?(?:dx )?doi |10 \d{4}", fold(link[:30])))
    return next(filter(None, map(normalize_doi, resolved)), None)
