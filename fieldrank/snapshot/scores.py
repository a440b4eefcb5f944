"""The seven methods on a snapshot's links. The formulas are those of `models`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from fieldrank.models import cohorts
from fieldrank.models.attrank import attrank
from fieldrank.models.columns import Values, each
from fieldrank.models.corpus import UNKNOWN_YEAR, Corpus, Floats, Ints, Mask
from fieldrank.models.influence import benchmark, citation_weights, peer_ages, vouched
from fieldrank.models.links import independence
from fieldrank.models.phocus.propagation import settled_factors
from fieldrank.models.rescaled_pagerank import rescaled_pagerank
from fieldrank.snapshot.cluster import Cluster
from fieldrank.snapshot.kernels import distinct
from fieldrank.snapshot.partitioned import Partitioned
from fieldrank.snapshot.store import Store, array_of, numbers_of, rows_of
from fieldrank.snapshot.ties import ties_in


def trusted_years(cluster: Cluster) -> Values:
    """A year that is doubtful is unknown. Only the citations that contradict one are brought together."""
    store = cluster.store
    years: Values = cluster.keep(cluster.column(store.column, "works", "year"))
    links, dated = Partitioned(cluster, years, has_words=False), years != UNKNOWN_YEAR
    evidence = [
        cluster.keep(each)
        for each in (cohorts.placeholders(years), links.received(dated), links.references @ dated)
    ]
    works, ends = distinct(
        np.concatenate(cluster.map(partial(_contradictions, store, years.name)), axis=1).ravel()
    )
    known = (store.take(partial(store.values, each.name), works) for each in evidence)
    blamed = works[cohorts.blamed_papers(*ends.reshape(2, -1), *known)]
    store.write("blamed", 0, pa.table({"work": blamed}))
    return np.where(evidence[0] | cluster.column(partial(_is_blamed, store)), UNKNOWN_YEAR, years)


def _contradictions(store: Store, years: str, partition: int) -> Ints:
    cited, citing = (
        numbers_of(partition, store.column("citers", "row", partition)),
        store.column("citers", "other", partition),
    )
    works, ends = distinct(np.append(citing, cited))
    found = cohorts.contradictions(store.take(partial(store.values, years), works), *ends.reshape(2, -1))
    return np.array([citing[found], cited[found]])


def _is_blamed(store: Store, partition: int) -> Mask:
    blamed, found = store.column("blamed", "work", 0), np.zeros(store.size("works", partition), bool)
    found[rows_of(blamed[blamed >> 32 == partition])] = True
    return found


def _citations(links: Partitioned, seed: int) -> Values:
    return links.received(links.records).astype(np.int64)


def _pagerank(links: Partitioned, seed: int) -> Values:
    from fieldrank.graphdb.centralities import DAMPING

    [visits] = links.walks([links.records * 1.0], DAMPING)
    return visits / visits.sum()


def _influence(links: Partitioned, seed: int) -> Values:
    links = links.crediting()
    cluster, age = links.cluster, links.cluster.keep(cohorts.ages(links))
    totals = cluster.keep(links.on_neighbourhoods(partial(_totals, cluster.store), age, vouched(links)))
    sizes = np.bincount(age)
    peers = {cohort: peer_ages(sizes, cohort) for cohort in np.flatnonzero(sizes).tolist()}
    found = np.zeros(len(sizes))
    for some in cluster.shuffle(
        partial(_by_cohort, cluster.store, totals.name, age.name, peers), _benchmarks
    ):
        found[list(some)] = list(some.values())
    return totals / each(np.take, found, age)


def _totals(store: Store, partition: int, corpus: Corpus, age: Ints, is_vouched: Mask) -> Floats:
    return corpus.received(citation_weights(corpus, age, is_vouched, ties_in(store, partition, corpus)))


def _by_cohort(
    store: Store, totals: str, ages: str, peers: dict[int, tuple[int, int]], partition: int
) -> tuple[pa.Table, Ints]:
    """Each work's total, for every cohort whose benchmark it sets."""
    age = store.values(ages, partition)
    rows = [np.flatnonzero((first <= age) & (age <= last)) for first, last in peers.values()]
    served = np.repeat(list(peers), list(map(len, rows)))
    return pa.table(
        {"cohort": served, "total": store.values(totals, partition)[np.concatenate(rows)]}
    ), served % store.partitions


def _benchmarks(partition: int, peers: pa.Table) -> dict[int, float]:
    served, totals = array_of(peers["cohort"]), array_of(peers["total"])
    return {cohort: benchmark(totals[served == cohort]) for cohort in np.unique(served).tolist()}


def _momentum(links: Partitioned, seed: int) -> tuple[Values, list[str]]:
    from fieldrank.models.momentum import forecast

    links = links.crediting()
    links.on_neighbourhoods(
        partial(_keep_independence, links.cluster.store), cohorts.ages(links), links.giving
    )
    found = forecast(links, seed)
    return found.scores, found.notes


def _keep_independence(store: Store, partition: int, corpus: Corpus, age: Ints, giving: Mask) -> Any:
    counts = giving[store.column("weighed", "citing", partition)]
    weights = np.zeros(len(counts), np.float32)
    weights[counts] = independence(corpus, age)
    store.write("independence", partition, pa.table({"weight": weights}))
    return age


SCORERS: dict[str, Callable[[Partitioned, int], Any]] = {
    "citations": _citations,
    "pagerank": _pagerank,
    "rescaled_pagerank": lambda links, seed: rescaled_pagerank(links),
    "attrank": lambda links, seed: attrank(links),
    "phocus": lambda links, seed: settled_factors(links),
    "influence": _influence,
    "momentum": _momentum,
}
"""Each gives its scores, or those and notes."""
