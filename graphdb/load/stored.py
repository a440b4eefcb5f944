"""What earlier loads wrote, read back into the tables' database."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import pyarrow as pa
from duckdb import DuckDBPyConnection

from graphdb.connection import BATCH_SIZE, Graph, Row
from graphdb.schema import NODES, PAPER, RELATIONSHIPS, Properties

Item = TypeVar("Item")

_TYPES = {
    "string": pa.string(),
    "string[]": pa.list_(pa.string()),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "boolean": pa.bool_(),
}


def batches(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def table_rows(tables: DuckDBPyConnection, query: str) -> Iterator[Row]:
    for batch in tables.sql(query).to_arrow_reader(BATCH_SIZE):
        yield from batch.to_pylist()


def read_graph(graph: Graph, tables: DuckDBPyConnection) -> None:
    """Makes a table `stored_LABEL` for each label, and the tables `evidence` and `apart`.

    A row of `stored_Paper` holds a list of each type of relationship, with the key of the `other` end.
    """
    links = [
        (link.type, pa.list_(pa.struct(_fields({**link.properties, "other": "string"}))))
        for link in RELATIONSHIPS
    ]
    papers = (row["paper"] for row in graph.stream("load/stored_papers"))
    _fill(tables, "stored_Paper", _fields(PAPER.properties) + links, papers)
    for node in NODES:
        if node is not PAPER:
            columns = ", ".join(f"n.{name} AS {name}" for name in node.properties)
            with graph.explained(), graph.session() as session:
                rows = map(dict, session.run(f"MATCH (n:{node.label}) RETURN {columns}"))
                _fill(tables, f"stored_{node.label}", _fields(node.properties), rows)
    ends = [("citing", pa.string()), ("cited", pa.string())]
    evidence = (row | {"reading": json.dumps(row["reading"])} for row in graph.stream("load/stored_evidence"))
    _fill(tables, "evidence", [*ends, ("reading", pa.string())], evidence)
    _fill(tables, "apart", ends, graph.stream("load/stored_citations"))


def read_texts(graph: Graph, tables: DuckDBPyConnection, keys: Sequence[str]) -> None:
    """Makes the table `stored_texts`, of the properties that `read_graph` leaves out."""
    names = {name: PAPER.properties[name] for name in ("key", "abstract", "keywords", "fos")}
    rows = (row for batch in batches(keys) for row in graph.read("load/stored_texts", keys=batch))
    _fill(tables, "stored_texts", _fields(names), rows)


def _fields(properties: Properties) -> list[tuple[str, pa.DataType]]:
    return [(name, _TYPES[type]) for name, type in properties.items()]


def _fill(
    tables: DuckDBPyConnection,
    name: str,
    fields: Sequence[tuple[str, pa.DataType]],
    rows: Iterable[Mapping[str, Any]],
) -> None:
    schema = pa.schema(fields)
    tables.execute(f"DROP TABLE IF EXISTS {name}")
    tables.from_arrow(schema.empty_table()).create(name)
    for batch in batches(rows):
        tables.from_arrow(pa.Table.from_pylist(batch, schema)).insert_into(name)
