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

from fieldrank import lookup
from fieldrank.errors import RequestError
from fieldrank.etl.dumps.parquet import SLICE
from fieldrank.etl.names import fold
from fieldrank.etl.workers import cores, in_threads
from fieldrank.fields import terms, texts
from fieldrank.models.corpus import Ints
from fieldrank.snapshot.store import array_of, numbers_of, rows_of
from fieldrank.snapshot.world import World
from fieldrank.wording import option_name

MOST_WORKS = 5_000_000
"""What one database holds."""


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
    """Of the one that has this id or ROR address, or that this name would find in a database."""
    known = pa.concat_tables(
        ranked.parts("organizations", partial(pq.read_table, columns=["id", "name", "works"]))
    )
    everyone = [
        lookup.Found("organization", at, row["id"], row["id"], row["name"], None, row["works"])
        for at, row in enumerate(known.to_pylist())
    ]

    def by_id(id: str) -> list[lookup.Found]:
        bare = id.rstrip("/").rpartition("/")[2].rpartition(":")[2]
        return [each for each in everyone if each.id.partition(":")[2] == bare]

    def by_words(name: str) -> list[lookup.Found]:
        words = set(fold(name).split())
        return [each for each in everyone if words and words <= set(fold(each.name).split())]

    return lookup.Organizations(by_id, by_words).find(text.strip()).id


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
