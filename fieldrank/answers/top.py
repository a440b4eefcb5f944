"""The leading papers, authors, organizations, venues and countries."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from fieldrank import fields, lookup
from fieldrank.answers import rank_intervals
from fieldrank.answers.counting import LEFT_OUT_NOTE, RECORDS_ONLY_NOTE, years_notes
from fieldrank.answers.eligible import QUIET_YEARS, Eligible, eligible, present_year
from fieldrank.errors import RequestError
from fieldrank.graphdb import leaders
from fieldrank.graphdb.connection import Row
from fieldrank.graphdb.rankings import Ranking, by_year, property_name
from fieldrank.models.momentum_ranges import HELD_SHARE, forecast_range
from fieldrank.ranking import gaps, scores, worldwide
from fieldrank.table import Table
from fieldrank.wording import option_name
from fieldrank.workspace import Workspace

if TYPE_CHECKING:
    from fieldrank.ranking.scope import Counting

KINDS = ("papers", *leaders.LINKS, "countries")
_NO_LIMIT = 2**31 - 9
_COUNTING = {
    "fractional": "Credit is fractional: a paper's score is shared equally among its authors",
    "position": "Credit is fractional: a paper's k-th author gets 1/k of what its first gets",
    "full": "Counting is full: everyone named on a paper gets its whole score",
}
_GOES_WITH = {
    "organization": ("papers", "authors"),
    "country": ("authors", "organizations"),
    "started_after": ("authors",),
    "former": ("authors",),
}
_DETAILS = {
    "authors": ("h_index", "organization", "organization_id", "country", "first_year", "last_year"),
    "organizations": ("country", "kind"),
    "venues": (),
}


@dataclass(frozen=True)
class Request:
    field: str | None = None
    by: str | None = None
    limit: int | None = 10
    """None for all."""
    organization: str | None = None
    years: tuple[int, int] | None = None
    corpus_scores: bool = False
    """Order the field by the scores of the whole corpus."""
    counting: "Counting" = "fractional"
    all_types: bool = False
    """Keep the papers that are not listed, such as retracted ones."""
    records_only: bool = False
    """Leave out the cited-only works."""
    topic: str | int | None = None
    """The id or label of a topic of the field or corpus."""
    country: str | None = None
    """The ISO code of the country of an organization, or of an author's latest one."""
    started_after: int | None = None
    former: bool = False
    """Keep the authors who have left the organization."""


def top(workspace: Workspace, kind: str, request: Request) -> Table:
    _check(kind, request)
    field = fields.find(workspace, request.field) if request.field else None
    where, within = f" in {field.name}" if field else "", None
    ranked = None if request.corpus_scores else request.field
    with scores.reading(workspace, ranked, request.by, or_worldwide=True) as ranking:
        if request.topic is not None:
            from fieldrank.ranking.topics import papers_of

            topic, nodes = papers_of(workspace, request.topic, request.field)
            where, within = f" on {topic.label}{where}", nodes.tolist()
        if kind == "papers":
            table = _papers(workspace, request, field, ranking, within)
        elif kind == "countries":
            table = _countries(workspace, request, ranking, within)
        else:
            table = _credited(workspace, kind, request, field, ranking, within)
    table.title = f"Top {table.title}{where}, by {ranking.method}{' (outdated)' * ranking.outdated}"
    table.rows = [row | {"outdated": True} for row in table.rows] if ranking.outdated else table.rows
    table.notes = list(dict.fromkeys([*scores.notes(ranking), *table.notes]))
    if not request.all_types:
        table.notes.append(LEFT_OUT_NOTE)
    if within is not None:
        table.notes.append(f"Only the topic's {len(within):,} papers count, with their citers of any topic.")
    if request.records_only:
        table.notes.append(RECORDS_ONLY_NOTE)
    table.notes += years_notes(request.years)
    return table


