"""What the graph shows of how spellings became organizations and venues."""

from collections.abc import Iterator, Sequence

from fieldrank.graphdb.connection import Graph, Row


def largest(graph: Graph, kind: str, limit: int) -> list[Row]:
    """The organizations or venues with the most papers. `kind` is in the singular."""
    return graph.read(f"identity/largest_{kind}s", limit=limit)


def spellings(graph: Graph, ids: Sequence[str]) -> Iterator[Row]:
    return graph.stream("identity/spellings", ids=list(ids))


def ror_share(graph: Graph) -> Row:
    return graph.read("identity/ror_share")[0]
