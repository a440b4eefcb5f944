"""Scores onto nodes, and the indexes that make their leaders quick to read."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cypher
from graphdb.connection import BATCH_SIZE, Graph
from graphdb.export import Nodes, in_parallel


def write_properties(graph: Graph, nodes: Nodes, columns: Mapping[str, NDArray[Any]]) -> None:
    """Sets one value of each column on each node. A NaN removes the property, and a row becomes a list."""
    order = np.argsort(nodes)

    def write(start: int) -> None:
        batch = order[start : start + BATCH_SIZE]
        values = zip(*(_values(column[batch]) for column in columns.values()), strict=True)
        maps = (dict(zip(columns, row, strict=True)) for row in values)
        graph.write("rankings/write", rows=list(zip(nodes[batch].tolist(), maps, strict=True)))

    if columns:
        in_parallel(write, range(0, len(nodes), BATCH_SIZE))


def index_scores(graph: Graph, scores: Iterable[str]) -> None:
    with graph.explained(), graph.session() as session, session.begin_transaction() as transaction:
        for score in scores:
            transaction.run(cypher.text("rankings/index_papers", score))
            transaction.run(cypher.text("rankings/index_authors", score))
    graph.read("rankings/await_indexes")


def _values(column: NDArray[Any]) -> list[Any]:
    if column.ndim == 1 and column.dtype.kind == "f" and (missing := np.isnan(column)).any():
        column = column.astype(object)
        column[missing] = None
    return column.tolist()
