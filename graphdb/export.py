"""The schema's tables out of the store, as columns.

Nodes go by their internal ids, which GDS uses too. An id holds until its node is deleted.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fieldrank.graphdb.connection import Graph, batches
from fieldrank.graphdb.schema import CREDITED, PAPER, Node, Relationship, Table

Nodes = NDArray[np.int64]
Part = TypeVar("Part")
Result = TypeVar("Result")

CHUNK = 10_000
THREADS = min(4, os.cpu_count() or 1)

# A user may have stored a value of any type, so each is converted as it is read.
_TYPES = {
    "string": (pa.string(), "toStringOrNull({0})"),
    "int": (pa.int64(), "toIntegerOrNull({0})"),
    "long": (pa.int64(), "toIntegerOrNull({0})"),
    "float": (pa.float64(), "toFloatOrNull({0})"),
    "double": (pa.float64(), "toFloatOrNull({0})"),
    "boolean": (pa.bool_(), "toBooleanOrNull({0})"),
    "string[]": (pa.list_(pa.string()), "nullIf(toStringList([] + {0}), [])"),
    "int[]": (pa.list_(pa.int64()), "nullIf(toIntegerList([] + {0}), [])"),
}


def layout(table: Table, names: Iterable[str] | None = None) -> pa.Schema:
    """The table's ids, and the named properties or all."""
    chosen = table.properties if names is None else names
    properties = {name: _TYPES[table.properties[name].type][0] for name in chosen}
    return pa.schema(dict.fromkeys(table.ids, pa.int32()) | properties)


def in_parallel(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """Neo4j's community edition gives a query one thread, so long jobs go as several queries."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        return list(pool.map(work, parts))
    finally:
        pool.shutdown(cancel_futures=True)


def nodes_of(graph: Graph, node: Node) -> Nodes:
    """All with this label, but for the authors, organizations and venues that no paper is joined to."""
    joined = "WHERE EXISTS { (n)-[:WROTE|AFFILIATED_WITH|PUBLISHED_IN]-(:Paper) }" if node in CREDITED else ""
    query = f"MATCH (n:{node.name}) {joined} RETURN id(n) / 500000 AS part, collect(id(n)) AS nodes"
    return _joined(graph.run(query, {}, write=False))


def field_papers(graph: Graph, field: str, matches_only: bool = False) -> Nodes:
    return _joined(graph.read("export/field", field=field, matches_only=matches_only))


def _joined(parts: Sequence[Mapping[str, Any]]) -> Nodes:
    return np.unique(np.concatenate([np.array(part["nodes"], np.int64) for part in [*parts, {"nodes": []}]]))


def rows(
    graph: Graph, table: Table, names: Iterable[str] | None = None, nodes: Nodes | None = None
) -> Iterator[pa.Table]:
    """The rows whose `node` is among `nodes`, or all, a part at a time. There is at least one part.

    Of two relationships between the same nodes only the fuller one is given, and a loop is left out.
    """
    schema = layout(table, names)
    if isinstance(table, Node):
        found, ids = f"(n:{table.name}) WHERE id(n) IN $nodes", ["id(n)"]
    else:
        ends = table.pattern("paper", "n", f"other:{table.other.name}")
        found = f"(paper:Paper) WHERE id(paper) IN $nodes WITH paper MATCH {ends} WHERE other <> paper"
        ids = ["id(startNode(n))", "id(endNode(n))"][:: 1 if table.leaves_paper else -1]
    values = [_TYPES[table.properties[name].type][1].format(f"n.{name}") for name in schema.names[len(ids) :]]
    # A few long lists travel many times faster than a row for each node.
    lists = ", ".join(
        f"[n IN found | {value}] AS {name}" for name, value in zip(schema.names, ids + values, strict=True)
    )
    query = f"MATCH {found} WITH collect(n) AS found RETURN {lists}"

    def fetch(chunk: Nodes) -> pa.Table:
        part = pa.Table.from_pydict(graph.run(query, {"nodes": chunk.tolist()}, write=False)[0], schema)
        return _distinct_links(part) if isinstance(table, Relationship) else part

    if nodes is None:
        nodes = nodes_of(graph, table if isinstance(table, Node) else PAPER)
    yield schema.empty_table()
    for some in batches(_chunks(nodes), 4 * THREADS):
        yield from in_parallel(fetch, some)


def _distinct_links(links: pa.Table) -> pa.Table:
    pairs = links["node"].to_numpy().astype(np.int64) << 32 | links["other"].to_numpy()
    if len(np.unique(pairs)) == len(pairs):
        return links
    gaps = np.sum([column.is_null().to_numpy() for column in links.columns], axis=0)
    order = np.lexsort((gaps, pairs))
    return links.take(order[np.diff(pairs[order], prepend=-1) > 0])


def _chunks(nodes: Nodes) -> list[Nodes]:
    ordered = np.sort(nodes)
    return [ordered[start : start + CHUNK] for start in range(0, len(ordered), CHUNK)]


def _columns(graph: Graph, query: str, nodes: Nodes, schema: pa.Schema, **parameters: Any) -> pa.Table:
    """Runs a query that returns one row of lists, with `$nodes` set to each chunk of `nodes`."""

    def fetch(chunk: Nodes) -> pa.Table:
        return pa.Table.from_pydict(graph.read(query, nodes=chunk.tolist(), **parameters)[0], schema)

    return pa.concat_tables([schema.empty_table(), *in_parallel(fetch, _chunks(nodes))])


def numbers(graph: Graph, nodes: Nodes, name: str) -> NDArray[np.float64]:
    """A numeric property of each node, such as a score, or NaN."""
    schema = pa.schema({"node": pa.int64(), "value": pa.float64()})
    found = _columns(graph, "export/numbers", nodes, schema, name=name)
    return np.append(found["value"].to_numpy(), np.nan)[positions(nodes, found["node"].to_numpy())]


def lists(graph: Graph, nodes: Nodes, name: str) -> list[list[float]]:
    """A property of each node that is a list of numbers, or an empty list."""
    schema = pa.schema({"node": pa.int64(), "value": pa.list_(pa.float64())})
    found = _columns(graph, "export/lists", nodes, schema, name=name)
    return found["value"].take(positions(nodes, found["node"].to_numpy())).to_pylist()


def citations_to(graph: Graph, papers: Nodes, field: str | None) -> pa.Table:
    """From the field or the corpus. `made` counts the citations that the citing paper makes there."""
    ends = dict.fromkeys(("citing", "cited"), pa.int64())
    flags = dict.fromkeys(("self_citation", "is_read"), pa.bool_())
    layout = pa.schema(ends | {"local_factor": pa.float64()} | flags | {"made": pa.int32()})
    return _columns(graph, "explain/citations", papers, layout, field=field)


def positions(nodes: NDArray[np.integer], among: NDArray[np.integer]) -> NDArray[np.int32]:
    """Where each of `nodes` stands in `among`, or -1."""
    places = np.full(max(int(among.max(initial=0)), int(nodes.max(initial=0))) + 2, -1, np.int32)
    places[among] = np.arange(len(among))
    return places[nodes]
