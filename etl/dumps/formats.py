"""The table of formats. The first row that recognizes a file reads it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any

from fieldrank.etl.dumps import (
    aminer,
    dblp,
    hash_star,
    json_records,
    openalex,
    openalex_deletions,
    retraction_watch,
    semantic_scholar,
)
from fieldrank.etl.exports import (
    bibtex,
    csl,
    doi_lists,
    entries,
    lens,
    managers,
    opencitations,
    pubmed,
    scopus,
    spreadsheets,
    tagged,
    wos,
)
from fieldrank.etl.exports import openalex as openalex_website
from fieldrank.etl.exports.tables import Table
from fieldrank.etl.files import Member

DOI_LIST = "List of DOIs"
_HEAD_BYTES = 1 << 16


@dataclass(frozen=True)
class Format:
    name: str
    source: str
    """Formats whose ids mean the same share a source."""
    read: Callable[[Any, str], Iterator[entries.Exported]]
    """Takes what `shards` gives."""
    has_record: Callable[[dict[str, Any]], bool] | None = None
    """Recognizes a JSON format by one of its first records."""
    has_head: Callable[[bytes], bool] | None = None
    """Recognizes any other by its first bytes."""
    file_name: str | None = None
    """A pattern for the name of a file that is of this format whatever its first bytes."""
    shards: Callable[[Member], Iterator[Any]] = json_records.shards
    is_partial: bool = False
    """Whether such a file is a selection, which lacks most of the papers that cite it."""
    may_be_empty: bool = False
    """A list of notices may hold none that counts, while a dump without a record is a mistake."""
    with_references: str | None = None
    """For an export: how to get one with references, or "" where the source has none to give."""
    must_be_named: bool = False
    """Too many files of other kinds look like it for one in a folder or an archive to be taken."""


def _export(
    name: str,
    source: str,
    syntax: Any,
    convert: Callable[..., Any],
    with_references: str = "",
    has_head: Callable[[bytes], bool] | None = None,
    read: Callable[..., Iterator[entries.Exported]] = entries.read,
) -> Format:
    """`syntax` has `opens`, which recognizes it, and `shards`. `convert` makes a paper of each entry."""
    return Format(
        name,
        source,
        partial(read, convert),
        has_head=has_head or syntax.opens,
        shards=syntax.shards,
        is_partial=True,
        with_references=with_references,
    )


def _table(table: Table, *, must_be_named: bool) -> Format:
    return Format(
        "Table of papers",
        "library",
        spreadsheets.read,
        has_head=table.opens,
        shards=partial(spreadsheets.shards, table),
        is_partial=True,
        with_references=spreadsheets.WITH_REFERENCES,
        must_be_named=must_be_named,
    )


_wos = partial(_export, source="wos", with_references=wos.WITH_REFERENCES)
_scopus = partial(_export, source="scopus", with_references=scopus.WITH_REFERENCES, read=scopus.read)

FORMATS = (
    Format("OpenAlex API pages", "openalex", openalex.read, openalex.is_page, is_partial=True),
    Format("OpenAlex works", "openalex", openalex.read, openalex.is_work),
    Format("Semantic Scholar papers", "s2", semantic_scholar.read_papers, semantic_scholar.is_paper),
    Format("Semantic Scholar abstracts", "s2", semantic_scholar.read_papers, semantic_scholar.is_abstract),
    Format("Semantic Scholar full texts", "s2", semantic_scholar.read_papers, semantic_scholar.is_full_text),
    Format("Semantic Scholar citations", "s2", semantic_scholar.read_citations, semantic_scholar.is_citation),
    Format("Crossref JSON", "crossref", csl.read, csl.is_crossref, is_partial=True, with_references=""),
    Format("CSL-JSON", "library", csl.read, csl.is_item, is_partial=True, with_references=""),
    Format("AMiner V13", "aminer", aminer.read, lambda record: "_id" in record and aminer.has_id(record)),
    Format("AMiner V11 or V12", "mag", aminer.read, partial(aminer.has_id, shape=r"\d{1,12}")),
    Format("AMiner V10", "aminer-v10", aminer.read, partial(aminer.has_id, shape=r"\w{8}(-\w{4}){3}-\w{12}")),
    Format("AMiner V14 to V18", "aminer", aminer.read, aminer.has_id),
    Format(
        "AMiner text with V13's ids",
        "aminer",
        hash_star.read,
        has_head=partial(hash_star.has_index, shape=rb"[0-9a-f]{24}"),
        shards=hash_star.shards,
    ),
    Format(
        "AMiner text", "aminer-text", hash_star.read, has_head=hash_star.has_index, shards=hash_star.shards
    ),
    Format("dblp.xml", "dblp", dblp.read, has_head=dblp.has_root, shards=dblp.shards),
    Format(
        "OpenAlex deleted works",
        "openalex",
        openalex_deletions.read,
        has_head=openalex_deletions.has_header,
        file_name=openalex_deletions.FILE_NAME,
        shards=openalex_deletions.shards,
        may_be_empty=True,
    ),
    Format(
        "Retraction Watch",
        "",
        retraction_watch.read,
        has_head=retraction_watch.has_header,
        shards=retraction_watch.shards,
        may_be_empty=True,
    ),
    _wos("Web of Science plain text", syntax=tagged.WEB_OF_SCIENCE, convert=wos.from_plain),
    _wos("Web of Science tab-delimited", syntax=wos.TABS, convert=wos.from_row),
    _wos("Web of Science Excel", syntax=wos.EXCEL, convert=wos.from_excel),
    _wos("Web of Science BibTeX", syntax=bibtex, convert=wos.from_bibtex, has_head=wos.is_bibtex),
    _wos("Web of Science RIS", syntax=tagged.RIS, convert=wos.from_ris, has_head=wos.is_ris),
    _scopus("Scopus CSV", syntax=scopus.CSV, convert=scopus.from_row),
    _scopus("Scopus BibTeX", syntax=bibtex, convert=scopus.from_bibtex, has_head=scopus.is_bibtex),
    _scopus("Scopus RIS", syntax=tagged.RIS, convert=scopus.from_ris, has_head=scopus.is_ris),
    _export("PubMed XML", "pubmed", pubmed, pubmed.from_tags),
    _export("PubMed MEDLINE text", "pubmed", tagged.MEDLINE, pubmed.from_tags, pubmed.WITH_REFERENCES),
    _export("RIS", "library", tagged.RIS, managers.from_ris),
    _export("BibTeX", "library", bibtex, managers.from_bibtex),
    _export("Lens CSV", "lens", lens.CSV, lens.from_row, lens.WITH_REFERENCES),
    _export("OpenAlex CSV", "openalex", openalex_website.CSV, openalex_website.from_row),
    Format(
        "OpenCitations CSV",
        "opencitations",
        opencitations.read,
        has_head=opencitations.CSV.opens,
        shards=opencitations.CSV.shards,
        is_partial=True,
    ),
    _table(spreadsheets.BYLINED, must_be_named=False),
    _export(DOI_LIST, "library", doi_lists, doi_lists.from_line),
    _table(spreadsheets.ANY, must_be_named=True),
)


def recognize(member: Member, *, is_named: bool = True) -> Format | None:
    head = member.peek(_HEAD_BYTES)
    records = json_records.first_records(member)
    for each in FORMATS:
        if each.must_be_named and not is_named:
            continue
        if each.has_head(head) if each.has_head else each.has_record and any(map(each.has_record, records)):
            return each
        if each.file_name and re.fullmatch(each.file_name, PurePath(member.name).name):
            return each
    return None
