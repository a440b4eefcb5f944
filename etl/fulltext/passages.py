"""The step that all formats end with: runs of text to paragraphs of sentences with markers."""

from collections.abc import Sequence
from typing import NamedTuple

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.document import Kind, Marker, Paragraph, Reference
from fieldrank.etl.fulltext.markers import find_markers, require_few_markers
from fieldrank.etl.fulltext.sentences import split_sentences

MOST_REFERENCES = 5000


class Passage(NamedTuple):
    heading: str
    section: int
    text: str
    markers: Sequence[Marker] = ()
    kind: Kind = "prose"


def require_few_references(count: int) -> None:
    if count > MOST_REFERENCES:
        raise InputError(f"it has {count:,} references, and the limit is {MOST_REFERENCES:,}")


def paragraphs_of(passages: Sequence[Passage], references: Sequence[Reference]) -> list[Paragraph]:
    """Where the file marks no citation, the markers are found in the text."""
    markers = [passage.markers for passage in passages]
    if not any(markers):
        markers = list(find_markers([passage.text for passage in passages], references))
    require_few_markers(sum(map(len, markers)))
    return [
        Paragraph(passage.heading, passage.section, split_sentences(passage.text, found), passage.kind)
        for passage, found in zip(passages, markers, strict=True)
        if passage.text
    ]
