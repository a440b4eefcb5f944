"""Whether an author's citations come from a small circle, beside what is usual for authors like them."""

import numpy as np

from fieldrank import lookup
from fieldrank.answers.citation_groups import groups
from fieldrank.answers.citers import (
    MEASURES_NOTE,
    NO_VERDICT_NOTE,
    PERCENTILE_NOTE,
    citers_of,
)
from fieldrank.answers.columns import cell
from fieldrank.answers.counting import (
    CITING_YEARS_NOTE,
    LEFT_OUT_NOTE,
    has_no_paper,
    papers_that_count,
    years_notes,
)
from fieldrank.errors import RequestError
from fieldrank.graphdb.export import positions
from fieldrank.graphdb.schema import AUTHOR
from fieldrank.loading.opening import loaded
from fieldrank.models.citers import MEASURES, Citers, Standing
from fieldrank.models.cohorts import FEWEST_PEERS
from fieldrank.ranking import census, gaps
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.wording import option_name
from fieldrank.workspace import Workspace


def circles(
    workspace: Workspace,
    author: str | None = None,
    field: str | None = None,
    years: tuple[int, int] | None = None,
    limit: int | None = 10,
    group: int | None = None,
) -> dict[str, Table]:
    """An author's `shares` and `citers`, a group's `members` and `citations`, or else the `groups`."""
    if author is None:
        return groups(workspace, field, years, limit, group)
    if group is not None:
        raise RequestError(f"Give an author or {option_name('group')}, and not both.")
    return _of_author(workspace, author, field, years, limit)


def _of_author(
    workspace: Workspace, name: str, field: str | None, years: tuple[int, int] | None, limit: int | None
) -> dict[str, Table]:
    found = lookup.find(loaded(workspace), "author", name)
    with Scope(workspace, field) as scope:
        citers = citers_of(scope, papers_that_count(scope, years, "count"))
        [author] = positions(np.array([found.node]), scope.author_nodes).tolist()
        if author < 0 or not citers.papers[author]:
            raise RequestError(has_no_paper(found.name, scope))
        standing, leading = citers.standing(author), citers.leading(author, limit)
        nodes = scope.author_nodes[[each.author for each in leading]]
        people = scope.reader.values(AUTHOR, ["id", "name"], nodes).to_pylist()
        counts = census.of_papers(scope) | census.of_bylines(scope)
    circle = standing.circle
    rows = [
        {
            "measure": measure,
            "citations": int(circle.counts[at]) if circle.totals[at] else None,
            "share": cell(circle.shares[at]),
            "peers_median": cell(standing.medians[at]),
            "percentile": cell(standing.percentiles[at].round()),
        }
        for at, measure in enumerate(MEASURES)
    ]
    notes = [
        MEASURES_NOTE,
        PERCENTILE_NOTE + _peers_in_words(citers, standing),
        NO_VERDICT_NOTE,
        f"{LEFT_OUT_NOTE} So are the citations that they make.",
        *years_notes(years, CITING_YEARS_NOTE),
        *gaps.authors(counts, "so nobody is known behind their citations"),
        *gaps.affiliations(counts),
    ]
    title = (
        f"The {circle.totals[0]:,} citations of {found.name} in {scope.field or 'the whole corpus'} "
        f"({citers.papers[author]:,} papers)"
    )
    most = [
        person | {"citations": each.citations, "coauthor": each.is_coauthor, "cited_back": each.cited_back}
        for person, each in zip(people, leading, strict=True)
    ]
    note = "A paper's citation counts in full for each of its authors. cited_back counts those the other way."
    shown = ("name", "citations", "coauthor", "cited_back")
    return {
        "shares": Table(title, rows, notes),
        "citers": Table(f"Who cites {found.name} most", most, [note], shown),
    }


def _peers_in_words(citers: Citers, standing: Standing) -> str:
    if len(standing.peers) < FEWEST_PEERS:
        return ""
    papers, starts = citers.papers[standing.peers], citers.first_years[standing.peers]
    started = f", the first in {starts.min()} to {starts.max()}" * bool(starts.max() < 9999)
    return f" Here they are {len(papers)} authors of {papers.min():,} to {papers.max():,} papers{started}."
