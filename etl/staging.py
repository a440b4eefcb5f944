"""Reads the files of a load into Parquet tables, a shard at a time and on all cores."""

import csv
import logging
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fieldrank.etl import workers
from fieldrank.etl.cleaning import citations_table, cited_table, papers_table, plain_table
from fieldrank.etl.dumps import parquet
from fieldrank.etl.dumps.formats import FORMATS, Format, recognize
from fieldrank.etl.dumps.shards import Shard
from fieldrank.etl.errors import InputError
from fieldrank.etl.exports.entries import Batch
from fieldrank.etl.exports.references import CitedWorks
from fieldrank.etl.files import Member, files_in, members
from fieldrank.etl.records import DELETIONS, NOTICES, Citation, Deletion, Notice, Paper, Remark, Unusable

log = logging.getLogger(__name__)

PARALLEL_BYTES = 128 << 20
"""Threads read less text than this, before worker processes would have paid for their start."""
EXAMPLES = 10
RANKED_SNAPSHOT = "fieldrank-snapshot.json"
"""The file that marks the output of `snapshot rank`."""

_PROGRESS_SECONDS = 10
_SAMPLE_BYTES = 2 << 20
_PARTITION = re.compile(r".*updated_date(?:=|%3D)(\d{4}-\d\d-\d\d)")
_SLICE = Format(
    "Slice of a ranked snapshot",
    "openalex",
    lambda shard, source: iter(()),
    shards=parquet.slice_shards,
    is_partial=True,
)
_FORMATS = (*FORMATS, _SLICE)
_LISTS = {kind.name for kind in FORMATS if kind.may_be_empty}
_ADVICE = {kind.name: kind.with_references for kind in FORMATS if kind.with_references is not None}
_XPAC = "Works left out because OpenAlex marks them as thin records (is_xpac)"
_TRUNCATED_AUTHORS = "Papers with a truncated list of authors, where those listed share all the credit"


@dataclass
class FileReport:
    path: str
    """The file, followed by the member's name if it is an archive."""
    format: str
    source: str
    is_partial: bool
    """Whether it is a selection, such as the answer to a search, which lacks most papers that cite it."""
    records: int = 0
    """Usable papers, citation rows, notices and deletions, repeats included."""
    has_citations: bool = False
    unusable: int = 0
    examples: list[Unusable] = field(default_factory=list)
    """The first few unusable records."""


@dataclass
class Staged:
    """Parquet files in the layouts of `records`, each list in the order in which its records apply."""

    papers: list[Path] = field(default_factory=list)
    citations: list[Path] = field(default_factory=list)
    notices: list[Path] = field(default_factory=list)
    deletions: list[Path] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)
    file_of_shard: list[int] = field(default_factory=list)
    """Each shard's index in `files`. A paper's `sequence` is `shard << 32 | row`."""
    notes: list[str] = field(default_factory=list)
    """Sentences for the summary of the load."""
    unusable_file: Path | None = None
    """A CSV file of every unusable record (file, line, id, reason), if there was one."""
    skipped: list[str] = field(default_factory=list)
    """Files in folders and archives that are no dumps."""


class Parsed(NamedTuple):
    """What one shard holds."""

    tables: dict[str, pa.Table]
    """By the name of their list in `Staged`."""
    records: int
    unusable: list[Unusable]
    remarks: list[Remark]


@dataclass
class _StagedShard:
    file: int
    number: int
    is_last: bool
    """Of its file."""
    records: int = 0
    has_citations: bool = False
    unusable: list[Unusable] = field(default_factory=list)
    remarks: Counter[str] = field(default_factory=Counter)
    remark_examples: dict[str, str] = field(default_factory=dict)
    tables: dict[str, Path] = field(default_factory=dict)
    """By the name of their list in `Staged`."""


def stage(paths: Sequence[Path], folder: Path, *, with_xpac: bool = False) -> Staged:
    """Writes the records of dumps, retraction lists and lists of deleted works into `folder`.

    A folder or an archive stands for the files in it. Repeated ids stay: the one with the highest `sequence`
    is the latest. Raises `InputError` for a path that holds nothing to load, or one that is truncated.
    """
    folder.mkdir(parents=True, exist_ok=True)
    staged = Staged()
    numbers = count()

    def calls() -> Iterator[tuple[Shard, int, int, int, Path, bool]]:
        for member, kind in _dumps(paths, staged.skipped):
            staged.files.append(FileReport(member.name, kind.name, kind.source, kind.is_partial))
            for shard in kind.shards(member):
                yield shard, _FORMATS.index(kind), len(staged.files) - 1, next(numbers), folder, with_xpac

    is_large = workers.cores() > 1 and estimate_text_bytes(paths) > PARALLEL_BYTES
    run = workers.in_processes if is_large else workers.in_threads
    shards, reported = [], time.monotonic()
    bare: defaultdict[str, list[FileReport]] = defaultdict(list)
    with closing(run(_stage_shard, calls(), workers.cores())) as results:
        for shard in results:
            _report(staged, shard, folder)
            shards.append(shard)
            report = staged.files[shard.file]
            if shard.is_last and _lacks_references(report):
                bare[report.format].append(report)
                if len(bare[report.format]) == 1:
                    log.info("%s", _without_references([report]))
            if time.monotonic() - reported > _PROGRESS_SECONDS:
                reported = time.monotonic()
                log.info("Read %s records", f"{sum(report.records for report in staged.files):,}")
    for shard in _oldest_partition_first(staged, shards):
        staged.file_of_shard.append(shard.file)
        for name, path in shard.tables.items():
            getattr(staged, name).append(path)
    staged.notes = _notes(shards)
    if not staged.notes and not any(file.records or file.format in _LISTS for file in staged.files):
        first = next((f"; line {e.line}: {e.reason}" for file in staged.files for e in file.examples), "")
        raise InputError(f"{', '.join(map(str, paths))} holds no usable record{first}.")
    staged.notes += map(_without_references, bare.values())
    return staged


