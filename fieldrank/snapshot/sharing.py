"""What works share: authors, organizations, venues and words. Each is numbered in partitions of its own.

For each kind this makes the table `KIND` of their ids, and the links `KIND-works` and `works-KIND`.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from fieldrank.models.corpus import Authorship, Ints
from fieldrank.models.credit import author_shares
from fieldrank.models.momentum_signals import spelled_words
from fieldrank.snapshot.cluster import Cluster
from fieldrank.snapshot.linking import keep_links, reversed_links
from fieldrank.snapshot.store import Store, array_of, numbers_of, whole

NO_TEXT = -1
_SPELLINGS = 5
"""An organization is named from this many of its commonest affiliations."""


def hashes(texts: pa.Array) -> Ints:
    """63 bits for each text, the same in every process, or `NO_TEXT` for a null."""
    encoded = texts.dictionary_encode()
    distinct = np.fromiter(
        map(xxh3_64_intdigest, encoded.dictionary.cast(pa.binary()).to_pylist()), np.uint64
    )
    return np.append((distinct >> 1).astype(np.int64), NO_TEXT)[array_of(encoded.indices.fill_null(-1))]


def number(cluster: Cluster, kind: str) -> int:
    """Returns how many of the kind there are."""
    store = cluster.store
    counts = cluster.shuffle(partial(_by_id, store, kind), partial(_number, store, kind))
    if kind != "organizations":
        cluster.shuffle(partial(_by_work, store, kind), partial(keep_links, store, f"works-{kind}"))
    return sum(counts)


def _by_id(store: Store, kind: str, partition: int) -> tuple[pa.Table, Ints]:
    rows, named = _MENTIONS[kind](store.read("works", partition))
    return pa.table({"other": numbers_of(partition, rows), **named}), hashes(named["id"]) % store.partitions


def _number(store: Store, kind: str, partition: int, links: pa.Table) -> int:
    encoded = whole(links["id"]).dictionary_encode()
    links, named = links.drop_columns("id").append_column("row", encoded.indices), {"id": encoded.dictionary}
    if kind == "authors":
        named["name"] = _commonest(links, ["name"], 1)["name"]
        links = links.drop_columns("name")
    if kind == "organizations":
        named = _organizations(encoded.dictionary, _commonest(links, ["name", "described"], _SPELLINGS))
        links = links.drop_columns(["name", "described"])
    store.write(kind, partition, pa.table(named))
    store.write(f"{kind}-works", partition, links)
    return len(encoded.dictionary)


def _by_work(store: Store, kind: str, partition: int) -> tuple[pa.Table, Ints]:
    links = store.read(f"{kind}-works", partition)
    more = {name: links[name] for name in links.column_names if name not in ("row", "other", "share")}
    return reversed_links(partition, array_of(links["row"]), array_of(links["other"]), **more)


def _commonest(links: pa.Table, names: list[str], most: int) -> pa.Table:
    """The commonest spellings of each row, in the order of the rows."""
    counted = links.group_by(["row", *names], use_threads=False).aggregate([([], "count_all")])
    lengths = array_of(pc.utf8_length(counted["name"]).fill_null(0))
    rows, counts = array_of(counted["row"]), array_of(counted["count_all"]) * (lengths > 0)
    order = np.lexsort((-lengths, -counts, rows))
    return counted.take(order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < most])


def _organizations(ids: pa.Array, spellings: pa.Table) -> dict[str, pa.Array]:
    """Their names, countries and kinds, as `load` makes them of these spellings."""
    from fieldrank.etl.identity.corrections import Corrections
    from fieldrank.etl.identity.organizations import resolve_organizations

    mentions = pa.table(
        {"name": spellings["name"], "id": spellings["described"], "count": spellings["count_all"]}
    )
    found = resolve_organizations(mentions, Corrections(()))[1]
    found = found.take(pc.index_in(ids, whole(found["id"])))
    commonest = spellings["name"].take(np.searchsorted(array_of(spellings["row"]), np.arange(len(ids))))
    return {"id": ids, "name": pc.coalesce(found["name"], commonest), "country": found["country"]}


def _authorships(works: pa.Table) -> tuple[Ints, pa.StructArray, dict[str, pa.Array]]:
    """An author without an id is nobody else. One who is named twice keeps the first place."""
    bylines = whole(works["authors"])
    rows, authors = array_of(pc.list_parent_indices(bylines)), bylines.flatten()
    ids, positions = authors.field("id"), np.arange(len(rows)) - array_of(bylines.offsets)[rows] + 1
    if ids.null_count:
        lacks = array_of(ids.is_null())
        own = pc.binary_join_element_wise(
            whole(works["id"]).take(rows[lacks]), pa.array(positions[lacks]).cast(pa.string()), "#"
        )
        ids = pc.replace_with_mask(ids, pa.array(lacks), own)
    first = _first_of_each(rows, ids)
    if len(first) < len(rows):
        rows, authors, ids, positions = rows[first], authors.take(first), ids.take(first), positions[first]
    shares = author_shares(Authorship(rows, rows, 0))
    return rows, authors, {"id": ids, "share": shares, "is_first": (positions == 1).astype(np.uint8)}


def _first_of_each(groups: Ints, ids: pa.Array) -> Ints:
    """The entries that repeat no id of their group."""
    return np.sort(np.unique(groups << 32 | array_of(ids.dictionary_encode().indices), return_index=True)[1])


def _authors(works: pa.Table) -> tuple[Ints, dict[str, pa.Array]]:
    rows, authors, named = _authorships(works)
    return rows, named | {"name": authors.field("name")}


def _affiliations(works: pa.Table) -> tuple[Ints, dict[str, pa.Array]]:
    """An author's share is divided among the organizations that the work names for that author."""
    rows, authors, named = _authorships(works)
    places = authors.field("affiliations")
    entries, places = array_of(pc.list_parent_indices(places)), places.flatten()
    has_id = places.field("id").is_valid()
    entries, places = entries[array_of(has_id)], places.filter(has_id)
    ids = pc.list_element(pc.split_pattern(places.field("id"), "|", max_splits=1), 0)
    first = _first_of_each(entries, ids)
    entries, places = entries[first], places.take(first)
    return rows[entries], {
        "id": ids.take(first),
        "share": named["share"][entries] / np.bincount(entries)[entries],
        "key": works["key"].take(rows[entries]),
        "name": places.field("name"),
        "described": places.field("id"),
    }


def _venues(works: pa.Table) -> tuple[Ints, dict[str, pa.Array]]:
    rows = np.flatnonzero(array_of(works["venue"].is_valid()))
    return rows, {"id": whole(works["venue"]).take(rows)}


def _words(works: pa.Table) -> tuple[Ints, dict[str, pa.Array]]:
    texts = pc.binary_join_element_wise(works["title"], works["abstract"].fill_null(""), " ").to_pylist()
    holds, words = spelled_words(texts)
    return np.repeat(np.arange(len(texts)), np.diff(holds.indptr)), {"id": words.take(holds.indices)}


_MENTIONS: dict[str, Callable[[pa.Table], tuple[Ints, dict[str, pa.Array]]]] = {
    "authors": _authors,
    "organizations": _affiliations,
    "venues": _venues,
    "words": _words,
}
"""From works to the row of each mention, with its `id` and what else goes with it."""
