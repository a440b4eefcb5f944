"""What the JATS and TEI readers share: safe parsing, and running text with its marked citations."""

import html
import itertools
import re
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

from lxml import etree

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.document import Marker, Reference
from fieldrank.etl.fulltext.markers import LONGEST_RANGE, require_few_markers

Element: TypeAlias = etree._Element
_RANGE_DASH = re.compile(r"[\])]? ?[-‐‑–—−]{1,2} ?[\[(]?")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?!\d)([a-z]\b)?")


def parse_xml(content: bytes) -> Element:
    """The root, with plain tags in place of namespaced ones.

    No DTD or entity is ever loaded or expanded. A standard name such as `&ndash;` is read as its character.
    libxml2 refuses more than 256 levels of nesting.
    """
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"the XML is damaged, cut short or too deeply nested: {error.msg}") from error
    for element in root.iter(etree.Element):
        if not (tag := element.tag).isalpha() and (":" in tag or "}" in tag):
            element.tag = tag.rpartition("}")[2].rpartition(":")[2]
    for parent in {entity.getparent() for entity in root.iter(etree.Entity)}:
        _spell_entities(parent)
    return root


def _spell_entities(parent: Element) -> None:
    """Each run of text is written once, since lxml joins adjacent pieces in quadratic time."""
    runs: list[tuple[Element, list[str]]] = [(parent, [parent.text or ""])]
    for child in list(parent):
        if child.tag is etree.Entity:
            character = html.unescape(child.text)
            runs[-1][1].extend(("" if character == child.text else character, child.tail or ""))
            parent.remove(child)
        else:
            runs.append((child, [child.tail or ""]))
    parent.text = "".join(runs[0][1])
    for child, pieces in runs[1:]:
        child.tail = "".join(pieces)


def text_of(element: Element | None, without: Collection[str] = ()) -> str:
    if element is None:
        return ""
    if not len(element):
        return " ".join((element.text or "").split())
    if without:
        return running_text(element, without, lambda _: ())[0]
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def first_text(element: Element, *paths: str) -> str | None:
    """The text at the first of the paths that has any."""
    return next(
        (text for path in paths for found in element.iterfind(path) if (text := text_of(found))), None
    )


def year_in(text: str | None) -> tuple[int | None, str]:
    """The first year in a text, and the letter after it."""
    match = _YEAR.search(text or "")
    return (int(match[1]), match[2] or "") if match else (None, "")


def running_text(
    element: Element, without: Collection[str], cited_by: Callable[[Element], Sequence[int]]
) -> tuple[str, list[Marker]]:
    """The text with single spaces, less the elements named, and a marker for each element that cites."""
    pieces: list[str] = []
    markers: list[Marker] = []
    length = 0

    def add(text: str | None) -> None:
        nonlocal length
        if not text:
            return
        if "  " in text or not text.isprintable():
            text = re.sub(r"\s+", " ", text)
        if text := text.lstrip() if not pieces or pieces[-1].endswith(" ") else text:
            pieces.append(text)
            length += len(text)

    def walk(parent: Element) -> None:
        add(parent.text)
        for child in parent:
            start = length
            if child.tag in without:
                add(" ")
            else:
                walk(child)
                markers.extend(Marker(start, length, reference) for reference in cited_by(child))
            add(child.tail)

    walk(element)
    return "".join(pieces).rstrip(), markers


def with_ranges(text: str, markers: Sequence[Marker]) -> list[Marker]:
    """Publishers mark only the ends of `[3]-[6]`. This adds the references between them."""
    found = list(markers)
    for first, last in itertools.pairwise(markers):
        if _RANGE_DASH.fullmatch(text, first.end, last.start) and (
            last.reference - first.reference <= LONGEST_RANGE
        ):
            found += [Marker(first.start, last.end, n) for n in range(first.reference + 1, last.reference)]
            require_few_markers(len(found))
    return found


def reference_as_text(reference: Reference) -> str:
    """A printable entry for a reference that the file gives in fields only."""
    parts = ["; ".join(map(str, reference.authors)), reference.year, reference.title, reference.venue]
    return ". ".join(str(part).rstrip(".") for part in parts if part)
