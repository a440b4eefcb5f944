"""The values of a record, as exports and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from xxhash import xxh3_64_hexdigest

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.names import fold, person_key
from fieldrank.etl.records import MAX_ID_CHARACTERS, Paper
from fieldrank.etl.work_types import is_unlisted_type

_WHOLE_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?=(?:[01]\d[0-3]\d)?(?!\d))")
_FORMATTED = re.compile(r"(\d{1,3}([,. \u202f'’])\d{3}(?:\2\d{3})*|\d{1,12})(?:[.,]0+)?")
_EXPONENT = re.compile(r"\d(?:[.,]\d{1,9})?[Ee]\+0?[0-5]")
_SERIAL_DAYS = range(10_000, 70_000)
_FIRST_DAY = date(1899, 12, 30)
_DASH = re.compile(r"\s*[-‐‑‒–—−]+\s*")
_ARXIV = re.compile(
    r"arxiv(?:\.org/(?:abs|pdf)/|[\s:./]*(?:preprint[\s:,]*)?(?:arxiv[\s:]*)?(?:abs/)?)"
    r"(\d\d[01]\d\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})",
    re.IGNORECASE,
)
_CITED_BY = re.compile(r"(?:cited by\W*|times cited[^:]*\W+)(\d+)", re.IGNORECASE)
_TELLING_TITLE = 25
_STAGES = ("early access", "retracted publication", "withdrawn publication", "retracted")


def plain_number(text: str | None) -> str | None:
    """A whole number without what a spreadsheet adds, such as decimals. Any other text stays as it is."""
    if not text or (text.isascii() and text.isdigit()):
        return text
    if found := _FORMATTED.fullmatch(text):
        return str(int(re.sub(r"\D", "", found[1])))
    return str(round(float(text.replace(",", ".")))) if _EXPONENT.fullmatch(text) else text


def whole_number(text: str | None) -> int | None:
    digits = plain_number((text or "").strip()) or ""
    return int(digits) if digits.isdecimal() and len(digits) < 13 else None


def year_in(*dates: str | None) -> int | None:
    """The year of the first date that has one. A spreadsheet may have turned a date into a count of days."""
    for text in filter(None, dates):
        if found := _WHOLE_YEAR.search(text):
            return int(found[0])
        if 1400 <= (number := whole_number(text) or 0) < 2100:
            return number
        if number in _SERIAL_DAYS:
            return (_FIRST_DAY + timedelta(number)).year
    return None


def page_range(first: str | None, last: str | None = None) -> str | None:
    """`12-19`, from two pages or from one text that holds both."""
    ends = _DASH.split(first.strip(), 1) if first else []
    if len(ends) == 1 and last:
        ends.append(last.strip())
    return "-".join(dict.fromkeys(end for end in map(plain_number, ends) if end and end not in "+&")) or None


def items(text: str | None, separator: str = ";") -> list[str]:
    return [item for each in text.split(separator) if (item := each.strip())] if text else []


def keywords_in(text: str) -> list[str]:
    """Commas part them only where no semicolon does."""
    return items(text, ";" if ";" in text else ",")


def quoted_items(text: str) -> list[str]:
    """The items of a list as Python or JSON writes it."""
    found = re.findall(r"""'([^']*)'|"([^"]*)\"""", text) if re.match(r"\[['\"]", text) else []
    return [single or double for single, double in found]


def other_ids(pmid: str | None = None, pmcid: str | None = None, text: str = "") -> list[str]:
    """The value of `Paper.ids`. `text` is whatever may name the work's arXiv id."""
    ids = [f"pmid:{number}"] if pmid and (number := whole_number(pmid.rstrip("/").rpartition("/")[2])) else []
    if pmcid and (found := re.search(r"\d+", pmcid)):
        ids.append(f"pmcid:pmc{found[0]}")
    return ids + [f"arxiv:{id.lower()}" for id in dict.fromkeys(_ARXIV.findall(text))]


def ids_in_note(note: str) -> dict[str, str]:
    """Reference managers keep ids for which they have no field in a note: `PMID: 123`."""
    return {kind.lower(): id for kind, id in re.findall(r"\b(DOI|PMID|PMCID): ?(\S+)", note)}


def citations_in_note(note: str) -> str:
    """RIS and BibTeX have no field for the count of citations: `Cited By: 12`, or `Times Cited: 12`."""
    return found[1] if (found := _CITED_BY.search(note)) else ""


def document_type(labels: Iterable[str]) -> tuple[str | None, bool | None]:
    """The `type` and `retracted` of a work with several labels, such as Article and Retracted Publication."""
    lowered = [label.lower() for label in labels]
    kinds = sorted((label for label in lowered if label not in _STAGES), key=is_unlisted_type, reverse=True)
    return kinds[0] if kinds else None, any(label in _STAGES[1:] for label in lowered) or None


def identified(paper: Paper) -> Paper:
    """Gives a paper without an id one that any other export of it gets too."""
    doi = normalize_doi(paper.doi)
    pmid = next((id for id in paper.ids if id.startswith("pmid:")), None)
    if paper.id:
        return paper
    if doi and len(doi) <= MAX_ID_CHARACTERS:
        paper.id = doi
    elif pmid:
        paper.id = pmid.replace(":", "-")
    elif title := fold(paper.title):
        byline = [person_key(author.name) for author in paper.authors]
        # A year may have many an "Editorial", even by one person.
        is_common = not byline or len(title) < _TELLING_TITLE
        place = [paper.volume or "", (paper.pages or "").partition("-")[0]] if is_common else []
        paper.id = xxh3_64_hexdigest("|".join([title, str(paper.year), *byline, *place]).encode())
    else:
        raise ValueError("it has no title, DOI or id")
    return paper
