"""The organizations that write with one, and those that are near it and have not yet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from fieldrank import lookup
from fieldrank.answers.columns import Columns, as_rows
from fieldrank.answers.counting import LEFT_OUT_NOTE, of_years, papers_that_count
from fieldrank.answers.eligible import of_country
from fieldrank.errors import RequestError
from fieldrank.graphdb.export import positions
from fieldrank.graphdb.schema import AFFILIATED_WITH, AUTHOR, ORGANIZATION
from fieldrank.loading.opening import loaded
from fieldrank.models.corpus import UNKNOWN_YEAR, Floats, Ints, Mask
from fieldrank.ranking import census, gaps, topics
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.workspace import Workspace

FEW_PAPERS = 5
"""An organization with this many papers keeps half its closeness, since so few say little of its subjects."""


@dataclass(frozen=True)
class _Setting:
    scope: Scope
    place: int
    """That of the chosen organization, among the scope's."""
    counted: Mask
    """The papers."""
    eligible: Mask
    """The other organizations."""

    @cached_property
    def named(self) -> sparse.csr_array:
        """A row for each organization, with 1 for each paper that names it."""
        return self.scope.credit("organizations", "full").shares

    @cached_property
    def ours(self) -> Mask:
        return self.named[[self.place]].toarray()[0] > 0

    def count(self, of_papers: Mask | Ints) -> Ints:
        """For each organization, the sum over its papers."""
        return (self.named @ of_papers).astype(int)


def partners(
    workspace: Workspace,
    organization: str,
    field: str | None = None,
    years: tuple[int, int] | None = None,
    limit: int | None = 10,
    country: str | None = None,
    topic: str | int | None = None,
) -> list[Table]:
    """Two tables: those that write with it, and those that could."""
    found = lookup.find(loaded(workspace), "organization", organization)
    with Scope(workspace, field) as scope:
        return of_scope(scope, found, years, limit, country, topic)


def of_scope(
    scope: Scope,
    found: lookup.Found,
    years: tuple[int, int] | None = None,
    limit: int | None = 10,
    country: str | None = None,
    topic: str | int | None = None,
) -> list[Table]:
    nodes, counted = scope.organization_nodes, papers_that_count(scope, years, "count")
    eligible, where = nodes != found.node, f" in {scope.field}" if scope.field else ""
    if eligible.all():
        raise RequestError(f"{found.name} has no paper in {scope.field or 'the corpus'}.")
    place = int(eligible.argmin())
    if country:
        code, own = of_country(scope.graph, country)
        eligible, where = eligible & np.isin(nodes, list(own)), f" in {code}{where}"
    if topic is not None:
        subject, papers = topics.papers_of(scope.workspace, topic, scope.field)
        counted, where = counted & np.isin(scope.nodes, papers), f"{where}, on {subject.label}"
    setting = _Setting(scope, place, counted, eligible)
    counts = census.of_papers(scope) | census.of_bylines(scope)
    notes = [
        f"{found.name} has {np.count_nonzero(setting.ours & counted):,} papers{of_years(years)} that count "
        f"here. Each counts in full for every organization that it names. {LEFT_OUT_NOTE}",
        *gaps.affiliations(counts),
    ]
    present, possible = _present(setting, limit), _possible(setting, found, limit)
    present.title, present.notes = f"Partners of {found.name}{where}", present.notes + notes
    possible.title = f"Possible partners of {found.name}{where}"
    possible.notes += notes + gaps.references(counts)
    return [present, possible]


def _present(setting: _Setting, limit: int | None) -> Table:
    scope, ours = setting.scope, setting.ours & setting.counted
    joint = setting.count(ours)
    first = _leaders(joint * setting.eligible, limit)
    entries, places = scope.affiliations
    papers, our_entries = scope.authorship.paper[entries], entries[places == setting.place]
    by_others = ours[papers] & ~np.isin(entries, our_entries)
    apart = sparse.csr_array(
        (np.ones(by_others.sum()), (places[by_others], papers[by_others])), setting.named.shape
    )
    shared = sparse.csr_array(setting.named[first] * ours)
    shared.eliminate_zeros()
    years = [scope.years[own] for own in np.split(shared.indices, shared.indptr[1:])[:-1]]
    dated = [own[own != UNKNOWN_YEAR].tolist() for own in years]
    our_people = sparse.csr_array(
        (
            np.ones(len(our_entries)),
            (scope.authorship.paper[our_entries], scope.authorship.author[our_entries]),
        ),
        (len(scope.nodes), scope.authorship.authors),
    )
    columns: Columns = {
        "joint_papers": joint[first].tolist(),
        "share": (joint[first] / ours.sum()).tolist(),
        "by_shared_staff": (joint - np.diff(apart.indptr))[first].tolist(),
        "first_year": [min(own, default=None) for own in dated],
        "last_year": [max(own, default=None) for own in dated],
        "through": _most_named(scope, shared @ our_people),
    }
    note = (
        "A joint paper names both. share is the part of its papers that are joint with this partner. "
        "by_shared_staff counts those on which only its own people name the partner, as a second "
        "affiliation. through is its author with the most joint papers."
    )
    return _table(scope, first, columns, note)


