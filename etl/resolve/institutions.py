"""Where the authors worked, and where the papers appeared."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.identity.organizations import read_strings, resolve_organizations
from fieldrank.etl.identity.venues import resolve_venues
from fieldrank.etl.resolve import edits
from fieldrank.etl.resolve.database import aggregate, differing, number_nodes, table_of, view_now

NO_ID = "-"
"""Stands in `affiliation_ids` for an affiliation without an id, since a stored list can hold no null."""
NAME = r"left(regexp_replace(name, '[\x00-\x1f]', ' ', 'g'), 1000) AS name"
"""A name from a user's file may hold line ends, and an index takes no long value."""


def resolve_outlets(tables: DuckDBPyConnection, corrections: Corrections) -> None:
    """Makes `known_Venue` and the papers' `PUBLISHED_IN`."""
    tables.execute("""
        CREATE TABLE outlets AS
        WITH named AS (
            SELECT node, place, venue AS name, source || ':' || venue_id AS id FROM members
            WHERE coalesce(venue, venue_id) IS NOT NULL
        )
        FROM named WHERE place = 0 UNION ALL
        (SELECT DISTINCT ON (node) * FROM named WHERE place > 0 ORDER BY node, place)
    """)
    mentions = tables.sql("SELECT name, id, count(*) AS count FROM outlets GROUP BY ALL ORDER BY ALL")
    links, venues = resolve_venues(mentions.to_arrow_table(), corrections)
    _number(tables, "Venue", venues)
    table_of(tables, "venue_links", links)
    edits.locate(tables, "PUBLISHED_IN", "SELECT id AS key, node FROM known_Venue")
    published = """
        SELECT outlets.node, link.node AS other FROM outlets JOIN (
            SELECT link.name, link.id, node FROM venue_links link
            JOIN known_Venue ON known_Venue.id = link.venue
        ) link ON link.name IS NOT DISTINCT FROM outlets.name AND link.id IS NOT DISTINCT FROM outlets.id
    """
    tables.execute(f"""
        CREATE VIEW due_PUBLISHED_IN AS SELECT node FROM leaders;
        CREATE TABLE published AS {edits.with_link_edits("PUBLISHED_IN", published)};
        DROP VIEW due_PUBLISHED_IN; DROP TABLE outlets;
        CREATE TABLE due_PUBLISHED_IN AS SELECT DISTINCT node
        FROM {differing("SELECT node, other FROM published", "SELECT node, other FROM old_PUBLISHED_IN")};
        CREATE VIEW new_PUBLISHED_IN AS FROM published SEMI JOIN due_PUBLISHED_IN USING (node)
    """)


def resolve_affiliations(tables: DuckDBPyConnection, corrections: Corrections, ror: Path | None) -> None:
    """Makes `known_Organization`, and the rows of `affiliations` that are new or name other organizations."""
    tables.execute(f"""
        CREATE TABLE uses AS SELECT spelling, count(*) AS count FROM now_authorships GROUP BY ALL;
        CREATE TABLE fresh_lists AS SELECT DISTINCT ON (spelling) spelling, places, place_ids, true AS is_new
        FROM fresh_authorships ANTI JOIN (
            SELECT spelling FROM old_affiliations SEMI JOIN fresh_authorships USING (spelling)
        ) USING (spelling) WHERE spelling IS NOT NULL;
        CREATE VIEW lists AS
        FROM (FROM old_affiliations UNION ALL BY NAME FROM fresh_lists) JOIN uses USING (spelling);
        CREATE TABLE mentions AS SELECT *, hash(name, id) AS string FROM (
            SELECT spelling, count, len(names) AS length, unnest(range(len(names))) AS place,
                unnest(names) AS name, nullif(unnest(string_split(place_ids, chr(31))), '{NO_ID}') AS id
            FROM (SELECT spelling, count, place_ids, string_split(places, chr(31)) AS names FROM lists)
        )
    """)
    _read_new_strings(tables)
    _group_alike_strings(tables, corrections)
    groups = tables.sql(
        "SELECT name, id, count, strings, name_count FROM groups ORDER BY row"
    ).to_arrow_table()
    namings = tables.sql("""
        SELECT row, now_namings.* EXCLUDE (text, turn, reading) FROM now_namings JOIN groups ON text = name
        WHERE key IS NOT NULL ORDER BY row, turn
    """).to_arrow_table()
    links, organizations = resolve_organizations(groups, corrections, ror, namings)
    _number(tables, "Organization", organizations)
    table_of(
        tables,
        "group_links",
        pa.table({"row": pa.arange(0, len(links)), "organizations": links["organizations"]}),
    )
    tables.execute("""
        CREATE TABLE resolved AS SELECT spelling, length, place, organizations
        FROM mentions JOIN (SELECT string, alike FROM strings) USING (string)
        JOIN (FROM groups JOIN group_links USING (row) WHERE len(organizations) > 0) USING (alike);
        DROP TABLE mentions; DROP TABLE strings
    """)
    in_order = "flatten(list(organizations ORDER BY place)) AS found"
    aggregate(tables, "several", in_order, "(FROM resolved WHERE length > 1)", "spelling", weight=4)
    tables.execute("""
        CREATE TABLE due_lists AS SELECT spelling, named.organizations FROM lists LEFT JOIN (
            SELECT spelling, organizations FROM resolved WHERE length = 1 UNION ALL
            SELECT spelling, list_filter(found, lambda id, place: list_position(found, id) = place)
            FROM several
        ) named USING (spelling)
        WHERE is_new OR named.organizations IS DISTINCT FROM lists.organizations;
        CREATE TABLE new_affiliations AS SELECT spelling, places, place_ids, due_lists.organizations
        FROM (FROM old_affiliations UNION ALL BY NAME FROM fresh_lists) JOIN due_lists USING (spelling);
        CREATE TABLE due_affiliations AS SELECT spelling FROM due_lists
        UNION ALL SELECT spelling FROM old_affiliations ANTI JOIN uses USING (spelling);
        DROP TABLE resolved; DROP TABLE several; DROP TABLE fresh_lists
    """)
    view_now(tables, "affiliations", "spelling")


