"""Chooses a slice of a ranked snapshot: some works, with their citers and their references."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fieldrank.errors import RequestError
from fieldrank.etl.dumps.parquet import SLICE
from fieldrank.etl.identity.known import BY_ID, id_of
from fieldrank.etl.names import fold
from fieldrank.etl.workers import cores, in_threads
from fieldrank.fields import terms, texts
from fieldrank.models.corpus import Ints
from fieldrank.snapshot.store import array_of, numbers_of, rows_of
from fieldrank.snapshot.world import World
from fieldrank.wording import option_name

MOST_WORKS = 5_000_000
"""What one database holds."""
_LISTED = 10


@dataclass(frozen=True)
class Ranked:
    """A finished output. Its tables are read a part at a time."""

    world: World
    state: dict[str, Any]

    def parts(self, table: str, function: Callable[[Path], Any]) -> Iterator[Any]:
        paths = ((self.world.part(table, at),) for at in range(self.state["partitions"]))
        return in_threads(function, paths, cores())

    def rows(self, table: str, column: str, among: Any, columns: Sequence[str]) -> pa.Table:
        """The rows whose value in the column is among these."""
        return pa.concat_tables(self.parts(table, partial(_rows_among, column, pa.array(among), columns)))

    def files(self) -> list[tuple[int, Path]]:
        return list(enumerate(map(self.world.records, self.state["records"])))


def _rows_among(column: str, among: pa.Array, columns: Sequence[str], path: Path) -> pa.Table:
    with pq.ParquetFile(path) as file:
        rows = file.read(list(dict.fromkeys([column, *columns])), use_threads=False)
    return rows.select(columns).filter(pc.is_in(rows[column], among))


def organization_id(ranked: Ranked, text: str) -> str:
    """Of the one that has this id or ROR address, else this name, else these words in its name."""
    known = pa.concat_tables(
        ranked.parts("organizations", partial(pq.read_table, columns=["id", "name", "works"]))
    )
    rows, words, other = known.to_pylist(), fold(text), fold(text) and BY_ID.get(id_of(text))
    bare = text.strip().rstrip("/").rpartition("/")[2].rpartition(":")[2]
    tests: list[Callable[[dict[str, Any]], Any]] = [
        lambda row: row["id"].partition(":")[2] == bare,
        lambda row: fold(row["name"]) == words,
        lambda row: other and fold(row["name"]) == fold(other.name),
        lambda row: words and set(words.split()) <= set(fold(row["name"]).split()),
    ]
    found = next(filter(None, (list(filter(test, rows)) for test in tests)), [])
    if not found:
        raise RequestError(
            f"No organization of {ranked.world.folder} has the id, or the words in its name, {text!r}."
        )
    if len(found) > 1:
        found.sort(key=lambda row: (-row["works"], row["id"]))
        lines = "".join("\n  {id}  {name} ({works:,} works)".format(**row) for row in found[:_LISTED])
        raise RequestError(f"{text!r} could be several. Give one of these ids, or more of the name:{lines}")
    return found[0]["id"]


def chosen_works(
    ranked: Ranked, keywords: Sequence[str], organization: str | None, years: Sequence[int] | None
) -> Ints:
    """The keys of the works that meet all that is given."""
    tests = []
    if keywords:
        found = in_threads(partial(_holding, terms.pattern(keywords)), ranked.files(), cores())
        tests.append(pc.field("record").isin(np.concatenate(list(found))))
    if organization:
        tests.append(
            pc.field("key").isin(
                ranked.rows("affiliations", "organization", [organization], ["work"])["work"]
            )
        )
    if years:
        tests.append((pc.field("year") >= years[0]) & (pc.field("year") <= years[1]))

    def meeting(path: Path) -> Ints:
        works = pq.read_table(path, columns=["key", "record", "year"])
        for test in tests:
            works = works.filter(test)
        return array_of(works["key"])

    keys = _within_limit(ranked.parts("works", meeting))
    if not len(keys):
        raise RequestError(
            f"None of the {ranked.state['works']:,} works of {ranked.world.folder} meets all that you ask."
            + " A keyword matches as a whole phrase: try a shorter one, or give several." * bool(keywords)
        )
    return keys


def _holding(pattern: str, place: int, path: Path) -> Ints:
    """The records of one file that hold the pattern, where a field would look for it."""
    found = []
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            records = file.read_row_group(
                group, ["title", "keywords", "fos", "abstract", "sequence"], use_threads=False
            )
            whole = texts.joined(records.append_column("untitled", pa.nulls(len(records), pa.bool_())))
            found.append(array_of(records["sequence"].filter(pc.match_substring_regex(whole, pattern))))
    return numbers_of(place, np.concatenate(found))


def with_neighbours(ranked: Ranked, keys: Ints) -> Ints:
    chosen = pa.array(keys)

    def neighbours(path: Path) -> Ints:
        ends = pq.read_table(path, columns=["citing", "cited"]).columns
        return np.concatenate(
            [array_of(far.filter(pc.is_in(near, chosen))) for near, far in (ends, ends[::-1])]
        )

    return _within_limit(ranked.parts("citations", neighbours), keys)


def _within_limit(parts: Iterator[Ints], keys: Ints | None = None) -> Ints:
    found = [np.zeros(0, np.int64) if keys is None else keys]
    for part in parts:
        found.append(part)
        if sum(map(len, found)) > 2 * MOST_WORKS:
            found = [_distinct(found)]
    return _distinct(found)


def _distinct(parts: list[Ints]) -> Ints:
    if len(keys := np.unique(np.concatenate(parts))) > MOST_WORKS:
        narrower = ", ".join(map(option_name, ("keyword", "organization", "years")))
        raise RequestError(
            f"With its citers and references this slice has over {MOST_WORKS:,} works, which is the limit. "
            f"Narrow it with one of {narrower}."
        )
    return keys


def write_records(ranked: Ranked, keys: Ints, path: Path) -> None:
    """As a file that `load` reads."""
    wanted = np.sort(array_of(ranked.rows("works", "key", keys, ["record"])["record"]))
    by_file = np.split(rows_of(wanted), np.searchsorted(wanted >> 32, np.arange(1, len(ranked.files()))))
    calls = ((file, rows) for (_, file), rows in zip(ranked.files(), by_file, strict=True) if len(rows))
    with pq.ParquetWriter(path, SLICE, compression="lz4", use_dictionary=False) as file:
        for records in in_threads(_records, calls, cores()):
            file.write_table(records.cast(SLICE))


def _records(path: Path, rows: Ints) -> pa.Table:
    with pq.ParquetFile(path) as file:
        starts = np.cumsum([0, *(file.metadata.row_group(at).num_rows for at in range(file.num_row_groups))])
        groups = np.searchsorted(starts, rows, "right") - 1
        return pa.concat_tables(
            file.read_row_group(group, use_threads=False).take(rows[groups == group] - starts[group])
            for group in np.unique(groups).tolist()
        )
