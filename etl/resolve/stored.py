"""Takes over the joins that an earlier release has stored, by whatever rule it made them.

What then still differs between its graph and the tables is the user's doing.
"""

from duckdb import DuckDBPyConnection


def take_papers(tables: DuckDBPyConnection, aliases: str) -> None:
    """Makes `joins`. `aliases` gives each joined record's `key` its paper's `node` and its `place`."""
    tables.execute(f"""
        CREATE TABLE joins AS
        WITH aliases AS (
            SELECT alias.key, paper.key AS leader, alias.place
            FROM old_Paper paper JOIN {aliases} alias USING (node)
            WHERE alias.key IN (SELECT key FROM heads) AND paper.key IN (SELECT key FROM heads)
        )
        SELECT key, leader, NULL::VARCHAR AS reason, row_number() OVER (
            PARTITION BY leader ORDER BY key <> leader, place,
                list_position(['dblp', 'fulltext'], split_part(key, ':', 1)) NULLS FIRST, key
        )::INTEGER AS place
        FROM (FROM aliases UNION SELECT leader, leader, 1 FROM aliases)
    """)


def take_organizations(tables: DuckDBPyConnection) -> None:
    """Where today's rules give no such organization, a name with words from elsewhere is the user's."""
    tables.execute(r"""
        UPDATE new_affiliations SET organizations = stored.organizations FROM (
            SELECT spelling, mode(organizations) AS organizations
            FROM old_WROTE JOIN new_authorships USING (node, position) GROUP BY spelling
        ) stored WHERE new_affiliations.spelling = stored.spelling;
        INSERT INTO known_Organization BY NAME
        SELECT id, node, if(list_bool_and([
            contains(lower(strip_accents(id || places)), left(word, 3))
            FOR word IN regexp_extract_all(lower(strip_accents(name)), '\p{L}{4,}')
        ]) IS NOT false, name, NULL) AS name
        FROM old_Organization ANTI JOIN known_Organization USING (id) JOIN (
            SELECT id, string_agg(places) AS places FROM (SELECT unnest(organizations) AS id, places
                FROM new_affiliations) GROUP BY id
        ) USING (id)
    """)


def take_people(tables: DuckDBPyConnection) -> None:
    """Keeps of `all_joins` only whom the corrections drop, and how they name people."""
    tables.execute("""
        CREATE OR REPLACE TABLE all_joins AS
        SELECT node, position, coalesce(stored, joined) AS joined, given_name FROM all_joins FULL JOIN (
            SELECT link.node, position, min(author.key) AS stored FROM old_WROTE link
            JOIN old_Author author ON author.node = other WHERE link.key IS NOT NULL AND position IS NOT NULL
                GROUP BY ALL
        ) USING (node, position)
    """)