def estimate_text_bytes(paths: Sequence[Path]) -> int:
    """The size of the files once unpacked, judged by how far the start of each expands."""
    total = 0
    for path in paths:
        for file in files_in(path):
            with closing(members(file)) as inside:
                sampled, used, size = 0, 1, 0
                for member in inside:
                    if parquet.opens(member) and not member.layer:
                        total += parquet.text_bytes(member)
                        break
                    sampled += len(member.read(_SAMPLE_BYTES))
                    used, size = member.progress.disk.tell(), member.progress.size
                    if sampled >= _SAMPLE_BYTES:
                        break
                total += sampled * size // used if sampled >= _SAMPLE_BYTES else sampled
    return total


def _dumps(paths: Sequence[Path], skipped: list[str]) -> Iterator[tuple[Member, Format]]:
    for path in paths:
        if (path / RANKED_SNAPSHOT).exists():
            raise InputError(f"{path} is the output of `snapshot rank`. `fieldrank run` takes a slice of it.")
        found = False
        for file in files_in(path):
            for member, kind in recognized(file, is_named=not path.is_dir()):
                if kind:
                    found = True
                    yield member, kind
                elif path.is_dir() or member.in_archive:
                    skipped.append(member.name)
                    log.info("Left out %s, which is not a dump", member.name)
                else:
                    raise InputError(f"{member.name} {_why_no_dump(member)}")
        if not found:
            raise InputError(f"{path} holds no dump.")


def recognized(file: Path, *, is_named: bool) -> Iterator[tuple[Member, Format | None]]:
    """Each of the file's members as its reader takes it, with its format if it has one."""
    for member in members(file):
        if not parquet.opens(member):
            yield member, recognize(member, is_named=is_named and not member.in_archive)
        elif parquet.is_slice(member):
            yield member, _SLICE
        else:
            lines = parquet.as_json_lines(member)
            kind = recognize(lines, is_named=False)
            yield (lines, kind) if kind and kind.source == "openalex" else (member, None)


def partition_of(name: str) -> str:
    """The date of the snapshot's partition in which a file lies, or nothing."""
    return found[1] if (found := _PARTITION.match(name)) else ""


def _why_no_dump(member: Member) -> str:
    start = member.peek(1 << 16)
    text = start.decode("utf-8-sig", "replace").strip()
    if not text.strip("[] \t\r\n"):
        return "is empty."
    if text[1:20:2] == "\0" * 10 or text[:20:2] == "\0" * 10:
        return "is UTF-16 text without a byte order mark, or no text. Save it as UTF-8."
    if start.startswith(b"PAR1"):
        return "is a Parquet file, and not one of OpenAlex's works. Give the same data as JSON lines."
    return (
        f"is not a dump: it begins {text[:40]!r}. "
        "Fieldrank reads Web of Science, Scopus, PubMed, Lens, OpenAlex, OpenCitations, Crossref, AMiner, "
        "dblp.xml, Semantic Scholar and Retraction Watch files, RIS, BibTeX, CSL-JSON, lists of DOIs, and "
        "tables whose header names a title or a DOI."
    )


