"""The record that each ranking leaves, and the names of its properties."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, get_args

from fieldrank.graphdb.connection import Graph
from fieldrank.graphdb.records import own_writes
from fieldrank.graphdb.schema import Aspect


def by_year(score: str) -> str:
    """The property in which a large organization has its papers and this score by year."""
    return f"{score}_by_year"


def forget_years(graph: Graph, score: str) -> None:
    """Removes `by_year(score)` from every organization, since one may no longer be large."""
    graph.write("rankings/forget_years", score=score)


def property_name(field: str | None, name: str) -> str:
    """`phocus` for the whole corpus, and `tree_maps__phocus` for the field `tree-maps`."""
    return f"{field.replace('-', '_')}__{name}" if field else name


@dataclass(frozen=True)
class Ranking:
    property: str
    method: str
    seed: int
    parameters: dict[str, Any]
    input: dict[str, Any]
    """The revision of the graph, the counts of what was ranked, and Fieldrank's version."""
    written: list[str]
    """Every property that the ranking sets."""
    notes: list[str]
    created: str
    field: str | None = None
    finished: bool = False
    outdated: bool = False
    formula: int = 1
    """The version of the method that made it."""
    rests_on: Sequence[Aspect] = get_args(Aspect)
    """A change to any of these outdates it."""
    present: int | None = None
    """The last year that its papers really cover."""

    def has(self, detail: str) -> bool:
        """Whether it stores `<property>_<detail>`."""
        return f"{self.property}_{detail}" in self.written


_AS_JSON = ("parameters", "input")


def stored(graph: Graph) -> list[Ranking]:
    records = [row["ranking"] for row in graph.read("rankings/list")]
    return [Ranking(**record | {name: json.loads(record[name]) for name in _AS_JSON}) for record in records]


def of_field(graph: Graph, field: str | None) -> dict[str, Ranking]:
    """The rankings of a field, or of the whole corpus, by method."""
    return {ranking.method: ranking for ranking in stored(graph) if ranking.field == field}


def written_properties(graph: Graph) -> list[str]:
    return sorted({name for ranking in stored(graph) for name in ranking.written})


def values(graph: Graph, nodes: Sequence[int], names: Sequence[str]) -> list[list[Any]]:
    """For each node, these properties."""
    found = {row["node"]: row["values"] for row in graph.read("rankings/values", nodes=nodes, names=names)}
    return [found[node] for node in nodes]


def size(graph: Graph, field: str | None) -> dict[str, int]:
    """The `papers` of a field or of the corpus, and the `citations` that they make."""
    return graph.read("rankings/field_size" if field else "rankings/corpus_size", field=field)[0]


def outdate(graph: Graph, rankings: Sequence[Ranking]) -> None:
    with own_writes(graph):
        graph.write("rankings/outdate", properties=[ranking.property for ranking in rankings])


def outdate_edited_fields(graph: Graph) -> None:
    """Outdates the rankings of each field that the user has put a paper into, or taken one out of."""
    graph.write("fields/notice_members")


@contextmanager
def writing(graph: Graph, rankings: Sequence[Ranking]) -> Iterator[None]:
    """Keeps the rankings marked unfinished until the block has written all their scores."""
    records = [
        asdict(ranking) | {name: json.dumps(getattr(ranking, name), default=str) for name in _AS_JSON}
        for ranking in rankings
    ]
    with own_writes(graph):
        graph.write("rankings/begin", rankings=records)
        yield
        graph.write("rankings/mark", properties=[ranking.property for ranking in rankings], finished=True)


def erase(graph: Graph, rankings: Sequence[Ranking]) -> None:
    """Removes the rankings' properties from every node, and then their records."""
    if not rankings:
        return
    properties = [ranking.property for ranking in rankings]
    graph.write("rankings/mark", properties=properties, finished=False)
    nulls = dict.fromkeys(name for ranking in rankings for name in ranking.written)
    [holders] = graph.read("rankings/holders", properties=properties)
    graph.write_batches("rankings/write", ([node, nulls] for node in holders["nodes"]))
    graph.write("rankings/forget", properties=properties)
