"""The pairs of records that are worth comparing, found without comparing all.

Records that share an id, a title, or an author with a year and a part of the title or place form a block.
The keys here are rough, since they only propose: `etl.works` decides.
"""

from duckdb import DuckDBPyConnection

from fieldrank.etl.resolve.database import count, view_now
from fieldrank.etl.works.titles import DISTINCTIVE_LETTERS
from fieldrank.etl.works.work import ARXIV_DOI, TEXT_OF

WINDOW = 20
"""In a larger block, a record is compared with this many neighbours on each side."""

_PLAIN = r"regexp_replace(lower(strip_accents({})), '\b(?:an?|the|and)\b|[^\pL\pN]+', '', 'g')"
_AFTER_FAMILY = r"( [A-Z][.A-Z-]{0,5}| Jr\.?| III?| \d+)+$"
_NUMBER = r"nullif(regexp_extract({}, '[1-9]\d*'), '')"

_BY_PART = ("opening", "start", "ending", "word", "byline")
_MAY_HOLD_A_COPY = """
    min(source) <> max(source) OR bool_or(is_sparse) OR min(has_doi) <> max(has_doi)
    OR count(page) > count(DISTINCT page)
"""
"""Elsewhere, only equal titles join."""
_BY_PLACE = (
    "year, volume, page",
    "surname, volume, page",
    "surname, year, volume",
    "surname, year, page",
    "surname, year, venue",
    "surname, year, subject",
)


def find_candidates(tables: DuckDBPyConnection) -> None:
    """Makes `pairs` (`one`, `other`) among the `heads`, by their `record`, and `colisted`."""
    _mark_records(tables)
    tables.execute("CREATE TABLE marked AS FROM now_marks SEMI JOIN heads USING (record)")
    shared = [
        _in_shared_blocks("SELECT record, unnest(names) AS block FROM marked"),
        _in_shared_blocks("SELECT record, title AS block FROM marked WHERE title IS NOT NULL"),
        *(
            _in_shared_blocks(
                f"SELECT record, source, is_sparse, has_doi, page, {each} AS block FROM marked "
                f"WHERE {each} IS NOT NULL",
                _MAY_HOLD_A_COPY,
            )
            for each in _BY_PART
        ),
    ]
    if has_sparse := count(tables, "marked WHERE is_sparse") > 0:
        for number, columns in enumerate(_BY_PLACE):
            known = " AND ".join(f"{each} IS NOT NULL" for each in columns.split(", "))
            rows = f"SELECT record, hash({number}, {columns}) AS block, is_sparse FROM marked WHERE {known}"
            shared.append(_in_shared_blocks(rows, "bool_or(is_sparse)"))
    tables.execute(f"""
        CREATE TABLE blocked AS {" UNION ALL ".join(f"({rows})" for rows in shared)};
        CREATE TABLE lined_up AS
        SELECT record, block, row_number() OVER (PARTITION BY block
            ORDER BY title, surname, year, volume, page,
            venue, record) AS turn, count(*) OVER (PARTITION BY block) AS size
        FROM marked JOIN blocked USING (record);
        CREATE TABLE pairs AS
        SELECT DISTINCT least(early.record, late.record) AS one, greatest(early.record, late.record) AS other
        FROM (
            SELECT record, block, unnest(range(turn + 1, least(turn + {WINDOW}, size) + 1)) AS turn
            FROM lined_up
        ) early JOIN lined_up late USING (block, turn) WHERE early.record <> late.record;
        DROP TABLE blocked; DROP TABLE lined_up;
        INSERT INTO pairs SELECT least(record, paper), greatest(record, paper) FROM (
            SELECT record, hash(key[{len(TEXT_OF) + 1}:]) AS paper FROM heads
            WHERE starts_with(key, '{TEXT_OF}')
        ) WHERE paper IN (SELECT record FROM heads)
    """)
    _find_colisted(tables, has_sparse and count(tables, "heads WHERE is_reference") > 0)
    tables.execute("DROP TABLE marked")


