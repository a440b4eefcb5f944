"""Raw affiliation strings to organizations."""

import re
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.etl.identity.affiliations import NAMINGS, read_affiliations
from fieldrank.etl.identity.correcting import correct
from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.identity.known import BY_ID, id_of
from fieldrank.etl.identity.links import LINKS, Links
from fieldrank.etl.identity.parts import Rank
from fieldrank.etl.identity.profiles import Profile, stated_profile, with_profiles
from fieldrank.etl.identity.ror import Registry, read_ror
from fieldrank.etl.identity.source_ids import use_source_ids
from fieldrank.etl.identity.spellings import Spelling, join_spellings
from fieldrank.etl.identity.words import country_name, tokens_of, words_of
from fieldrank.etl.workers import cores, in_processes

_DESCRIPTION = r"\|[^|]*\|[^|]*$"
SHARD = 100_000
_NAMESAKE_SHARE, _NAMESAKE_STRINGS = 0.15, 25

_JOINS = pa.schema([("key", pa.string()), ("joined", pa.string())])
_SPELLINGS = """
    WITH labels AS (
        SELECT key, arg_min(label, (is_poor, -n, label)) AS label FROM (
            SELECT key, label, sum(count) AS n, label IN (lower(label), upper(label)) AND label LIKE '% %'
                OR regexp_matches(label, '(?i)\\b(univ|inst|technol|sci|nat|acad|lab|coll|res)\\b') AS is_poor
            FROM namings GROUP BY key, label) GROUP BY key),
    keys AS (SELECT key, max(rank) AS rank, sum(strings) AS strings, bool_and(is_loose) AS is_loose
        FROM namings GROUP BY key),
    countries AS (SELECT key, arg_min(country, (-n, country)) AS country FROM (
        SELECT key, country, sum(strings) AS n FROM namings WHERE country <> '' GROUP BY ALL) GROUP BY key),
    places AS (SELECT key, arg_min(place, (-n, place)) AS place FROM (
        SELECT key, place, sum(strings) AS n FROM namings WHERE place <> '' GROUP BY ALL) GROUP BY key),
    towns AS (SELECT place AS key, sum(strings) AS as_town FROM namings WHERE rank > 1 GROUP BY ALL),
    wholes AS (SELECT part AS key, arg_min(key, (-n, key)) AS whole, max(n) AS as_part FROM (
        SELECT part, key, sum(strings) AS n
        FROM (SELECT key, strings, unnest([acronym, unit]) AS part FROM namings)
        WHERE part <> '' AND part <> key GROUP BY ALL) GROUP BY part HAVING max(n) * 3 >= sum(n) * 2)
    SELECT key, label, rank, strings, is_loose, coalesce(country, ''), coalesce(place, ''),
        coalesce(as_town, 0), whole, coalesce(as_part, 0)
    FROM keys JOIN labels USING (key) LEFT JOIN countries USING (key) LEFT JOIN places USING (key)
        LEFT JOIN towns USING (key) LEFT JOIN wholes USING (key)
    ORDER BY key"""


