"""What the papers of each candidate for a person show of who wrote them."""

from duckdb import DuckDBPyConnection

from fieldrank.etl.people.evidence import Clue
from fieldrank.etl.resolve.database import differing, view_now

_MOST_COAUTHORS = 25
"""Of a longer byline, the names with the lowest hashes count, which are the same ones on the next paper."""
_GENERAL_WORDS = """
    about across after among analys applic approa based betwee case compar design develo during effect effici
    evalua from genera high improv into large method model models multi novel over paper perfor proble
    resear result review some studie study system techni that their theory throug toward under using what when
    with within withou annual confer ieee intern journa procee sympos transa worksh
    acm and are can for how its new not the use via center centre colleg depart dept
    facult inst instit labora school univ univer
""".split()  # noqa: SIM905
"""By their first six letters, as all words of titles are compared."""


def find_restated(tables: DuckDBPyConnection) -> None:
    """Makes `restated`: the old papers of which any clue may have changed."""
    kept = "SELECT node, other FROM {} SEMI JOIN (FROM due_CITES EXCEPT FROM touched) USING (node)".format
    tables.execute(f"""
        CREATE TABLE restated AS FROM touched UNION FROM due_PUBLISHED_IN
        UNION SELECT node FROM old_authorships SEMI JOIN due_affiliations USING (spelling)
        UNION SELECT node FROM {differing(kept("old_CITES"), kept("unweighed"))}
    """)
    view_now(tables, "PUBLISHED_IN")


def _words(text: str) -> str:
    """In their order, by a hash of their first six letters."""
    stems = rf"[left(word, 6) FOR word IN regexp_extract_all(lower({text}), '\p{{L}}{{3,}}')]"
    return f"[hash(word) FOR word IN {stems} IF word NOT IN {tuple(_GENERAL_WORDS)}]"


def list_clues(tables: DuckDBPyConnection) -> None:
    """Gathers what `SHARED` needs of the papers of the `bearers`, each an authorship of a `candidate`."""
    tables.execute(f"""
        CREATE TABLE borne AS SELECT DISTINCT node FROM bearers;
        CREATE TABLE coauthors AS
        SELECT node, position, block, whole, is_common FROM (FROM now_authorships SEMI JOIN borne
            USING (node))
        JOIN (FROM now_spellings WHERE NOT is_variant) USING (naming);
        CREATE TABLE bylines AS SELECT node, count(*) AS length FROM coauthors GROUP BY node;
        DELETE FROM coauthors WHERE (node, position) IN (
            SELECT (node, position) FROM coauthors
            SEMI JOIN (FROM bylines WHERE length > {_MOST_COAUTHORS}) USING (node)
            QUALIFY row_number() OVER (PARTITION BY node ORDER BY block, position) > {_MOST_COAUTHORS}
        );
        CREATE TABLE subjects AS
        SELECT node, year, list_distinct(words) AS words, [hash(two[1], two[2]) FOR two IN list_zip(words,
            words[2:], true)] AS phrases
        FROM (
            SELECT node, year, {_words("concat_ws(' ', title, array_to_string(keywords, ' '))")} AS words
            FROM now_subjects SEMI JOIN borne USING (node)
        );
        CREATE TABLE venue_words AS SELECT node AS other, list_distinct({_words("name")}) AS words
            FROM known_Venue;
        CREATE TABLE cited AS SELECT node, other FROM now_cited SEMI JOIN borne USING (node);
        CREATE TABLE outlets AS SELECT node, other FROM now_PUBLISHED_IN SEMI JOIN borne USING (node);
        CREATE TABLE placed AS SELECT spelling, organizations, list_distinct({_words("places")}) AS words
        FROM now_affiliations SEMI JOIN bearers
            USING (spelling)
    """)


SHARED = f"""
    WITH own AS MATERIALIZED (FROM sliced),
    company AS MATERIALIZED (
        SELECT candidate, own.block, other.block AS short, whole, is_common
        FROM coauthors other JOIN own USING (node) WHERE other.position <> own.position
    ),
    refs AS MATERIALIZED (SELECT candidate, block, node, other FROM cited JOIN own USING (node)),
    found AS MATERIALIZED (
        SELECT candidate, kind::TINYINT AS kind, hash(block, kind, value) AS clue FROM (
            SELECT candidate, block, if(is_common, {Clue.COMMON_COAUTHOR}, {Clue.COAUTHOR}) AS kind,
                short AS value
            FROM company
            UNION ALL SELECT candidate, block, {Clue.FULL_COAUTHOR}, whole FROM company
                WHERE whole IS NOT NULL
            UNION ALL SELECT candidate, block, {Clue.ORGANIZATION}, unnest([hash(id) FOR id IN organizations])
            FROM placed JOIN own USING (spelling)
            UNION ALL SELECT candidate, block, {Clue.ADDRESS}, spelling FROM own WHERE spelling IS NOT NULL
            UNION ALL SELECT unnest([refs.candidate, own.candidate]), own.block, {Clue.CITATION},
                hash(refs.node, other)
            FROM refs JOIN own ON own.node = other AND own.block = refs.block
                WHERE own.candidate <> refs.candidate
            UNION ALL SELECT candidate, block, {Clue.REFERENCE}, other::UBIGINT FROM refs
            UNION ALL SELECT candidate, block, {Clue.VENUE}, other::UBIGINT FROM outlets JOIN own USING (node)
            UNION ALL SELECT candidate, block, {Clue.WORD}, unnest(words) FROM subjects JOIN own USING (node)
            UNION ALL SELECT candidate, block, {Clue.VENUE_WORD}, unnest(words)
            FROM outlets JOIN own USING (node) JOIN venue_words USING (other)
            UNION ALL SELECT candidate, block, {Clue.ADDRESS_WORD}, unnest(words) FROM placed JOIN own
                USING (spelling)
            UNION ALL SELECT candidate, block, {Clue.PHRASE}, unnest(phrases) FROM subjects JOIN own
                USING (node)
            UNION ALL SELECT candidate, block, {Clue.PAPER}, node::UBIGINT FROM own
        )
    )
    SELECT candidate, clue, kind, count(*) AS count FROM found
    SEMI JOIN (SELECT clue FROM found GROUP BY clue HAVING min(candidate) < max(candidate)) USING (clue)
    GROUP BY ALL ORDER BY candidate, clue
"""
"""The clues that two candidates of a block share, for the bearers of the view `sliced`."""


def drop_clues(tables: DuckDBPyConnection) -> None:
    for name in ("borne", "coauthors", "bylines", "subjects", "venue_words", "cited", "outlets", "placed"):
        tables.execute(f"DROP TABLE {name}")
