"""A printed paper's own record, from its first page."""

import re
from collections.abc import Sequence
from itertools import groupby

from fieldrank.etl.fulltext.addresses import authors_with_addresses
from fieldrank.etl.fulltext.byline import read_byline
from fieldrank.etl.fulltext.document import Document
from fieldrank.etl.fulltext.imprint import read_imprint
from fieldrank.etl.fulltext.lines import Joiner, Line
from fieldrank.etl.fulltext.title import bare_title, find_title

_COVER_SHEET = re.compile(
    r"(?i:repository|\beprints\b|research online|to cite this version|researchgate\.net)"
)


def read_title_page(lines: Sequence[Line], first_page: str, join: Joiner) -> tuple[Document, int]:
    """The document's own record, and the number of lines before its running text."""
    year, doi = read_imprint(first_page)
    document = Document(year=year, doi=doi)
    skipped, page = _title_page(lines)
    start, end = find_title(page, lines)
    if start == end:
        return document, 0
    document.title = bare_title(join(page[start:end])) or None
    names, count = read_byline(page[end:])
    document.authors = authors_with_addresses(names, page[end : end + count], page[end + count :], join)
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
