"""Which records count, and which of them make each paper."""

from duckdb import DuckDBPyConnection

from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.resolve import edits, stored
from fieldrank.etl.resolve.database import count, number_nodes
from fieldrank.etl.resolve.joins import join_records

OLD_ALIASES = """(
    SELECT alias.key, link.node, alias.place FROM old_ALIAS_OF link
    JOIN old_FieldrankAlias alias ON alias.node = link.other
)"""
"""The key of each record that was joined to a paper of another key, that paper's node, and its place."""
_IS_HOME_PAGE = "source = 'dblp' AND starts_with(id, 'homepages/')"
HOME_PAGES = f"(FROM records WHERE {_IS_HOME_PAGE})"
"""These records are no papers. Their authors are the names of one person."""
NAMES_ANY_SOURCE = "(starts_with({0}, 'doi:') OR starts_with({0}, 'pmid:'))".format
"""Whether a reference is an id that the papers of any source may answer to."""


def find_members(tables: DuckDBPyConnection, corrections: Corrections, *, as_stored: bool = False) -> None:
    """Makes `members`: each record's `key` with its paper's `node`, and `leaders`: each paper's first.

    A member's `place` is 0 where it is its paper's only record, and else its rank from 1. With `as_stored`,
    the records are joined as the old tables have them, by whatever rule that was.
    """
    _list_records(tables)
    tables.execute(f"SET VARIABLE as_stored = {as_stored}")
    if has_cited_only := count(tables, "heads WHERE cited_only") > 0:
        _drop_unlisted_references(tables)
    else:
        tables.execute("CREATE TABLE uses_of (record UBIGINT, citers BIGINT)")
    if as_stored:
        stored.take_papers(tables, OLD_ALIASES)
    else:
        join_records(tables, corrections)
    if has_cited_only and count(tables, "joins SEMI JOIN (FROM heads WHERE NOT cited_only) USING (key)"):
        _drop_second_printings(tables)
    if has_cited_only and count(tables, "heads WHERE cited_only AND NOT is_reference"):
        _drop_uncited_works(tables)
    leaders = "SELECT sequence, key FROM heads ANTI JOIN (FROM joins WHERE place > 1) USING (key)"
    number_nodes(tables, "leaders", leaders, "old_Paper", "key", "sequence")
    tables.execute("""
        CREATE TABLE members AS
        WITH merges AS (
            SELECT heads.sequence, place, reason, node
            FROM heads JOIN joins USING (key) JOIN (FROM leaders SEMI JOIN joins USING (key)) first
                ON first.key = leader
        )
        SELECT heads.* EXCLUDE (record, fingerprint), coalesce(place, 0) AS place, reason,
            coalesce(merges.node, leaders.node) AS node
        FROM heads LEFT JOIN merges USING (sequence) LEFT JOIN leaders USING (sequence);
        DROP TABLE heads
    """)


def _list_records(tables: DuckDBPyConnection) -> None:
    """Makes `all_records`, with one for each paper that the user made, and `heads` of those that count."""
    tables.execute(f"""
        CREATE TABLE heads AS
        SELECT sequence, source, id, source || ':' || id AS key, hash(source || ':' || id) AS record, doi,
            fingerprint, year IS NULL AS is_undated, cited_only, as_cited IS NOT NULL AS is_reference,
            if(is_reference, NULL, venue) AS venue, venue_id
        FROM records WHERE NOT ({_IS_HOME_PAGE}) AND source || ':' || id NOT IN (
            SELECT key FROM edits WHERE target = 'Paper' AND {edits.DELETED}
        );
        CREATE TABLE made_records AS
        SELECT -(1::BIGINT << 62) - row_number() OVER (ORDER BY key) AS sequence,
            split_part(key, ':', 1) AS source, key[strpos(key, ':') + 1:] AS id, key, false AS cited_only
        FROM {edits.made_nodes("Paper")}
        ANTI JOIN (FROM heads SEMI JOIN {edits.made_nodes("Paper")} USING (key)) USING (key);
        INSERT INTO heads BY NAME FROM made_records;
        CREATE VIEW all_records AS FROM records UNION ALL BY NAME SELECT * EXCLUDE key FROM made_records
    """)
    if count(tables, "heads WHERE is_undated AND doi IS NULL AND source = 's2'"):
        # Semantic Scholar ships abstracts apart, and each waits for its paper.
        tables.execute("""
            DELETE FROM heads WHERE sequence IN (
                SELECT sequence FROM records
                WHERE source = 's2' AND title = '' AND year IS NULL AND doi IS NULL AND len(authors) = 0
                    AND abstract IS NOT NULL
            )
        """)


