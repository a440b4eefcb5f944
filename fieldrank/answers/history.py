"""A field's founders, and the main path from them to today."""

from contextlib import suppress
from itertools import pairwise

import numpy as np

from fieldrank.answers.counting import LEFT_OUT_NOTE, papers_that_count, years_notes
from fieldrank.graphdb import browser
from fieldrank.graphdb.leaders import names_in
from fieldrank.graphdb.locks import BusyError
from fieldrank.graphdb.schema import AUTHOR, PAPER
from fieldrank.models import main_path
from fieldrank.models.corpus import Ints
from fieldrank.progress import step
from fieldrank.ranking import census, gaps
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.wording import either
from fieldrank.workspace import Workspace

FOUNDERS = KEY_ROUTES = 10


def history(
    workspace: Workspace,
    field: str | None = None,
    years: tuple[int, int] | None = None,
    limit: int | None = 30,
) -> Table:
    """A row for each founder, and each paper of the main path or of a key route, oldest first.

    `limit` bounds the main path, and the papers that key routes add.
    """
    with Scope(workspace, field) as scope:
        return of_scope(scope, years, limit)


def of_scope(scope: Scope, years: tuple[int, int] | None = None, limit: int | None = 30) -> Table:
    kept = papers_that_count(scope, years, "trace")
    papers, corpus = np.flatnonzero(kept), scope.corpus if kept.all() else scope.corpus.subset(kept)
    # One group's run of papers, each citing the last, would otherwise outnumber all other chains.
    has_others = not corpus.self_citations.all()
    corpus = corpus.with_citations(~corpus.self_citations) if has_others else corpus
    with step("Counting the chains of citations"):
        forward = main_path.acyclic(corpus)
        routes, founders = main_path.routes(forward, KEY_ROUTES), main_path.founders(corpus, FOUNDERS)
    main = main_path.abridged(forward, routes.main, limit or len(routes.main))
    citations, key = corpus.received(), {paper for route in routes.key for paper in route}
    branches = sorted(key - set(routes.main), key=lambda paper: (-citations[paper], paper))
    roles = {"founder": founders.tolist(), "main path": main, "key route": branches[:limit]}
    steps = {paper: place for place, paper in enumerate(main, 1)}
    listed = sorted(
        {paper for own in roles.values() for paper in own},
        key=lambda paper: (corpus.years[paper], steps.get(paper, 0), -citations[paper], paper),
    )
    # A paper of unknown year keeps its place on the path.
    in_turn = iter(main)
    listed = [next(in_turn) if paper in steps else paper for paper in listed]
    described = _described(scope, papers[listed])
    counts = census.of_papers(scope) | {
        "authorless_papers": census.records_beside(scope, scope.authorship.paper)
    }
    if not years:
        _keep(scope, papers[routes.main])
    ids = {paper: row["id"] for paper, row in zip(listed, described, strict=True)}
    links = sorted({link for chain in (main, *routes.key) for link in pairwise(chain) if link[0] in ids})
    rows = [
        {"role": ", ".join(role for role, own in roles.items() if paper in own), "step": steps.get(paper)}
        | row
        | {
            "citations": int(citations[paper]),
            "path_share": float(routes.traffic[paper]),
            "follows": [ids[older] for older, newer in links if newer == paper],
        }
        for paper, row in zip(listed, described, strict=True)
    ]
    whole = f"{either('--all', 'n=None')} shows all."
    notes = [
        f"The founders are the most cited papers up to {main_path.founding_year(corpus)}, when a tenth of "
        "the papers had appeared."
        if len(founders)
        else "No early paper is cited twice, so none counts as a founder.",
        "Ideas pass along chains of citations, from a paper that cites nothing here to one that nothing "
        "cites yet. The main path is the chain that most others run along, and each step cites the one "
        f"before. Key routes pass through the {KEY_ROUTES} busiest citations. path_share is the share of all "
        "chains that pass through a paper."
        if main
        else "These papers do not cite each other, so there is no main path.",
        "Only citations among these papers count" + ", and none that shares an author" * has_others + ". "
        f"A chain never goes back in time. {LEFT_OUT_NOTE}",
        *[f"The main path is abridged from {len(routes.main):,} papers. {whole}"] * (main != routes.main),
        *[f"These are the most cited of the {len(branches):,} papers that key routes add. {whole}"]
        * (roles["key route"] != branches),
        *years_notes(years, "Only papers{} count."),
        *["A cited-only work has no references here, so it can only begin a chain."]
        * bool(counts["cited_only"]),
        *gaps.references(counts),
        *gaps.authors(counts, "so their self-citations cannot be told from others"),
    ]
    shown = ("year", "role", "step", "title", "first_author", "citations", "path_share")
    marked = ("cited_only",) * any(row["cited_only"] for row in rows)
    return Table(f"History of {scope.field or 'the whole corpus'}", rows, notes, shown + marked)


def _keep(scope: Scope, main: Ints) -> None:
    """Stores the main path for Browser's guide, unless another command is writing."""
    with suppress(BusyError), scope.workspace.writing(wait=False):
        browser.keep_main_path(scope.graph, scope.field, scope.texts_of(PAPER, scope.nodes[main], "key"))


def _described(scope: Scope, papers: Ints) -> list[dict[str, object]]:
    rows = scope.reader.values(
        PAPER, ["id", "source", "year", "title", "doi", "byline"], scope.nodes[papers]
    ).to_pylist()
    signed = papers[np.isin(papers, scope.authorship.paper)]
    first = scope.author_nodes[scope.authorship.author[np.searchsorted(scope.authorship.paper, signed)]]
    nodes, places = np.unique(first, return_inverse=True)
    names = scope.texts_of(AUTHOR, nodes, "name")
    by_paper = {paper: names[place] for paper, place in zip(signed.tolist(), places.tolist(), strict=True)}
    for paper, row in zip(papers.tolist(), rows, strict=True):
        # A cited-only work has no links to authors, so it gives those that it is cited with.
        printed = next(iter(names_in(row.pop("byline"))), None)
        row |= {"first_author": by_paper.get(paper, printed), "cited_only": bool(scope.cited_only[paper])}
    return rows
