"""Which records are one work.

The candidate pairs fall into separate tangles. The verdicts on each are kept under a hash of its records and
pairs, so a later change compares only the tangles that it reaches.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.resolve.candidates import find_candidates
from fieldrank.etl.resolve.database import components, count, table_of, view_now
from fieldrank.etl.resolve.inputs import INTERMEDIATES
from fieldrank.etl.workers import on_all_cores
from fieldrank.etl.works.correcting import corrected
from fieldrank.etl.works.grouping import Member, Shelf, group
from fieldrank.etl.works.work import Work

log = logging.getLogger(__name__)

_RECORDS_AT_ONCE = 20_000
_MANY_RECORDS = 40_000
"""Worker processes repay their start above this."""
WORK_COLUMNS = """
    title, year, doi, [each.name FOR each IN authors[:30]] AS authors, source || ':' || id AS key,
    coalesce(as_cited, '') AS text, coalesce(venue, '') AS venue, coalesce(volume, '') AS volume,
    coalesce(pages, '') AS pages, coalesce(ids, []) AS ids, coalesce(type, '') AS type,
    coalesce(len("references"), 0) AS length, coalesce(citers, 1) AS citers, cited_only
"""
"""The fields of a `Work`, from a record and its row of `uses_of`."""


def join_records(tables: DuckDBPyConnection, corrections: Corrections) -> None:
    """Makes `joins`, which holds a `Member` for each of the `heads` that is one work with another."""
    find_candidates(tables)
    _find_tangles(tables)
    tables.execute("""
        CREATE TABLE due_verdicts AS SELECT DISTINCT tangle FROM old_verdicts ANTI JOIN tangled
            USING (tangle);
        CREATE TABLE unjudged AS FROM tangled ANTI JOIN old_verdicts USING (tangle)
    """)
    table_of(tables, "new_verdicts", _judge(tables))
    view_now(tables, "verdicts", "tangle")
    tables.execute("""
        CREATE TABLE joins AS SELECT key, partner AS leader, place, reason FROM now_verdicts WHERE place > 0;
        DROP TABLE pairs; DROP TABLE colisted; DROP TABLE tangled; DROP TABLE unjudged
    """)
    if any(corrections.of("paper")):
        _correct(tables, corrections)


def _find_tangles(tables: DuckDBPyConnection) -> None:
    """Makes `tangled`: each record that has a candidate, its later partners, and the hash of its tangle."""
    pairs = "FROM pairs UNION ALL SELECT record, min(record) OVER (PARTITION BY shelf) FROM colisted"
    table_of(tables, "labels", components(tables, pairs, "record", "label"))
    tables.execute("""
        CREATE TABLE tangled AS
        SELECT record, sequence, partners, shelves, citers,
            bit_xor(hash(record, fingerprint, partners, shelves, citers)) OVER (PARTITION BY label) AS tangle
        FROM heads JOIN labels USING (record) LEFT JOIN uses_of USING (record)
        LEFT JOIN (SELECT one AS record, list_sort(list(other)) AS partners FROM pairs GROUP BY one)
        USING (record)
        LEFT JOIN (SELECT record, list_sort(list([shelf, side::UBIGINT])) AS shelves FROM colisted
            GROUP BY record)
        USING (record)
    """)


def _judge(tables: DuckDBPyConnection) -> pa.Table:
    size, layout = count(tables, "unjudged"), INTERMEDIATES["verdicts"]
    slices = -(-size // _RECORDS_AT_ONCE)
    if slices:
        tables.execute(f"""
            CREATE TABLE compared_works AS
            SELECT tangle % {slices} AS slice, tangle, record, partners, shelves, {WORK_COLUMNS}
            FROM records JOIN unjudged USING (sequence) ORDER BY slice
        """)
    calls = (
        (tables.sql(f"FROM compared_works WHERE slice = {at} ORDER BY tangle").to_arrow_table(),)
        for at in range(slices)
    )
    parts = list(on_all_cores(_verdicts, calls, is_large=size > _MANY_RECORDS))
    tables.execute("DROP TABLE IF EXISTS compared_works")
    return pa.concat_tables([layout.empty_table(), *parts])


def _verdicts(records: pa.Table) -> pa.Table:
    """A row for each member and each doubt. A tangle that has neither gets an empty row, to be known by."""
    rows: list[tuple[Any, ...]] = []
    for tangle, found in groupby(_rows(records.drop_columns("slice")), itemgetter(0)):
        own = list(found)
        places = {record: at for at, (_, record, *_) in enumerate(own)}
        pairs = [(at, places[partner]) for at, row in enumerate(own) for partner in row[2] or ()]
        works = [Work(*row[4:]) for row in own]
        shelves: dict[int, Shelf] = defaultdict(lambda: ([], []))
        for at, row in enumerate(own):
            for shelf, side in row[3] or ():
                shelves[shelf][side].append(at)
        members, doubts = group(works, pairs, list(shelves.values()))
        said: list[tuple[Any, ...]] = [*members, *((key, other, 0, reason) for key, other, reason in doubts)]
        rows += ((tangle, *each) for each in said or [(None,) * 4])
    layout = INTERMEDIATES["verdicts"]
    return pa.table(list(zip(*rows, strict=True)), schema=layout) if rows else layout.empty_table()


def _rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


def _correct(tables: DuckDBPyConnection, corrections: Corrections) -> None:
    """Applies the user's corrections to the groups of the records that they name."""
    names = [name for row in corrections.of("paper") for name in (row.name, row.to) if name]
    tables.execute(
        """
        CREATE TABLE named_works AS
        WITH placed AS (SELECT sequence, key, id, doi, coalesce(leader, key) AS leader, reason, citers
            FROM heads LEFT JOIN joins USING (key) LEFT JOIN uses_of USING (record))
        SELECT sequence, key, leader, reason, citers FROM placed SEMI JOIN (
            FROM placed WHERE list_has_any($1, [key, id]) OR list_contains($1, doi)
        ) USING (leader)
        """,
        [names],
    )
    found = tables.sql(f"""
        SELECT leader, coalesce(reason, ''), {WORK_COLUMNS}
        FROM all_records JOIN (SELECT * EXCLUDE key FROM named_works) USING (sequence) ORDER BY key
    """).fetchall()
    groups: dict[str, dict[Work, str]] = {}
    for leader, reason, *values in found:
        groups.setdefault(leader, {})[Work(*values)] = reason
    members, unmatched = corrected(list(groups.values()), corrections.of("paper"))
    for name, action in unmatched:
        log.warning("No one paper matches %r, so the %s waits.", name, action)
    layout = tables.sql("FROM joins LIMIT 0").to_arrow_table().schema
    table_of(tables, "corrected_joins", pa.Table.from_pylist(list(map(Member._asdict, members)), layout))
    tables.execute("""
        DELETE FROM joins WHERE key IN (SELECT key FROM named_works); INSERT INTO joins FROM corrected_joins
    """)
