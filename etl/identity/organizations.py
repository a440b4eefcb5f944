"""Raw affiliation strings to organizations."""

from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.etl.identity.affiliations import NAMINGS, read_affiliations
from fieldrank.etl.identity.correcting import correct
from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.identity.former_ids import id_finder
from fieldrank.etl.identity.known import BY_ID
from fieldrank.etl.identity.links import LINKS, Links
from fieldrank.etl.identity.parting import link_organizations
from fieldrank.etl.identity.profiles import Profile, first_said, stated_profiles, with_profiles
from fieldrank.etl.identity.registry import Registry
from fieldrank.etl.identity.ror import read_ror
from fieldrank.etl.identity.source_ids import use_source_ids
from fieldrank.etl.identity.spellings import join_spellings, read_spellings
from fieldrank.etl.workers import on_all_cores

SHARD = 100_000


def resolve_organizations(
    mentions: pa.Table, corrections: Corrections, ror: Path | None = None, namings: pa.Table | None = None
) -> tuple[pa.Table, pa.Table]:
    """The mentions with the `organizations` that each names, and a table of the organizations.

    `mentions` holds each distinct affiliation's `name`, the source's `id` or null, and its `count`.
    Each string is read by itself, the corpus then joins spellings and parts namesakes, and the ROR
    file, the source's ids and the corrections have their say in that order. The order of rows has none.
    A row may stand for several `strings` that read alike, of which its name's own count is `name_count`.
    `namings` is what `read_strings` gives for the names, where that is known already.
    """
    namings = read_strings(mentions["name"]) if namings is None else namings
    strings = mentions["strings"] if "strings" in mentions.column_names else pa.repeat(1, len(mentions))
    for name, values in (("count", mentions["count"]), ("strings", strings)):
        namings = namings.append_column(name, values.cast(pa.int64()).take(namings["row"]))
    namings = namings.append_column("position", pa.array(np.arange(len(namings))))
    database = duckdb.connect()
    database.register("namings", namings)
    bare_ids, stated = stated_profiles(mentions["id"])
    given = mentions.set_column(mentions.column_names.index("id"), "id", bare_ids)
    links = Links(given, LINKS.empty_table(), {})
    spellings = read_spellings(database)
    organizations = link_organizations(database, links, spellings, join_spellings(spellings))
    profiles = {
        id: Profile(it.country, BY_ID[id].kind if id in BY_ID else "") for id, it in organizations.items()
    }
    by_name = {links.names[id]: profile for id, profile in profiles.items()}
    registry = Registry(read_ror(ror) if ror else [])
    if ror:
        links.replace(registry.match(organizations, spellings))
    use_source_ids(links)
    for id in set(pc.unique(links.pairs["id"]).to_pylist()) - profiles.keys():
        of_name = by_name.get(links.names.get(id, ""), Profile())
        profiles[id] = first_said(registry.profiles.get(id, Profile()), stated.get(id, Profile()), of_name)
    links.names |= registry.names
    uncorrected = dict(links.names)
    _tell_apart(links)
    correct(links, corrections.of("organization"), id_finder(namings, links.names))
    named = with_profiles(links, profiles, namings, uncorrected)
    return mentions.append_column("organizations", links.lists()), named


def read_strings(texts: pa.ChunkedArray) -> pa.Table:
    """What each affiliation says by itself, in the layout `NAMINGS`."""
    texts = texts.cast(pa.string())
    starts = range(0, len(texts), SHARD)
    # Taking rows copies them, where a slice would carry the whole column to each process.
    shards = ((texts.take(np.arange(at, min(at + SHARD, len(texts)))), at) for at in starts)
    tables = on_all_cores(read_affiliations, shards, is_large=len(starts) > 1)
    return pa.concat_tables([NAMINGS.empty_table(), *tables])


def _tell_apart(links: Links) -> None:
    """Organizations that a source keeps apart may share a name. Each is then shown with its id."""
    ids = links.named()["id"].to_pylist()
    counts = Counter(links.names[id] for id in ids)
    links.names |= {
        id: f"{links.names[id]} ({id})" for id in ids if counts[links.names[id]] > 1 and ":" in id
    }
