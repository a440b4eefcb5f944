"""A PDF to a document, or to the reason why it cannot be read."""

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.addresses import ORCID, give_orcids
from fieldrank.etl.fulltext.document import Document
from fieldrank.etl.fulltext.layout import in_reading_order
from fieldrank.etl.fulltext.pdf_text import pdf_text
from fieldrank.etl.fulltext.printed import read_lines
from fieldrank.etl.workers import within_limits

MOST_UNPACKED_BYTES = 500 << 20
MOST_MEMORY_BYTES = 1500 << 20
"""Drawings that repeat each other let a file of 2 kB ask PDFium for any memory and time."""
MOST_SECONDS = 15
"""Of computing, and as much again for each MB. A usual paper takes 0.2 s."""


def read_pdf(content: bytes) -> Document:
    seconds = MOST_SECONDS * (1 + len(content) / (1 << 20))
    read = within_limits(MOST_MEMORY_BYTES, seconds, pdf_text, content, MOST_UNPACKED_BYTES)
    if read is None:
        raise InputError(
            f"the PDF is damaged, or reading it takes more than the limits of {MOST_MEMORY_BYTES >> 20:,} MB "
            f"and {seconds:,.0f} s"
        )
    pages, first_page, links = read
    lines = in_reading_order([line for page in pages for line in page])
    text = "".join(line.text for line in lines)
    # A scan may still carry a stamp or a cover sheet as text.
    if sum(sum(len(line.text) for line in page) > 200 for page in pages) <= len(pages) / 4:
        raise InputError("the PDF has next to no text, so it is probably scanned. Run OCR on it first")
    if sum(map(str.isalpha, text)) < 0.3 * len(text):
        raise InputError("the PDF's fonts do not map to readable text. Run OCR on it, as on a scan")
    document = read_lines(lines, first_page)
    orcids = [(before, found[0]) for before, address in links if (found := ORCID.search(address))]
    give_orcids(document.authors, orcids)
    return document
