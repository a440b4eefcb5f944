"""A partition's works with all their citers, as a `Corpus` on which the formulas run as they are.

It holds everyone's authors, and only the citations to the partition's own works.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from fieldrank.models.corpus import Authorship, Corpus, Ints
from fieldrank.models.phocus.metadata import UNKNOWN, Bylines, metadata_factors
from fieldrank.snapshot.cluster import Cluster
from fieldrank.snapshot.kernels import distinct
from fieldrank.snapshot.linking import keep_links, reversed_links
from fieldrank.snapshot.store import Store, array_of, lists_of, numbers_of


class Neighbourhood(NamedTuple):
    corpus: Corpus
    """It has no years, venues or reference counts."""
    works: Ints
    """The number of each of its papers."""
    own: slice
    """Which of those are the partition's."""


def weigh_citations(cluster: Cluster) -> None:
    """Gives `citers` their local factors, and makes `self-references`: the links that are self-citations."""
    store = cluster.store
    cluster.map(partial(_list_bylines, store))
    cluster.shuffle(partial(_weigh, store), partial(keep_links, store, "self-references"))


def _list_bylines(store: Store, partition: int) -> None:
    rows, authors = (store.column("works-authors", name, partition) for name in ("row", "other"))
    store.write("bylines", partition, lists_of(rows, store.size("works", partition), authors=authors))


def _weigh(store: Store, partition: int) -> tuple[pa.Table, Ints]:
    rows, citers = (store.column("citers", name, partition) for name in ("row", "other"))
    size = store.size("works", partition)
    works, places = distinct(np.append(citers, numbers_of(partition, np.arange(size))))
    citing, cited = places[: len(citers)], places[len(citers) :][rows]
    lengths, authors = store.take_lists("bylines", "authors", works)
    starts, (people, authors) = np.append(0, np.cumsum(lengths)), distinct(authors)
    unnamed = np.full(len(authors), UNKNOWN, np.int32)
    factors, is_own = metadata_factors(Bylines(starts, authors, unnamed, unnamed), citing, cited)

    weighed = {"citing": citing, "cited": cited, "factor": factors, "is_own": is_own.view(np.uint8)}
    store.write("weighed", partition, pa.table(weighed))
    store.write(
        "neighbours",
        partition,
        pa.table({"work": works, "authors": pa.ListArray.from_arrays(starts, authors)}),
    )
    store.write("neighbouring-authors", partition, pa.table({"author": people}))
    return reversed_links(partition, rows[is_own], citers[is_own])


def neighbourhood(store: Store, partition: int) -> Neighbourhood:
    works, bylines = (
        store.column("neighbours", "work", partition),
        store.read("neighbours", partition)["authors"],
    )
    bylines, people = bylines.combine_chunks(), store.size("neighbouring-authors", partition)
    papers = np.repeat(np.arange(len(works), dtype=np.int32), np.diff(array_of(bylines.offsets)))
    citing, cited, factors, is_own = (
        store.column("weighed", name, partition) for name in ("citing", "cited", "factor", "is_own")
    )
    unknown = np.zeros(len(works), np.int32)
    authorship = Authorship(papers, array_of(bylines.flatten()), people)
    corpus = Corpus(unknown, unknown, unknown, authorship, citing, cited, factors, is_own.view(bool))
    return Neighbourhood(corpus, works, dict(store.runs(works))[partition])