def _possible(setting: _Setting, found: lookup.Found, limit: int | None) -> Table:
    scope, corpus, ours = setting.scope, setting.scope.crediting_corpus, setting.ours
    is_new = setting.eligible & ~np.isin(scope.organization_nodes, _ever_with(scope, found))

    def citations(kept: Mask, ends: Ints) -> Ints:
        at = np.flatnonzero(kept)
        at = at[
            setting.counted[corpus.citing[at]] & scope.listed[corpus.cited[at]] & ~corpus.self_citations[at]
        ]
        return setting.count(np.bincount(ends[at], minlength=corpus.papers))

    split = topics.current(scope.workspace, scope.field)
    papers = np.flatnonzero(setting.counted)
    by_topic = setting.named @ sparse.csr_array(
        (np.ones(len(papers)), (papers, split.of(scope.nodes)[papers])), (corpus.papers, len(split.topics))
    )
    own = by_topic[[setting.place]].toarray()[0]
    signs = {
        "cites_it": citations(ours[corpus.cited], corpus.citing),
        "cited_by_it": citations(ours[corpus.citing], corpus.cited),
        "closeness": _closeness(by_topic, own),
    }
    fit = np.mean([is_new * each / (each[is_new].max(initial=0) or 1) for each in signs.values()], axis=0)
    first = _leaders(fit, limit)
    common = np.minimum(by_topic[first].toarray(), own)
    columns: Columns = {
        "fit": fit[first].tolist(),
        **{name: values[first].tolist() for name, values in signs.items()},
        "papers": setting.count(setting.counted)[first].tolist(),
        "common_topic": [split.topics[each.argmax()].label if each.any() else None for each in common],
    }
    note = (
        "These share no paper with it in the whole corpus, in any year. cites_it and cited_by_it count the "
        "citations that the counted papers make, without self-citations. closeness, from 0 to 1, says how "
        "alike the two spread their papers over the topics, and is less for an organization with few papers. "
        "fit is the mean of the three, each as a part of the highest."
    )
    return _table(scope, first, columns, note)


def _ever_with(scope: Scope, found: lookup.Found) -> Ints:
    """The organizations that any paper of the whole corpus names together with this one."""
    papers, named = (column.to_numpy() for column in scope.reader.read(AFFILIATED_WITH).columns)
    return np.flatnonzero(np.bincount(named[positions(papers, papers[named == found.node]) >= 0]))


def _closeness(by_topic: sparse.csr_array, own: Floats) -> Floats:
    """The cosine of each row with `own`, times n / (n + 5) for a row of n papers."""
    lengths, papers = np.sqrt(by_topic.power(2).sum(axis=1) * (own @ own)), by_topic.sum(axis=1)
    return (by_topic @ own) / lengths.clip(1) * papers / (papers + FEW_PAPERS)


def _leaders(values: Floats | Ints, limit: int | None) -> Ints:
    """Organizations stand in the order of their ids, which settles ties."""
    return np.argsort(-values, kind="stable")[: np.count_nonzero(values)][:limit]


def _most_named(scope: Scope, by_author: sparse.csr_array) -> list[str]:
    """For each row, the name of the author with the highest count, and of several the first by name."""
    counts = by_author.tocoo()
    best = counts.data == np.maximum.reduceat(by_author.data, by_author.indptr[:-1])[counts.row]
    names = scope.texts_of(AUTHOR, scope.author_nodes[counts.col[best]], "name")
    first = dict(sorted(zip(counts.row[best].tolist(), names, strict=True), reverse=True))
    return [first[row] for row in range(by_author.shape[0])]


def _table(scope: Scope, first: Ints, columns: Columns, note: str) -> Table:
    names = ["id", "name", "country", "kind"]
    described = scope.reader.values(ORGANIZATION, names, scope.organization_nodes[first]).to_pydict()
    columns = {"rank": list(range(1, len(first) + 1))} | described | columns
    shown = tuple(name for name, cells in columns.items() if name not in ("id", "kind") and any(cells))
    return Table("", as_rows(columns), [note], shown)