def resolve_organizations(
    mentions: pa.Table, corrections: Corrections, ror: Path | None = None, namings: pa.Table | None = None
) -> tuple[pa.Table, pa.Table]:
    """The mentions with the `organizations` that each names, and the organizations' `id`, `name`,
    `country` and `kind`.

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
    spellings = {row[0]: Spelling(*row) for row in database.sql(_SPELLINGS).fetchall()}
    bare_ids, stated = _stated_profiles(mentions["id"])
    given = mentions.set_column(mentions.column_names.index("id"), "id", bare_ids)
    links = Links(given, namings.select(["row", "key"]).rename_columns(["row", "id"]), {})
    joins = join_spellings(spellings)
    links.replaced |= {key: joined for key, joined in joins.items() if key != joined}
    database.register("joins", pa.table([list(joins), list(joins.values())], schema=_JOINS))
    places = _part_namesakes(database, links, spellings)
    profiles = {id: _own_profile(id, country) for id, (_, country, _) in places.items()}
    by_name = {links.names[id]: profile for id, profile in profiles.items()}
    registry = Registry(read_ror(ror)) if ror else None
    if registry:
        links.replace(registry.match(places, links.names))
    use_source_ids(links)
    for id in pc.unique(links.pairs["id"]).to_pylist():
        profile = profiles.get(id) or by_name.get(links.names.get(id, ""), Profile())
        profile = stated.get(id, Profile()).completed_by(profile)
        profiles[id] = (registry.profiles.get(id, Profile()) if registry else Profile()).completed_by(profile)
    if registry:
        links.names |= registry.names
    _tell_apart(links)
    correct(links, corrections.of("organization"), id_of)
    return mentions.append_column("organizations", links.lists()), with_profiles(links, profiles, namings)


def _own_profile(id: str, country: str) -> Profile:
    known = BY_ID.get(id)
    return Profile(country, "company" if known and not known.country else "")


def _stated_profiles(ids: pa.ChunkedArray) -> tuple[pa.ChunkedArray, dict[str, Profile]]:
    """The ids without what `described_id` put behind them, and what that says of each."""
    ids = ids.cast(pa.string())
    profiles: dict[str, Profile] = {}
    for described in pc.unique(ids.filter(pc.match_substring_regex(ids, _DESCRIPTION))).sort().to_pylist():
        id, country, type = described.rsplit("|", 2)
        profiles[id] = profiles.get(id, Profile()).completed_by(stated_profile(country, [type]))
    return pc.replace_substring_regex(ids, _DESCRIPTION, ""), profiles


def read_strings(texts: pa.ChunkedArray) -> pa.Table:
    """What each affiliation says by itself, in the layout `NAMINGS`."""
    texts = texts.cast(pa.string())
    starts = range(0, len(texts), SHARD)
    # Taking rows copies them, where a slice would carry the whole column to each process.
    shards = ((texts.take(np.arange(at, min(at + SHARD, len(texts)))), at) for at in starts)
    is_large = len(starts) > 1 and cores() > 1
    tables = (
        in_processes(read_affiliations, shards, cores())
        if is_large
        else (read_affiliations(*it) for it in shards)
    )
    return pa.concat_tables([NAMINGS.empty_table(), *tables])


def _part_namesakes(
    database: duckdb.DuckDBPyConnection, links: Links, spellings: dict[str, Spelling]
) -> dict[str, tuple[str, str, str]]:
    """Sets the links, with a name in a second country apart. Returns each id's key, country and town."""
    database.sql("""
        CREATE VIEW joined AS SELECT row, position, country, count, strings, coalesce(joined, key) AS key
        FROM namings LEFT JOIN joins USING (key) WHERE joins.key IS NULL OR joined IS NOT NULL""")
    counted = database.sql("""
        SELECT key, country, sum(strings), sum(count) / sum(sum(count)) OVER (PARTITION BY key) AS share
        FROM joined WHERE country <> '' GROUP BY key, country ORDER BY key, share DESC, country""").fetchall()
    homes = {key: BY_ID[key].country for key in spellings.keys() & BY_ID.keys()}
    links.names = {key: re.sub(r"\bUniv\b\.?", "University", it.label) for key, it in spellings.items()}
    places, apart = {}, []
    for key, country, strings, share in counted:
        if country != homes.setdefault(key, country) and _is_namesake(spellings[key], strings, share):
            id = f"{key}-{country.lower()}"
            apart.append({"key": key, "country": country, "id": id})
            links.names[id] = f"{links.names[key]} ({country_name(country)})"
            places[id] = (key, country, "")
    schema = pa.schema([(column, pa.string()) for column in ("key", "country", "id")])
    database.register("apart", pa.Table.from_pylist(apart, schema))
    pairs = database.sql("""
        SELECT row, coalesce(id, key) AS id FROM joined LEFT JOIN apart USING (key, country)
        ORDER BY position""")
    links.pairs = pairs.to_arrow_table().cast(LINKS)
    return places | {key: (key, homes.get(key) or it.country, it.place) for key, it in spellings.items()}


def _is_namesake(spelling: Spelling, strings: int, share: float) -> bool:
    """Whether a name's strings in a second country are another institution, not a branch or a slip."""
    if known := BY_ID.get(spelling.key):
        if (
            known.is_campus
            or not known.country
            or (strings == 1 and "P" in words_of(tokens_of(known.name))[1])
        ):
            return False
    elif words_of(tokens_of(spelling.label))[1].endswith("C") or (
        spelling.rank == Rank.BARE and not spelling.label.isupper()
    ):
        return False
    return share >= _NAMESAKE_SHARE or strings >= _NAMESAKE_STRINGS


def _tell_apart(links: Links) -> None:
    """Organizations that a source keeps apart may share a name. Each is then shown with its id."""
    ids = links.named()["id"].to_pylist()
    counts = Counter(links.names[id] for id in ids)
    links.names |= {
        id: f"{links.names[id]} ({id})" for id in ids if counts[links.names[id]] > 1 and ":" in id
    }
