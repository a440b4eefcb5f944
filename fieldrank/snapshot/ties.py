"""The ties between authors, by which `influence` discounts a ring's citations.

Overlaps are counted in the partition of the cited author, and joined in one that is chosen by the pair.
"""

from functools import partial

import numpy as np
import pyarrow as pa
from scipy import sparse

from fieldrank.models.corpus import Authorship, Corpus, Ints
from fieldrank.models.ties import LARGEST_TEAM, Activity, Ties, overlaps, strong_ties
from fieldrank.snapshot.kernels import distinct
from fieldrank.snapshot.partitioned import Partitioned, Side, along
from fieldrank.snapshot.store import Store, array_of, lists_of, numbers_of, rows_of

_PARTS = 2
"""Each citation brings a whole team, so a task takes only this part of a partition's usual number at once."""


def find_ties(links: Partitioned, citations: int) -> None:
    """Makes `ties`, with a list for each author. The links are those that give credit."""
    cluster, store, ones = links.cluster, links.cluster.store, links.records * 1.0
    made = (links.made - along(cluster, Side("self-references").sums, ones)) * links.giving
    received = links.received(ones) - links.received_from_own(ones)
    active = cluster.keep(links.authors.T @ np.column_stack([ones, made, received]))
    giving = cluster.keep(links.giving)
    cluster.map(partial(_list_teams, store, active.name, giving.name))
    at_once = max(citations // (_PARTS * store.partitions), 100_000)
    strong = partial(_keep_strong, store, active.name, int(received.sum()))
    cluster.shuffle(partial(_overlaps, store, at_once), strong)
    cluster.shuffle(partial(_by_second, store), partial(_list_ties, store))


def _list_teams(store: Store, active: str, giving: str, partition: int) -> None:
    """For each work, the authors and the citers that can be part of an overlap."""
    size = store.size("works", partition)
    rows, authors = (store.column("works-authors", name, partition) for name in ("row", "other"))
    has_several = store.take(partial(store.values, active), authors)[:, 0] > 1
    chosen = has_several & (np.bincount(rows)[rows] <= LARGEST_TEAM)
    teams = lists_of(rows[chosen], size, team=authors[chosen])
    cited, citers = (store.column("citers", name, partition) for name in ("row", "other"))
    counts = store.take(partial(store.values, giving), citers) & (
        store.column("weighed", "is_own", partition) == 0
    )
    counts &= np.bincount(rows[chosen], minlength=size)[cited] > 0
    store.write(
        "teams",
        partition,
        teams.append_column("citers", lists_of(cited[counts], size, all=citers[counts])[0]),
    )
    store.write_values("citer-counts", lambda _: np.bincount(cited[counts], minlength=size), partition)


def _overlaps(store: Store, at_once: int, partition: int) -> tuple[pa.Table, Ints]:
    rows, works = (store.column("authors-works", name, partition) for name in ("row", "other"))
    citations = store.take(partial(store.values, "citer-counts"), works)
    chosen = (citations > 0) & (np.bincount(rows, citations > 0)[rows] > 1)
    rows, works = rows[chosen], works[chosen]
    parts = (np.cumsum(np.bincount(rows, citations[chosen])) // at_once)[rows]
    found = [
        _overlaps_of(store, numbers_of(partition, rows[parts == part]), works[parts == part])
        for part in np.unique(parts)
    ]
    citer, cited, overlap = np.concatenate([np.zeros((3, 0), np.int64), *found], axis=1)
    return pa.table({"citer": citer, "cited": cited, "overlap": overlap.astype(np.int32)}), (
        citer + cited
    ) % store.partitions


def _overlaps_of(store: Store, authors: Ints, works: Ints) -> Ints:
    """For some authors' works. The measure is symmetric, so those stand in for the citing ones."""
    (authors, own), (works, own_papers) = distinct(authors), distinct(works)
    counts, citers = store.take_lists("teams", "citers", works)
    citers, far = distinct(citers)
    sizes, people = store.take_lists("teams", "team", citers)
    people, members = distinct(people)
    papers = np.arange(len(works) + len(citers), dtype=np.int32)
    authorship = Authorship(
        np.append(own_papers, np.repeat(papers[len(works) :], sizes)),
        np.append(own, members + len(authors)),
        len(authors) + len(people),
    )
    near, none = np.repeat(papers[: len(works)], counts), np.zeros(len(far), bool)
    corpus = Corpus(papers, papers, papers, authorship, near, far + len(works), none, none)
    found = overlaps(corpus, np.arange(authorship.authors) < len(authors)).tocoo()
    return np.array([people[found.col - len(authors)], authors[found.row], found.data])


def _keep_strong(store: Store, active: str, citations: int, partition: int, pairs: pa.Table) -> None:
    authors, ends = distinct(np.append(array_of(pairs["citer"]), array_of(pairs["cited"])))
    overlap = sparse.csr_array((array_of(pairs["overlap"]), tuple(np.split(ends, 2))), (len(authors),) * 2)
    tied = strong_ties(overlap, Activity(*store.take(partial(store.values, active), authors).T), citations)
    strong = {"first": authors[tied.first], "second": authors[tied.second], "strength": tied.strengths}
    store.write("strong", partition, pa.table(strong))


def _by_second(store: Store, partition: int) -> tuple[pa.Table, Ints]:
    return store.read("strong", partition), store.column("strong", "second", partition) >> 32


def _list_ties(store: Store, partition: int, strong: pa.Table) -> None:
    values = {name: array_of(strong[name]) for name in ("first", "strength")}
    store.write(
        "ties",
        partition,
        lists_of(rows_of(array_of(strong["second"])), store.size("authors", partition), **values),
    )


def ties_in(store: Store, partition: int, corpus: Corpus) -> Ties:
    """Those between a neighbourhood's cited authors and any of its authors."""
    people, authorship = store.column("neighbouring-authors", "author", partition), corpus.authorship
    is_cited = np.zeros(len(people), bool)
    is_cited[authorship.author[(corpus.received() > 0)[authorship.paper]]] = True
    counts, others = store.take_lists("ties", "first", people[is_cited])
    strengths = store.take_lists("ties", "strength", people[is_cited])[1]
    first, second = (
        np.searchsorted(people, others).clip(0, len(people) - 1),
        np.repeat(np.flatnonzero(is_cited), counts),
    )
    is_here = people[first] == others
    first, second, strengths = first[is_here], second[is_here], strengths[is_here]
    once = ~is_cited[first]
    return Ties(
        np.append(first, second[once]), np.append(second, first[once]), np.append(strengths, strengths[once])
    )
