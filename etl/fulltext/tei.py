"""TEI as GROBID writes it."""

import re
from collections.abc import Iterator

from fieldrank.etl.fulltext.document import Document, Kind, Name, Reference
from fieldrank.etl.fulltext.linked_markers import LinkChecker
from fieldrank.etl.fulltext.passages import Passage, paragraphs_of, require_few_references
from fieldrank.etl.fulltext.reference_strings import printed_doi
from fieldrank.etl.fulltext.sections import CONCLUSION, Outline, named_section
from fieldrank.etl.fulltext.xml_text import (
    Element,
    first_text,
    reference_as_text,
    running_text,
    text_of,
    with_ranges,
    year_in,
)
from fieldrank.etl.records import Affiliation, Author

_PARTS = ("teiHeader/profileDesc/abstract", "text/body", "text/back")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read_tei(root: Element) -> Document:
    for sentence in root.iter("s"):
        sentence.tail = sentence.tail or " "
    entries = root.findall("text//listBibl/biblStruct")
    require_few_references(len(entries))
    index = {f"#{entry.get(_XML_ID)}": number for number, entry in enumerate(entries)}
    references = list(map(_reference, entries))
    checker = LinkChecker(references)

    def cited_by(element: Element) -> list[int]:
        cited = [index[target] for target in element.get("target", "").split() if target in index]
        return checker.cited(text_of(element), cited) if cited else []

    def passages() -> Iterator[Passage]:
        outline = Outline()
        is_numbered = root.find("text/body/div/head[@n]") is not None
        for part in (part for path in _PARTS for part in root.iterfind(path)):
            for element in part.iter("head", "p", "figDesc"):
                text, markers = running_text(element, ("formula", "p"), cited_by)
                if element.tag != "head":
                    section = CONCLUSION if part.tag == "back" else outline.section
                    yield Passage(outline.heading, section, text, with_ranges(text, markers), _kind(element))
                elif element.getparent().tag == "div" and part.tag != "abstract":
                    # GROBID does not nest sections, so only a number or a keyword tells a main one.
                    is_main = re.fullmatch(r"\w+\.?", element.get("n", "")) if is_numbered else None
                    is_named = "n" not in element.attrib and named_section(text) is not None
                    outline.enter(text, is_main=bool(is_main) or is_named)

    document = _header(root)
    document.references = references
    document.paragraphs = paragraphs_of(list(passages()), references)
    document.notes = checker.notes
    return document


def _kind(element: Element) -> Kind:
    around = {each.tag for each in element.iterancestors()}
    return "caption" if "figure" in around else "note" if "note" in around else "prose"


def _header(root: Element) -> Document:
    source = root.find("teiHeader/fileDesc/sourceDesc/biblStruct")
    own = Reference("") if source is None else _reference(source)
    people = root.xpath("teiHeader/fileDesc/sourceDesc/biblStruct/analytic/author[persName]")
    return Document(
        title=first_text(root, "teiHeader/fileDesc/titleStmt/title") or own.title,
        authors=list(map(_author, people)),
        year=own.year,
        doi=own.doi,
        venue=own.venue,
        abstract=" ".join(map(text_of, root.iterfind("teiHeader/profileDesc/abstract//p"))) or None,
        keywords=list(map(text_of, root.iterfind("teiHeader/profileDesc//keywords/term"))),
    )


def _author(person: Element) -> Author:
    places = (
        ", ".join(map(text_of, place.iter("orgName", "settlement", "country")))
        for place in person.iterfind("affiliation")
    )
    return Author(
        " ".join(_name(person.find("persName"))).strip(),
        orcid=first_text(person, "idno[@type='ORCID']"),
        affiliations=[Affiliation(place) for place in places if place],
    )


def _name(person: Element) -> Name:
    given = " ".join(map(text_of, person.iterfind("forename")))
    surname = text_of(person.find("surname"))
    return Name(given, surname) if surname else Name("", given or text_of(person))


def _reference(entry: Element) -> Reference:
    title, venue = first_text(entry, "analytic/title"), first_text(entry, "monogr/title")
    if not title and entry.find("monogr/title[@level='j']") is None:
        title, venue = venue, None
    people = entry.findall("analytic/author/persName") or entry.findall("monogr/author/persName")
    dates = " ".join(f"{text_of(date)} {date.get('when', '')}" for date in entry.iterfind("monogr//date"))
    year, letter = year_in(dates)
    printed = first_text(entry, "note[@type='raw_reference']") or ""
    found_doi = first_text(entry, ".//idno[@type='DOI']", ".//idno[@type='doi']") or ""
    pages = entry.xpath("monogr//biblScope[@unit='page']/@*[name()='from' or name()='to']")
    reference = Reference(
        "",
        title=title,
        authors=list(map(_name, people)),
        year=year,
        year_letter=letter,
        venue=venue,
        # GROBID may have looked its DOI up, and found another work's.
        doi=printed_doi(found_doi if found_doi in printed.replace(" ", "") else printed)
        or printed_doi(found_doi),
        volume=first_text(entry, "monogr//biblScope[@unit='volume']"),
        pages="-".join(pages) or first_text(entry, "monogr//biblScope[@unit='page']"),
        pmid=first_text(entry, ".//idno[@type='PMID']"),
    )
    reference.text = printed or reference_as_text(reference)
    return reference
