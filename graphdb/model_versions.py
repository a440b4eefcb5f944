"""Which citation models made the graph's readings."""

from fieldrank.graphdb.connection import Graph


def in_use(graph: Graph) -> list[tuple[str, str]]:
    """Each folder of models and version. Either is empty where none is stored."""
    return [(row["models"], row["version"]) for row in graph.read("fulltext/model_versions")]


def read_by(graph: Graph, models: str, version: str) -> list[str]:
    """The keys of the citing papers."""
    return [row["key"] for row in graph.read("fulltext/read_by", models=models, version=version)]
