"""A field's topics: their size, growth and leaders, and an organization's place in each."""

import numpy as np
from scipy import sparse

from fieldrank import lookup
from fieldrank.answers import compare
from fieldrank.answers.columns import Columns, as_rows, cell, grouped
from fieldrank.answers.counting import LEFT_OUT_NOTE, has_no_paper, papers_that_count, years_notes
from fieldrank.graphdb.schema import AUTHOR, PAPER
from fieldrank.loading.opening import loaded
from fieldrank.models.cohorts import settled
from fieldrank.models.corpus import Floats, Ints, Mask
from fieldrank.models.topics.growth import growth, periods
from fieldrank.ranking.current import current
from fieldrank.ranking.methods import DEFAULT_METHOD, Scored
from fieldrank.ranking.scope import Scope
from fieldrank.ranking.topics import current as current_topics
from fieldrank.table import Table
from fieldrank.wording import option_name
from fieldrank.workspace import Workspace

LEADERS = 3
FEWEST_JUDGED = 3


def topics(
    workspace: Workspace,
    field: str | None = None,
    organization: str | None = None,
    years: tuple[int, int] | None = None,
    by: str | None = None,
) -> Table:
    """`years` chooses the papers that are counted. The topics are those of all years."""
    found = lookup.find(loaded(workspace), "organization", organization) if organization else None
    with Scope(workspace, field) as scope:
        method = by or DEFAULT_METHOD
        return of_scope(scope, method, current(scope, method, 0), found, years)


def of_scope(
    scope: Scope, method: str, scored: Scored, found: lookup.Found | None, years: tuple[int, int] | None
) -> Table:
    chosen = papers_that_count(scope, years, "count")
    split = current_topics(scope.workspace, scope.field)
    places, count, counted = split.of(scope.nodes), len(split.topics), chosen & scope.records
    sizes, spans = np.bincount(places[counted], minlength=count), periods(scope.years[counted])
    columns: Columns = {
        "id": [topic.id for topic in split.topics],
        "label": [topic.label for topic in split.topics],
        "papers": sizes.tolist(),
        "growth": _cells(growth(places[counted], scope.years[counted], count)),
        **_leading_papers(scope, places, count, chosen, scored.scores),
        **_leading_authors(scope, places, count, chosen, scored.scores),
        "terms": [topic.terms for topic in split.topics],
    }
    shown: tuple[str, ...] = ("id", "label", "papers", "growth", "leading_paper", "leading_authors")
    notes = [
        "A topic is a group of papers that cite each other, cite the same works or use the same words. "
        "Each paper is in one. The label is the phrase of titles and keywords that sets the topic apart.",
        "growth is a topic's papers of {} to {} over what it would have if, since {} to {}, it had grown "
        "like the whole. Above 1, it is gaining.".format(*spans[1], *spans[0])
        if spans
        else "The papers span too few years to show growth.",
        f"The leaders are by {method}, and authors share a paper equally. {LEFT_OUT_NOTE} "
        f"`top` with {option_name('topic')} lists more.",
    ]
    if scope.cited_only.any():
        notes.append("A cited-only work goes with its citers. It may lead, but adds to no size or growth.")
    if found:
        own = _standing(scope, found, places, counted, sizes, scored.scores)
        columns, shown = columns | own, (*shown[:4], *own)
        notes.append(
            f"share is the part of a topic that {found.name} wrote, with each paper shared among its "
            "authors' organizations. focus is that over its share of all topics. strength is its papers' "
            f"{method} over the mean of {compare.PEERS}. For both, 1 is average. strength needs "
            f"{FEWEST_JUDGED} papers with two citing years, and is only a hint with under "
            f"{compare.FEW_PAPERS}."
        )
        if not any(own["organization_papers"]):
            notes.append(has_no_paper(found.name, scope))
    notes += [
        *years_notes(years),
        *compare.lacks(scope, split),
        *scored.notes,
    ]
    title = f"Topics of {scope.field or 'the whole corpus'}" + (
        f", and {found.name} in them" if found else ""
    )
    return Table(title, as_rows(columns), notes, shown)


def _leading_papers(scope: Scope, places: Ints, count: int, chosen: Mask, scores: Floats) -> Columns:
    candidates = np.flatnonzero(chosen & (scores > 0))
    leaders = candidates[_highest(places[candidates], scores[candidates])]
    rows = scope.reader.values(PAPER, ["id", "title", "year"], scope.nodes[leaders]).to_pylist()
    names = [
        f"{row['title'] or row['id']}"
        + f" ({row['year']})" * bool(row["year"] and str(row["year"]) not in (row["title"] or ""))
        + " [cited only]" * is_cited_only
        for row, is_cited_only in zip(rows, scope.cited_only[leaders].tolist(), strict=True)
    ]
    listed = grouped(places[leaders], names, count)
    return {
        "leading_paper": [next(iter(own), None) for own in listed],
        "leading_papers": listed,
        "leading_paper_ids": grouped(places[leaders], [row["id"] for row in rows], count),
    }


def _leading_authors(scope: Scope, places: Ints, count: int, chosen: Mask, scores: Floats) -> Columns:
    credit, papers = scope.credit("authors"), np.flatnonzero(chosen)
    by_topic = sparse.csr_array((scores[papers], (papers, places[papers])), (len(places), count))
    earned = (credit.shares @ by_topic).tocoo()
    authors, own, totals = (each[earned.data > 0] for each in (earned.row, earned.col, settled(earned.data)))
    # Ties go by id, as in `top`, so the ids of all who reach a topic's last place are read.
    last, first = np.full(count, np.inf), _highest(own, totals)
    np.minimum.at(last, own[first], totals[first])
    near = np.flatnonzero(totals >= last[own])
    nodes, rows = np.unique(credit.nodes[authors[near]], return_inverse=True)
    people = scope.reader.values(AUTHOR, ["id", "name"], nodes).take(rows).append_column("entry", [near])
    people = people.sort_by("id")
    entries = people["entry"].to_numpy()
    leaders = _highest(own[entries], totals[entries])
    return {
        column: grouped(own[entries[leaders]], people[name].take(leaders).to_pylist(), count)
        for column, name in (("leading_authors", "name"), ("leading_author_ids", "id"))
    }


def _standing(
    scope: Scope, found: lookup.Found, places: Ints, counted: Mask, sizes: Ints, scores: Floats
) -> Columns:
    shares = compare.shares_of(scope.credit("organizations"), [found], counted).toarray()[0]
    judged, qualities = compare.judge(scope, places, scores)

    def sums(values: Floats | Mask) -> Floats:
        return np.bincount(places, values, len(sizes)).astype(np.float64)

    with np.errstate(invalid="ignore"):
        share = sums(shares) / sizes
        focus = share / (shares.sum() / sizes.sum())
        strength = sums(shares * judged * qualities["mean_score"]) / sums(shares * judged)
    return {
        "organization_papers": sums(shares > 0).astype(int).tolist(),
        "share": _cells(share),
        "focus": _cells(focus),
        "strength": _cells(np.where(sums(judged & (shares > 0)) >= FEWEST_JUDGED, strength, np.nan)),
    }


def _highest(groups: Ints, values: Floats) -> Ints:
    """The places of each group's leaders, by group and falling value. The earlier wins a tie."""
    order = np.lexsort((-values, groups))
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < LEADERS]


def _cells(values: Floats) -> list[float | None]:
    return list(map(cell, values))
