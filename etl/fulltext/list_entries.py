"""An entry within its list: it may hold several works, lean on the one above, or bear a stray DOI."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

from fieldrank.etl.fulltext.document import Document, Reference
from fieldrank.etl.fulltext.reference_strings import parse_reference
from fieldrank.etl.works.titles import are_unrelated, title_key

_LETTER = re.compile(r"(?:^|(?<=[.;:,] ))\(?([a-z])\) ?")
_NEXT_WORK = re.compile(r"(?<=[\d)]); (?=(?:[^\W\da-z]\.[ -]{0,2}){1,4}[^\W\d]{2}|[Ii]bid\b)")
_YEAR = re.compile(r"\b(?:1[6-9]\d\d|20\d\d)")


def works_in(text: str, label: str | None) -> list[Reference]:
    """A numbered entry may list several works, after `(a)` and `(b)` or between semicolons."""
    parts = [text]
    if label and label.isdigit():
        _, *marked = _LETTER.split(text)
        is_lettered = ascii_lowercase.startswith("".join(marked[::2]))
        for found in (marked[1::2] if is_lettered else [], _NEXT_WORK.split(text)):
            if len(parts) < len(found) and all(map(_YEAR.search, found)):
                parts = [part.strip(" ;,") for part in found]
    works = list(map(parse_reference, parts))
    lettered(works, label)
    return works


def lettered(works: Sequence[Reference], label: str | None) -> None:
    """Gives the works of one entry their labels."""
    for number, work in enumerate(works):
        work.label = label and label + ascii_lowercase[min(number, 25)] * (len(works) > 1)


def fill_in_repeats(references: Sequence[Reference]) -> None:
    """A long dash stands for the authors of the entry above, and `ibid.` for its journal."""
    for above, reference in pairwise(references):
        if re.match(r"[-–—_]{2}|—|[Ii](?:bid|dem)\b", reference.text):
            reference.authors = above.authors
        if (reference.venue or "").lower().rstrip(".") == "ibid":
            reference.venue = above.venue


def drop_stray_dois(document: Document) -> None:
    """A DOI that the paper itself has, or that works of unrelated titles share, names none of them."""
    titles = defaultdict(list)
    for reference in document.references:
        titles[reference.doi].append(reference.title or "")
    stray = {
        doi
        for doi, own in titles.items()
        if doi
        and (doi == document.doi or any(are_unrelated(*map(title_key, pair)) for pair in pairwise(own)))
    }
    for reference in document.references:
        if reference.doi in stray:
            reference.doi = None
    document.notes += [
        f"{doi} stands on several different references, so they are matched without it."
        for doi in sorted(filter(None, stray - {document.doi}))
    ]
