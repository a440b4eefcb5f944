"""The snapshot's files to records, with the readers of `load`. A file that has not changed is read once."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fieldrank.errors import RequestError
from fieldrank.etl import staging
from fieldrank.etl.errors import InputError
from fieldrank.etl.files import files_in
from fieldrank.etl.records import PAPERS
from fieldrank.files import replacing
from fieldrank.graphdb.records import RESOLVER
from fieldrank.models.corpus import Ints
from fieldrank.snapshot.store import array_of, whole
from fieldrank.snapshot.world import FORMAT, World, read_json, write_json

NO_KEY = -1
DELETED = -1
"""The `sequence` of a row that says that its work was deleted. That of any other is its row."""
BYTES_A_LINK = 250
"""About what a task needs for each work, author, reference and citation of its partition."""

_DIGITS = 17
_GROUP_BYTES = 32 << 20
_SAMPLE = 16
_COLUMNS_OF_FEW_VALUES = ["source", "type", "year", "fos.list.element", "keywords.list.element"]


def keys_of(ids: pa.Array | pa.ChunkedArray) -> Ints:
    """A 64-bit number for each id such as `W123`, in the order of the ids as text, or `NO_KEY`."""
    digits = pc.binary_slice(ids.cast(pa.binary()), 1, _DIGITS + 2).cast(pa.string(), safe=False)
    lengths = array_of(pc.binary_length(digits))
    is_work = array_of(pc.and_(pc.starts_with(ids, "W"), pc.ascii_is_decimal(digits))) & (lengths <= _DIGITS)
    if not is_work.all():
        digits, lengths = pc.if_else(is_work, digits, "0"), lengths.clip(0, _DIGITS)
    padded = array_of(digits.cast(pa.int64())) * (10 ** np.arange(_DIGITS, -1, -1))[lengths]
    return np.where(is_work, padded * 32 + lengths, NO_KEY)


def files_of(source: Path, with_xpac: bool) -> dict[str, Path]:
    """The files of works, oldest partition first, each under a name that changes whenever it does."""
    files = files_in(source)
    folders = {
        folder for file in files for folder in file.relative_to(source).parents if folder.name == "works"
    }
    if len(folders) > 1:
        listed = ", ".join(sorted(str(source / folder) for folder in folders))
        raise RequestError(f"{source} holds the works more than once. Give one of these: {listed}.")
    root = source / folders.pop() if folders else source
    files = [file for file in files if file.is_relative_to(root) or file.name.startswith("deleted_ids")]
    named = {}
    for file in sorted(files, key=lambda file: staging.partition_of(file.as_posix())):
        found, name = file.stat(), file.relative_to(root if file.is_relative_to(root) else source).as_posix()
        stamp = (name, found.st_size, found.st_mtime_ns, with_xpac, FORMAT, RESOLVER)
        named[sha256(repr(stamp).encode()).hexdigest()[:24]] = file
    return named


def summary_of(world: World, name: str) -> dict[str, Any] | None:
    """What `read_file` found, if it has finished."""
    return read_json(world.records(name).with_suffix(".json")) if world.records(name).exists() else None


def read_file(world: World, with_xpac: bool, named: tuple[str, Path]) -> None:
    name, file = named
    summary: dict[str, Any] = {"works": 0, "groups": 0, "keys": [], "weights": [], "counts": Counter()}
    with ExitStack() as stack:
        path = stack.enter_context(replacing(world.records(name)))
        writer = stack.enter_context(
            pq.ParquetWriter(
                path, PAPERS, compression="lz4", use_dictionary=_COLUMNS_OF_FEW_VALUES, write_statistics=False
            )
        )
        for group in _groups(_tables(file, with_xpac, summary)):
            writer.write_table(group, row_group_size=len(group))
            summary["groups"] += 1
            _sample(group, summary)
    write_json(world.records(name).with_suffix(".json"), summary)


def _tables(file: Path, with_xpac: bool, summary: dict[str, Any]) -> Iterator[pa.Table]:
    counts, rows = summary["counts"], 0
    for member, kind in staging.recognized(file, is_named=False):
        if not kind or kind.source != "openalex":
            if staging.partition_of(member.name) and member.name.endswith((".gz", ".parquet", ".jsonl")):
                _require_empty(member.name, file, member.peek(4))
            else:
                summary["left_out"] = member.name
            continue
        for shard in kind.shards(member):
            parsed = staging.parse(shard, kind, 0, with_xpac)
            counts.update(remark.subject for remark in parsed.remarks)
            counts["Records that cannot be used"] += len(parsed.unusable)
            if deletions := parsed.tables.get("deletions"):
                empty = {each.name: pa.nulls(len(deletions), each.type) for each in PAPERS}
                given = {"id": deletions["id"], "sequence": np.full(len(deletions), DELETED)}
                yield pa.table(empty | given, schema=PAPERS)
                rows += len(deletions)
            if papers := parsed.tables.get("papers"):
                is_work = keys_of(papers["id"]) != NO_KEY
                counts["Records left out because their id is not a work's"] += int((~is_work).sum())
                papers = papers if is_work.all() else papers.filter(is_work)
                yield staging.numbered(papers, rows)
                rows += len(papers)
                summary["works"] += len(papers)


def _require_empty(name: str, file: Path, start: bytes) -> None:
    """A partition may be empty. To pass over any other would lose its works without a word."""
    is_empty = pq.read_metadata(file).num_rows == 0 if start == b"PAR1" else not start and file.stat().st_size
    if not is_empty:
        raise InputError(f"{name} lies among the snapshot's works, but holds none. Download it again.")


def _groups(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    waiting: list[pa.Table] = []
    for table in filter(len, tables):
        waiting.append(table)
        if sum(each.get_total_buffer_size() for each in waiting) > _GROUP_BYTES:
            yield pa.concat_tables(waiting)
            waiting = []
    if waiting:
        yield pa.concat_tables(waiting)


def _sample(records: pa.Table, summary: dict[str, Any]) -> None:
    """Some keys, each with the links that it stands for, from which the partitions are made even."""
    cited, authors = (pc.list_flatten(records[name]) for name in ("references", "authors"))
    own = len(records) + len(cited) + len(authors) + authors.nbytes / BYTES_A_LINK
    for ids, links in ((records["id"], own), (cited, len(cited))):
        if links:
            drawn = np.random.default_rng(len(ids)).integers(len(ids), size=_SAMPLE)
            summary["keys"] += keys_of(whole(ids.take(drawn))).tolist()
            summary["weights"] += [links / _SAMPLE] * _SAMPLE
