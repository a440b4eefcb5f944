"""Takes staged records, citations, notices and deletions into a draft."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from fieldrank.etl import versions
from fieldrank.etl.records import CITATIONS, DELETIONS, NOTICES, PAPERS
from fieldrank.etl.resolve.database import count, differing, rows_of, table_of, view_of_files
from fieldrank.etl.resolve.inputs import INPUTS
from fieldrank.etl.resolve.members import OLD_ALIASES
from fieldrank.etl.staging import Staged
from fieldrank.loading.drafts import Draft

KEY = "source || ':' || id"


def view_staged(tables: DuckDBPyConnection, staged: Staged) -> None:
    """Makes `staged` and `incoming_citations`, and `owners`: each alias's `key` with that of its paper."""
    view_of_files(tables, "staged", staged.papers, PAPERS)
    view_of_files(tables, "staged_citations", staged.citations, CITATIONS)
    tables.execute(f"""
        CREATE VIEW incoming_citations AS
        SELECT source || ':' || citing AS citing, source || ':' || cited AS cited, contexts
        FROM staged_citations;
        CREATE TABLE owners AS SELECT alias.key, paper.key AS owner
        FROM old_Paper paper JOIN {OLD_ALIASES} alias USING (node)
    """)


def take_deletions(tables: DuckDBPyConnection, draft: Draft, files: Sequence[Path]) -> None:
    """They are kept, so that it does not matter whether the deleted works come before or after."""
    view_of_files(tables, "staged_deletions", files, DELETIONS)
    if files and count(tables, "staged_deletions ANTI JOIN deletions USING (source, id)"):
        draft.put(tables, "deletions", "FROM deletions UNION FROM staged_deletions")
        draft.notes["has_news"] = True
        remove_records(tables, draft, f"SELECT {KEY} FROM staged_deletions")


def remove_records(tables: DuckDBPyConnection, draft: Draft, keys: str) -> None:
    """Takes out the records whose keys a query gives. A reading goes with its citer or its reference."""
    tables.execute(
        f"""
            CREATE OR REPLACE TABLE leaving AS SELECT sequence, {KEY} AS key FROM records
            WHERE {KEY} IN ({keys})
        """
    )
    if not count(tables, "leaving"):
        return
    _update_records(tables, draft, "SELECT sequence FROM leaving", "FROM records LIMIT 0")
    draft.touch(tables, "SELECT key FROM leaving")
    if count(tables, "readings"):
        draft.put(
            tables,
            "readings",
            f"""
                FROM ({by_papers_own_keys("readings")}) WHERE citing NOT IN (SELECT key FROM leaving)
                AND cited NOT IN (SELECT key FROM leaving WHERE contains(key, ':ref-'))
            """,
        )


def by_papers_own_keys(citations: str) -> str:
    """Rows with a `citing` and a `cited` key, in which no key is an alias's."""
    return f"""
        SELECT each.* REPLACE (coalesce(own.owner, citing) AS citing, coalesce(far.owner, cited) AS cited)
        FROM {citations} each LEFT JOIN owners own ON own.key = citing LEFT JOIN owners far ON far.key = cited
    """


def take_papers(
    tables: DuckDBPyConnection, draft: Draft, staged: Staged, left_out: str = "false"
) -> list[str]:
    """Makes the view `incoming`, and puts its records over those that the draft holds. Returns notes.

    Staged records for which the SQL `left_out` holds are passed over.
    """
    tables.execute(f"""
        CREATE TABLE passed_over AS SELECT sequence FROM staged WHERE {left_out};
        -- Many files print one reference, and each gives the same record of it.
        INSERT INTO passed_over SELECT sequence FROM staged WHERE cited_only
        QUALIFY sequence < max(sequence) OVER (PARTITION BY source, id, fingerprint);
        CREATE TABLE arriving AS SELECT sequence, source, id FROM staged
        ANTI JOIN passed_over USING (sequence);
        DELETE FROM arriving WHERE sequence IN (
            SELECT sequence FROM arriving
            SEMI JOIN (FROM deletions SEMI JOIN arriving USING (source, id)) USING (source, id)
        );
        CREATE VIEW wanted AS FROM staged SEMI JOIN arriving USING (sequence);
        CREATE TABLE held AS SELECT sequence, source, id, fingerprint, base FROM (
            SELECT *, if(contains(id, '~'), regexp_replace(id, '{versions.VARIANT}', ''), id) AS base
            FROM records
        ) stored SEMI JOIN arriving ON arriving.source = stored.source AND arriving.id = base
    """)
    others = _tell_papers_apart(tables, staged)
    tables.execute("""
        CREATE TABLE heads AS SELECT sequence, source, id, fingerprint FROM incoming;
        CREATE TABLE repeated AS SELECT source, id, count(*) AS count FROM heads
        GROUP BY ALL HAVING count(*) > 1;
        CREATE TABLE news AS FROM heads ANTI JOIN (
            FROM held ANTI JOIN repeated USING (source, id) WHERE sequence >= 0
        ) USING (source, id, fingerprint);
        CREATE TABLE replaced AS FROM held SEMI JOIN news USING (source, id);
        CREATE TABLE contested AS SELECT source, id FROM repeated UNION SELECT source, id FROM replaced
    """)
    if count(tables, "news"):
        _combine(tables, draft, staged, may_take_files=not others)
    note = "Papers that have the id of another, but neither its title nor its authors"
    return [f"{note}: {others:,}. Both are kept, and `~2` ends the later one's id."] * bool(others)


