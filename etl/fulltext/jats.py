"""JATS, the XML of PubMed Central and most publishers, and the NLM tag sets before it."""

import re
from collections.abc import Iterator
from itertools import accumulate

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.fulltext.addresses import ORCID
from fieldrank.etl.fulltext.document import Document, Kind, Name, Reference
from fieldrank.etl.fulltext.linked_markers import LinkChecker
from fieldrank.etl.fulltext.list_entries import lettered, works_in
from fieldrank.etl.fulltext.passages import Passage, paragraphs_of, require_few_references
from fieldrank.etl.fulltext.reference_strings import printed_doi
from fieldrank.etl.fulltext.sections import CONCLUSION, Outline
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

_FLOATS = ("fig", "fig-group", "table-wrap", "boxed-text", "supplementary-material", "media", "list", "fn")
_NOT_PROSE = frozenset({*_FLOATS, "p", "disp-formula", "tex-math", "annotation", "object-id"})
_CITATIONS = ("element-citation", "mixed-citation", "citation", "nlm-citation")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("fig", "fig-group", "caption", "supplementary-material", "media"), "caption"),
    "table-wrap": "table",
    "list": "list",
    "def-list": "list",
    "fn": "note",
}
_NAMES = ("name", "string-name", "collab")
_FIELDS = (
    *("article-title", "chapter-title", "data-title", "source", "conf-name"),
    *("year", "volume", "fpage", "lpage", "elocation-id"),
)
_ORCID_PLACES = "contrib-id/text() | (ext-link | uri)/text() | (ext-link | uri)/@*"
_NOT_A_NAME = ("xref", "label", "sup", "contrib-group", "email", "institution-id")


def read_jats(article: Element) -> Document:
    """Peer reviews and replies in `sub-article` are not part of the paper."""
    parts = [part for part in article if part.tag in ("body", "back", "floats-group", "floats-wrap")]
    entries = [entry for part in parts for entry in part.xpath(".//ref[not(ancestor::ref)]")]
    require_few_references(len(entries))
    listed = list(map(_works, entries))
    references = [reference for works in listed for _, reference in works]
    require_few_references(len(references))
    index: dict[str | None, list[int]] = {}
    starts = accumulate(map(len, listed), initial=0)
    for entry, works, start in zip(entries, listed, starts, strict=False):
        for element in entry.iter("ref", *_CITATIONS):
            own = [number for number, (citation, _) in enumerate(works, start) if citation is element]
            index[element.get("id")] = own or list(range(start, start + len(works)))
    checker = LinkChecker(references)

    def cited_by(element: Element) -> list[int]:
        if element.tag != "xref":
            return []
        cited = [number for name in element.get("rid", "").split() for number in index.get(name, ())]
        return checker.cited(text_of(element), cited) if cited else []

    def passages() -> Iterator[Passage]:
        for part in [*article.findall("front/article-meta/abstract"), *parts]:
            for element, heading, section, kind in _prose(part, Outline()):
                text, markers = running_text(element, _NOT_PROSE, cited_by)
                section = CONCLUSION if part.tag == "back" else section
                yield Passage(heading, section, text, with_ranges(text, markers), kind)

    document = _front(article)
    document.references = references
    document.paragraphs = paragraphs_of(list(passages()), references)
    document.notes = checker.notes
    return document


def _prose(
    parent: Element, outline: Outline, depth: int = 0, kind: Kind = "prose"
) -> Iterator[tuple[Element, str, int, Kind]]:
    for child in parent:
        tag = child.tag
        is_section = tag in ("sec", "ack", "app")
        if is_section:
            outline.enter(text_of(child.find("title")), is_main=depth == 0 and parent.tag != "abstract")
        if tag == "p" or (tag in ("tr", "title") and child.find(".//xref") is not None):
            yield child, outline.heading, outline.section, kind
        if tag != "ref-list" and len(child):
            yield from _prose(child, outline, depth + (is_section or tag in _FLOATS), _KINDS.get(tag, kind))


def _front(article: Element) -> Document:
    meta = article.find("front/article-meta")
    if meta is None:
        return Document()
    years = [year for date in meta.iterfind("pub-date/year") if (year := year_in(date.text)[0])]
    abstract = min(meta.findall("abstract"), key=lambda found: "abstract-type" in found.attrib, default=None)
    paragraphs = [] if abstract is None else map(text_of, abstract.iter("p"))
    return Document(
        title=text_of(meta.find("title-group/article-title"), ("xref", "fn", "break")) or None,
        authors=_authors(meta),
        year=min(years, default=None),
        doi=normalize_doi(first_text(meta, "article-id[@pub-id-type='doi']")),
        venue=first_text(article, "front/journal-meta//journal-title", "front/article-meta//conf-name"),
        abstract=" ".join(text for text in paragraphs if not text.startswith("DOI:")) or None,
        keywords=[text for keyword in meta.iterfind("kwd-group/kwd") if (text := text_of(keyword))],
        volume=first_text(meta, "volume"),
        pages=first_text(meta, "fpage", "elocation-id"),
    )


