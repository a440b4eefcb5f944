"""The rows of the papers, each made of the values of its records."""

from duckdb import DuckDBPyConnection

from fieldrank.etl.records import PAPERS, UNLISTED_TYPES
from fieldrank.etl.resolve import edits
from fieldrank.etl.resolve.database import aggregate, count, differing, number_nodes
from fieldrank.etl.resolve.members import HOME_PAGES, OLD_ALIASES

RECORD_FIELDS = [name for name in PAPERS.names if name not in ("fingerprint", "sequence")]
_PLAIN_COLUMNS = ("source", "id", "year", "doi", "abstract", "source_citations", "volume", "pages")
_HAS_PLACES = "list_bool_or([len(each.affiliations) > 0 FOR each IN {}])"
_COMPLETED_AUTHORS = f"""if(
    NOT getvariable('as_stored') AND len(authors) = len(placed_authors)
        AND NOT {_HAS_PLACES.format("authors")},
    list_transform(authors, lambda each, n: struct_update(each,
        affiliations := placed_authors[n].affiliations)),
    authors
)"""
"""A byline without affiliations gets those of another record that names as many authors."""
_BYLINE_ORDER = """(
    len(authors) = 0, as_cited IS NOT NULL, as_cited IS NOT NULL AND title = '',
    if(as_cited IS NULL, 0, -len(authors)), place
)"""
"""A record's, or else the longest that a title ends: without one, `J. Magn` may be read as an author."""
_STAND_IN = """CASE
    WHEN first_author IS NOT NULL OR (as_cited IS NOT NULL AND raw_venue IS NOT NULL)
    THEN concat_ws(', ', replace(replace(first_author, ',', ''), '.', ''), year, raw_venue)
    ELSE coalesce('doi:' || doi, as_cited, '') END"""
"""What a paper without a title is shown as: `Richter HJ, 2006, IEEE T MAGN`."""
_FAMILY_NAME = r"""regexp_extract(
    split_part(first_author, ',', 1), '(\S+?)(?: (?:\p{Lu}{1,3}|(?:\p{Lu}\.-?)+|[JS]r\.?|\d+))*$', 1
)"""
_CAPTION = f"concat_ws(' ', coalesce(nullif({_FAMILY_NAME}, ''), nullif(left(title, 12), '')), year)"
"""What fits in a node of Browser: `Heer 2010`."""


def find_touched(tables: DuckDBPyConnection) -> None:
    """Makes `regrouped`, the papers that come, go or have other members, and `touched`: all that changed."""
    retractions = differing(
        "SELECT doi FROM old_FieldrankRetraction", "SELECT doi FROM notices WHERE retracted"
    )
    tables.execute(f"""
        CREATE TABLE regrouped AS
        SELECT node FROM {differing("SELECT node FROM leaders", "SELECT node FROM old_Paper")}
        UNION SELECT node
        FROM {differing("SELECT key, node, place FROM members WHERE place > 1", f"FROM {OLD_ALIASES}")};
        CREATE TABLE touched AS FROM regrouped
        UNION SELECT node FROM members SEMI JOIN changed_keys USING (key)
        UNION SELECT node FROM members SEMI JOIN {retractions} USING (doi)
    """)


def view_papers(tables: DuckDBPyConnection, name: str, nodes: str) -> None:
    """Makes `NAME_records`, the records of the papers in the table `nodes`, and `NAME`, one row a paper."""
    tables.execute(f"""
        CREATE OR REPLACE TABLE {name}_members AS SELECT sequence, key, place, node FROM members
        SEMI JOIN {nodes} USING (node);
        CREATE OR REPLACE VIEW {name}_records AS FROM all_records JOIN {name}_members USING (sequence)
    """)
    has_merges = count(tables, f"{name}_members WHERE place > 0")
    merged = f"FROM {name}_records WHERE {'place > 0' if has_merges else 'false'}"
    tables.execute(f"CREATE OR REPLACE TABLE {name}_merged AS {merged}")
    _combine(tables, f"{name}_combined", f"{name}_merged")
    tables.execute(f"""
        CREATE OR REPLACE VIEW {name} AS
        SELECT *, if(as_cited IS NULL, source, NULL) AS authors_source, id AS authors_id
        FROM {name}_records WHERE place = 0
        UNION ALL BY NAME
        SELECT * EXCLUDE placed_authors REPLACE ({_COMPLETED_AUTHORS} AS authors), source || ':' || id AS key
        FROM {name}_combined
    """)


def view_subjects(tables: DuckDBPyConnection) -> None:
    """Makes `now_subjects`: every paper's year, title and keywords, before its row is built."""
    given = edits.with_paper_values(tables, "SELECT node, year, title, keywords FROM changed")
    tables.execute(f"""
        CREATE VIEW now_subjects AS
        SELECT node, year, if(untitled, '', title) AS title, keywords FROM old_Paper ANTI JOIN touched
            USING (node)
        UNION ALL {given}
    """)


