"""The Parquet tables of a ranked snapshot."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fieldrank.files import replacing
from fieldrank.models.cohorts import CITING_YEARS, percentiles, settled
from fieldrank.models.corpus import UNKNOWN_YEAR, Ints
from fieldrank.ranking.methods import WORLDWIDE_METHODS
from fieldrank.snapshot.cluster import Cluster
from fieldrank.snapshot.partitioned import Side
from fieldrank.snapshot.sharing import NO_TEXT, hashes
from fieldrank.snapshot.store import Store, array_of, numbers_of, rows_of, whole
from fieldrank.snapshot.world import World

_PERCENTILES = [f"{name}_topic_percentile" for name in WORLDWIDE_METHODS]
_REPEATING = ["year", "topic", "organization", "country", *_PERCENTILES]


def write_works(cluster: Cluster, world: World, present: int) -> None:
    """With each score's percentile among the works of one topic and year."""
    store = cluster.store
    cluster.shuffle(partial(_by_peers, store, present), partial(_keep_percentiles, store))
    cluster.shuffle(partial(_by_work, store), partial(_write_works, store, world))


def _scores(store: Store, partition: int) -> dict[str, np.ndarray]:
    return {name: settled(store.values(name, partition)) for name in WORLDWIDE_METHODS}


def _by_peers(store: Store, present: int, partition: int) -> tuple[pa.Table, Ints]:
    topics, years = hashes(whole(store.read("works", partition)["topic"])), store.values("years", partition)
    rows = np.flatnonzero((topics != NO_TEXT) & (years != UNKNOWN_YEAR) & (years <= present - CITING_YEARS))
    peers = (topics[rows] >> 12 << 12) + years[rows]
    scores = {name: values[rows] for name, values in _scores(store, partition).items()}
    return pa.table({"work": numbers_of(partition, rows), "peers": peers, **scores}), peers % store.partitions


def _keep_percentiles(store: Store, partition: int, works: pa.Table) -> None:
    peers = array_of(works["peers"])
    found = [percentiles(array_of(works[name]), peers).round(1) for name in WORLDWIDE_METHODS]
    store.write("percentiles", partition, pa.table([works["work"], *found], ["work", *_PERCENTILES]))


def _by_work(store: Store, partition: int) -> tuple[pa.Table, Ints]:
    return store.read("percentiles", partition), store.column("percentiles", "work", partition) >> 32


def _write_works(store: Store, world: World, partition: int, placed: pa.Table) -> None:
    works = store.read("works", partition)
    columns = {
        name: works[name] for name in ("id", "key", "title", "year", "doi", "topic", "listed", "record")
    }
    columns["year"] = pa.array(years := array_of(works["year"]), mask=years == UNKNOWN_YEAR)
    columns |= _scores(store, partition)
    for name in _PERCENTILES:
        values = np.full(len(works), np.nan)
        values[rows_of(array_of(placed["work"]))] = array_of(placed[name])
        columns[name] = pa.array(values, mask=np.isnan(values))
    _write(world, "works", partition, pa.table(columns))

    credit = np.column_stack([np.ones(len(works)), *_scores(store, partition).values()])
    store.write_values("credit", lambda _: credit * array_of(works["listed"])[:, None], partition)


def write_others(cluster: Cluster, world: World) -> None:
    """The citations, and the credit of authors and organizations. It follows `write_works`."""
    cluster.map(partial(_write_others, cluster.store, world))


def _write_others(store: Store, world: World, partition: int) -> None:
    keys = partial(store.column, "works", "key")
    citations = {
        "citing": store.take(keys, store.column("citers", "other", partition)),
        "cited": keys(partition)[store.column("citers", "row", partition)],
        "self_citation": store.column("weighed", "is_own", partition).view(bool),
    }
    _write(world, "citations", partition, pa.table(citations))
    for kind in ("authors", "organizations"):
        table, links = store.read(kind, partition), store.read(f"{kind}-works", partition)
        # An organization has a link for each of a work's authors who names it.
        pairs = links.group_by(["row", "other"], use_threads=False).aggregate([("share", "sum")])
        table = table.append_column("works", [np.bincount(array_of(pairs["row"]), minlength=len(table))])
        sums = Side(f"{kind}-works", kind, (f"{kind}-works", "share")).sums(store, "credit", partition)
        for name, credit in zip(("fractional_works", *WORLDWIDE_METHODS), sums.T, strict=True):
            table = table.append_column(name, [settled(credit)])
        _write(world, kind, partition, table)
    pairs = pairs.sort_by("other")
    affiliations = {
        "organization": table["id"].take(pairs["row"]),
        "work": store.take(keys, array_of(pairs["other"])),
        "share": pairs["share_sum"],
    }
    _write(world, "affiliations", partition, pa.table(affiliations))


def _write(world: World, name: str, partition: int, table: pa.Table) -> None:
    with replacing(world.part(name, partition)) as path:
        pq.write_table(table, path, compression="lz4", use_dictionary=_REPEATING)