def _check(kind: str, request: Request) -> None:
    if kind not in KINDS or request.counting not in _COUNTING:
        raise RequestError(
            f"The kinds are {', '.join(KINDS)}, and the ways of counting {', '.join(_COUNTING)}."
        )
    for name, kinds in _GOES_WITH.items():
        if getattr(request, name) and kind not in kinds:
            raise RequestError(f"{option_name(name)} goes with the top {' or '.join(kinds)} only.")
    if request.former and not request.organization:
        raise RequestError(f"{option_name('former')} needs {option_name('organization')}.")


def _papers(
    workspace: Workspace,
    request: Request,
    field: fields.Field | None,
    ranking: Ranking,
    within: list[int] | None,
) -> Table:
    graph, name = workspace.graph, field.name if field else None
    organization = lookup.find(graph, "organization", request.organization) if request.organization else None
    group = organization or field
    limits: Row = {
        "years": request.years,
        "all_types": request.all_types,
        "records_only": request.records_only,
    }
    if within is None:
        read = partial(leaders.papers, graph, ranking.property, group.node if group else None, name, **limits)
    else:
        read = partial(
            leaders.among,
            graph,
            ranking.property,
            within,
            organization.node if organization else None,
            **limits,
        )
    first = _leading(read, request, ranking)
    postdated = set(ranking.input.get("postdated", ()))
    details = leaders.paper_rows(graph, [leader["node"] for leader in first], ranking.property, name)
    rows = [
        {
            "rank": place,
            "id": row["id"],
            "score": leader["score"],
            "title": row.pop("title"),
            "organization": organization.name if organization else next(iter(row["organizations"]), None),
            "citations": row["field_citations"] if field else row["corpus_citations"],
            "too_recent": (row["year"] or 0) >= ranking.input["too_recent_from"]
            and row["percentile"] is None
            and row["id"] not in postdated,
            **row,
            "field_citations": row["field_citations"] if field else row["corpus_citations"],
        }
        for place, (leader, row) in enumerate(zip(first, details, strict=True), 1)
    ]
    optional = ["corpus_citations"] * bool(field) + [
        column
        for column in ("source_citations", "cited_only", "too_recent", "retracted")
        if any(row[column] for row in rows)
    ]
    shown = ("rank", "score", "title", "year", "organization", "percentile", "citations", *optional)
    if 2 * sum(row["cited_only"] for row in rows) >= len(rows) > 0:
        # These would be mostly empty, and a terminal needs the room for titles.
        shown = tuple(name for name in shown if name not in ("organization", "source_citations"))
    notes = [
        "A percentile is among the records of the same year. There is none in a year of under 20, or with "
        "under two citing years.",
        *gaps.affiliations(ranking.input) * bool(organization),
    ]
    if any(row["joined"] not in (None, "match") for row in rows):
        shown += ("joined",)
        notes.append(
            "Only a paper that joined as `match` holds a keyword. One that joined as `cited` is among those "
            "that the field cites most."
        )
    table = Table(f"papers of {organization.name}" if organization else "papers", rows, notes, shown)
    table = worldwide.beside(graph, table, [leader["node"] for leader in first], ranking)
    return _with_intervals(_with_forecast_ranges(table, ranking), first, ranking)