def _drop_unlisted_references(tables: DuckDBPyConnection) -> None:
    """Makes `printed` and `uses_of`. A reference that no record lists must not even join others."""
    tables.execute("""
        CREATE TABLE printed AS
        SELECT citing, hash(source || ':' || id) AS record FROM (
            SELECT key AS citing, source, unnest(records.references) AS id FROM records JOIN (
                SELECT sequence, key FROM heads
                WHERE NOT is_reference AND source IN (SELECT source FROM heads WHERE is_reference)
            ) USING (sequence)
        ) WHERE starts_with(id, 'ref-');
        CREATE TABLE uses_of AS SELECT record, count(*) AS citers FROM printed GROUP BY record;
        DELETE FROM heads WHERE is_reference AND record NOT IN (SELECT record FROM uses_of)
    """)


def _drop_second_printings(tables: DuckDBPyConnection) -> None:
    """A paper has one list of references, however many sources print it.

    What only a shorter printing has, and nothing else knows of, is nearly always a spelling of an entry in
    the longest that could not be matched.
    """
    tables.execute("""
        DELETE FROM heads WHERE is_reference AND doi IS NULL AND key NOT IN (SELECT key FROM joins)
        AND record IN (
            SELECT record FROM printed LEFT JOIN (
                SELECT citing, row_number() OVER (PARTITION BY leader ORDER BY length DESC, place) AS turn
                FROM (SELECT citing, count(*) AS length FROM printed
                    GROUP BY citing) JOIN joins ON key = citing
            ) USING (citing)
            GROUP BY record HAVING count(*) = 1 AND min(turn) > 1
        )
    """)


def _drop_uncited_works(tables: DuckDBPyConnection) -> None:
    """A work that the user has no record of is a paper only while one that the user has cites it."""
    tables.execute(f"""
        CREATE TABLE grouped AS
        SELECT sequence, key, doi, is_reference, coalesce(leader, key) AS leader,
            bool_and(cited_only) OVER (PARTITION BY coalesce(leader, key)) AS is_outside
        FROM heads LEFT JOIN joins USING (key);
        CREATE TABLE cited_names AS
        SELECT DISTINCT if({NAMES_ANY_SOURCE("id")}, id, source || ':' || id) AS name FROM (
            SELECT source, unnest(records.references) AS id
            FROM records SEMI JOIN (FROM grouped WHERE NOT is_outside) USING (sequence)
        ) UNION SELECT cited FROM shipped UNION SELECT cited FROM readings;
        CREATE TABLE uncited AS SELECT key FROM (FROM grouped WHERE is_outside) ANTI JOIN (
            SELECT leader FROM (
                SELECT leader, unnest(list_concat(ids, [key, 'doi:' || records.doi])) AS name
                FROM records JOIN (FROM grouped WHERE is_outside) USING (sequence)
            ) SEMI JOIN cited_names USING (name)
        ) USING (leader);
        DELETE FROM heads WHERE key IN (FROM uncited);
        DELETE FROM joins WHERE key IN (FROM uncited);
        DROP TABLE grouped; DROP TABLE cited_names
    """)
