"""Parquet files: OpenAlex's works, which are read as the JSON lines of the same snapshot, and slices."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fieldrank.etl.dumps.openalex import WORK_FIELDS
from fieldrank.etl.errors import InputError
from fieldrank.etl.files import Member, named_damage
from fieldrank.etl.records import PAPERS

SLICE = PAPERS.with_metadata({"fieldrank": "slice"})
"""The layout of records that are taken out of a ranked snapshot, and so are clean already."""
MAX_PACKED_BYTES = 2 << 30
"""Parquet is read from its end, so a file in an archive is held in memory."""

_DAMAGE = (pa.ArrowException, OSError)
_ABSTRACT = "abstract_inverted_index"
_READ = {*WORK_FIELDS, "display_name", "is_xpac", "is_authors_truncated", "concepts", "host_venue"}
_WORKS_AT_ONCE = 1000
_RECORDS_AT_ONCE = 50_000


@dataclass
class Records:
    """A shard of a slice."""

    table: pa.Table
    is_last: bool


def opens(member: Member) -> bool:
    return member.peek(4) == b"PAR1"


def is_slice(member: Member) -> bool:
    return not member.layer and _opened(member).schema_arrow.metadata == SLICE.metadata


def text_bytes(member: Member) -> int:
    """At least what it holds as text. The file must be one on disk."""
    described = _opened(member).metadata
    return sum(described.row_group(at).total_byte_size for at in range(described.num_row_groups))


def slice_shards(member: Member) -> Iterator[Records]:
    file, read = _opened(member), 0
    with named_damage(member.name, _DAMAGE):
        for batch in file.iter_batches(_RECORDS_AT_ONCE):
            read += len(batch)
            yield Records(pa.Table.from_batches([batch]).cast(PAPERS), read == file.metadata.num_rows)


def as_json_lines(member: Member) -> Member:
    """The columns that are read of a work. A file without `referenced_works` gives no line."""
    lines = io.BufferedReader(_Stream(_lines(member, _opened(member))))
    return Member(member.name, lines, member.progress, member.layer + 1, member.in_archive)


def _opened(member: Member) -> pq.ParquetFile:
    packed = member.read(MAX_PACKED_BYTES) if member.layer else b""
    if member.layer and member.peek(1):
        raise InputError(f"{member.name} is a packed Parquet file of over 2 GB. Unpack it first.")
    with named_damage(member.name, _DAMAGE):
        return pq.ParquetFile(pa.BufferReader(packed) if member.layer else member.progress.disk.name)


def _lines(member: Member, file: pq.ParquetFile) -> Iterator[bytes]:
    import duckdb

    columns = {each.name: each.type for each in file.schema_arrow if each.name in _READ}
    if "referenced_works" not in columns:
        return
    # The snapshot keeps an abstract's JSON as text.
    is_text = columns.get(_ABSTRACT) in (pa.string(), pa.large_string())
    replaced = f"REPLACE (try_cast({_ABSTRACT} AS JSON) AS {_ABSTRACT})" * is_text
    query = (
        f"SELECT string_agg(to_json(work) || chr(10), '')::VARCHAR FROM (SELECT * {replaced} FROM works) work"
    )
    settings: dict[str, Any] = {"threads": 1, "autoinstall_known_extensions": False}
    with duckdb.connect(config=settings) as database, named_damage(member.name, (*_DAMAGE, duckdb.Error)):
        for works in file.iter_batches(_WORKS_AT_ONCE, columns=list(columns), use_threads=False):
            yield database.register("works", works).sql(query).fetchall()[0][0].encode()


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._chunk.readinto(buffer):
            return size
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.readinto(buffer)
