"""What full texts and citing sentences say about citations, written on `CITES`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from etl.names import person_key
from graphdb.connection import Graph, Row
from graphdb.load.stored import batches


def write_evidence(graph: Graph, rows: Iterable[Mapping[str, Any]]) -> None:
    """Each row names a `citing` and a `cited` paper by its key or an alias's, and holds the properties to set.

    A citation that no record lists is created. Where the user has corrected a class, only the sentences are
    renewed, unless the row itself has `corrected`. A row whose papers are not two loaded ones is passed over.
    """
    for batch in batches(rows):
        graph.write("load/write_evidence", rows=_citations(graph, batch))


def withdraw_evidence(graph: Graph, pairs: Iterable[tuple[str, str]]) -> None:
    """Each (citing, cited) pair gets its metadata factor back, or is removed if no record lists it."""
    for batch in batches({"citing": citing, "cited": cited} for citing, cited in pairs):
        graph.write("load/withdraw_evidence", rows=_citations(graph, batch))


def _citations(graph: Graph, rows: Sequence[Mapping[str, Any]]) -> list[Row]:
    """The rows by their papers' own keys, with what metadata says of each, and the rest as `reading`."""
    from models.phocus.metadata import NO_NAME, Bylines, metadata_factors

    ends = graph.read(
        "load/evidence_ends", keys=list({row[end] for row in rows for end in ("citing", "cited")})
    )
    paper = {end["key"]: end["paper"] for end in ends}
    rows = [row for row in rows if len({paper.get(row["citing"]), paper.get(row["cited"])} - {None}) == 2]
    authors, names = {}, {"": NO_NAME}
    bylines = Bylines(
        np.array([0, *accumulate(len(end["authors"]) for end in ends)]),
        _ints(authors.setdefault(key, len(authors)) for end in ends for key, _ in end["authors"]),
        _ints(names.setdefault(person_key(name), len(names)) for end in ends for _, name in end["authors"]),
    )
    number = {key: number for number, key in enumerate(paper)}
    citing, cited = (_ints(number[row[end]] for row in rows) for end in ("citing", "cited"))
    factors, self_citations = metadata_factors(bylines, citing, cited)
    return [
        {
            "citing": paper[row["citing"]],
            "cited": paper[row["cited"]],
            "local_factor": factor,
            "self_citation": is_self,
            "reading": {name: value for name, value in row.items() if name not in ("citing", "cited")},
        }
        for row, factor, is_self in zip(rows, factors.tolist(), self_citations.tolist(), strict=True)
    ]


def _ints(numbers: Iterable[int]) -> np.ndarray:
    return np.fromiter(numbers, np.int32)
