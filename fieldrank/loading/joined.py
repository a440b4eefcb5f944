"""Reads which records were joined into one paper, and which pairs of papers may be one."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from fieldrank.etl.resolve.members import OLD_ALIASES
from fieldrank.graphdb.connection import Row
from fieldrank.loading.catching_up import drafting
from fieldrank.workspace import Workspace

_VIEWS = f"""
    CREATE VIEW placed AS SELECT key, node, 1 AS place FROM old_Paper UNION ALL FROM {OLD_ALIASES};
    CREATE VIEW described AS
    SELECT key, node, place, cited_only, reason,
        coalesce(as_cited, concat_ws(', ', nullif(title, ''), authors[1].name, year, venue, 'doi:' || doi))
            AS text
    FROM (SELECT source || ':' || id AS key, * FROM records) JOIN placed USING (key)
    LEFT JOIN (SELECT key, reason FROM old_FieldrankAlias) USING (key);
    CREATE VIEW received AS SELECT other AS node, count(*) AS citations FROM old_CITES GROUP BY other
"""


def joins(workspace: Workspace, limit: int | None) -> list[Row]:
    """Each record that is not its paper's first. The user's own lead, and then those of most cited papers."""
    query = """
        SELECT own.key AS name, paper.key AS "to", own.text AS this, paper.text AS joined_to,
            coalesce(citations, 0) AS citations, own.reason AS why
        FROM described paper JOIN described own USING (node) LEFT JOIN received USING (node)
        WHERE paper.place = 1 AND own.place > 1
        ORDER BY own.cited_only, citations DESC, paper.key, own.place LIMIT $1
    """
    with stored_tables(workspace) as tables:
        return rows(tables, query, limit)


def records_of(workspace: Workspace, key: str) -> list[Row]:
    query = """
        SELECT key AS id, text AS record, reason AS why FROM described
        WHERE node IN (SELECT node FROM placed WHERE key = $1) ORDER BY place
    """
    with stored_tables(workspace) as tables:
        return rows(tables, query, key)


def doubts(workspace: Workspace, limit: int | None) -> list[Row]:
    """Pairs of papers, those of the user's own records first, and then those that would gain most."""
    query = """
        WITH sized AS MATERIALIZED (
            SELECT *, coalesce(citations, 0) AS size FROM described LEFT JOIN received USING (node)
            WHERE key IN (SELECT unnest([key, partner]) FROM old_verdicts WHERE place = 0)
        )
        SELECT one.key AS name, other.key AS "to", one.text AS this, one.size AS citations,
            other.text AS may_be, other.size AS its_citations, doubt.reason AS why_not
        FROM old_verdicts doubt JOIN sized one USING (key) JOIN sized other ON other.key = partner
        WHERE doubt.place = 0 AND one.node <> other.node
        ORDER BY one.cited_only OR other.cited_only, least(one.size, other.size) DESC,
            one.size + other.size DESC, one.key, other.key
        LIMIT $1
    """
    with stored_tables(workspace) as tables:
        return rows(tables, query, limit)


@contextmanager
def stored_tables(workspace: Workspace) -> Iterator[DuckDBPyConnection]:
    """The views of `etl.resolve` on what the database holds now, and those that describe its papers."""
    with drafting(workspace, "") as draft, draft.tables() as tables:
        tables.execute(_VIEWS)
        yield tables


def rows(tables: DuckDBPyConnection, query: str, value: object) -> list[Row]:
    return tables.sql(query, params=[value]).to_arrow_table().to_pylist()
