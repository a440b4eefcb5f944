"""The papers that a report holds: the ranked ones in their order, and then the others."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from fieldrank.answers.columns import grouped
from fieldrank.graphdb import export
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.graphdb.leaders import names_in
from fieldrank.graphdb.schema import PAPER, VENUE
from fieldrank.models.corpus import Ints
from fieldrank.models.credit import author_shares
from fieldrank.ranking.influence import weighed
from fieldrank.report import citers
from fieldrank.report.survey import Row, Survey, add_ranges, rows_of, turns

ALL_RECORDS_UP_TO = 30_000
LEADERS = 2_000
"""How many are held of more records than that, and of the subject's papers."""
CITED_ONLY = 10_000
_EXPLAINED, _MAIN_PAPERS = 100, 10


def choose(survey: Survey, named: Sequence[Ints]) -> Ints:
    """Their places in the scope. `named` are those that a section shows."""
    scope, order = survey.scope, survey.order
    is_record = ~scope.cited_only
    held = is_record.copy() if is_record.sum() <= ALL_RECORDS_UP_TO else np.zeros(len(is_record), bool)
    for among, most in ((is_record, LEADERS), (survey.is_subjects, LEADERS), (scope.cited_only, CITED_ONLY)):
        held[order[among[order]][:most]] = True
    for some in (*named, *(_main_papers(survey, kind) for kind in ("authors", "organizations"))):
        held[some] = True
    return np.concatenate([order[held[order]], np.flatnonzero(held & ~survey.counted.papers)])


def _main_papers(survey: Survey, kind: str) -> Ints:
    """Those that add most to each of the leading authors or organizations."""
    shares, scores = survey.scope.credit(kind).shares, survey.counted.scores
    leaders = shares[np.argsort(-(shares @ scores), kind="stable")[:_EXPLAINED]].tocoo()
    order = np.argsort(-leaders.data * scores[leaders.col], kind="stable")
    return leaders.col[order][turns(leaders.row[order]) < _MAIN_PAPERS]


def described(survey: Survey, papers: Ints, authors: Nodes, organizations: Nodes) -> list[Row]:
    """A row for each, and then for their main citers. Rows name others by their place in their list."""
    scope, counted, ranking = survey.scope, survey.counted, survey.ranking
    nodes, found = scope.nodes[papers], citers.citations_to(survey, papers)
    held = np.concatenate([nodes, found.strangers(nodes)])
    rows = _imprints(survey, held)
    ranks = positions(papers, survey.order) + 1
    own = {
        "rank": [rank or None for rank in ranks.tolist()],
        "score": survey.rounded(survey.scored.scores[papers]),
        "percentile": export.numbers(scope.graph, nodes, f"{ranking.property}_percentile"),
        "topic": survey.topic_of[papers],
        "recent": scope.years[papers] >= ranking.input["too_recent_from"],
        "venue": _venues(survey, papers),
        "authors": _bylines(survey, papers, authors),
        "organizations": _affiliations(survey, papers, organizations),
        **_workings(survey, nodes),
    }
    for row, *more in zip(rows, rows_of(own), citers.columns(survey, found, papers, held), strict=False):
        row |= more[0] | more[1]
    add_ranges(rows, ranking, counted.scores[survey.order], np.sqrt(counted.variances[survey.order]))
    return rows


def _imprints(survey: Survey, nodes: Nodes) -> list[Row]:
    plain = ["year", "doi", "caption", "untitled"]
    others = ["title", "raw_venue", "cited_only", "as_cited", "listed", "byline"]
    given = survey.scope.reader.values(PAPER, plain + others, nodes)
    return rows_of(
        {
            "title": [title or "Untitled" for title in given["title"].to_pylist()],
            **{name: given[name] for name in plain},
            "venue": given["raw_venue"],
            "citedOnly": given["cited_only"],
            "citedAs": given["as_cited"],
            "unlisted": ~given["listed"].fill_null(True).to_numpy(),
            "byline": [names_in(byline) if byline else None for byline in given["byline"].to_pylist()],
        }
    )


def _venues(survey: Survey, papers: Ints) -> pa.ChunkedArray:
    credit = survey.scope.credit("venues")
    shares, places = credit.shares[:, papers].tocoo(), np.full(len(papers), -1)
    used, places[shares.col] = np.unique(shares.row, return_inverse=True)
    names = survey.scope.reader.values(VENUE, ["name"], credit.nodes[used])["name"]
    return names.take(pa.array(places, mask=places < 0))


def _bylines(survey: Survey, papers: Ints, authors: Nodes) -> list[list[Any]]:
    """Each author in turn, with that author's share."""
    authorship = survey.scope.authorship
    rows = positions(authorship.paper, papers)
    entries = np.flatnonzero(rows >= 0)
    people = positions(survey.scope.author_nodes[authorship.author[entries]], authors)
    shares = author_shares(authorship)[entries].round(6)
    return grouped(rows[entries], list(zip(people.tolist(), shares.tolist(), strict=True)), len(papers))


def _affiliations(survey: Survey, papers: Ints, organizations: Nodes) -> list[list[Any]]:
    """Each organization with its share, the largest first."""
    credit = survey.scope.credit("organizations")
    shares = credit.shares[:, papers].tocoo()
    order = np.argsort(-shares.data, kind="stable")
    named = positions(credit.nodes[shares.row[order]], organizations)
    pairs = zip(named.tolist(), shares.data[order].round(6).tolist(), strict=True)
    return grouped(shares.col[order], list(pairs), len(papers))


def _workings(survey: Survey, nodes: Nodes) -> dict[str, Any]:
    """The steps from citations to an `influence`, or the parts of a forecast."""
    scope, ranking = survey.scope, survey.ranking
    if ranking.has("parts"):
        parts = export.lists(scope.graph, nodes, f"{ranking.property}_parts")
        return {"parts": [survey.rounded(np.array(each)).tolist() for each in parts]}
    if ranking.method != "influence":
        return {}
    whole = weighed(scope.workspace)
    found, at = whole.evidence, positions(nodes, whole.nodes)
    steps = {
        "weight": found.totals[at],
        "bar": (found.capped_benchmarks if scope.field else found.benchmarks)[at],
    }
    if scope.field:
        steps["belonging"] = export.numbers(scope.graph, nodes, f"{ranking.property}_belonging")
    return {name: values.round(2) for name, values in steps.items()}
