"""Makes a running database equal to the tables, by writing only what differs.

The order of the writes keeps every stored record readable at each moment, so an interrupted update
is completed by comparing again: first the nodes, then each paper with all its relationships in one
transaction, and last the removal of nodes that nothing needs.
"""

import logging
import time
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import msgspec
from duckdb import DuckDBPyConnection

from graphdb.connection import BATCH_SIZE, Graph, Row
from graphdb.load.stored import batches, table_rows
from graphdb.schema import CITES, NODES, PAPER, RELATIONSHIPS, Node, Relationship

log = logging.getLogger(__name__)

_LINKS_IN_A_TRANSACTION = 20_000
_SECONDS_BETWEEN_REPORTS = 30
_DERIVED = ("fingerprint", "reference_count", "pending", "byline")
"""A paper's other properties change only with its fingerprint."""
_STRUCTURAL = ("self_citation", "listed", "reference")
"""The properties of a citation that a load sets even where a full text has been read."""


def compare(tables: DuckDBPyConnection) -> bool:
    """Whether the tables differ from those of `stored.read_graph`. Notes the differences for `write`."""
    for node in NODES:
        label, key = node.label, node.key
        columns = ", ".join((key, *_DERIVED) if node is PAPER else node.properties)
        tables.execute(f"""
            CREATE TABLE due_{label} AS SELECT {columns} FROM {label} EXCEPT SELECT {columns} FROM stored_{label};
            CREATE TABLE gone_{label} AS SELECT {key} FROM stored_{label} EXCEPT SELECT {key} FROM {label}
        """)
    tables.execute("CREATE TABLE rewritten AS SELECT key FROM due_Paper")
    for link in RELATIONSHIPS:
        columns = ", ".join(("owner", "other", *link.properties))
        stored = f"SELECT key AS owner, unnest({link.type}, max_depth := 2) FROM stored_Paper"
        # A sum of hashes compares a paper's relationships without holding them all in memory.
        tables.execute(f"""
            CREATE VIEW keyed_{link.type} AS {_by_key(link)};
            INSERT INTO rewritten SELECT owner FROM (
                SELECT owner, md5_number_lower(to_json(row({columns})))::HUGEINT AS digest FROM keyed_{link.type}
                UNION ALL
                SELECT owner, -md5_number_lower(to_json(row({columns})))::HUGEINT FROM ({stored})
            ) GROUP BY owner HAVING sum(digest) <> 0
        """)
    differences = ["rewritten", *(f"{kind}_{node.label}" for node in NODES for kind in ("due", "gone"))]
    return any(tables.sql(f"SELECT 1 FROM {name} LIMIT 1").fetchall() for name in differences)


def write(graph: Graph, tables: DuckDBPyConnection) -> None:
    for node in NODES:
        if node is PAPER:
            _make_room_for_papers(graph, tables)
        else:
            _merge(graph, node, table_rows(tables, f"FROM due_{node.label}"))
    _write_papers(graph, tables)
    for node in reversed(NODES):
        statement = (
            f"UNWIND $rows AS row MATCH (n:{node.label} {{{node.key}: row.{node.key}}}) DETACH DELETE n"
        )
        for batch in batches(table_rows(tables, f"FROM gone_{node.label}")):
            graph.run(statement, {"rows": batch}, write=True)


def _by_key(link: Relationship) -> str:
    """The relationships, each with the key of the paper that owns it and the key of its other end."""
    own, other, node = ("start", "end", link.end) if link.start is PAPER else ("end", "start", link.start)
    return f"""
        SELECT owner.key AS owner, other.{node.key} AS other, link.* FROM {link.type} link
        JOIN Paper owner ON owner.node = link.{own}_node JOIN {node.label} other ON other.node = link.{other}_node
    """


def _merge(graph: Graph, node: Node, rows: Iterator[Row]) -> None:
    statement = f"UNWIND $rows AS row MERGE (n:{node.label} {{{node.key}: row.{node.key}}}) SET n += row"
    for batch in batches(rows):
        graph.run(statement, {"rows": batch}, write=True)


def _make_room_for_papers(graph: Graph, tables: DuckDBPyConnection) -> None:
    """Gives each new paper a node that holds only its key, so that citations can reach it."""
    renamed = """
        SELECT min(other) AS old, owner AS new FROM keyed_ALIAS_OF
        WHERE other IN (FROM gone_Paper) AND owner NOT IN (SELECT key FROM stored_Paper) GROUP BY owner
    """
    graph.write_batches("load/rename_papers", table_rows(tables, renamed))
    _merge(graph, PAPER, table_rows(tables, "SELECT key FROM due_Paper EXCEPT SELECT key FROM stored_Paper"))


def _write_papers(graph: Graph, tables: DuckDBPyConnection) -> None:
    total = tables.sql("SELECT count(*) FROM Paper SEMI JOIN rewritten USING (key)").fetchall()[0][0]
    batch, links, reported = [], 0, time.monotonic()
    for done, row in enumerate(_paper_rows(tables), 1):
        batch.append(row)
        links += 5 + sum(len(row[link.type]) for link in RELATIONSHIPS)
        if links >= _LINKS_IN_A_TRANSACTION or done == total:
            graph.write("load/write_papers", rows=batch)
            batch, links = [], 0
            if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                log.info("Wrote %s of %s papers", f"{done:,}", f"{total:,}")
                reported = time.monotonic()


def _paper_rows(tables: DuckDBPyConnection) -> Iterator[Row]:
    """The rows of `load/write_papers`."""
    parts = [
        f"""
        SELECT key AS owner, 'properties' AS part, NULL AS other, NULL AS reading,
            CASE WHEN new.fingerprint = old.fingerprint THEN {_json(_DERIVED, "new")}
            ELSE {_json(PAPER.properties, "new")} END AS properties
        FROM Paper new SEMI JOIN rewritten USING (key) LEFT JOIN stored_Paper old USING (key)
        """,
        *(
            f"""
            SELECT owner, '{link.type}', other, {"reading" if link is CITES else "NULL"},
                {_json(link.properties, "link")}
            FROM keyed_{link.type} link WHERE owner IN (FROM rewritten)
            """
            for link in RELATIONSHIPS
        ),
    ]
    result = tables.execute(f"{' UNION ALL '.join(parts)} ORDER BY owner")
    ordered = (row for batch in iter(lambda: result.fetchmany(BATCH_SIZE), []) for row in batch)
    for key, pieces in groupby(ordered, itemgetter(0)):
        row: Row = {"key": key} | {link.type: [] for link in RELATIONSHIPS}
        for _, part, other, reading, text in pieces:
            properties = msgspec.json.decode(text)
            if part == "properties":
                row[part] = properties
                continue
            if reading:
                properties = msgspec.json.decode(reading) | {name: properties[name] for name in _STRUCTURAL}
            row[part].append(
                [other, {name: value for name, value in properties.items() if value is not None}]
            )
        yield row


def _json(names: Iterable[str], table: str) -> str:
    pairs = ", ".join(f"'{name}', {table}.{name}" for name in names)
    return f"json_object({pairs})"
