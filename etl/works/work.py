"""What is known of a work, in the forms in which two are compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fieldrank.etl.names import person_key
from fieldrank.etl.works.titles import title_key

ARXIV_DOI = "doi:10.48550/arxiv."
TEXT_OF = "fulltext:text-of:"
"""Before a record's key, it makes that of the record which holds what the paper's full text adds."""
_PREPRINT_DOI = re.compile(
    r"doi:10\.(?:48550/|1101/\d|21203/|2139/|20944/|3123[45]/|31219/|31730/|35542/|26434/|36227/|22541/|64898/)"
)
_PREPRINT_VENUE = re.compile(
    r"(?i)\W*(?:\w*rxiv|arxiv\b.*|corr|ssrn\b.*|research square|preprints?\b.*)(?:\W.*)?"
)
_PREPRINT_TYPES = ("preprint", "posted-content")
_NUMBER = re.compile(r"\d+")
_PAGE = re.compile(r"[^\W_]*\d[^\W_]*")


@dataclass(frozen=True, eq=False)
class Work:
    title: str | None
    year: int | None
    doi: str | None
    authors: Sequence[str | None]
    key: str = ""
    """Names a known paper, or a record, and begins with its source."""
    text: str = ""
    """A reference, or a first page, as it is printed. What was parsed from one may be wrong or a part."""
    venue: str = ""
    volume: str = ""
    pages: str = ""
    ids: Sequence[str] = ()
    type: str = ""
    references: int = 0
    citers: int = 1
    """How many records print this very reference."""
    cited_only: bool = False

    @property
    def is_record(self) -> bool:
        return bool(self.key) and not self.text

    @cached_property
    def letters(self) -> str:
        return title_key(self.title) if self.title else ""

    @cached_property
    def names(self) -> frozenset[str]:
        """All its ids. arXiv's DOI is the same as its number."""
        given = [*self.ids, f"doi:{self.doi}"] if self.doi else self.ids
        return frozenset(name.replace(ARXIV_DOI, "arxiv:") for name in given)

    @property
    def ids_by_kind(self) -> dict[str, str]:
        """One id of each kind, such as `doi` or `pmid`, the key's among them."""
        return dict(name.partition(":")[::2] for name in sorted({*self.names, self.key}))

    @cached_property
    def published_doi(self) -> str:
        return self.doi if self.doi and not _PREPRINT_DOI.match(f"doi:{self.doi}") else ""

    @cached_property
    def is_preprint(self) -> bool:
        if self.doi:
            return not self.published_doi or self.type in _PREPRINT_TYPES
        return self.type in _PREPRINT_TYPES or _PREPRINT_VENUE.fullmatch(self.venue) is not None

    @cached_property
    def people(self) -> list[tuple[str, str]]:
        """Each author's surname and first initial. A group's whole name counts as a surname."""
        keys = filter(None, map(person_key, self.authors[:30]))
        return [(key[:-2], key[-1]) if key[-2:-1] == " " else (key, "") for key in keys]

    @cached_property
    def surnames(self) -> frozenset[str]:
        return frozenset(surname for surname, _ in self.people)

    @cached_property
    def volume_number(self) -> str:
        return found[0].lstrip("0") if (found := _NUMBER.search(self.volume)) else ""

    @cached_property
    def page_range(self) -> list[str]:
        """The first page or the article's number, and any last page. `e0123` and `123` are one number."""
        pages = _PAGE.findall(self.pages.lower())[:2]
        return [page.lstrip("abcdefghijklmnopqrstuvwxyz").lstrip("0") or "0" for page in pages]
