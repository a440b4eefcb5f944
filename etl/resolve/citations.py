"""References to citations: those that reach a loaded paper, and those that stay pending."""

import json
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl.resolve import edits, papers
from fieldrank.etl.resolve.bylines import bylines
from fieldrank.etl.resolve.database import aggregate, count, differing
from fieldrank.etl.resolve.inputs import READING
from fieldrank.etl.resolve.members import NAMES_ANY_SOURCE

Weigh = Callable[[tuple[np.ndarray, ...], np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From `bylines` and the citing and cited nodes to the local factors and the self-citation flags."""


def find_due_citations(tables: DuckDBPyConnection) -> None:
    """Makes `due_CITES`: the papers that change, cite one whose id changes, or await a new one."""
    if not count(tables, "old_Paper ANTI JOIN touched USING (node)"):
        tables.execute("CREATE TABLE due_CITES AS FROM touched")
        return
    # Any change may give such an id to a paper, or to a second one.
    by_any_source = "((contains({0}, ':doi:') OR contains({0}, ':pmid:')) AND EXISTS (FROM touched))".format
    tables.execute(f"""
        CREATE TABLE arrived AS SELECT key FROM members SEMI JOIN regrouped USING (node);
        CREATE TABLE due_CITES AS FROM touched
        UNION SELECT old_CITES.node FROM old_CITES SEMI JOIN regrouped ON regrouped.node = other
        UNION SELECT node FROM (SELECT node, unnest(pending) AS key FROM old_Paper)
        WHERE key IN (FROM arrived) OR {by_any_source("key")}
        UNION SELECT node FROM old_CITES WHERE {by_any_source("reference")}
        UNION SELECT node FROM members SEMI JOIN (
            SELECT citing AS key FROM readings WHERE cited IN (FROM arrived)
            UNION ALL SELECT key FROM edits WHERE target = 'CITES' AND other IN (FROM arrived)
        ) USING (key)
    """)


def add_those_of_other_authors(tables: DuckDBPyConnection) -> bool:
    """The papers whose authors change are due too, and their citers. Returns whether that adds any."""
    if not count(tables, "old_Paper ANTI JOIN due_CITES USING (node)"):
        return False
    authors = "SELECT node, other, name FROM"
    before = count(tables, "due_CITES")
    tables.execute(f"""
        CREATE TABLE other_authors AS SELECT DISTINCT node
        FROM {differing(f"{authors} new_WROTE", f"{authors} old_WROTE SEMI JOIN due_WROTE USING (node)")}
        UNION SELECT node FROM new_authorships WHERE key IS NULL;
        INSERT INTO due_CITES (
            FROM other_authors
            UNION SELECT old_CITES.node FROM old_CITES SEMI JOIN other_authors changed ON changed.node = other
        ) EXCEPT FROM due_CITES
    """)
    return count(tables, "due_CITES") > before


def find_citations(tables: DuckDBPyConnection) -> None:
    """Makes the view `relinked` of the due papers, their `unweighed` citations, and `now_cited`: all pairs.

    A citation that no record lists, but a full text or the user knows, has `listed` false.
    """
    papers.view_papers(tables, "relinked", "due_CITES")
    resolve_references(tables)
    tables.execute("""
        CREATE OR REPLACE TABLE due_readings AS
        SELECT citing.node, cited.node AS other,
            arg_max(reading, (coalesce(reading ->> 'corrected', '') = 'true', reading)) AS reading
        FROM members cited JOIN (
            SELECT node, cited, reading FROM readings JOIN relinked_members ON key = citing
        ) citing ON cited.key = citing.cited
        WHERE citing.node <> cited.node GROUP BY ALL
    """)
    # Only where records or spellings are joined can a paper name another twice, or itself.
    known = """
        FROM (
            SELECT node, other, NULL AS reference, place FROM links
            WHERE place = 0 AND other IS NOT NULL AND reference IS NULL
            UNION ALL
            SELECT node, other, if(min(place) = 0, nullif(string_agg(reference, chr(31) ORDER BY reference),
                min(own_key)), NULL), min(place)
            FROM links WHERE (place > 0 OR reference IS NOT NULL) AND other <> node GROUP BY node, other
        ) FULL JOIN due_readings USING (node, other)
    """
    tables.execute(f"""
        CREATE OR REPLACE TABLE unweighed AS
        SELECT node, other, reference, reading, if(place IS NULL, false, NULL) AS listed
        FROM ({edits.with_link_edits("CITES", known)});
        CREATE OR REPLACE VIEW now_cited AS
        SELECT node, other FROM old_CITES ANTI JOIN due_CITES USING (node) UNION ALL SELECT node, other
            FROM unweighed
    """)


def weigh_citations(tables: DuckDBPyConnection, weigh: Weigh) -> None:
    """Makes `CITES`, `pending_lists` and `reference_counts` for the due papers."""
    citations = tables.sql("FROM unweighed").to_arrow_table()
    tables.execute(
        "CREATE TABLE involved AS FROM due_CITES UNION SELECT other FROM unweighed; DROP TABLE unweighed"
    )
    factors, own = weigh(
        bylines(tables, "involved"), citations["node"].to_numpy(), citations["other"].to_numpy()
    )
    citations = citations.append_column("factor", pa.array(factors))
    tables.register("weighed", citations.append_column("self_citation", pa.array(own)))
    rows = f"""
        SELECT * EXCLUDE factor REPLACE (coalesce(local_factor, factor) AS local_factor) FROM (
            SELECT * EXCLUDE reading, if(reading IS NULL, 'metadata', 'fulltext') AS evidence,
                unnest(json_transform(reading, '{json.dumps(READING)}'))
            FROM weighed
        )
    """
    tables.execute(f"""
        CREATE VIEW new_CITES AS {edits.with_link_values(tables, "CITES", rows)};
        CREATE TABLE reference_counts AS
        SELECT node, max(length) AS reference_count, max(text_references) AS text_references FROM (
            SELECT node, 0::BIGINT AS length, NULL::BIGINT AS text_references FROM due_CITES
            UNION ALL SELECT node, count(*) FILTER (reference IS NULL OR other IS NULL)
                + count(DISTINCT other) FILTER (reference IS NOT NULL), NULL FROM links GROUP BY node, place
            UNION ALL SELECT node, count(*), NULL FROM weighed GROUP BY node
            UNION ALL SELECT node, text_references, text_references FROM relinked_members
            JOIN text_lengths USING (key)
        ) GROUP BY node
    """)
    unresolved = "(SELECT node, reference FROM links WHERE other IS NULL)"
    aggregate(tables, "pending_lists", "list_sort(list(reference)) AS pending", unresolved, "node")
    tables.execute("DROP TABLE links")


def resolve_references(tables: DuckDBPyConnection) -> None:
    """Makes `links`. `reference` is the key as listed, but null where that is the cited paper's only one."""
    edits.locate(tables, "CITES", "SELECT key, node FROM members")
    extra = """(
        SELECT citing AS key, cited[strpos(cited, ':') + 1:] AS id
        FROM shipped SEMI JOIN relinked_members ON relinked_members.key = citing
        -- A row between two sources only brings sentences for a citation that is known.
        WHERE split_part(citing, ':', 1) = split_part(cited, ':', 1)
    )"""
    aggregate(tables, "shipped_lists", "list(id) AS extra", extra, "key")
    tables.execute(f"""
        CREATE OR REPLACE TABLE links AS
        SELECT citing.node, citing.place, cited.node AS other,
            if(cited.place = 0, NULL, source || ':' || id) AS reference,
            if(cited.place = 1, reference, NULL) AS own_key,
            if(cited.node IS NULL AND {NAMES_ANY_SOURCE("id")}, id, NULL) AS name
        FROM (
            SELECT node, place, source,
                unnest(if(extra IS NULL, m.references, list_distinct(m.references || extra))) AS id
            FROM relinked_records m LEFT JOIN shipped_lists USING (key)
        ) citing LEFT JOIN (SELECT source, id, node, place FROM members) cited USING (id, source)
    """)
    if count(tables, "links WHERE name IS NOT NULL"):
        _resolve_names(tables)
    if count(tables, f"edits_CITES WHERE {edits.DELETED}"):
        tables.execute(f"""
            DELETE FROM links WHERE (node, other) IN (SELECT (node, other) FROM edits_CITES
                WHERE {edits.DELETED})
        """)


def _resolve_names(tables: DuckDBPyConnection) -> None:
    """A reference that is a DOI or a PubMed id reaches the one paper that has it."""
    tables.execute("""
        CREATE OR REPLACE TABLE answering AS
        SELECT name, min(node) AS paper FROM (
            SELECT node, unnest(list_append(if(as_cited IS NULL OR records.doi IS NULL, ids,
                [id FOR id IN ids IF NOT starts_with(id, 'doi:')]), 'doi:' || records.doi)) AS name
            FROM records JOIN (SELECT sequence, node FROM members) USING (sequence)
        ) SEMI JOIN (SELECT DISTINCT name FROM links WHERE name IS NOT NULL) USING (name)
        GROUP BY name HAVING min(node) = max(node);
        UPDATE links SET other = paper FROM answering WHERE links.name = answering.name;
        UPDATE links SET reference = own.key, own_key = own.key FROM leaders own
        WHERE links.reference IS NULL AND links.other = own.node AND own.node IN (SELECT paper FROM answering)
    """)
