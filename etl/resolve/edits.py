"""Applies what the user changed in the graph by hand.

An edit names its `target` table, the `key` of a node or of a link's paper, and the key of a link's `other`
end. It gives a `property` its `value`, which is a JSON list of one item. Where `property` is empty, the value
says whether the node or link exists.
"""

from duckdb import DuckDBPyConnection

MADE = "property = '' AND value = '[true]'"
DELETED = "property = '' AND value = '[false]'"


def made_nodes(target: str) -> str:
    return f"(SELECT key FROM edits WHERE target = '{target}' AND {MADE})"


def with_made_nodes(target: str, rows: str, key: str) -> str:
    """`rows`, and a bare row for each other node that the user made."""
    return f"""
        WITH resolved AS MATERIALIZED ({rows})
        FROM resolved UNION ALL BY NAME
        (SELECT key AS {key} FROM {made_nodes(target)} EXCEPT SELECT {key} FROM resolved)
    """


def locate(tables: DuckDBPyConnection, target: str, others: str) -> None:
    """Makes `edits_TARGET`, with a link's two nodes for its keys. `others` gives each `key` its `node`."""
    tables.execute(f"""
        CREATE OR REPLACE TABLE edits_{target} AS
        SELECT paper.node, far.node AS other, property, arg_min(value, paper.place) AS value
        FROM members paper JOIN (
            SELECT edit.*, far.node FROM ({others}) far
            JOIN (FROM edits WHERE target = '{target}') edit ON edit.other = far.key
        ) far ON far.key = paper.key
        WHERE paper.node <> far.node GROUP BY ALL
    """)


def with_link_edits(target: str, rows: str) -> str:
    """The links of `rows` that the user has not deleted, and bare rows for those that the user made."""
    made = f"SELECT node, other FROM edits_{target} SEMI JOIN due_{target} USING (node) WHERE {MADE}"
    return f"""
        FROM (FROM ({rows}) ANTI JOIN (FROM edits_{target} WHERE {DELETED}) USING (node, other))
        FULL JOIN ({made}) USING (node, other)
    """


def with_link_values(tables: DuckDBPyConnection, target: str, rows: str) -> str:
    return _with_values(tables, rows, f"FROM edits_{target}", "node, other")


def with_node_values(tables: DuckDBPyConnection, target: str, rows: str, key: str) -> str:
    return _with_values(
        tables, rows, f"SELECT key AS {key}, property, value FROM edits WHERE target = '{target}'", key
    )


def with_paper_values(tables: DuckDBPyConnection, rows: str) -> str:
    edits = """
        SELECT node, property, arg_min(value, place) AS value
        FROM members JOIN (FROM edits WHERE target = 'Paper') USING (key) GROUP BY ALL
    """
    return _with_values(tables, rows, edits, "node")


def _with_values(tables: DuckDBPyConnection, rows: str, edits: str, ids: str) -> str:
    edited = {name for (name,) in tables.sql(f"SELECT DISTINCT property FROM ({edits})").fetchall()}
    described = tables.sql(rows)
    values = [
        f"if(map_contains(edited, '{name}'), TRY_CAST(edited['{name}']::JSON AS {type}[])[1], {name}) "
        f"AS {name}"
        for name, type in zip(described.columns, described.types, strict=True)
        if name in edited
    ]
    if not values:
        return rows
    return f"""
        SELECT * EXCLUDE edited REPLACE ({", ".join(values)}) FROM ({rows}) LEFT JOIN (
            SELECT {ids}, map(list(property), list(value)) AS edited FROM ({edits}) GROUP BY ALL
        ) USING ({ids})
    """
