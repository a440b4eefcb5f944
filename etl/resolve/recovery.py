"""The records that earlier loads were given, read back from the tables of the graph."""

import json

from duckdb import DuckDBPyConnection

from fieldrank.etl.records import PAPERS
from fieldrank.etl.resolve import edits
from fieldrank.etl.resolve.database import aggregate
from fieldrank.etl.resolve.inputs import READING
from fieldrank.etl.resolve.institutions import NO_ID
from fieldrank.etl.resolve.papers import RECORD_FIELDS

_LINKS = """
    SELECT link.*, paper.key AS paper FROM old_{} link
    JOIN (SELECT node, key FROM old_Paper) paper USING (node)
"""


def recover_inputs(tables: DuckDBPyConnection) -> dict[str, str]:
    """A query for each of the inputs that the old tables hold. It needs the view `edits`.

    A merged paper's records are stored whole. Any other is put together from its node and its links, less
    those that only the user or a full text knows.
    """
    tables.execute(f"""
        CREATE VIEW cites AS SELECT link.*, cited.key AS cited
        FROM ({_LINKS.format("CITES")}) link
        JOIN (SELECT node, key FROM old_Paper) cited ON cited.node = other;
        CREATE VIEW signatures AS
        SELECT link.*, coalesce(link.key, author.key) AS own_key
        FROM ({_LINKS.format("WROTE")}) link JOIN old_Author author ON author.node = other
        ANTI JOIN (FROM edits WHERE target = 'WROTE' AND {edits.MADE}) made
            ON made.key = paper AND made.other = author.key
        WHERE position IS NOT NULL
    """)
    listed = """
        (SELECT node, unnest(string_split(coalesce(reference, cited), chr(31))) AS key FROM cites
            WHERE listed IS NULL AND evidence IS NOT NULL)
    """
    aggregate(tables, "cited_lists", "list(key) AS cited", listed, "node")
    signature = """
        {position: position, name: name, key: own_key, orcid: orcid,
         places: affiliations, ids: affiliation_ids}
    """
    aggregate(
        tables, "author_lists", f"list_sort(list({signature})) AS signed", "signatures", "node", weight=6
    )
    readings = f"""
        SELECT paper AS citing, cited, to_json(struct_pack({", ".join(READING)}))::VARCHAR AS reading
        FROM cites WHERE evidence = 'fulltext'
    """
    notices = "SELECT doi, {} AS retracted, coalesce(dated, '') AS dated FROM {}"
    return {
        "records": _records(tables),
        "readings": readings,
        "shipped": "SELECT citing, cited, sentences FROM old_FieldrankCitation",
        "text_lengths": "SELECT key, text_references FROM old_Paper WHERE text_references > 0",
        "notices": f"""
            SELECT DISTINCT ON (doi) * FROM (
                {notices.format("true", "old_FieldrankRetraction")}
                UNION ALL {notices.format("false", "old_FieldrankReinstatement")}
            ) ORDER BY doi, dated DESC
        """,
    }


def _records(tables: DuckDBPyConnection) -> str:
    types = dict(zip(PAPERS.names, tables.from_arrow(PAPERS.empty_table()).types, strict=True))
    layout = json.dumps({name: str(types[name]) for name in RECORD_FIELDS})
    # An interrupted load may have left two authors at one position.
    distinct = "list_filter(signed, lambda w, n: n = 1 OR w.position <> signed[n - 1].position)"
    from_nodes = f"""
        SELECT split_part(key, ':', 1) AS source, key[strpos(key, ':') + 1:] AS id,
            if(untitled, '', coalesce(title, '')) AS title,
            year, doi, abstract, coalesce(keywords, []) AS keywords, coalesce(fos, []) AS fos, type,
            if(retracted AND coalesce(doi, '') NOT IN (SELECT doi
                FROM old_FieldrankRetraction), true, NULL) AS retracted,
            volume, pages, coalesce(ids, []) AS ids, coalesce(cited_only, false) AS cited_only, as_cited,
            source_citations, raw_venue AS venue, raw_venue_id AS venue_id, fingerprint,
                -1 - node AS sequence,
            coalesce(TRY_CAST(byline AS JSON)::{types["authors"]}, list_transform({distinct}, lambda w, n: {{
                name: w.name,
                id: nullif(w.key[strpos(w.key, ':') + 1:], key[strpos(key, ':') + 1:] || '#' || n),
                orcid: w.orcid,
                affiliations: [
                    {{name: a[1], id: nullif(a[2], '{NO_ID}')}}
                    FOR a IN list_zip(coalesce(w.places, []), coalesce(w.ids, [])) IF a[1] IS NOT NULL
                ]
            }}), []) AS authors,
            list_sort(list_distinct([
                reference[strpos(reference, ':') + 1:] FOR reference IN list_concat(pending, cited)
                IF starts_with(reference, split_part(key, ':', 1) || ':')
            ])) AS "references"
        FROM (SELECT * EXCLUDE (source, id) FROM old_Paper ANTI JOIN old_FieldrankRecord USING (key))
        LEFT JOIN author_lists USING (node) LEFT JOIN cited_lists USING (node)
        WHERE fingerprint IS NOT NULL
    """
    from_json = f"""
        SELECT * REPLACE (coalesce(ids, []) AS ids, coalesce(cited_only, false) AS cited_only) FROM (
            SELECT unnest(from_json(record, '{layout}')), fingerprint, -1 - node AS sequence
            FROM old_FieldrankRecord
        )
    """
    columns = ", ".join(f'TRY_CAST("{name}" AS {types[name]}) AS "{name}"' for name in PAPERS.names)
    return f"SELECT {columns} FROM ({from_nodes} UNION ALL BY NAME {from_json})"
