"""A PDF to a document, or to the reason why it cannot be read."""

import ctypes
import io
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.addresses import ORCID, give_orcids
from fieldrank.etl.fulltext.document import Document
from fieldrank.etl.fulltext.layout import in_reading_order
from fieldrank.etl.fulltext.lines import Line
from fieldrank.etl.fulltext.pdf_page import PageReader
from fieldrank.etl.fulltext.pdf_streams import unpacks_beyond, without_images
from fieldrank.etl.fulltext.printed import read_lines, require_few_characters

MOST_PAGES = 1000
MOST_UNPACKED_BYTES = 500 << 20
"""Of all streams, once the images are blanked."""

_TAIL = 1 << 14
_NAME_WIDTH = 150
"""Points."""
_DAMAGED = "the PDF is damaged or cut short"


def read_pdf(content: bytes) -> Document:
    # PDFium would mend such a file, and leave the lost pages empty.
    if b"%%EOF" not in content.rstrip(b"\0")[-_TAIL:]:
        raise InputError(_DAMAGED)
    content = without_images(content)
    _require_little_unpacked(content)
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            if len(pdf) > MOST_PAGES:
                raise InputError(f"it has {len(pdf):,} pages, and the limit is {MOST_PAGES:,}")
            if pdfium.FPDF_GetSecurityHandlerRevision(pdf) >= 0:
                # A file may be encrypted and still open without a password.
                pdf.save(decrypted := io.BytesIO(), flags=pdfium.FPDF_REMOVE_SECURITY)
                _require_little_unpacked(decrypted.getvalue())
            pages, first_page = _pages(pdf)
            orcids = list(_orcid_links(pdf)) if pages else []
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted. Save a copy without the password") from error
        raise InputError(_DAMAGED) from error
    lines = in_reading_order([line for page in pages for line in page])
    text = "".join(line.text for line in lines)
    # A scan may still carry a stamp or a cover sheet as text.
    if sum(sum(len(line.text) for line in page) > 200 for page in pages) <= len(pages) / 4:
        raise InputError("the PDF has next to no text, so it is probably scanned. Run OCR on it first")
    if sum(map(str.isalpha, text)) < 0.3 * len(text):
        raise InputError("the PDF's fonts do not map to readable text. Run OCR on it, as on a scan")
    document = read_lines(lines, first_page)
    give_orcids(document.authors, orcids)
    return document


def _pages(pdf: pypdfium2.PdfDocument) -> tuple[list[list[Line]], str]:
    """Each page's lines, and all the text of the first page, margins included."""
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


def _orcid_links(pdf: pypdfium2.PdfDocument) -> Iterator[tuple[str, str]]:
    """For each link to an ORCID on the first page, the text that ends under it, and the iD."""
    page = pdf[0]
    text = page.get_textpage()
    place, link, box = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, place, link):
        address = ctypes.create_string_buffer(200)
        pdfium.FPDFAction_GetURIPath(pdf, pdfium.FPDFLink_GetAction(link), address, len(address))
        if (found := ORCID.search(address.value.decode("latin-1"))) and pdfium.FPDFLink_GetAnnotRect(
            link, box
        ):
            middle = (box.top + box.bottom) / 2
            yield text.get_text_bounded(box.left - _NAME_WIDTH, middle - 3, box.right, middle + 1), found[0]


def _require_little_unpacked(content: bytes) -> None:
    if unpacks_beyond(content, MOST_UNPACKED_BYTES):
        raise InputError(f"its pages unpack to more than {MOST_UNPACKED_BYTES >> 20} MB, which is the limit")
