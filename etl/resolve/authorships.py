"""Who wrote each paper, and for which organizations."""

from duckdb import DuckDBPyConnection

from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.resolve import edits, people
from fieldrank.etl.resolve.careers import with_careers
from fieldrank.etl.resolve.database import count, number_nodes, view_now
from fieldrank.etl.resolve.institutions import NAME, NO_ID

_HAS_NO_ID = "lower(trim(coalesce(author_id, ''))) IN ('', 'null', 'none', 'nan')"
_IS_NAME = """source <> 'dblp' AND NOT regexp_matches(author_id, '\\d') AND (
    author_id = name OR contains(author_id, ' ') OR source NOT IN ('aminer', 'mag', 'openalex', 's2')
)"""
"""Whether a reader has put the name where its source gives no id. Only dblp tells namesakes apart."""


def list_authorships(tables: DuckDBPyConnection) -> None:
    """Makes `now_authorships`, with the rows of the view `changed` in `fresh_authorships`."""
    # Records hold no control characters, so a list can travel as one string, which is far cheaper.
    tables.execute(f"""
        CREATE TABLE fresh_authorships AS
        SELECT node, position::INTEGER AS position, name, hash(name) AS naming,
            orcid, NOT ({_HAS_NO_ID} OR coalesce({_IS_NAME}, false)) AS is_id,
            if({_HAS_NO_ID}, own_place, source || ':' || author_id) AS key,
            if(is_id OR {_HAS_NO_ID}, NULL, own_place) AS place, hash(coalesce(place, key)) AS signer,
            nullif(array_to_string([a.name FOR a IN affiliations], chr(31)), '') AS places,
            if(list_count([a.id FOR a IN affiliations]) > 0,
                array_to_string([coalesce(a.id, '{NO_ID}') FOR a IN affiliations], chr(31)),
                NULL) AS place_ids,
            if(places IS NULL, NULL, hash(places || chr(30) || coalesce(place_ids, ''))) AS spelling
        FROM (
            SELECT node, position, source, source || ':' || paper_id || '#' || position AS own_place,
                author.id AS author_id, author.name, author.orcid, author.affiliations
            FROM (
                SELECT node, authors_source AS source, authors_id AS paper_id,
                    unnest(authors) AS author, unnest(range(1, len(authors) + 1)) AS position
                FROM changed
            )
        );
        CREATE VIEW new_authorships AS SELECT * EXCLUDE (places, place_ids) FROM fresh_authorships;
        CREATE VIEW due_authorships AS FROM touched
    """)
    view_now(tables, "authorships")


def resolve_authors(tables: DuckDBPyConnection, corrections: Corrections, *, as_stored: bool) -> None:
    """Makes `signed`, each authorship with its author's key, `due_WROTE`, and `known_Author`."""
    people.join_people(tables, corrections, as_stored=as_stored)
    tables.execute("""
        CREATE VIEW signed AS
        SELECT now_authorships.*, if(joins.node IS NULL, key, joined) AS author, given_name
        FROM now_authorships LEFT JOIN all_joins joins USING (node, position);
        CREATE TABLE due_WROTE AS FROM touched UNION FROM due_author_joins
        UNION SELECT node FROM old_authorships SEMI JOIN due_affiliations USING (spelling);
        CREATE VIEW due_AFFILIATED_WITH AS FROM due_WROTE;
        CREATE TABLE due_signed AS FROM signed SEMI JOIN due_WROTE USING (node) WHERE author IS NOT NULL;
        CREATE TABLE due_authors AS SELECT author AS key FROM due_signed
        UNION SELECT key FROM old_Author SEMI JOIN (
            SELECT other FROM old_WROTE SEMI JOIN due_WROTE USING (node)
        ) ON other = node
        UNION SELECT other FROM edits WHERE target = 'WROTE';
        CREATE TABLE due_Author AS SELECT node FROM old_Author SEMI JOIN due_authors USING (key)
    """)
    is_spelled = "true" if as_stored else r"NOT regexp_matches(name, '^\p{Lu}[. -]')"
    named = f"""
        SELECT key, orcid, ids, {NAME} FROM (
            SELECT author AS key, min(orcid) AS orcid,
                coalesce(min(given_name), arg_max(name, ({is_spelled}, uses, length(name), name))) AS name
            FROM (
                SELECT author, name, given_name, orcid, count(*) AS uses
                FROM signed SEMI JOIN due_authors ON author = due_authors.key GROUP BY ALL
            ) GROUP BY author
        ) LEFT JOIN (
            SELECT joined AS key, list_sort(list(DISTINCT own.key)) AS ids
            FROM now_authorships own JOIN (FROM all_joins SEMI JOIN due_authors ON joined = due_authors.key)
                USING (node, position)
            WHERE own.key <> joined AND (is_id OR place IS NOT NULL) GROUP BY joined
        ) USING (key)
    """
    rows = f"""
        SELECT *, key[strpos(key, ':') + 1:] AS id
        FROM ({edits.with_made_nodes("Author", named, "key")}) SEMI JOIN due_authors USING (key)
    """
    number_nodes(tables, "known_Author", rows, "(FROM old_Author SEMI JOIN due_Author USING (node))", "key")


