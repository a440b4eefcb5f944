"""The full texts that the graph keeps, and what they have said of its citations."""

from collections.abc import Collection, Iterable, Sequence

from fieldrank.graphdb import records
from fieldrank.graphdb.connection import Graph, Row


def store(graph: Graph, documents: Sequence[Row]) -> None:
    """One that is kept already stays as it is, but for its `models` and `chosen` paper."""
    records.claim(graph)
    with records.own_writes(graph):
        graph.write("fulltext/index")
        graph.write("fulltext/store", rows=documents)


def update(graph: Graph, rows: Iterable[Row]) -> None:
    """Each row holds a text's `digest`, and the properties to set."""
    with records.own_writes(graph):
        graph.write_batches("fulltext/update", rows)


def remove(graph: Graph, digests: Collection[str]) -> None:
    with records.own_writes(graph):
        graph.write("fulltext/remove", digests=list(digests))


def documents(graph: Graph) -> list[Row]:
    """Without their paragraphs."""
    return graph.read("fulltext/documents")


def document(graph: Graph, digest: str) -> Row:
    return graph.read("fulltext/document", digest=digest)[0]


def has_papers_besides(graph: Graph, key_start: str) -> bool:
    return graph.read("fulltext/has_papers", start=key_start)[0]["found"]


def cited(graph: Graph, citing: str) -> list[str]:
    """The keys of the papers that one cites, on other evidence than a full text's."""
    return [row["key"] for row in graph.read("fulltext/cited", key=citing)]


def unread_citers(graph: Graph, nodes: Sequence[int]) -> dict[int, tuple[str, list[str]]]:
    """For those of the papers that have any: the key, and those of the citers with no sentence."""
    rows = graph.read("fulltext/unread", nodes=list(nodes))
    return {row["node"]: (row["key"], sorted(row["citers"])) for row in rows}


def readings(graph: Graph, citing: Collection[str]) -> dict[tuple[str, str], Row]:
    """The citations of the papers with these keys that have a class, by the keys of their two papers."""
    rows = graph.read("fulltext/evidence", keys=list(citing))
    return {
        (row["citing"], row["cited"]): {
            name: value for name, value in row["reading"].items() if value is not None
        }
        for row in rows
    }