def _combine(tables: DuckDBPyConnection, name: str, records: str) -> None:
    """Each value of a merged paper comes from the first record that has one.

    `authors_source` is null where the authors are those of a reference, which may name only some.
    """

    def first(value: str, name: str, present: str) -> str:
        return f"arg_min_null({value}, place) FILTER ({present}) AS {name}"

    def of_byline(value: str, name: str) -> str:
        return f"arg_min_null({value}, {_BYLINE_ORDER}) AS {name}"

    has_venue = "coalesce(venue, venue_id) IS NOT NULL"
    names = "list_concat(ids, ['doi:' || doi, if(as_cited IS NULL, source || ':' || id, NULL)])"
    types = ", ".join(f"'{each}'" for each in UNLISTED_TYPES)
    columns = [
        *(f"arg_min({each}, place) AS {each}" for each in _PLAIN_COLUMNS),
        *(first(each, each, f"len({each}) > 0") for each in ("keywords", "fos")),
        *(first(each, each, has_venue) for each in ("venue", "venue_id")),
        of_byline("authors", "authors"),
        first("authors", "placed_authors", _HAS_PLACES.format("authors")),
        of_byline("if(as_cited IS NULL, source, NULL)", "authors_source"),
        of_byline("id", "authors_id"),
        f"list_sort(list_distinct(flatten(list({names})))) AS ids",
        # Only some sources know a referee report or a notice from an article.
        f"arg_min_null(type, (as_cited IS NOT NULL, type IS NULL, type NOT IN ({types}), place)) AS type",
        "coalesce(arg_min(nullif(title, ''), place), '') AS title",
        "bool_or(retracted) AS retracted",
        "bool_and(cited_only) AS cited_only",
        "arg_min_null(as_cited, place) AS as_cited",
        "bit_xor(fingerprint) AS fingerprint",
    ]
    aggregate(tables, name, ", ".join(columns), records, "node", weight=20)


def build_papers(tables: DuckDBPyConnection) -> None:
    """Needs the view `relinked` of the papers in `due_CITES`, and what `citations` has worked out."""
    given = """
        SELECT node, key, source, id, title, year, doi, abstract, type, source_citations, fingerprint,
            coalesce(retracted OR doi IN (SELECT doi FROM notices WHERE retracted), false) AS retracted,
            if(len(keywords) > 0, keywords, NULL) AS keywords, if(len(fos) > 0, fos, NULL) AS fos,
            volume, pages, nullif(ids, []) AS ids, nullif(cited_only, false) AS cited_only, as_cited,
            authors[1].name AS first_author, venue AS raw_venue, venue_id AS raw_venue_id
        FROM relinked
    """
    derived = f"""
        SELECT * REPLACE (if(title = '', {_STAND_IN}, title) AS title), nullif(title = '', false) AS untitled,
            nullif({_CAPTION}, '') AS caption,
            NOT coalesce(retracted, false) AND coalesce(type, '') NOT IN {UNLISTED_TYPES} AS listed
        FROM ({edits.with_paper_values(tables, given)})
        LEFT JOIN reference_counts USING (node) LEFT JOIN pending_lists USING (node)
        LEFT JOIN whole_bylines USING (node)
    """
    # Where an authorship has no `WROTE`, the paper keeps its whole byline, so that it can be brought back.
    tables.execute("""
        CREATE TABLE unlinked AS SELECT DISTINCT node
        FROM (FROM now_authorships SEMI JOIN due_CITES USING (node))
        ANTI JOIN (FROM now_WROTE SEMI JOIN due_CITES USING (node)) USING (node, position)
    """)
    some = "node IN (FROM unlinked)" if count(tables, "unlinked") else "false"
    tables.execute(
        f"""
            CREATE TABLE whole_bylines AS SELECT node, to_json(authors)::VARCHAR AS byline FROM relinked
            WHERE {some}
        """
    )
    tables.execute(f"""
        CREATE VIEW due_Paper AS FROM due_CITES;
        CREATE VIEW new_Paper AS {edits.with_paper_values(tables, derived)}
    """)


def build_kept_records(tables: DuckDBPyConnection) -> None:
    """What the graph keeps beside the corpus, so that the records can be read from it again."""
    fields = ", ".join(
        f"'{name}', {'list_sort(m.references)' if name == 'references' else f'm.{name}'}"
        for name in RECORD_FIELDS
    )
    whole = f"FROM changed_merged UNION ALL BY NAME SELECT source || ':' || id AS key, * FROM {HOME_PAGES}"
    kept = {
        "FieldrankAlias": (
            "key",
            "SELECT key, id, doi, place, reason, node AS paper FROM members WHERE place > 1",
            "true",
        ),
        "FieldrankRecord": (
            "key",
            f"SELECT key, fingerprint, json_object({fields})::VARCHAR AS record FROM ({whole}) m",
            "key NOT IN (SELECT key FROM members ANTI JOIN touched USING (node) WHERE place > 0)",
        ),
        "FieldrankCitation": (
            "citing, cited",
            "FROM shipped WHERE citing IN (FROM changed_keys)",
            "citing IN (FROM changed_keys)",
        ),
        "FieldrankRetraction": (
            "doi",
            "SELECT doi, nullif(dated, '') AS dated FROM notices WHERE retracted",
            "true",
        ),
        "FieldrankReinstatement": (
            "doi",
            "SELECT doi, nullif(dated, '') AS dated FROM notices WHERE NOT retracted",
            "true",
        ),
    }
    for label, (key, rows, is_due) in kept.items():
        number_nodes(tables, f"new_{label}", rows, f"old_{label}", key)
        tables.execute(f"CREATE TABLE due_{label} AS SELECT node FROM old_{label} WHERE {is_due}")
    tables.execute("""
        CREATE VIEW new_ALIAS_OF AS SELECT paper AS node, node AS other FROM new_FieldrankAlias;
        CREATE VIEW due_ALIAS_OF AS SELECT DISTINCT node FROM old_ALIAS_OF
    """)
