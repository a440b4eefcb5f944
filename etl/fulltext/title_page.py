"""The title, authors, year and DOI on a printed paper's first page."""

import re
from collections.abc import Sequence
from itertools import groupby

from etl.fulltext.document import Document
from etl.fulltext.lines import Joiner, Line, usual_size
from etl.fulltext.reference_strings import printed_doi
from etl.records import Author

_BANNER = re.compile(
    r"(?i:^(?:\w+ ){0,2}(?:journal of|proceedings|transactions on)\b|\bdoi\b|\bissn\b|\bvol(?:\.|ume) ?\d"
    r"|arxiv:|www\.|https?:|\.org\b|©|^copyright\b|^preprint\b|^open access$"
    r"|manuscript no|\(\d{4}\) \d|\d–\d+ \(\d{4}\)"
    r"|^(?:submitted|accepted|received|published)\b|^(?:\w+ ){0,3}(?:article|paper|communication|report)s?$"
    r"|^original research$)"
)
_COVER_SHEET = re.compile(
    r"(?i:repository|\beprints\b|research online|to cite this version|researchgate\.net)"
)
_INSTITUTION = re.compile(
    r"(?i:univ|institut|depart|\bdept|school|college|facult|laborator|\blabs?\b|cent(?:er|re)\b|research|hospital"
    r"|academy|science|engineering|technolog|\binc\b|\bltd\b|corporation|street|\bemail|\bauthors?\b|\barticle\b"
    r"|\bgroup\b|consortium|affiliation|\bmember\b|\bfellow\b|\bieee\b|\bgoogle\b|\bmicrosoft\b)|@|\b(?:USA|UK|AI)\b"
)
_END_OF_FRONT = re.compile(r"(?i:(?:\d\.? |I\. )?(?:abstract|summary|introduction|background|keywords)\b)")
_NAME_BREAK = re.compile(r"[,;·•|&*∗†‡§¶⋆\d⁰¹²³⁴-⁹]+|\b(?:and|AND)\b")
_NAME = re.compile(r"[^\W\da-z][\w.'’‐-]*(?: (?:[a-z]{2,3} ){0,2}[^\W\da-z][\w.'’‐-]*){1,3}")
_YEAR = r"((?:19|20)\d\d)(?!\d)"
# From the surest sign of the year of publication to the weakest.
_YEAR_SIGNS = [
    re.compile(sign)
    for sign in (
        rf"(?i:(?<!first )published)(?: online| on)?:? [^\n]{{0,20}}?{_YEAR}",
        rf"(?:©|\bCopyright\b|c ?[⃝○])\D{{0,40}}{_YEAR}",
        rf"arXiv:\S+ +\[\S+\] +\d+ \w+ {_YEAR}",
        rf"(?i:proceedings|conference|\bvol(?:\.|ume)|journal)[^\n]{{0,100}}?\b{_YEAR}",
        rf"\b{_YEAR}; ?\d",
        rf"(?i:accepted):? [^\n]{{0,20}}?{_YEAR}",
        rf"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?(?:[-–]\d\d?)?, )?{_YEAR}",
    )
]
_LONGEST_TITLE = 400
_OWN_DOI = re.compile(
    r"(?:(?i:doi)\W{0,3}(?:org/)?\s*|\n)(10\.\d{4,9}/\s?\S+(?:(?<=[./-])\s*\n[a-z\d]\S{3,})?)"
)


def read_title_page(lines: Sequence[Line], first_page: str, join: Joiner) -> tuple[Document, int]:
    """The document's own record, and the number of lines before its running text."""
    # On a paper of one page, the references and their DOIs share the page.
    first_page = re.split(r"\n\W*(?:References|REFERENCES|Bibliography)\s*\n", first_page)[0]
    year = next((int(match[1]) for sign in _YEAR_SIGNS if (match := sign.search(first_page))), None)
    dois = [doi for match in _OWN_DOI.finditer(first_page) if (doi := printed_doi("".join(match[1].split())))]
    # A template's placeholder, and a data archive's DOI, are not the paper's.
    own = [doi for doi in dois if not re.search(r"nnnn|xxxx|1122445|zenodo|figshare|dryad", doi)]
    document = Document(year=year, doi=max(own, key=own.count, default=None))
    skipped, page = _title_page(lines)
    start, end = _title(page)
    if start == end:
        return document, 0
    document.title = re.sub(r"[*∗†‡⋆,⁰¹²³⁴-⁹ ]+$", "", join(page[start:end])) or None
    names, count = _authors(page[end:])
    document.authors = [Author(name) for name in names]
    # A column at the side, or a first column, may come before the title in reading order.
    is_first = sum(len(line.text) for line in page[:start]) < 1500
    return document, skipped + (end + count) * is_first


