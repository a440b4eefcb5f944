"""The records that earlier loads were given, recovered from what the graph holds."""

from duckdb import DuckDBPyConnection

from etl.graph.credits import NO_ID
from etl.graph.papers import RECORD_FIELDS, dois_of_several_sources, keep_latest
from etl.records import PAPERS


def recover_records(tables: DuckDBPyConnection) -> list[str]:
    """Makes `recovered` from `stored_Paper`, `stored_FieldrankRecord` and the newer `changed`.

    Records whose key is in `removed` are left out. Returns the keys of the papers whose long texts are
    needed, because they may be merged.
    """
    types = dict(zip(PAPERS.names, tables.from_arrow(PAPERS.empty_table()).types, strict=True))
    layout = ", ".join(f'"{name}" {types[name]}' for name in RECORD_FIELDS)
    own_id = "coalesce(w.key, w.other)[length(source) + 2:]"
    tables.execute(f"""
        CREATE TABLE from_nodes AS
        SELECT source, id, title, year, doi, type, retracted, source_citations, fingerprint,
            raw_venue AS venue, raw_venue_id AS venue_id, -2 * rowid - 2 AS sequence, true AS lacks_texts,
            coalesce(byline::JSON::{types["authors"]}, [{{
                name: w.name, id: nullif({own_id}, id || '#' || w.position), orcid: w.orcid,
                affiliations: [
                    {{name: a[1], id: nullif(a[2], '{NO_ID}')}}
                    FOR a IN list_zip(coalesce(w.affiliations, []), coalesce(w.affiliation_ids, []))
                ]
            }} FOR w IN list_sort(WROTE)]) AS authors,
            [
                reference[length(source) + 2:] FOR reference
                IN list_concat(pending, [coalesce(c.reference, c.other) FOR c IN CITES IF c.listed IS NULL])
            ] AS "references"
        FROM stored_Paper ANTI JOIN stored_FieldrankRecord USING (key) WHERE fingerprint IS NOT NULL;

        CREATE TABLE from_json AS
        SELECT unnest(record::JSON::STRUCT({layout})), fingerprint, -2 * rowid - 1 AS sequence
        FROM stored_FieldrankRecord;

        CREATE VIEW every_version AS
        FROM (FROM from_nodes UNION ALL BY NAME FROM from_json UNION ALL BY NAME FROM changed)
        WHERE source || ':' || id NOT IN (FROM removed)
    """)
    keep_latest(tables, "every_version", "recovered")
    needed = tables.sql(f"""
        SELECT source || ':' || id FROM recovered
        WHERE lacks_texts AND doi IN ({dois_of_several_sources("recovered")})
    """)
    return [key for (key,) in needed.fetchall()]


def complete_records(tables: DuckDBPyConnection) -> None:
    """Makes `records` from `recovered` and `stored_texts`."""
    tables.execute("""
        CREATE VIEW records AS
        SELECT r.* EXCLUDE lacks_texts REPLACE (
            coalesce(r.abstract, t.abstract) AS abstract, coalesce(r.keywords, t.keywords, []) AS keywords,
            coalesce(r.fos, t.fos, []) AS fos
        ) FROM recovered r LEFT JOIN stored_texts t ON t.key = r.source || ':' || r.id
    """)
