"""How each name of the corpus may be read. Only the names that are new to it are read."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl.people.spellings import FAMILIES, group_name, readings, stem_of
from fieldrank.etl.workers import on_all_cores

_NAMES_AT_ONCE = 50_000
_READ = pa.schema(
    {"naming": pa.uint64()}
    | dict.fromkeys(("family", "given", "script", "first", "stem"), pa.string())
    | dict.fromkeys(("is_variant", "is_common", "is_group"), pa.bool_())
)


def read_names(tables: DuckDBPyConnection) -> None:
    """Makes `now_spellings`. A group's whole name is its `family`."""
    names = tables.sql("""
        WITH fresh AS MATERIALIZED (SELECT DISTINCT naming, name FROM new_authorships WHERE name IS NOT NULL)
        FROM fresh ANTI JOIN (FROM old_spellings SEMI JOIN fresh USING (naming)) USING (naming)
    """).to_arrow_table()
    calls = [(part.to_pydict(),) for part in names.combine_chunks().to_batches(_NAMES_AT_ONCE)]
    parts = on_all_cores(_read, calls, is_large=len(calls) > 4)
    tables.register("read_names", pa.concat_tables([_READ.empty_table(), *parts]))
    tables.execute("""
        CREATE TABLE new_spellings AS
        SELECT * EXCLUDE first REPLACE (hash(nullif(stem, '')) AS stem), hash(family, left(given,
            1)) AS block,
            if(first = '', NULL, hash(family, first)) AS whole
        FROM read_names;
        CREATE VIEW due_spellings AS SELECT naming FROM new_spellings WHERE false;
        CREATE VIEW now_spellings AS FROM old_spellings UNION ALL BY NAME FROM new_spellings
    """)
    tables.unregister("read_names")


def _read(names: dict[str, list]) -> pa.Table:
    rows = []
    for naming, name in zip(names["naming"], names["name"], strict=True):
        found = readings(name)
        for it in found:
            first = it.first
            rows.append((naming, *it[:3], first, stem_of(first), it.is_variant, it.family in FAMILIES, False))
        if not found and (group := group_name(name)):
            rows.append((naming, group, "", "", "", "", False, False, True))
    return pa.table(list(zip(*rows, strict=True)), schema=_READ) if rows else _READ.empty_table()