def _find_colisted(tables: DuckDBPyConnection, has_references: bool) -> None:
    """Where two sources print one paper's references, each year's form a `shelf`, with a `side` for each."""
    if not (has_references and count(tables, "(SELECT DISTINCT source FROM marked)") > 1):
        tables.execute("CREATE TABLE colisted (record UBIGINT, shelf UBIGINT, side BOOLEAN)")
        return
    tables.execute("""
        CREATE TABLE twins AS
        WITH citing AS (FROM marked SEMI JOIN (FROM heads WHERE NOT is_reference) USING (record)),
        paired AS (SELECT one, other, title, names, source FROM citing JOIN pairs ON record = one)
        SELECT hash(one, other) AS twin, unnest([one, other]) AS record, unnest([true, false]) AS side
        FROM citing late JOIN paired early ON late.record = other
        WHERE early.source <> late.source
            AND (early.title = late.title OR list_has_any(early.names, late.names));
        CREATE TABLE colisted AS
        SELECT record, hash(twin, year) AS shelf, side
        FROM (SELECT record, year, is_sparse FROM marked WHERE year IS NOT NULL) JOIN (
            SELECT twin, side, hash(source || ':' || id) AS record FROM (
                SELECT twin, side, source, unnest(records.references) AS id FROM records
                JOIN (SELECT sequence, twin, side FROM heads JOIN twins USING (record)) USING (sequence)
            )
        ) USING (record)
        WINDOW whole AS (PARTITION BY shelf)
        QUALIFY min(side) OVER whole <> max(side) OVER whole AND bool_or(is_sparse) OVER whole;
        DROP TABLE twins
    """)


def _in_shared_blocks(rows: str, condition: str = "true") -> str:
    """Nearly every block holds one record, so the condition is tried only on the others."""
    return f"""
        WITH shared AS MATERIALIZED (
            FROM ({rows}) SEMI JOIN (SELECT block FROM ({rows}) GROUP BY block HAVING count(*) > 1)
                USING (block)
        )
        SELECT record, block FROM shared
        SEMI JOIN (SELECT block FROM shared GROUP BY block HAVING {condition}) USING (block)
    """


def _surname(position: int) -> str:
    """A hash of the last word of an author's family name, or null."""
    name = f"records.authors[{position}].name"
    family = f"regexp_replace(split_part({name}, ',', 1), '{_AFTER_FAMILY}', '')"
    last_word = f"regexp_extract(lower(strip_accents({family})), '[^ ‐-]*$')"
    return rf"if({name} IS NULL, NULL, hash(regexp_replace({last_word}, '([aou])e|[^\pL]', '\1', 'g')))"


def _mark_records(tables: DuckDBPyConnection) -> None:
    """Makes `now_marks`. Only the records that have changed are read."""
    titled = "if(letters <> '' AND surname IS NOT NULL, hash({}), NULL)".format
    tables.execute("""
        CREATE TABLE due_marks AS SELECT hash(key) AS record FROM changed_keys
        UNION SELECT record FROM heads ANTI JOIN old_marks USING (record) WHERE fingerprint IS NOT NULL;
        CREATE TABLE unmarked AS SELECT sequence FROM heads SEMI JOIN due_marks USING (record)
    """)
    tables.execute(f"""
        CREATE TABLE new_marks AS
        SELECT record, source, has_doi, is_sparse, surname, year, volume, page,
            [hash(replace(name, '{ARXIV_DOI}', 'arxiv:')) FOR name IN names IF name IS NOT NULL] AS names,
            CASE WHEN length(letters) >= {DISTINCTIVE_LETTERS} THEN hash(letters)
                WHEN letters <> '' AND surname IS NOT NULL THEN hash(letters, surname) END AS title,
            {titled(f"1, surname, letters[:{DISTINCTIVE_LETTERS}]")} AS opening,
            {titled("2, surname, year, letters[:6]")} AS start,
            {titled("3, surname, year, letters[-8:]")} AS ending,
            {titled("4, surname, year, word")} AS word,
            if(second IS NULL, NULL, {titled("5, surname, year, second, authors")}) AS byline,
            if(outlet <> '', hash(outlet[:3]), NULL) AS venue,
            hash(coalesce(nullif(letters, ''), outlet)[:3]) AS subject
        FROM (
            SELECT hash(source || ':' || id) AS record, title = '' OR as_cited IS NOT NULL AS is_sparse, year,
                list_append(ids, 'doi:' || doi) AS names, {_PLAIN.format("title")} AS letters,
                list_max([(length(each), each) FOR each IN string_split(lower(title), ' ')])[2] AS word,
                {_PLAIN.format("venue[:40]")} AS outlet,
                {_surname(1)} AS surname, {_surname(2)} AS second, len(authors) AS authors,
                hash(source) AS source, doi IS NOT NULL AS has_doi,
                TRY_CAST({_NUMBER.format("volume")} AS INTEGER) AS volume,
                TRY_CAST({_NUMBER.format("pages")} AS INTEGER) AS page
            FROM records SEMI JOIN unmarked USING (sequence) WHERE {count(tables, "unmarked") > 0}
        )
    """)
    view_now(tables, "marks", "record")