def replace_papers(tables: DuckDBPyConnection, draft: Draft) -> None:
    """Puts each of `staged` in the place of any record under its id."""
    tables.execute("""
        CREATE TABLE held AS SELECT sequence, source, id, fingerprint FROM records
        SEMI JOIN staged USING (source, id);
        CREATE TABLE news AS SELECT * REPLACE (sequence + (SELECT greatest(max(sequence) + 1, 0)
            FROM records) AS sequence)
        FROM staged ANTI JOIN held USING (source, id, fingerprint)
    """)
    draft.touch(tables, f"SELECT {KEY} FROM news")
    _update_records(tables, draft, "SELECT sequence FROM held SEMI JOIN news USING (source, id)", "FROM news")


def _tell_papers_apart(tables: DuckDBPyConnection, staged: Staged) -> int:
    """Makes `incoming`, in which no paper has another's id. Returns how many had."""
    table_of(
        tables,
        "shards",
        pa.table(
            {
                "shard": pa.arange(0, len(staged.file_of_shard)),
                "file": pa.array(staged.file_of_shard, pa.int64()),
            }
        ),
    )
    tables.execute("""
        CREATE TABLE shared AS SELECT source, id FROM (
            SELECT source, id FROM arriving UNION ALL SELECT source, base FROM held
        ) GROUP BY ALL HAVING count(*) > 1
    """)
    changes = _renumberings(tables) if count(tables, "shared") else {}
    if not changes:
        tables.execute("CREATE VIEW incoming AS FROM wanted")
        return 0
    text = pa.string()
    files = [
        {"file": file, "suffix": each.suffix, "meant": each.references} for file, each in changes.items()
    ]
    layout = pa.schema({"file": pa.int64(), "suffix": text, "meant": pa.map_(text, text)})
    table_of(tables, "file_ids", pa.Table.from_pylist(files, layout))
    moved = [{"sequence": at, "own_id": id} for each in changes.values() for at, id in each.records.items()]
    table_of(
        tables, "record_ids", pa.Table.from_pylist(moved, pa.schema({"sequence": pa.int64(), "own_id": text}))
    )
    tables.execute("""
        CREATE VIEW incoming AS
        SELECT wanted.* REPLACE (
            coalesce(own_id, id || suffix, id) AS id,
            [coalesce(meant[each], each || suffix, each) FOR each IN "references"] AS "references"
        )
        FROM wanted LEFT JOIN (FROM shards JOIN file_ids USING (file)) ON shard = sequence >> 32
        LEFT JOIN record_ids USING (sequence)
    """)
    return count(
        tables,
        "incoming JOIN arriving USING (sequence) SEMI JOIN shared ON shared.id = arriving.id "
        "WHERE incoming.id <> arriving.id",
    )


def _renumberings(tables: DuckDBPyConnection) -> dict[int, versions.Renumbering]:
    tables.execute("""
        CREATE TABLE titled AS
        SELECT sequence, source, id, id AS base, title, [each.name FOR each IN authors] AS names, file
        FROM (FROM wanted SEMI JOIN shared USING (source, id)) JOIN shards ON shard = sequence >> 32
        UNION ALL SELECT sequence, source, id, base,
            -- A record that was read from the graph may hold the user's own title.
            if(sequence < 0 AND source || ':' || id IN (SELECT key FROM edits
                WHERE property = 'title'), '', title),
            [each.name FOR each IN authors], -1
        FROM records JOIN (SELECT sequence, base FROM held) USING (sequence)
    """)
    shared = tables.sql("""
        SELECT file, count(DISTINCT (source, base)) FROM titled
        JOIN (SELECT source, base, min(file) AS first FROM titled GROUP BY ALL) USING (source, base)
        WHERE file > first GROUP BY file
    """).fetchall()
    doubtful = """
        FROM titled SEMI JOIN (
            SELECT source, base FROM titled WHERE title <> '' GROUP BY ALL HAVING min(title) <> max(title)
        ) USING (source, base)
    """
    held = list(chain.from_iterable(rows_of(tables, f"{doubtful} WHERE file < 0")))
    incoming = chain.from_iterable(rows_of(tables, f"{doubtful} WHERE file >= 0 ORDER BY sequence"))
    return versions.renumber(held, incoming, dict(shared))


