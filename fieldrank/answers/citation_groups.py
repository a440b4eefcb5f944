"""The groups of authors who cite each other far more than is explained, and the citations behind one."""

from typing import Any

import numpy as np

from fieldrank.answers.citers import NO_VERDICT_NOTE
from fieldrank.answers.counting import CITING_YEARS_NOTE, LEFT_OUT_NOTE, papers_that_count, years_notes
from fieldrank.errors import RequestError
from fieldrank.graphdb.schema import AUTHOR, PAPER
from fieldrank.models.citation_groups import FEWEST_PAPERS, GROUP_RATE, Group, citation_groups, owners
from fieldrank.models.corpus import Corpus, Mask
from fieldrank.progress import step
from fieldrank.ranking import census, gaps
from fieldrank.ranking.influence import weighed
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.wording import option
from fieldrank.workspace import Workspace

_ISOLATED = (
    "Papers on one subject share references and citers. A citation is isolated if no third paper links its "
    "two ends, other than by the group's own citations."
)


def groups(
    workspace: Workspace,
    field: str | None = None,
    years: tuple[int, int] | None = None,
    limit: int | None = 10,
    number: int | None = None,
) -> dict[str, Table]:
    """The groups or, for the one of this `number`, its members and all the citations among them."""
    with Scope(workspace, field) as scope:
        counted, corpus = (
            papers_that_count(scope, years, "count"),
            scope.crediting_corpus.with_bylines(scope.listed),
        )
        with step("Looking for groups"):
            found = citation_groups(corpus, weighed(workspace, opened=scope).ties_in(scope), counted)
        if number is not None and not 1 <= number <= len(found):
            raise RequestError(f"There is no group {number}. With these choices, {len(found):,} are listed.")
        if number is None:
            tables = {"groups": _listing(scope, found, limit)}
        else:
            tables = _evidence(scope, corpus, counted, found[number - 1], number)
        counts = census.of_papers(scope) | census.of_bylines(scope)
    next(iter(tables.values())).notes += [
        NO_VERDICT_NOTE,
        f"Self-citations do not count. {LEFT_OUT_NOTE}",
        *years_notes(years, CITING_YEARS_NOTE),
        *gaps.authors(counts, "so they are in no group"),
        *gaps.references(counts),
    ]
    return tables


def _listing(scope: Scope, found: list[Group], limit: int | None) -> Table:
    rows = []
    for number, group in enumerate(found[:limit], 1):
        people = scope.reader.values(AUTHOR, ["name", "id"], scope.author_nodes[group.members]).sort_by(
            "name"
        )
        rows.append(
            {
                "group": number,
                "members": people["name"].to_pylist(),
                "papers": group.papers,
                "citations": len(group.citations),
                "isolated": int(group.isolated.sum()),
                "expected": group.expected,
                "excess_a_paper": group.rate,
                "mutual": group.mutual,
                "member_ids": people["id"].to_pylist(),
            }
        )
    notes = [
        f"Groups found: {len(found):,}. {option('group', 1)} shows the citations behind the first."
        if found
        else "No group is found, as is usual.",
        f"A group's members have {FEWEST_PAPERS} papers or more each, and none together. {_ISOLATED} "
        "expected is how many of those chance would put among the members. A group is listed from an excess "
        f"of {GROUP_RATE} a paper, if a third or more is mutual, so that those who give also get.",
    ]
    title = f"Groups that cite each other more than is explained, in {scope.field or 'the whole corpus'}"
    return Table(title, rows, notes, tuple(rows[0])[:-1] if rows else ())


def _evidence(scope: Scope, corpus: Corpus, counted: Mask, group: Group, number: int) -> dict[str, Table]:
    people = scope.reader.values(AUTHOR, ["id", "name"], scope.author_nodes[group.members]).to_pylist()
    ends = {"citing": corpus.citing[group.citations], "cited": corpus.cited[group.citations]}
    authors = {end: owners(corpus, group.members, papers) for end, papers in ends.items()}
    rows: list[dict[str, Any]] = [{"isolated": each} for each in group.isolated.tolist()]
    for end, papers in ends.items():
        nodes, places = np.unique(scope.nodes[papers], return_inverse=True)
        described = scope.reader.values(PAPER, ["title", "year", "id"], nodes).take(places).to_pylist()
        for row, author, paper in zip(rows, authors[end], described, strict=True):
            row |= {f"{end}_author": people[author]["name"]} | {
                f"{end}_{name}": paper[name] for name in paper
            }
    rows.sort(key=lambda row: (not row["isolated"], row["citing_author"] or "", row["citing_year"] or 0))
    wrote = corpus.wrote[group.members]
    received = wrote @ corpus.received(counted[corpus.citing] & ~corpus.self_citations)
    gives, gets = (np.bincount(each, minlength=len(people)).tolist() for each in authors.values())
    members = [
        person
        | {"papers": int(papers), "gives": given, "gets": got, "share_of_citations": got / max(total, 1)}
        for person, papers, given, got, total in zip(
            people, wrote @ counted, gives, gets, received.tolist(), strict=True
        )
    ]
    members.sort(key=lambda row: row["name"] or "")
    note = "gives and gets count citations within the group. The share is of all citations by others."
    return {
        "members": Table(f"Members of group {number}", members, [note], tuple(members[0])[1:]),
        "citations": Table(
            "Citations among them", rows, [_ISOLATED], tuple(name for name in rows[0] if "_id" not in name)
        ),
    }
