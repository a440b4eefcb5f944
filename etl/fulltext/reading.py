"""Reads one full text, whatever its name: PDF, JATS, GROBID's TEI or plain text, packed or not."""

import re
from contextlib import closing
from pathlib import Path

from fieldrank.etl.errors import InputError
from fieldrank.etl.files import members
from fieldrank.etl.fulltext.document import Document
from fieldrank.etl.fulltext.jats import read_jats
from fieldrank.etl.fulltext.list_entries import drop_stray_dois
from fieldrank.etl.fulltext.pdf import read_pdf
from fieldrank.etl.fulltext.plain_text import read_plain_text
from fieldrank.etl.fulltext.reference_strings import parser_from
from fieldrank.etl.fulltext.tei import read_tei
from fieldrank.etl.fulltext.xml_text import parse_xml

MOST_PDF_BYTES = 200 << 20
MOST_TEXT_BYTES = 30 << 20

_PDF = re.compile(rb"%PDF-\d")
# The second form is UTF-16.
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[?!]|[\w:.-]+[\s>/])|\xff\xfe<\0|\xfe\xff\0<")


def read_document(path: Path, models: Path | None = None) -> Document:
    """Raises an `InputError` that names the file and the cause. `models` may hold a reference parser."""
    with closing(members(path)) as files:
        member = next(files, None)
        if member is None or member.in_archive:
            raise InputError(f"{path} is an archive or a Word file. Unpack it, or save the paper as PDF.")
        is_pdf = _PDF.search(member.peek(1024)) is not None
        limit = MOST_PDF_BYTES if is_pdf else MOST_TEXT_BYTES
        content = member.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{path} is larger than {limit >> 20} MB, which is the limit for its format.")
    read = read_pdf if is_pdf else _read_xml if _XML.match(content) else _read_text
    with parser_from(models):
        try:
            document = read(content)
        except InputError as error:
            raise InputError(f"{path}: {error}.") from error
    drop_stray_dois(document)
    return document


def _read_xml(content: bytes) -> Document:
    if re.search(rb"(?i)<(?:!doctype )?html\b", content[:1000]):
        raise InputError("it is a web page. Download the paper as PDF or as JATS XML")
    root = parse_xml(content)
    if root.tag.lower() == "tei":
        return read_tei(root)
    # PubMed Central's services wrap the article in an envelope.
    articles = root.xpath("descendant-or-self::article[front or body or back][not(ancestor::article)]")
    if len(articles) > 1:
        raise InputError(f"it holds {len(articles)} articles. Save each in a file of its own")
    if not articles:
        raise InputError(f"its XML begins with <{root.tag[:40]}>, and is neither a JATS article nor TEI")
    return read_jats(articles[0])


def _read_text(content: bytes) -> Document:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"it is not PDF or XML, and line {line} is not UTF-8. If it is text, save it as UTF-8"
        ) from None
    if not text.strip():
        raise InputError("the file is empty")
    return read_plain_text(text)