def _follow_deletions(tables: DuckDBPyConnection) -> None:
    """An authorship that the user deleted stays so when its author, who may have no node, is joined."""
    deleted = f"(FROM edits WHERE target = 'WROTE' AND {edits.DELETED})"
    if count(tables, deleted):
        tables.execute(f"""
            INSERT INTO edits_WROTE
            SELECT paper.node, known_Author.node, property, value
            FROM (SELECT unnest([key, place]) AS former, author FROM signed)
            JOIN {deleted} edit ON edit.other = former
            JOIN members paper ON paper.key = edit.key JOIN known_Author ON known_Author.key = author
            EXCEPT FROM edits_WROTE
        """)


def build_credits(tables: DuckDBPyConnection) -> None:
    """Makes `WROTE` and `AFFILIATED_WITH`, and the rows of the nodes that some paper is joined to.

    An author has one `WROTE` to a paper, at the first position.
    """
    edits.locate(tables, "WROTE", "SELECT key, node FROM known_Author")
    _follow_deletions(tables)
    edits.locate(tables, "AFFILIATED_WITH", "SELECT id AS key, node FROM known_Organization")
    wrote = """
        SELECT signed.node, known_Author.node AS other, position, signed.name, signed.orcid,
            nullif(signed.key, author) AS key, string_split(places, chr(31)) AS affiliations,
            string_split(place_ids, chr(31)) AS affiliation_ids, organizations
        FROM due_signed signed ANTI JOIN (
            SELECT node, position FROM due_signed JOIN (
                SELECT node, author, min(position) AS first FROM due_signed GROUP BY ALL HAVING count(*) > 1
            ) USING (node, author) WHERE position > first
        ) USING (node, position)
        JOIN known_Author ON known_Author.key = author
        LEFT JOIN (FROM now_affiliations SEMI JOIN due_signed USING (spelling)) USING (spelling)
    """
    wrote = edits.with_link_values(tables, "WROTE", edits.with_link_edits("WROTE", wrote))
    if count(tables, f"edits_AFFILIATED_WITH WHERE {edits.DELETED}"):
        wrote = f"""
            SELECT * EXCLUDE cut REPLACE (
                nullif([id FOR id IN organizations IF NOT list_contains(coalesce(cut, []), id)],
                    []) AS organizations
            ) FROM ({wrote}) LEFT JOIN (
                SELECT edit.node, list(id) AS cut FROM edits_AFFILIATED_WITH edit
                JOIN known_Organization ON known_Organization.node = other WHERE {edits.DELETED} GROUP BY ALL
            ) USING (node)
        """
    affiliated = """
        SELECT DISTINCT named.node, known_Organization.node AS other
        FROM (SELECT node, unnest(organizations) AS id FROM new_WROTE) named
        JOIN known_Organization USING (id)
    """
    tables.execute(f"""
        CREATE TABLE new_WROTE AS {wrote};
        DROP TABLE due_signed;
        CREATE TABLE new_AFFILIATED_WITH AS {edits.with_link_edits("AFFILIATED_WITH", affiliated)}
    """)
    for label, key, link in (
        ("Author", "key", "WROTE"),
        ("Organization", "id", "AFFILIATED_WITH"),
        ("Venue", "id", "PUBLISHED_IN"),
    ):
        view_now(tables, link)
        joined = f"""
            FROM known_{label} SEMI JOIN (
                SELECT DISTINCT other FROM now_{link} link SEMI JOIN known_{label} known ON known.node = other
            ) ON other = node
        """
        joined = with_careers(joined) if label == "Author" else joined
        tables.execute(f"CREATE TABLE new_{label} AS {edits.with_node_values(tables, label, joined, key)}")
