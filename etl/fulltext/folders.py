"""Tells the papers among the files of a load from its dumps and exports."""

import re
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from fieldrank.etl.dumps.formats import DOI_LIST, recognize
from fieldrank.etl.errors import InputError
from fieldrank.etl.files import files_in, members

PAPER_SUFFIXES = (".pdf", ".xml", ".nxml", ".jats", ".tei")

# An article may be wrapped in an envelope, and dblp has a tag `article` too.
_PAPER = re.compile(rb"(?s)[^\"]{0,1000}%PDF-\d|\W*(?=<).*?[<:](?:TEI|(?:journal|article)-meta)[\s>]")


def papers_apart(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The paths to load as records, and the full texts. A folder that holds no paper stays one path."""
    dumps: list[Path] = []
    papers: list[Path] = []
    for path in paths:
        files = files_in(path) if path.is_dir() or path.is_file() else []
        found = [
            file for file in files if (file == path or suffix_of(file) in PAPER_SUFFIXES) and _is_paper(file)
        ]
        dumps += filter(_holds_records, sorted(set(files) - set(found))) if found else [path]
        papers += found
    return dumps, list(dict.fromkeys(papers))


def suffix_of(file: Path) -> str:
    """Without that of a compression."""
    return (file.with_suffix("") if file.suffix.lower() in (".gz", ".bz2", ".xz") else file).suffix.lower()


def _is_paper(file: Path) -> bool:
    """What is only named like a PDF goes to the reader of papers too, which says what is wrong with it."""
    with suppress(InputError), closing(members(file)) as inside:
        first = next(inside, None)
        if first and not first.in_archive and _PAPER.match(first.peek(1 << 14)):
            return True
    return suffix_of(file) == ".pdf"


def _holds_records(file: Path) -> bool:
    """A list of DOIs beside papers is rather a note of what was downloaded."""
    with closing(members(file)) as inside:
        kinds = filter(None, (recognize(member, is_named=False) for member in inside))
        return any(kind.name != DOI_LIST for kind in kinds)