def _authors(meta: Element) -> list[Author]:
    places = {place.get("id"): _affiliation(place) for place in meta.iter("aff")}
    shared = meta.findall("aff") + meta.xpath("contrib-group[contrib/@contrib-type='author']/aff")
    authors = []
    for person in meta.xpath("contrib-group/contrib[@contrib-type='author' or not(@contrib-type)]"):
        name = next(map(_name, person.iter(*_NAMES)), None)
        linked = dict.fromkeys(rid for link in person.iterfind("xref") for rid in link.get("rid", "").split())
        inside = [_affiliation(place) for place in person.iterfind("aff") if place.get("id") not in linked]
        own = [places[rid] for rid in linked if rid in places] + inside
        if not own and len(shared) == 1:
            own = [places[shared[0].get("id")]]
        orcid = ORCID.search(" ".join(person.xpath(_ORCID_PLACES)))
        if name:
            full_name = f"{name.given} {name.surname}".strip()
            authors.append(Author(full_name, orcid=orcid[0] if orcid else None, affiliations=own))
    return authors


def _affiliation(place: Element) -> Affiliation:
    for part in place.iter("institution", "addr-line", "country"):
        if not (part.tail or "").strip():
            part.tail = ", "
    ror = re.search(r"ror\.org/(\w+)", " ".join(map(text_of, place.iter("institution-id"))))
    name = re.sub(r"(?: ?,)+", ",", text_of(place, _NOT_A_NAME)).strip(" ,;")
    return Affiliation(name, f"ror:{ror[1]}" if ror else None)


def _name(element: Element) -> Name:
    parts = {part.tag: text_of(part) for part in element}
    return Name(parts.get("given-names", ""), parts.get("surname") or text_of(element, _NOT_A_NAME))


def _works(entry: Element) -> list[tuple[Element, Reference]]:
    """The works under one label, each with its element. One may be given in fields and again as printed."""
    citations = list(entry.iter(*_CITATIONS)) or [entry]
    is_one_in_several_forms = entry.find("citation-alternatives") is not None
    alike = [each for each in citations if each.tag == citations[0].tag]
    label = text_of(entry.find("label")).strip("[](). ") or None
    works = [
        (citation, reference)
        for citation in (alike[:1] if is_one_in_several_forms else alike)
        for reference in _references(citation, label)
    ]
    lettered([reference for _, reference in works], label)
    return works


def _references(citation: Element, label: str | None) -> list[Reference]:
    is_printed = citation.tag != "element-citation" and any(citation.xpath("text()[normalize-space()]"))
    for part in citation.iter("surname", "given-names", "name") if is_printed else ():
        part.tail = part.tail or " "
    text = text_of(citation, ("label",)) if is_printed else ""
    fields: dict[str, str] = {}
    for part in citation.iter(*_FIELDS):
        fields[part.tag] = fields.get(part.tag) or text_of(part)
    title = fields.get("article-title") or fields.get("chapter-title") or fields.get("data-title") or None
    source = fields.get("source") or fields.get("conf-name") or None
    if title or source:
        groups = citation.findall("person-group")
        people = [group for group in groups if group.get("person-group-type", "author") == "author"]
        names = [name for group in people or [citation, *groups[:1]] for name in group.iterchildren(*_NAMES)]
        reference = Reference(text, title=title, authors=list(map(_name, names)), venue=source)
        if not title and "volume" not in fields and "journal" not in citation.attrib.values():
            reference.title, reference.venue = source, None
        reference.year, reference.year_letter = year_in(fields.get("year"))
        reference.text = text or reference_as_text(reference)
        reference.volume = fields.get("volume") or None
        pages = "-".join(filter(None, (fields.get("fpage"), fields.get("lpage"))))
        reference.pages = pages or fields.get("elocation-id") or None
    else:
        works = works_in(text or " ".join(" ".join(citation.itertext()).split()), label)
        if len(works) > 1:
            return works
        [reference] = works
    links = [value for link in citation.iter("ext-link") for value in link.attrib.values()]
    identifiers = list(citation.iter("pub-id", "ext-link", "uri", "comment"))
    reference.doi = printed_doi(" ".join([*map(text_of, identifiers), *links, text]))
    reference.pmid = next((text_of(each) for each in identifiers if each.get("pub-id-type") == "pmid"), None)
    return [reference]
