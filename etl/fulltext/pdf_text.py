"""What PDFium finds in a PDF. It imports little, since it runs in a process of its own."""

import ctypes
import io
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.characters import require_few_characters
from fieldrank.etl.fulltext.lines import Line
from fieldrank.etl.fulltext.pdf_page import PageReader
from fieldrank.etl.fulltext.pdf_streams import unpacks_beyond, without_images

MOST_PAGES = 1000

_TAIL = 1 << 14
_NAME_WIDTH = 150
"""Points."""
_DAMAGED = "the PDF is damaged or cut short"


class PdfText(NamedTuple):
    pages: list[list[Line]]
    first_page: str
    """All its text, margins included."""
    links: list[tuple[str, str]]
    """For each link on the first page, the text that ends under it, and its address."""


def pdf_text(content: bytes, most_unpacked: int) -> PdfText:
    """`most_unpacked` is in bytes, of all streams once the images are blanked."""
    # PDFium would mend such a file, and leave the lost pages empty.
    if b"%%EOF" not in content.rstrip(b"\0")[-_TAIL:]:
        raise InputError(_DAMAGED)
    content = without_images(content)
    _require_little_unpacked(content, most_unpacked)
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            if len(pdf) > MOST_PAGES:
                raise InputError(f"it has {len(pdf):,} pages, and the limit is {MOST_PAGES:,}")
            if pdfium.FPDF_GetSecurityHandlerRevision(pdf) >= 0:
                # A file may be encrypted and still open without a password.
                pdf.save(decrypted := io.BytesIO(), flags=pdfium.FPDF_REMOVE_SECURITY)
                _require_little_unpacked(decrypted.getvalue(), most_unpacked)
            pages, first_page = _pages(pdf)
            return PdfText(pages, first_page, list(_links(pdf[0])) if pages else [])
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted. Save a copy without the password") from error
        raise InputError(_DAMAGED) from error


def _pages(pdf: pypdfium2.PdfDocument) -> tuple[list[list[Line]], str]:
    pages: list[list[Line]] = []
    first_page, characters = "", 0
    for number, page in enumerate(pdf):
        text_page = page.get_textpage()
        characters += text_page.count_chars()
        require_few_characters(characters)
        reader = PageReader(text_page)
        pages.append(reader.lines(number))
        first_page = first_page or reader.text
        page.close()
    return pages, first_page


def _links(page: pypdfium2.PdfPage) -> Iterator[tuple[str, str]]:
    text = page.get_textpage()
    place, link, box = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, place, link):
        address = ctypes.create_string_buffer(200)
        pdfium.FPDFAction_GetURIPath(page.pdf, pdfium.FPDFLink_GetAction(link), address, len(address))
        if address.value and pdfium.FPDFLink_GetAnnotRect(link, box):
            middle = (box.top + box.bottom) / 2
            before = text.get_text_bounded(box.left - _NAME_WIDTH, middle - 3, box.right, middle + 1)
            yield before, address.value.decode("latin-1")


def _require_little_unpacked(content: bytes, limit: int) -> None:
    if unpacks_beyond(content, limit):
        raise InputError(f"its pages unpack to more than {limit >> 20} MB, which is the limit")
