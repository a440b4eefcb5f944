"""Why a paper, an author or an organization stands where it does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fieldrank import lookup
from fieldrank.answers import contributions, queries
from fieldrank.answers.contributions import RULES
from fieldrank.answers.counting import LEFT_OUT_NOTE
from fieldrank.errors import RequestError
from fieldrank.graphdb import export, leaders
from fieldrank.graphdb.connection import Graph, Row
from fieldrank.graphdb.rankings import Ranking
from fieldrank.graphdb.schema import PAPER
from fieldrank.loading.opening import loaded
from fieldrank.lookup import Found
from fieldrank.models.phocus.bands import CLASS_NAMES
from fieldrank.ranking import gaps, scores
from fieldrank.ranking.methods import METHODS, PARTS_UP_TO
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.workspace import Workspace

EXACT_RANKS_UP_TO = 20_000
BEST_PAPERS = 1000
"""With more papers, the leading parts are sought among this many, and self-citation is not worked out."""


def explain(
    workspace: Workspace,
    subject: str,
    field: str | None = None,
    by: str | None = None,
    limit: int | None = 10,
    kind: lookup.Kind | None = None,
) -> list[Table]:
    """Its rank under each method, and the parts that add up to its score under one."""
    graph = loaded(workspace)
    found = lookup.find(graph, kind or lookup.KINDS, subject)
    with scores.reading(workspace, field, by) as ranking:
        scores.require_current(ranking)
        node = leaders.node(graph, found.node, ranking.property)
        stored = node["properties"]
        if ranking.property not in stored:
            raise RequestError(f"The {found.kind} {found.name!r} is not in the field {field}.")
        if found.kind == "paper":
            parts = _parts_of_paper(workspace, found, ranking, stored, limit)
        else:
            parts = _parts_of_credit(
                workspace, found, ranking, stored[ranking.property], node["papers"], limit
            )
        tables = [_ranks(graph, found, list(scores.finished(workspace, field).values()), stored), parts]
        if f"{ranking.property}_embedding" in stored:
            tables.append(queries.run(workspace, "similar", {"paper": found.key}, field, ranking.method))
    parts.title = f"What makes the {ranking.method} score of {stored[ranking.property]:.4g}"
    parts.notes = list(dict.fromkeys(scores.notes(ranking) + parts.notes))
    return tables


def _ranks(graph: Graph, found: Found, rankings: Sequence[Ranking], stored: Mapping[str, Any]) -> Table:
    rankings = [ranking for ranking in rankings if ranking.property in stored]
    names = [ranking.property for ranking in rankings]
    if field := rankings[0].field:
        before = leaders.before_in_field(graph, found.node, field, names)
    else:

        def count(name: str) -> int:
            return leaders.before_in_corpus(
                graph, found.kind, name, stored[name], found.id, EXACT_RANKS_UP_TO
            )

        before = dict(zip(names, export.in_parallel(count, names), strict=True))
    rows = [
        {
            "id": found.id,
            "method": ranking.method,
            "rank": before.get(ranking.property, 0) + 1,
            "score": stored[ranking.property],
            "percentile": stored.get(f"{ranking.property}_percentile"),
            "outdated": ranking.outdated,
        }
        | ({"cited_only": bool(stored.get("cited_only"))} if found.kind == "paper" else {})
        for ranking in rankings
    ]
    shown = [
        "method",
        "rank",
        "score",
        *(name for name in ("percentile", "outdated") if any(row[name] for row in rows)),
    ]
    notes = [] if stored.get("listed", True) else [f"Tables do not list this paper. {LEFT_OUT_NOTE}"]
    kind, dated = str(found.kind), f", {found.year}" if found.year else ""
    if stored.get("cited_only"):
        kind, printed = (
            "cited-only work",
            f" It is cited as: {stored.get('as_cited')}" * ("as_cited" in stored),
        )
        notes.append(f"References name this work, but no record of it is loaded.{printed}")
    return Table(f"Ranks of {found.name} ({kind}{dated})", rows, notes, tuple(shown))


def _parts_of_paper(
    workspace: Workspace, paper: Found, ranking: Ranking, stored: Mapping[str, Any], limit: int | None
) -> Table:
    score = stored[ranking.property]
    if ranking.method in RULES:
        table = _citations(workspace, paper, ranking, score, limit)
        if (belongs := stored.get(f"{ranking.property}_belonging", 1)) < 1:
            table.notes.append(
                f"The field cites it less than its own papers, so it keeps {belongs:.0%} here."
            )
        return table
    if parts := stored.get(f"{ranking.property}_parts"):
        rows = [
            {"part": name, "contribution": part}
            for name, part in zip(ranking.parameters["parts"], parts, strict=True)
        ]
        return Table("", rows, ["Each part is what those features add to the forecast of an ordinary paper."])
    if f"{ranking.property}_count" in stored:
        rows = leaders.neighbours(workspace.graph, paper.node, ranking.property)
        rows = rows[:limit] + _others([row["contribution"] for row in rows], limit, "neighbours")
        note = "A node's count sums its similarities above 0.95. The score adds the counts of its neighbours."
        return Table("", rows, [note], ("contribution", "part", "neighbour", "year", *_marks(rows)))
    note = f"{ranking.method} describes a place in the whole network, and does not divide into parts."
    if "parts" in ranking.parameters:
        note = f"Only the first {PARTS_UP_TO:,} papers keep their parts. Rank a field that holds this one."
    return Table("", [{"part": METHODS[ranking.method].summary, "contribution": score}], [note])


def _citations(
    workspace: Workspace, paper: Found, ranking: Ranking, score: float, limit: int | None
) -> Table:
    rule, near = RULES[ranking.method], contributions.citers(workspace, ranking, np.array([paper.node]))
    parts = rule.contributions(near)
    order = np.argsort(-np.abs(parts), kind="stable")
    nodes = near.scope.nodes[near.corpus.citing[order[:limit]]].tolist()
    rows = leaders.citing_rows(workspace.graph, paper.node, nodes)
    for row, part in zip(rows, parts[order].tolist(), strict=False):
        number, whose = (
            row.pop("citation_class"),
            "your correction" if row.pop("corrected") else "a model's reading",
        )
        row |= {"contribution": part, "class": None if number is None else f"{CLASS_NAMES[number]} ({whose})"}
    shown = ["contribution", "part", "year", "local_factor", "evidence", "self_citation"]
    shown += ["class", "sentence"] * any(row["sentence"] for row in rows)
    rows += _others(parts[order].tolist(), limit, "citations")
    if rule.rest:
        rows.append({"part": rule.rest, "contribution": score - float(parts.sum())})
    return Table("", rows, [rule.wording, _self_citation(near, parts, np.ones(len(parts)))], tuple(shown))


def _parts_of_credit(
    workspace: Workspace, found: Found, ranking: Ranking, score: float, papers: list[int], limit: int | None
) -> Table:
    considered = papers[: max(limit, BEST_PAPERS)] if limit else papers
    graph, scope = workspace.graph, Scope(workspace, among=np.array(considered))
    credit = scope.credit(f"{found.kind}s")
    shares = credit.shares[credit.nodes == found.node].toarray()[0] * scope.listed
    values = export.numbers(graph, scope.nodes, ranking.property)
    parts = shares * values
    order = np.argsort(-np.abs(parts), kind="stable")[: np.count_nonzero(shares)]
    titles, years = (
        scope.texts_of(PAPER, scope.nodes[order[:limit]], "title"),
        scope.papers["year"].to_pylist(),
    )
    rows: list[Row] = [
        {
            "part": title,
            "id": scope.ids[at],
            "year": years[at] or None,
            "contribution": float(parts[at]),
            "share": float(shares[at]),
            "paper_score": float(values[at]),
            "cited_only": bool(scope.cited_only[at]),
        }
        for at, title in zip(order, titles, strict=False)
    ]
    notes = [f"Each paper gives a share of its score. {LEFT_OUT_NOTE}"]
    notes += (gaps.authors if found.kind == "author" else gaps.affiliations)(ranking.input)
    if ranking.method in RULES and len(papers) <= BEST_PAPERS:
        near = contributions.citers(workspace, ranking, scope.nodes)
        weights = shares[export.positions(near.scope.nodes[near.corpus.cited], scope.nodes)]
        notes.append(_self_citation(near, RULES[ranking.method].contributions(near), weights))
    shown = ("contribution", "part", "year", "share", "paper_score", *_marks(rows))
    if len(considered) < len(papers):
        rest = score - sum(row["contribution"] for row in rows)
        rows.append({"part": f"{len(papers) - len(rows):,} other papers", "contribution": rest})
    else:
        rows += _others(parts[order].tolist(), limit, "papers")
    return Table("", rows, notes, shown)


def _marks(rows: Sequence[Row]) -> list[str]:
    return ["cited_only"] * any(row.get("cited_only") for row in rows)


def _others(parts: Sequence[float], limit: int | None, noun: str) -> list[Row]:
    """One row for the parts past the limit, so that the rows still add up."""
    rest = parts[limit:] if limit else ()
    return [{"part": f"{len(rest):,} other {noun}", "contribution": sum(rest)}] if rest else []


def _self_citation(near: contributions.Citers, parts: np.ndarray, weights: np.ndarray) -> str:
    own = near.corpus.self_citations
    added = (parts * weights)[own].sum()
    return f"Self-citation: {own.sum():,} of the {len(own):,} citations, which add {added:.4g}."
