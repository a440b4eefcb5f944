"""Checks a publisher's links against the markers that they are printed as."""

import re
from collections.abc import Sequence
from functools import cached_property

from fieldrank.etl.fulltext.author_year import AuthorYearIndex
from fieldrank.etl.fulltext.document import Reference
from fieldrank.etl.fulltext.markers import labels_of, named_by_numbers


class LinkChecker:
    """The author wrote the marker and a typesetter the link, so where the two differ the marker stands."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self._references = references
        labels = [reference.label for reference in references if reference.label]
        # Where each chapter counts from 1, only the link tells whose list a number is in.
        self._labels = labels_of(references) if len(set(labels)) == len(labels) else {}
        self._faults: dict[tuple[str, int], int] = {}

    @property
    def notes(self) -> list[str]:
        return [
            f"The marker {marker!r} is linked to reference {linked + 1}, but names reference {named + 1}. "
            "It is read as printed."
            for (marker, linked), named in self._faults.items()
        ]

    def cited(self, marker: str, linked: list[int]) -> list[int]:
        """The references that a marker cites, given those that it is linked to."""
        named = (self._labels and named_by_numbers(marker, self._labels)) or self._by_name(marker, linked)
        if not named:
            return linked
        if set(named).isdisjoint(linked):
            self._faults[marker, linked[0]] = named[0]
        # Some publishers link `3-6` to its first reference alone, and `1b` to the whole of 1.
        return named

    def _by_name(self, marker: str, linked: list[int]) -> list[int]:
        """The one work that the marker names, if it fits that one and not the linked one."""
        if len(linked) > 1 or _fits(self._references[linked[0]], marker):
            return []
        named = [each.reference for each in self._index.markers(marker)]
        return named if len(named) == 1 and _fits(self._references[named[0]], marker) else []

    @cached_property
    def _index(self) -> AuthorYearIndex:
        return AuthorYearIndex(self._references)


def _fits(reference: Reference, marker: str) -> bool:
    """In its first author and year. What the reference does not say does not differ."""
    letter = f"(?:{reference.year_letter}|(?![a-z]))" if reference.year_letter else ""
    has_year = not reference.year or re.search(f"{reference.year}{letter}", marker)
    return bool(has_year) and all(name.surname.lower() in marker.lower() for name in reference.authors[:1])
