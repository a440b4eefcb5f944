"""What the papers of each candidate for a person show of who wrote them."""

from duckdb import DuckDBPyConnection

from fieldrank.etl.people.evidence import Clue
from fieldrank.etl.resolve.database import differing, view_now

_MOST_COAUTHORS = 25
"""Of a longer byline, the names with the lowest hashes count, which are the same ones on the next paper."""
_SAMPLE = 6
"""Words are many, so this many papers of an id stand for the others."""
_MOST_CHARACTERS = 160
_GENERAL_WORDS = """
    about across after among analys and applic approa are based betwee can case compar design develo during
    effect effici evalua for from genera high how improv into its large method model models multi new not
    novel over paper perfor proble resear result review some studie study system techni that the their theory
    throug toward under use using via what when with within withou
    acm annual confer ieee intern journa procee sympos transa worksh
    center centre colleg depart dept facult inst instit labora school univ univer
""".split()  # noqa: SIM905
"""By their first six letters, as all words are compared."""


def find_restated(tables: DuckDBPyConnection) -> None:
    """Makes `restated`: the old papers of which any clue may have changed."""
    kept = "SELECT node, other FROM {} SEMI JOIN (FROM due_CITES EXCEPT FROM touched) USING (node)".format
    view_now(tables, "PUBLISHED_IN")
    tables.execute(f"""
        CREATE TABLE restated AS FROM touched UNION FROM due_PUBLISHED_IN
        UNION SELECT node FROM old_authorships SEMI JOIN due_affiliations USING (spelling)
        UNION SELECT node FROM {differing(kept("old_CITES"), kept("unweighed"))}
        UNION SELECT node FROM old_PUBLISHED_IN SEMI JOIN (
            SELECT node AS other FROM known_Venue ANTI JOIN old_Venue USING (node, name)
        ) USING (other)
    """)


def list_clues(tables: DuckDBPyConnection) -> None:
    """Gathers what `SHARED` needs of the papers of the `bearers`, each an authorship of a `candidate`."""
    tables.execute(f"""
        CREATE TABLE borne AS SELECT DISTINCT node FROM bearers;
        CREATE TABLE coauthors AS
        SELECT node, position, block, whole, is_common
        FROM (FROM now_authorships SEMI JOIN borne USING (node))
        JOIN (FROM now_spellings WHERE NOT is_variant) USING (naming);
        CREATE TABLE byline_lengths AS SELECT node, count(*) AS length FROM coauthors GROUP BY node;
        DELETE FROM coauthors WHERE (node, position) IN (
            SELECT (node, position) FROM coauthors
            SEMI JOIN (FROM byline_lengths WHERE length > {_MOST_COAUTHORS}) USING (node)
            QUALIFY row_number() OVER (PARTITION BY node ORDER BY block, position) > {_MOST_COAUTHORS}
        );
        CREATE TABLE sampled AS
        SELECT slice, candidate, block, node, spelling, greatest(count(*) OVER own / {_SAMPLE}, 1) AS weight
        FROM bearers
        JOIN (SELECT node, hash(key) AS lot FROM leaders SEMI JOIN borne USING (node)) USING (node)
        WINDOW own AS (PARTITION BY candidate)
        QUALIFY row_number() OVER (own ORDER BY lot, position) <= {_SAMPLE};
        CREATE TABLE borne_years AS SELECT node, year FROM now_subjects SEMI JOIN borne USING (node);
        CREATE TABLE borne_citations AS
        FROM now_cited SEMI JOIN borne USING (node) SEMI JOIN borne cited ON cited.node = other;
        CREATE TABLE borne_venues AS SELECT node, other FROM now_PUBLISHED_IN SEMI JOIN borne USING (node);
        CREATE TABLE borne_places AS
        SELECT spelling, [hash(id) FOR id IN organizations] AS organizations
        FROM now_affiliations SEMI JOIN bearers USING (spelling)
    """)
    subject = "concat_ws(' ', title, array_to_string(keywords, ' '))"
    _list_words(tables, "subject_words", "node", subject, "now_subjects SEMI JOIN sampled USING (node)")
    _list_words(
        tables, "address_words", "spelling", "places", "now_affiliations SEMI JOIN sampled USING (spelling)"
    )
    _list_words(
        tables,
        "venue_words",
        "node",
        "name",
        "known_Venue SEMI JOIN borne_venues ON other = known_Venue.node",
    )


