"""Records to numbered works, and their references to citations.

A table of links has a `row` of its own partition and the number of the `other` end, and is ordered by the
other end's partition.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fieldrank.etl.records import UNLISTED_TYPES
from fieldrank.models.corpus import UNKNOWN_YEAR, Ints
from fieldrank.snapshot.cluster import Cluster
from fieldrank.snapshot.reading import DELETED, keys_of
from fieldrank.snapshot.store import Store, array_of, numbers_of, rows_of, stable_order, whole

_GROUPS_AT_ONCE = 3
_READ = ["id", "sequence", "title", "doi", "year", "type", "retracted", "fos", "venue", "venue_id"]


def number_works(cluster: Cluster, files: Sequence[tuple[Path, int]], bounds: Ints, with_words: bool) -> int:
    """Makes `works`, with the latest record of each work that is not deleted. Returns how many there are.

    Each of the files, oldest first, comes with its number of row groups.
    """
    pieces = [
        (path, place, range(first, min(first + _GROUPS_AT_ONCE, groups)))
        for place, (path, groups) in enumerate(files)
        for first in range(0, groups, _GROUPS_AT_ONCE)
    ]
    split = partial(_by_key, bounds, with_words)
    return sum(cluster.shuffle(split, partial(_keep_latest, cluster.store), pieces))


def _by_key(bounds: Ints, with_words: bool, piece: tuple[Path, int, range]) -> tuple[pa.Table, Ints]:
    path, place, groups = piece
    with pq.ParquetFile(path) as file:
        names = [*_READ, "references", "authors", *["abstract"] * with_words]
        records = file.read_row_groups(groups, names, use_threads=False).combine_chunks()
    keys, sequence = keys_of(records["id"]), array_of(records["sequence"])
    references, is_research = (
        whole(records["references"]),
        ~array_of(pc.is_in(records["type"], pa.array(UNLISTED_TYPES))),
    )
    topics = pc.list_slice(records["fos"], 0, 1, return_fixed_size_list=True)
    columns = {name: records[name] for name in ("id", "title", "doi", "authors", *["abstract"] * with_words)}
    columns |= {
        "key": keys,
        "record": np.where(sequence == DELETED, DELETED, numbers_of(place, sequence)),
        "year": records["year"].fill_null(UNKNOWN_YEAR),
        "listed": is_research & ~array_of(records["retracted"].fill_null(False)),
        "topic": pc.list_element(topics, 0),
        "venue": pc.coalesce(records["venue_id"], records["venue"]),
        "references": pa.ListArray.from_arrays(references.offsets, keys_of(references.values)),
    }
    return pa.table(columns), np.searchsorted(bounds, keys, "right")


def _keep_latest(store: Store, partition: int, records: pa.Table) -> int:
    keys, is_deletion = array_of(records["key"]), array_of(records["record"]) == DELETED
    order = np.argsort(keys, kind="stable")
    latest = order[np.diff(keys[order], append=-2) != 0]
    works = records.take(latest[~np.isin(keys[latest], keys[is_deletion])])
    store.write(
        "works", partition, works.append_column("reference_count", pc.list_value_length(works["references"]))
    )
    return len(works)


def link_citations(cluster: Cluster, bounds: Ints) -> int:
    """Makes the links `references` and `citers`. Returns how many citations there are."""
    store = cluster.store
    return sum(cluster.shuffle(partial(_look_up, store, bounds), partial(keep_links, store, "citers")))


def _look_up(store: Store, bounds: Ints, partition: int) -> tuple[pa.Table, Ints]:
    references = whole(store.read("works", partition)["references"])
    wanted = array_of(references.flatten())
    order = np.argsort(wanted)
    citing, cited = array_of(pc.list_parent_indices(references))[order], np.full(len(order), -1, np.int64)
    starts = np.searchsorted(wanted := wanted[order], bounds)
    for other, (keys, found) in enumerate(
        zip(np.split(wanted, starts), np.split(cited, starts), strict=True)
    ):
        if len(known := store.column("works", "key", other)):
            rows = np.searchsorted(known, keys).clip(0, len(known) - 1)
            found[:] = np.where(known[rows] == keys, numbers_of(other, rows), -1)
    citing, cited = citing[cited >= 0], cited[cited >= 0]
    store.write("references", partition, pa.table({"row": citing.astype(np.int32), "other": cited}))
    # In the order of a `Corpus`: by the citing work, and then by the cited one.
    by_citing = stable_order(citing)
    return reversed_links(partition, citing[by_citing], cited[by_citing])


def reversed_links(partition: int, rows: Ints, others: Ints, **columns: pa.Array) -> tuple[pa.Table, Ints]:
    """The links as their other ends see them, and the partitions of those."""
    return pa.table({"row": rows_of(others), "other": numbers_of(partition, rows), **columns}), others >> 32


def keep_links(store: Store, name: str, partition: int, links: pa.Table) -> int:
    store.write(name, partition, links)
    return len(links)