def parse(
    shard: Shard | Batch | parquet.Records, kind: Format, first_sequence: int, with_xpac: bool
) -> Parsed:
    if isinstance(shard, parquet.Records):
        return Parsed({"papers": numbered(shard.table, first_sequence)}, len(shard.table), [], [])
    found: defaultdict[type, list[Any]] = defaultdict(list)
    for record in kind.read(shard, kind.source):
        found[type(record)].append(record)
    papers, remarks = found[Paper], found[Remark]
    if not with_xpac:
        remarks += [Remark(_XPAC, paper.id) for paper in papers if paper.is_xpac]
        papers = [paper for paper in papers if not paper.is_xpac]
    remarks += [Remark(_TRUNCATED_AUTHORS, paper.id) for paper in papers if paper.has_truncated_authors]

    tables = {}
    if papers:
        tables["papers"] = papers_table(papers, first_sequence)
    for cited in found[CitedWorks]:
        if cited.works and papers:
            works = cited_table(cited, first_sequence + len(papers))
            tables["papers"] = pa.concat_tables([tables["papers"], works])
    if found[Citation]:
        tables["citations"] = citations_table(found[Citation])
    if found[Notice]:
        tables["notices"] = plain_table(found[Notice], NOTICES)
    if found[Deletion]:
        tables["deletions"] = plain_table(found[Deletion], DELETIONS)
    # The papers beside rows of citations are only their two ends.
    records = (len(found[Citation]) or len(papers)) + len(found[Notice]) + len(found[Deletion])
    return Parsed(tables, records, found[Unusable], remarks)


def _stage_shard(
    shard: Shard | Batch, format_row: int, file: int, number: int, folder: Path, with_xpac: bool
) -> _StagedShard:
    tables, records, unusable, remarks = parse(shard, _FORMATS[format_row], number << 32, with_xpac)
    references = tables["papers"]["references"].chunks if "papers" in tables else []
    return _StagedShard(
        file,
        number,
        shard.is_last,
        records=records,
        has_citations=any(len(each.values) for each in references) or "citations" in tables,
        unusable=unusable,
        remarks=Counter(remark.subject for remark in remarks),
        remark_examples={remark.subject: remark.example for remark in reversed(remarks)},
        tables={
            name: _write(table, folder / f"{name}-{number:06}.parquet") for name, table in tables.items()
        },
    )


def _write(table: pa.Table, path: Path) -> Path:
    pq.write_table(table, path, compression="lz4", use_dictionary=False, write_statistics=False)
    return path


def _report(staged: Staged, shard: _StagedShard, folder: Path) -> None:
    """Counts the shard for its file, and moves its unusable records from memory to disk."""
    report = staged.files[shard.file]
    report.records += shard.records
    report.has_citations |= shard.has_citations
    report.unusable += len(shard.unusable)
    report.examples += shard.unusable[: EXAMPLES - len(report.examples)]
    if shard.unusable:
        is_first = staged.unusable_file is None
        staged.unusable_file = folder / "unusable.csv"
        with staged.unusable_file.open("w" if is_first else "a", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            if is_first:
                rows.writerow(["file", *Unusable.__struct_fields__])
            rows.writerows((report.path, *msgspec.structs.astuple(each)) for each in shard.unusable)
        shard.unusable.clear()


def _oldest_partition_first(staged: Staged, shards: list[_StagedShard]) -> list[_StagedShard]:
    """Lets the files of a snapshot's partitions change places, so that a work's latest record stands.

    It is done after the reading, because a tar archive can only be read in its own order.
    """
    dates = {at: date for at, file in enumerate(staged.files) if (date := partition_of(file.path))}
    places = dict(zip(sorted(dates, key=dates.__getitem__), dates, strict=True))
    staged.files = [
        file for _, file in sorted((places.get(at, at), file) for at, file in enumerate(staged.files))
    ]
    for shard in shards:
        shard.file = places.get(shard.file, shard.file)
    ordered = sorted(shards, key=lambda shard: shard.file)
    moved = {at: shard for at, shard in enumerate(ordered) if at != shard.number and "papers" in shard.tables}
    for shard in moved.values():
        shard.tables["papers"] = shard.tables["papers"].rename(shard.tables["papers"].with_suffix(".moved"))
    for number, shard in moved.items():
        shard.tables["papers"] = _renumber(shard.tables["papers"], number)
    return ordered


def _renumber(path: Path, number: int) -> Path:
    with pq.ParquetFile(path) as file:
        papers = file.read()
    path.unlink()
    return _write(numbered(papers, number << 32), path.with_name(f"papers-{number:06}.parquet"))


def numbered(papers: pa.Table, first: int) -> pa.Table:
    return papers.set_column(
        papers.column_names.index("sequence"), "sequence", [np.arange(len(papers)) + first]
    )


def _lacks_references(file: FileReport) -> bool:
    return file.format in _ADVICE and file.records > 0 and not file.has_citations


def _without_references(files: Sequence[FileReport]) -> str:
    """For files of one format."""
    subject = f"{files[0].path} and {len(files) - 1:,} more hold" if files[1:] else f"{files[0].path} holds"
    advice = f"{_ADVICE[files[0].format]}. Or run" if _ADVICE[files[0].format] else "Run"
    return f"{subject} no references. {advice} `fieldrank enrich`, which fetches them from OpenAlex."


def _notes(shards: Iterable[_StagedShard]) -> list[str]:
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for shard in shards:
        counts += shard.remarks
        examples = shard.remark_examples | examples
    return [
        f"{subject}: {number:,} ({'such as ' if number > 1 else ''}{examples[subject]})."
        for subject, number in counts.items()
    ]