def _credited(
    workspace: Workspace,
    kind: str,
    request: Request,
    field: fields.Field | None,
    ranking: Ranking,
    within: list[int] | None,
) -> Table:
    graph, name = workspace.graph, field.name if field else None
    chosen = eligible(graph, kind, request)
    has_other_papers = request.years or request.all_types or name != ranking.field or within is not None
    leaves_works_out = request.records_only and ranking.input.get("cited_only")
    is_unstored = kind == "venues" and worldwide.is_worldwide(ranking.method)
    if request.counting != "fractional" or has_other_papers or leaves_works_out or is_unstored:
        from fieldrank.answers.recounting import recounted

        most = max(request.limit or _NO_LIMIT, rank_intervals.MOST_RIVALS * ranking.has("error"))
        counted = recounted(workspace, kind, request, ranking, within, chosen.limits, most)
        first = _leading(lambda limit: counted[:limit], request, ranking)
    else:
        read = partial(leaders.credited, graph, kind, ranking.property, name, chosen.limits)
        first = _leading(read, request, ranking)
    nodes = [leader["node"] for leader in first]
    h_index = property_name(ranking.field, "h_index")
    details = leaders.credited_rows(graph, nodes, name, h_index, by_year(ranking.property))
    present = present_year(graph, ranking) if kind == "authors" else 0
    rows = [
        {
            "rank": place,
            "id": row["id"],
            "score": leader["score"],
            "name": row["name"],
            "papers": leader.get("papers") or row["papers"],
        }
        | {column: row[column] for column in _DETAILS[kind]}
        | (_career(leader["node"], row, chosen, present) if kind == "authors" else {})
        for place, (leader, row) in enumerate(zip(first, details, strict=True), 1)
    ]
    optional = ["h_index", "organization", "country", "kind", "active"]
    optional += ["status"] * bool(request.organization or request.country or request.started_after)
    known = [column for column in optional if any(row.get(column) is not None for row in rows)]
    notes = [*_credit_notes(kind, request, ranking), *chosen.notes]
    if kind == "authors":
        notes.append(
            "organization is the latest affiliation, and active spans a person's papers in the whole corpus."
            + f" The status is active with a paper in its last {QUIET_YEARS} years." * ("status" in known)
        )
    table = Table(kind + chosen.words, rows, notes, ("rank", "score", "name", "papers", *known))
    return _with_intervals(worldwide.beside(graph, table, nodes, ranking), first, ranking)


def _career(node: int, author: Row, chosen: Eligible, present: int) -> Row:
    years = dict.fromkeys(str(author[end]) for end in ("first_year", "last_year") if author[end])
    return {"active": "–".join(years) or None, "status": chosen.status(node, author, present)}


def _countries(workspace: Workspace, request: Request, ranking: Ranking, within: list[int] | None) -> Table:
    from fieldrank.answers.recounting import countries
    from fieldrank.ranking.scope import Scope

    with Scope(workspace, request.field) as scope:
        counted, unplaced = countries(scope, request, ranking, within)
    first = _leading(lambda limit: counted[:limit], request, ranking)
    shown = ("score", "name", "country", "papers", "share", "organizations", "leading_organization")
    rows = [{"rank": place} | {name: leader[name] for name in shown} for place, leader in enumerate(first, 1)]
    note = (
        "A country earns through its organizations. share is its part of the score of all countries. "
        f"{unplaced:.1%} of the organizations' score goes to those whose country is unknown."
    )
    notes = [*_credit_notes("organizations", request, ranking), note]
    return _with_intervals(Table("countries", rows, notes, ("rank", *shown)), first, ranking)


def _credit_notes(kind: str, request: Request, ranking: Ranking) -> list[str]:
    if kind == "venues":
        return ["A venue gets its papers' whole scores."]
    counting = _COUNTING[request.counting] + "."
    if kind == "authors":
        return [counting, *gaps.authors(ranking.input)]
    through = "An author's share goes to the organizations that the paper names for that author."
    return [counting, *[through] * (request.counting != "full"), *gaps.affiliations(ranking.input)]


def _leading(first: Callable[[int], list[Row]], request: Request, ranking: Ranking) -> list[Row]:
    limit = request.limit or _NO_LIMIT
    return rank_intervals.leaders_with_intervals(first, limit) if ranking.has("error") else first(limit)


def _with_intervals(table: Table, first: list[Row], ranking: Ranking) -> Table:
    if ranking.has("error"):
        table.rows = [row | rank_intervals.columns(each) for row, each in zip(table.rows, first, strict=True)]
        table.shown = ("rank", "rank_range", *table.shown[1:])
        table.notes.append(rank_intervals.NOTE)
    return table


def _with_forecast_ranges(table: Table, ranking: Ranking) -> Table:
    if "reach" in ranking.parameters:
        for row in table.rows:
            ends = forecast_range(row["score"], ranking.parameters["reach"])
            row["score_low"], row["score_high"] = (None, None) if row["cited_only"] else ends
        table.shown = (*table.shown[:2], "score_low", "score_high", *table.shown[2:])
        table.notes.append(
            "score_low and score_high bound what a paper will gain. In these papers' past, such ranges held "
            f"{HELD_SHARE:.0%} of the outcomes."
        )
    return table