def _list_words(tables: DuckDBPyConnection, name: str, owner: str, text: str, rows: str) -> None:
    """Makes the table `name` with a hash of each `word` of a text, and of the `phrase` that it begins."""
    words = (
        rf"string_split(regexp_replace(lower(left({text}, {_MOST_CHARACTERS})), '[^\pL ]+ ?', ' ', 'g'), ' ')"
    )
    tables.execute(f"""
        CREATE TABLE {name} AS
        SELECT {owner}, hash(word) AS word,
            min(if(length(next) > 2 AND next NOT IN {tuple(_GENERAL_WORDS)}, hash(word, next),
                NULL)) AS phrase
        FROM (
            SELECT {owner}, left(unnest(words), 6) AS word, left(unnest(words[2:]), 6) AS next
            FROM (SELECT {owner}, {words} AS words FROM {rows})
        ) WHERE length(word) > 2 AND word NOT IN {tuple(_GENERAL_WORDS)} GROUP BY {owner}, word
    """)


SHARED = f"""
    WITH own AS MATERIALIZED (FROM bearers WHERE slice = getvariable('slice')),
    some_own AS MATERIALIZED (FROM sampled WHERE slice = getvariable('slice')),
    company AS MATERIALIZED (
        SELECT candidate, own.block, other.block AS short, whole, is_common
        FROM coauthors other JOIN own USING (node) WHERE other.position <> own.position
    ),
    subject AS MATERIALIZED (FROM subject_words JOIN some_own USING (node)),
    found AS MATERIALIZED (
        SELECT candidate, kind::TINYINT AS kind, hash(block, kind, value) AS clue, weight::FLOAT AS weight
        FROM (
            SELECT *, 1 AS weight FROM (
                SELECT candidate, block, if(is_common, {Clue.COMMON_COAUTHOR}, {Clue.COAUTHOR}) AS kind,
                    short AS value
                FROM company
                UNION ALL SELECT candidate, block, {Clue.FULL_COAUTHOR}, whole
                FROM company WHERE whole IS NOT NULL
                UNION ALL SELECT candidate, block, {Clue.ORGANIZATION}, unnest(organizations)
                FROM borne_places JOIN own USING (spelling)
                UNION ALL SELECT candidate, block, {Clue.ADDRESS}, spelling
                FROM own WHERE spelling IS NOT NULL
                UNION ALL SELECT unnest([own.candidate, cited.candidate]), own.block, {Clue.CITATION},
                    hash(own.node, other)
                FROM borne_citations JOIN own USING (node)
                JOIN own cited ON cited.node = other AND cited.block = own.block
                WHERE own.candidate <> cited.candidate
                UNION ALL SELECT candidate, block, {Clue.VENUE}, other::UBIGINT
                FROM borne_venues JOIN own USING (node)
                UNION ALL SELECT candidate, block, {Clue.PAPER}, node::UBIGINT FROM own
            )
            UNION ALL SELECT candidate, block, {Clue.WORD}, word, weight FROM subject
            UNION ALL SELECT candidate, block, {Clue.PHRASE}, phrase, weight
            FROM subject WHERE phrase IS NOT NULL
            UNION ALL SELECT candidate, block, {Clue.ADDRESS_WORD}, word, weight
            FROM address_words JOIN some_own USING (spelling)
            UNION ALL SELECT candidate, block, {Clue.VENUE_WORD}, word, weight
            FROM borne_venues JOIN some_own USING (node) JOIN venue_words ON venue_words.node = other
        )
    )
    SELECT candidate, clue, kind, round(sum(weight))::BIGINT AS count FROM found
    SEMI JOIN (SELECT clue FROM found GROUP BY clue HAVING min(candidate) < max(candidate)) USING (clue)
    GROUP BY ALL ORDER BY candidate, clue
"""
"""The clues that two candidates of a block share, in the variable `slice` of the blocks."""


def drop_clues(tables: DuckDBPyConnection) -> None:
    for name in ("coauthors", "sampled", "borne_citations", "subject_words", "address_words", "bearers"):
        tables.execute(f"DROP TABLE {name}")
