"""Reads which ids and authorships were joined into one person, and which pairs of people may be one."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from fieldrank.etl.resolve.people import link_signers
from fieldrank.graphdb.connection import Row
from fieldrank.loading.joined import rows, stored_tables
from fieldrank.workspace import Workspace

_VIEWS = """
    CREATE VIEW people AS
    SELECT link.other AS person, own.* FROM signatures_now own JOIN old_WROTE link USING (node, position);
    CREATE VIEW named AS SELECT node AS person, key, name FROM old_Author;
    CREATE VIEW links AS
    SELECT signer, reason, least(confidence, 1) AS confidence FROM signer_links
"""


def joined(workspace: Workspace, limit: int | None) -> list[Row]:
    """The people who have several ids or authorships without one, with most papers first."""
    query = """
        WITH largest AS MATERIALIZED (
            SELECT person, count(*) AS papers FROM people GROUP BY person HAVING min(signer) < max(signer)
            ORDER BY papers DESC, min(signer) LIMIT $1
        ), own AS MATERIALIZED (FROM people SEMI JOIN largest USING (person))
        SELECT key AS id, name, papers, spellings, coalesce(reasons, []) AS reasons, confidence
        FROM named JOIN largest USING (person) JOIN (
            SELECT person, list(name ORDER BY uses DESC, name) AS spellings
            FROM (SELECT person, name, count(*) AS uses FROM own GROUP BY ALL) GROUP BY person
        ) USING (person) LEFT JOIN (
            SELECT person, list(DISTINCT reason) AS reasons, min(confidence) AS confidence
            FROM links JOIN own USING (signer) GROUP BY person
        ) USING (person) ORDER BY papers DESC, id
    """
    with _tables(workspace) as tables:
        return rows(tables, query, limit)


def parts_of(workspace: Workspace, node: int) -> list[Row]:
    """Each id of one person, and each authorship that has none."""
    query = """
        WITH own AS MATERIALIZED (FROM people WHERE person = $1)
        SELECT * EXCLUDE signer FROM (
            SELECT signer, min(own.key) AS id, bool_or(is_id) AS is_id,
                list_sort(list(DISTINCT own.name)) AS spellings,
                count(*) AS papers, arg_max(paper.key, (year, paper.key)) AS paper,
                arg_max(title, (year, paper.key)) AS title, max(year) AS year
            FROM old_Paper paper JOIN own USING (node) GROUP BY signer
        ) LEFT JOIN (
            SELECT signer, arg_max(reason, (confidence, reason)) AS reason, max(confidence) AS confidence
            FROM links SEMI JOIN own USING (signer) GROUP BY signer
        ) USING (signer) ORDER BY confidence DESC NULLS FIRST, papers DESC, year, paper
    """
    with _tables(workspace) as tables:
        return rows(tables, query, node)


def doubts(workspace: Workspace, limit: int | None) -> list[Row]:
    """Pairs of people, first those whose join would most likely move most papers."""
    query = """
        WITH doubted AS MATERIALIZED (FROM old_namesakes WHERE NOT is_joined),
        owners AS MATERIALIZED (
            SELECT signer, min(person) AS person FROM people
            SEMI JOIN (SELECT unnest([signer, partner]) AS signer FROM doubted) USING (signer) GROUP BY signer
        ), sized AS MATERIALIZED (
            SELECT person, any_value(key) AS id, any_value(name) AS name, any_value(place) AS organization,
                count(*) AS papers, list(node) AS nodes, any_value(orcid) AS orcid
            FROM (SELECT other AS person, node FROM old_WROTE) SEMI JOIN owners USING (person)
            JOIN (
                SELECT author.node AS person, key, author.name, orcid, place.name AS place
                FROM old_Author author LEFT JOIN old_Organization place ON place.id = organization
            ) USING (person) GROUP BY person
        ), pairs AS (
            SELECT if(is_first, one, other) AS small, if(is_first, other, one) AS large, confidence, reason
                FROM (
                SELECT one, other, confidence, reason, (one.papers, one.id) < (other.papers,
                    other.id) AS is_first
                FROM doubted JOIN owners a USING (signer) JOIN owners b ON b.signer = partner
                JOIN sized one ON one.person = a.person JOIN sized other ON other.person = b.person
                WHERE NOT list_has_any(one.nodes, other.nodes) AND coalesce(one.orcid = other.orcid, true)
            )
        )
        SELECT small.id AS name, large.id AS "to", small.name AS this, small.papers, small.organization,
            large.name AS may_be, large.papers AS its_papers, large.organization AS its_organization,
                confidence, reason
        FROM pairs QUALIFY row_number() OVER (PARTITION BY small.id ORDER BY confidence DESC, large.id) = 1
        ORDER BY confidence * small.papers DESC, small.id LIMIT $1
    """
    with _tables(workspace) as tables:
        return rows(tables, query, limit)


def names_of(workspace: Workspace, ids: list[str]) -> dict[str, str]:
    """The name that each of these ids or keys is printed with."""
    query = """
        SELECT id, mode(name) FROM (
            SELECT name, unnest([key, key[strpos(key, ':') + 1:], place]) AS id FROM old_authorships
        ) WHERE id IN (SELECT unnest($1)) GROUP BY id
    """
    with stored_tables(workspace) as tables:
        return dict(tables.execute(query, [ids]).fetchall())


@contextmanager
def _tables(workspace: Workspace) -> Iterator[DuckDBPyConnection]:
    with stored_tables(workspace) as tables:
        for name in ("authorships", "spellings", "namesakes"):
            tables.execute(f"CREATE VIEW now_{name} AS FROM old_{name}")
        link_signers(tables)
        tables.execute(_VIEWS)
        yield tables
