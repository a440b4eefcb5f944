"""Lines in reading order to a document: the path that PDF and plain text share."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from fieldrank.etl.fulltext.bibliography.entries import Entry
from fieldrank.etl.fulltext.bibliography.finding import find_bibliographies, is_list_heading
from fieldrank.etl.fulltext.characters import normalize_printed
from fieldrank.etl.fulltext.document import Document, Reference
from fieldrank.etl.fulltext.lines import Joiner, Line
from fieldrank.etl.fulltext.list_entries import fill_in_repeats, works_in
from fieldrank.etl.fulltext.markers import find_markers
from fieldrank.etl.fulltext.passages import Passage, paragraphs_of, require_few_references
from fieldrank.etl.fulltext.prose import passages_of
from fieldrank.etl.fulltext.title_page import read_title_page


def read_lines(lines: list[Line], first_page: str) -> Document:
    join = Joiner(lines)
    lists = find_bibliographies(lines)
    entries = [entry for each in lists for entry in each]
    require_few_references(len(entries))
    listed = {id(line) for entry in entries for line in entry.lines}
    prose = [line for line in lines if id(line) not in listed]
    document, front = read_title_page(prose, _above_list(first_page, entries), join)
    document.first_page = normalize_printed(first_page[:2000])
    references = [_references(each, join) for each in lists]
    if len(lists) == 1:
        document.references, passages = references[0], passages_of(prose[front:], join)
    else:
        parts = [passages_of(part, join) for part in _parts(lines, prose[front:], lists)]
        document.references, passages = _joined(references, parts)
    require_few_references(len(document.references))
    document.paragraphs = paragraphs_of(passages, document.references)
    abstract = (passage.text for passage in passages if passage.heading.lower() == "abstract")
    document.abstract = next(abstract, None)
    return document


def _above_list(first_page: str, entries: Sequence[Entry]) -> str:
    """On a paper of one page, the references' years and DOIs share the page with its own."""
    first = [entry.lines[0].text for entry in entries[:1]]
    rows = first_page.splitlines()
    return "\n".join(takewhile(lambda row: not is_list_heading(row) and row.strip() not in first, rows))


def _references(entries: Sequence[Entry], join: Joiner) -> list[Reference]:
    texts = ((join(entry.lines)[entry.label_length :].strip(), entry.label) for entry in entries)
    references = [work for text, label in texts if text for work in works_in(text, label)]
    fill_in_repeats(references)
    return references


def _parts(lines: Sequence[Line], prose: Sequence[Line], lists: Sequence[list[Entry]]) -> list[list[Line]]:
    """The prose that comes before each list. What follows the last list goes with it too."""
    places, kept = {id(line): place for place, line in enumerate(lines)}, set(map(id, prose))
    edges = [0, *(places[id(entries[0].lines[0])] for entries in lists[:-1]), len(lines)]
    return [[line for line in lines[start:end] if id(line) in kept] for start, end in pairwise(edges)]


def _joined(
    lists: Sequence[list[Reference]], parts: Sequence[list[Passage]]
) -> tuple[list[Reference], list[Passage]]:
    """Each work once. A label means the entry in its part's own list, and a name one in any list."""
    works = {reference.text: reference for references in lists for reference in references}
    numbers = {text: number for number, text in enumerate(works)}
    passages = []
    for references, part in zip(lists, parts, strict=True):
        known = references if any(each.label for each in references) else [*references, *works.values()]
        for passage, found in zip(part, find_markers([each.text for each in part], known), strict=True):
            markers = [each._replace(reference=numbers[known[each.reference].text]) for each in found]
            passages.append(passage._replace(markers=markers))
    return list(works.values()), passages
