"""Gives each naming the id of its organization, with spellings joined and namesakes parted."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter

import duckdb
import pyarrow as pa

from fieldrank.etl.identity.known import BY_ID
from fieldrank.etl.identity.labels import best_labels, spelled_out
from fieldrank.etl.identity.links import LINKS, Links
from fieldrank.etl.identity.namesakes import Namesake, Use, namesakes
from fieldrank.etl.identity.parts import read_part
from fieldrank.etl.identity.spellings import Spelling

_JOINS = pa.schema([("key", pa.string()), ("joined", pa.string())])
_APART = pa.schema(
    {
        "key": pa.string(),
        "country": pa.string(),
        "town": pa.int32(),
        "is_inverted": pa.bool_(),
        "id": pa.string(),
    }
)
_JOINED = """
    CREATE TABLE joined AS SELECT row, position, label, country, town, count, strings, coalesce(joined,
        key) AS key,
        joined IS NULL AS is_own, NOT regexp_matches(label, '(?i)^(the )?uni') AS is_inverted
    FROM namings LEFT JOIN joins USING (key) WHERE joins.key IS NULL OR joined IS NOT NULL"""


def link_organizations(
    database: duckdb.DuckDBPyConnection,
    links: Links,
    spellings: Mapping[str, Spelling],
    joins: Mapping[str, str | None],
) -> dict[str, Namesake]:
    """Sets the links and the names from the database's `namings`. Returns what each id stands for."""
    database.register("joins", pa.table([list(joins), list(joins.values())], schema=_JOINS))
    database.sql(_JOINED)
    uses = database.sql("""
        SELECT key, country, town, is_inverted, sum(strings), sum(count) FROM joined GROUP BY ALL ORDER BY ALL
    """).fetchall()
    found: dict[str, Namesake] = {}
    replaced = dict(joins)
    shared: set[str] = set()
    apart = []
    for key, rows in groupby(uses, itemgetter(0)):
        each = namesakes(spellings[key], [Use(*row[1:]) for row in rows])
        if each[1:] or each[0].id != key:
            apart += [(key, *use[:3], it.id) for it in each for use in it.uses]
            replaced[key] = max(each, key=lambda it: sum(use.mentions for use in it.uses)).id
            shared.update(it.id for it in each if each[1:] or it.town or "ministry" in key)
        found.update((it.id, it) for it in each if it.id == key or it.id not in found)
    database.register("apart", pa.table(list(zip(*apart, strict=True)) or [()] * len(_APART), schema=_APART))
    database.sql("""
        CREATE TABLE parted AS
        SELECT joined.*, id FROM joined LEFT JOIN apart USING (key, country, town, is_inverted)
    """)
    pairs = database.sql("SELECT row, coalesce(id, key) AS id FROM parted ORDER BY position")
    links.pairs = pairs.to_arrow_table().cast(LINKS)
    links.replaced |= {key: id for key, id in replaced.items() if key not in found}
    own = "(SELECT id AS key, label, count FROM parted WHERE id IS NOT NULL AND is_own)"
    labels = {id: (label, is_poor) for id, label, is_poor in database.sql(best_labels(own)).fetchall()}
    links.names = {key: it.label for key, it in spellings.items()}
    for id, it in found.items():
        label, is_poor = labels.get(id) or (spellings[it.key].label, spellings[it.key].is_poor)
        links.names[id] = _name(it, label, is_poor=is_poor, has_namesake=id in shared)
    return found


def _name(namesake: Namesake, label: str, *, is_poor: bool, has_namesake: bool) -> str:
    """The place follows a namesake's name, unless that has its country in it as `US Army` has."""
    known = BY_ID.get(namesake.key)
    name = spelled_out(label) if is_poor and not known else label
    if not has_namesake or not namesake.suffix:
        return name
    if namesake.town:
        return f"{(known and known.shared_name) or name} ({namesake.suffix})"
    is_said = any(piece.country == namesake.country for piece in read_part(name))
    return name if is_said else f"{name} ({namesake.suffix})"