def _combine(tables: DuckDBPyConnection, draft: Draft, staged: Staged, may_take_files: bool) -> None:
    """Numbers the new records after the held ones. A first load keeps its staged files as they are."""
    [(offset,)] = tables.sql("SELECT greatest(max(sequence) + 1, 0) FROM records").fetchall()
    tables.execute(
        f"""
            CREATE VIEW numbered AS SELECT * REPLACE (sequence + {offset} AS sequence) FROM incoming
            SEMI JOIN news USING (sequence)
        """
    )
    files = []
    if count(tables, "contested"):
        ordered = """
            FROM (FROM records SEMI JOIN replaced USING (sequence)
                UNION ALL BY NAME FROM numbered SEMI JOIN contested USING (source, id))
            ORDER BY source, id, sequence
        """
        combined = versions.combined_versions(chain.from_iterable(rows_of(tables, ordered)))
        files.append(draft.scratch / "combined.parquet")
        with pq.ParquetWriter(files[0], PAPERS, compression="lz4") as file:
            while batch := list(islice(combined, 5000)):
                file.write_table(pa.Table.from_pylist(batch, PAPERS))
    view_of_files(tables, "combined", files, PAPERS)
    if may_take_files and not count(tables, "records"):
        tables.execute("""
            CREATE TABLE unused AS SELECT sequence FROM staged
            ANTI JOIN (FROM news ANTI JOIN contested USING (source, id)) USING (sequence)
        """)
        draft.generation.take_files("records", staged.papers)
        draft.generation.view(tables, "records", "staged", PAPERS)
        draft.changed = None
        return _update_records(tables, draft, "FROM unused", "FROM combined")
    if count(tables, "replaced"):
        # Loading a file with repeated ids again gives what is held already.
        values = ", ".join(f'"{name}"' for name in PAPERS.names[:-1])
        same = f"""
            SELECT {values} FROM combined INTERSECT SELECT {values} FROM records
            SEMI JOIN (FROM replaced WHERE sequence >= 0) USING (sequence)
        """
        tables.execute(f"CREATE TABLE same AS SELECT source, id FROM ({same})")
        for name in ("news", "replaced"):
            tables.execute(f"DELETE FROM {name} WHERE (source, id) IN (SELECT (source, id) FROM same)")
    added = """
        FROM numbered ANTI JOIN contested USING (source, id) UNION ALL BY NAME FROM combined
        SEMI JOIN news USING (source, id)
    """
    draft.touch(tables, f"SELECT {KEY} FROM news")
    return _update_records(tables, draft, "SELECT sequence FROM replaced", added)


def _update_records(tables: DuckDBPyConnection, draft: Draft, replaced: str, added: str) -> None:
    draft.generation.update(tables, "records", "sequence", replaced, added)
    draft.generation.view(tables, "records", "records", INPUTS["records"])


def take_citations(tables: DuckDBPyConnection, draft: Draft) -> None:
    """Of the rows that name one citation, the one with the most sentences stands. No sentences erase none."""
    tables.execute("""
        CREATE TABLE fresh_citations AS SELECT citing, cited, given AS sentences FROM (
            SELECT DISTINCT ON (citing, cited) citing, cited, nullif(contexts, []) AS given
            FROM incoming_citations
            ORDER BY citing, cited, len(contexts) DESC, contexts
        ) LEFT JOIN (SELECT *, true AS is_held FROM shipped
        SEMI JOIN incoming_citations USING (citing, cited)) USING (citing, cited)
        WHERE is_held IS NULL OR (given IS NOT NULL AND given IS DISTINCT FROM sentences)
    """)
    if count(tables, "fresh_citations"):
        draft.put(
            tables,
            "shipped",
            "FROM shipped ANTI JOIN fresh_citations USING (citing, cited) UNION ALL FROM fresh_citations",
        )
        draft.touch(tables, "SELECT DISTINCT citing FROM fresh_citations")


def take_notices(tables: DuckDBPyConnection, draft: Draft, files: Sequence[Path]) -> None:
    """The latest notice of a DOI stands: by date or number where both have one, and else as loaded."""
    for at, file in enumerate(files):
        view_of_files(tables, f"list_{at}", [file], NOTICES)
        tables.execute(f"""
            CREATE OR REPLACE TABLE latest AS
            SELECT doi, if(is_later, new.retracted, old.retracted) AS retracted,
                if(is_later, new.dated, old.dated) AS dated
            FROM notices old FULL JOIN list_{at} new USING (doi), LATERAL (
                SELECT new.dated IS NOT NULL AND (old.dated IS NULL OR new.dated >= old.dated
                    OR contains(new.dated, '-') <> contains(old.dated, '-') OR new.dated = '') AS is_later
            )
        """)
        if count(tables, differing("FROM latest", "FROM notices")):
            draft.put(tables, "notices", "FROM latest")
            draft.notes["has_news"] = True
