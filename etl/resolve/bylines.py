"""Papers' authors as numbers, for comparing the authors of two papers."""

import numpy as np
from duckdb import DuckDBPyConnection

from fieldrank.etl.resolve.database import count


def bylines(tables: DuckDBPyConnection, papers: str) -> tuple[np.ndarray, ...]:
    """Where the authors of each node of the table `papers` start, and then three numbers for each author.

    They stand for the author's node, the family name with an initial, and that with the given name. -1 is for
    none. Only the authors that a reference names have no node, and only they need names to be compared.
    """
    unknown = f"now_authorships SEMI JOIN {papers} USING (node) WHERE key IS NULL"
    number = "if({0} IS NULL, -1, dense_rank() OVER (ORDER BY {0}))::INTEGER".format
    found = tables.sql(f"""
        SELECT node, other, coalesce(short, -1), coalesce(whole, -1) FROM (
            SELECT node, other, hash(name) AS naming FROM now_WROTE SEMI JOIN {papers} USING (node)
            UNION ALL SELECT node, -1, naming FROM {unknown}
        ) LEFT JOIN (
            SELECT naming, {number("block")} AS short, {number("whole")} AS whole FROM now_spellings
            WHERE NOT is_variant AND {"true" if count(tables, unknown) else "false"}
        ) USING (naming) ORDER BY node
    """).to_arrow_table()
    [(end,)] = tables.sql(f"SELECT coalesce(max(node), 0) + 2 FROM {papers}").fetchall()
    nodes, *entries = (column.to_numpy() for column in found.columns)
    return np.bincount(nodes + 1, minlength=end).cumsum(), *entries