def _title_page(lines: Sequence[Line]) -> tuple[int, list[Line]]:
    """The first page or, behind a repository's cover sheet, the second, and the place of its first line."""
    pages = [list(page) for _, page in groupby(lines[:300], lambda line: line.page)][:2] or [[]]
    text = " ".join(line.text for line in pages[0])
    is_covered = (
        len(pages) > 1
        and _COVER_SHEET.search(text)
        and not re.search("(?i)abstract|introduction|summary", text)
    )
    return (len(pages[0]), pages[1][:150]) if is_covered else (0, pages[0][:150])


def _title(page: Sequence[Line]) -> tuple[int, int]:
    """The largest lines that are no banner. Where all have one size, the first that names follow."""
    runs: list[list[int]] = []
    is_plain = len({line.size for line in page}) == 1
    for number, line in enumerate(page):
        above = page[number - 1]
        is_next = bool(runs) and runs[-1][1] == number and line.is_below(above) and line.has_size(above.size)
        is_next = is_next and line.baseline - above.baseline < (1.3 if is_plain else 2.2) * line.size
        if is_plain and is_next:
            is_next = len(above.text) < 120 and not _opens_authors(line, above) and number - runs[-1][0] < 4
        if _BANNER.search(line.text) and (is_plain or not is_next):
            continue
        if is_next and line.is_bold == above.is_bold:
            runs[-1][1] += 1
        else:
            runs.append([number, number + 1])
    size = usual_size(page)

    def prominence(run: Sequence[int]) -> tuple[bool, float, bool, bool]:
        first, *_ = own = page[run[0] : run[1]]
        words = sum(len(re.findall(r"[^\W\d]{2,}", line.text)) for line in own)
        is_set_off = first.size > 1.1 * size or first.is_bold or is_plain
        has_names = (
            run[1] < min(len(page), 30) and bool(_names(page[run[1]].text)) and not own[-1].ends_sentence
        )
        # A journal's name may be larger than the title, but it is short and no names follow it.
        return is_set_off and 2 - has_names < words, first.size, first.is_bold, has_names

    short = (run for run in runs if sum(len(line.text) for line in page[run[0] : run[1]]) <= _LONGEST_TITLE)
    start, end = max(short, key=prominence, default=(0, 0))
    return start, end


def _opens_authors(line: Line, above: Line) -> bool:
    if re.search(r"(?:[:-]|\b(?:of|for|and|the|in|on|with|to|a|from))$", above.text[-6:], re.IGNORECASE):
        return False
    return bool(_names(line.text) or _END_OF_FRONT.match(line.text) or _INSTITUTION.search(line.text))


def _authors(lines: Sequence[Line]) -> tuple[list[str], int]:
    """The names in the style of the first line of names, and the number of lines up to the last of them."""
    names: list[str] = []
    first, count, in_address, carried = None, 0, False, ""
    for number, line in enumerate(lines[:60]):
        if (first and _END_OF_FRONT.match(line.text)) or number - count > 10:
            break
        text = ", ".join(line.cells) or line.text
        # A long list may break inside a name.
        if carried and first and line.size == first.size and (whole := _names(f"{carried} {text}")):
            found, in_address = whole, False
            names = names[:-1] if names[-1].lower() == carried.lower() else names
        else:
            found = _names(text)
        last = _NAME_BREAK.split(text)[-1].strip()
        carried = last if len(found) > 2 and (" " not in last or last.endswith(".")) else ""
        if (
            found
            and not in_address
            and (not first or (line.size, line.is_bold) == (first.size, first.is_bold))
        ):
            names += found
            first, count = first or line, number + 1
        # An address ends with an e-mail address, or where its column does.
        is_last = "@" in line.text or not all(
            below.is_below(line) for below in lines[number + 1 : number + 2]
        )
        in_address = bool(first) and (in_address or not found) and not is_last and len(line.text) > 3
    return list(dict.fromkeys(names)), count


def _names(text: str) -> list[str]:
    """The names on a line that holds little else."""
    pieces = (
        re.sub(r"^[Bb]y |(?: [a-z]| ID| iD)+$", "", piece.strip()) for piece in _NAME_BREAK.split(text[:1000])
    )
    worded = [piece for piece in pieces if len(piece) > 3]
    names = [piece for piece in worded if _NAME.fullmatch(piece) and not _INSTITUTION.search(piece)]
    # After a name in capitals, what is not in capitals is its address.
    names = [name for name in names if name.isupper() or not names[0].isupper()]
    is_list = names[:1] == worded[:1] or len(names) > 2
    return [name.title() if name.isupper() else name for name in names] if is_list else []
