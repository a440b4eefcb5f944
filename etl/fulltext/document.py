"""The document that every full-text reader gives."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import msgspec

from fieldrank.etl.records import Author

Kind = Literal["prose", "caption", "table", "list", "note"]
"""What a paragraph is part of. A note is a footnote or, in print, anything else in small type."""


class Name(NamedTuple):
    given: str
    surname: str
    """Or the whole name of a group."""

    def __str__(self) -> str:
        return f"{self.surname}, {self.given}" if self.given else self.surname


class Reference(msgspec.Struct):
    """One work in the reference list."""

    text: str
    """As printed, without its label."""
    label: str | None = None
    """`12` for `[12]` or `12.`, `ABC98` for `[ABC98]`, and `12b` for the second work under `12`."""
    title: str | None = None
    authors: list[Name] = []
    year: int | None = None
    year_letter: str = ""
    """The `b` of `2019b`."""
    venue: str | None = None
    doi: str | None = None
    volume: str | None = None
    pages: str | None = None
    pmid: str | None = None


class Marker(NamedTuple):
    """The characters `start` to `end` of a text cite the reference with this index in the list.

    A range such as `[3-5]` is three markers over the same characters.
    """

    start: int
    end: int
    reference: int


class Sentence(msgspec.Struct):
    text: str
    markers: list[Marker] = []


class Paragraph(msgspec.Struct):
    heading: str
    section: int
    """Phocus's sec_id. 0: introduction or related work; 1: main body; 2: conclusion and the rest."""
    sentences: list[Sentence]
    kind: Kind = "prose"


class Place(NamedTuple):
    """Where a sentence stands."""

    number: int
    """Phocus's sent_id: the sentences of a document count from 0."""
    paragraph: Paragraph
    position: int

    @property
    def sentence(self) -> Sentence:
        return self.paragraph.sentences[self.position]


class Document(msgspec.Struct):
    title: str | None = None
    authors: list[Author] = []
    year: int | None = None
    doi: str | None = None
    venue: str | None = None
    abstract: str | None = None
    keywords: list[str] = []
    first_page: str = ""
    """The start of a printed paper, which holds its title even where that was misread."""
    paragraphs: list[Paragraph] = []
    references: list[Reference] = []
    notes: list[str] = []
    """Faults of the file that were noticed, each with what was done about it."""
    volume: str | None = None
    pages: str | None = None

    def places(self) -> Iterator[Place]:
        number = 0
        for paragraph in self.paragraphs:
            for position in range(len(paragraph.sentences)):
                yield Place(number, paragraph, position)
                number += 1

    def mentions(self) -> list[list[tuple[Place, Marker]]]:
        """For each reference, the sentences that cite it, each with its first marker of that reference."""
        found: list[dict[int, tuple[Place, Marker]]] = [{} for _ in self.references]
        for place in self.places():
            for marker in place.sentence.markers:
                found[marker.reference].setdefault(place.number, (place, marker))
        return [list(sentences.values()) for sentences in found]
