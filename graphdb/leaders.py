"""The leaders by a stored score, what tables show of them, and one node's place among them.

`score` is the property that holds the score. `kind` is authors, organizations or venues.
"""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from fieldrank.graphdb.connection import Graph, Row

LINKS = {"authors": "WROTE", "organizations": "AFFILIATED_WITH", "venues": "PUBLISHED_IN"}


class Limits(NamedTuple):
    """On the authors or organizations that are listed. None sets no limit."""

    nodes: list[int] | None = None
    organizations: list[str] | None = None
    """The ids of which one must be an author's latest affiliation."""
    started_after: int | None = None


class Member(NamedTuple):
    """Someone who has named an organization as theirs."""

    last_named: int | None
    stays: bool
    """Whether it is their latest affiliation, or one that they gave in their last year."""


def papers(
    graph: Graph, score: str, group: int | None, field: str | None, limit: int, **limits: Any
) -> list[Row]:
    """Of the field or organization whose internal id is `group`, or of all.

    `limits` are `years`, `all_types` and `records_only`.
    """
    if group is None:
        return graph.read("top/corpus_papers", score=score, limit=limit, **limits)
    return graph.read("top/linked_papers", group=group, field=field, property=score, limit=limit, **limits)


def among(
    graph: Graph, score: str, nodes: Sequence[int], organization: int | None, limit: int, **limits: Any
) -> list[Row]:
    """As `papers`, but of those with these internal ids."""
    return graph.read(
        "top/given_papers", nodes=list(nodes), group=organization, property=score, limit=limit, **limits
    )


def paper_rows(graph: Graph, nodes: Sequence[int], score: str, field: str | None) -> list[Row]:
    rows = graph.read("top/paper_rows", nodes=list(nodes), field=field, percentile=f"{score}_percentile")
    for row in rows:
        byline = row.pop("byline")
        row["authors"] = row["authors"] or names_in(byline)
    return rows


def names_in(byline: str | None) -> list[str]:
    """The names in a paper's `byline`, which holds the authors that have no `WROTE`."""
    return [author["name"] for author in json.loads(byline or "[]") if author["name"]]


def credited(graph: Graph, kind: str, score: str, field: str | None, limits: Limits, limit: int) -> list[Row]:
    given: Row = {"limit": limit, **limits._asdict()}
    if limits.nodes is not None:
        return graph.read("top/given_credited", property=score, **given)
    if field:
        return graph.read("top/field_credited", field=field, link=LINKS[kind], property=score, **given)
    return graph.read(f"top/corpus_{kind}", score=score, **given)


def members(graph: Graph, organization: str) -> dict[int, Member]:
    return {node: Member(*own) for node, *own in graph.read("top/members", id=organization)[0]["members"]}


def of_country(graph: Graph, code: str) -> dict[int, str]:
    """The ids of its organizations, by their nodes."""
    return dict(graph.read("top/of_country", country=code)[0]["organizations"])


def recent_year(graph: Graph, strays: int) -> int:
    """That of the newest paper but for so many, or 0."""
    return next((row["year"] for row in graph.read("top/recent_year", strays=strays)), 0)


def credited_rows(
    graph: Graph, nodes: Sequence[int], field: str | None, h_index: str, by_year: str
) -> list[Row]:
    """`papers` counts the listed ones in the field, or in the corpus."""
    given: Row = {"nodes": list(nodes), "field": field, "h_index": h_index, "by_year": by_year}
    [found] = graph.read("top/credited_rows", **given)
    in_field = dict(found["field_papers"])
    return [
        row | {"papers": in_field.get(node, 0) if field else row["papers"]}
        for node, row in zip(nodes, found["rows"], strict=True)
    ]


def node(graph: Graph, node: int, score: str) -> Row:
    """Its `properties`, and the ranked `papers` that it has a share in, best first."""
    return graph.read("explain/node", node=node, property=score)[0]


def before_in_field(graph: Graph, node: int, field: str, scores: Sequence[str]) -> dict[str, int]:
    """For each score, how many of the node's kind stand before it."""
    rows = graph.read("explain/field_ranks", node=node, field=field, properties=list(scores))
    return {row["property"]: row["before"] for row in rows}


def before_in_corpus(graph: Graph, kind: str, score: str, value: float, id: str, exact_up_to: int) -> int:
    """Here `kind` is paper, author or organization."""
    return graph.read(f"explain/{kind}_rank", score=score, value=value, id=id, exact_up_to=exact_up_to)[0][
        "before"
    ]


def neighbours(graph: Graph, paper: int, score: str) -> list[Row]:
    return graph.read("explain/neighbours", node=paper, count=f"{score}_count")


def citing_rows(graph: Graph, cited: int, citing: Sequence[int]) -> list[Row]:
    return graph.read("explain/citing_rows", cited=cited, nodes=list(citing))


def gaps(graph: Graph) -> Row:
    """How many `papers` there are, and how many are `cited_only`, or `authorless_papers` among the rest."""
    return graph.read("top/gaps")[0]