def _read_new_strings(tables: DuckDBPyConnection) -> None:
    """Makes `now_namings`. Only the strings that are new to the corpus are read."""
    unread = tables.sql("""
        WITH fresh AS MATERIALIZED (SELECT DISTINCT name AS text FROM mentions
            SEMI JOIN fresh_lists USING (spelling))
        FROM fresh ANTI JOIN (FROM old_namings SEMI JOIN fresh USING (text)) USING (text)
    """).to_arrow_table()
    read = read_strings(unread["text"])
    rows = read["row"].to_numpy()
    tables.register("unread", unread.append_column("row", pa.arange(0, len(unread))))
    tables.register(
        "just_read", read.append_column("turn", [np.arange(len(rows)) - np.searchsorted(rows, rows)])
    )
    said = ", ".join(read.column_names[1:])
    tables.execute(f"""
        CREATE TABLE new_namings AS
        SELECT text, coalesce(turn, 0) AS turn, coalesce(reading, 0) AS reading, {said}
        FROM unread LEFT JOIN (
            FROM just_read
            JOIN (SELECT row, bit_xor(hash(turn, {said})) AS reading FROM just_read GROUP BY row) USING (row)
        ) USING (row);
        CREATE VIEW due_namings AS SELECT text FROM new_namings WHERE false;
        CREATE VIEW now_namings AS FROM old_namings UNION ALL BY NAME FROM new_namings
    """)


def _group_alike_strings(tables: DuckDBPyConnection, corrections: Corrections) -> None:
    """Makes `groups` of the `strings` that say the same, and differ only in a department or the like.

    The commonest string stands for its group, which leaves a tenth as many to resolve. One that a correction
    may name stays by itself.
    """
    rows = list(corrections.of("organization"))
    parts = [row.name for row in rows if row.action == "split"]
    table_of(
        tables,
        "corrected_strings",
        pa.table({"text": pa.array([text for row in rows for text in (row.name, row.to)], pa.string())}),
    )
    is_named = ["trim(name) IN (FROM corrected_strings)"] * bool(rows)
    is_named += [f"contains(lower(name), lower(${number}))" for number, _ in enumerate(parts, 1)]
    tables.execute(
        f"""
        CREATE TABLE strings AS
        SELECT string, name, id, count,
            hash(id, if({" OR ".join(is_named) or "false"}, string, reading)) AS alike
        FROM (
            SELECT string, any_value(name) AS name, any_value(id) AS id, sum(count)::BIGINT AS count
            FROM mentions GROUP BY string
        ) JOIN (SELECT hash(text) AS text, reading FROM now_namings WHERE turn = 0) ON text = hash(name)
        """,
        parts,
    )
    tables.execute("""
        CREATE TABLE sizes AS
        SELECT alike, sum(count)::BIGINT AS total, count(*) AS strings, max(count) AS count FROM strings
        GROUP BY alike;
        CREATE TABLE groups AS
        SELECT row_number() OVER (ORDER BY alike) - 1 AS row, alike,
            arg_min(name, (length(name), name)) AS name, id,
            total AS count, sizes.strings, sizes.count AS name_count
        FROM strings JOIN sizes USING (alike, count) GROUP BY alike, id, total, sizes.strings, sizes.count
    """)


def _number(tables: DuckDBPyConnection, label: str, nodes: pa.Table) -> None:
    table_of(tables, f"named_{label}", nodes)
    rows = edits.with_made_nodes(label, f"SELECT * REPLACE ({NAME}) FROM named_{label}", "id")
    number_nodes(tables, f"known_{label}", rows, f"old_{label}", "id")
    tables.execute(f"CREATE VIEW due_{label} AS SELECT node FROM old_{label}")
