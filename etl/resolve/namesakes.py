"""Which authorships under like names are one person's.

A `signer` is a source's id for an author, or else one authorship. The verdicts on each block of names are
kept, so a later change compares only the blocks that it reaches.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl.people.clustering import Clustering
from fieldrank.etl.people.evidence import Candidates
from fieldrank.etl.people.spellings import Reading
from fieldrank.etl.resolve import clues
from fieldrank.etl.resolve.database import count, table_of, view_now
from fieldrank.etl.resolve.inputs import INTERMEDIATES
from fieldrank.etl.workers import in_threads

_LAYOUT = INTERMEDIATES["namesakes"]
_AUTHORSHIPS_AT_ONCE = 400_000
_FULLNESS = "(NOT is_variant, whole IS NOT NULL, length(given), family, given, script)"


class Slice(NamedTuple):
    """Some whole blocks. The arrays have a value for each candidate."""

    candidates: Candidates
    marks: dict[int, dict[str, str]]
    numbers: np.ndarray
    blocks: np.ndarray
    signers: np.ndarray


def judge_namesakes(tables: DuckDBPyConnection) -> None:
    """Makes `now_namesakes`."""
    # One slice is judged while the next is gathered.
    parts = in_threads(_verdicts, ((found,) for found in slices(tables)), 1)
    table_of(tables, "new_namesakes", pa.concat_tables([_LAYOUT.empty_table(), *parts]))
    view_now(tables, "namesakes", "block")


def _verdicts(found: Slice) -> pa.Table:
    clustering = Clustering(found.candidates, found.marks)
    for _ in clustering.rounds():
        pass
    one, other, *said = map(np.concatenate, zip(*clustering.verdicts, strict=True))
    return pa.table(
        [found.blocks[one], found.signers[one], found.signers[other], *said], names=_LAYOUT.names
    ).cast(_LAYOUT)


def slices(tables: DuckDBPyConnection) -> Iterator[Slice]:
    """Makes `due_namesakes`, and gives the candidates of those blocks."""
    clues.find_restated(tables)
    _list_candidates(tables)
    if not (size := count(tables, "bearers")):
        return
    number = -(-size // _AUTHORSHIPS_AT_ONCE)
    tables.execute(f"UPDATE bearers SET slice = block % {number}")
    clues.list_clues(tables)
    for at in range(number):
        if count(tables, f"bearers WHERE slice = {at}"):
            yield _slice(tables, at)
    clues.drop_clues(tables)


def _list_candidates(tables: DuckDBPyConnection) -> None:
    """Makes `contenders`, which are the candidates whom somebody else might be, and their `bearers`.

    Signers with one ORCID are one candidate from the start.
    """
    # Neither two ORCIDs nor two of dblp's names are one person.
    is_open = """
        min(signer) < max(signer) AND NOT bool_and(is_variant)
        AND NOT bool_and(orcid IS NOT NULL) AND NOT bool_and(source IS NOT DISTINCT FROM 'dblp')
    """
    tables.execute(f"""
        CREATE TABLE due_namesakes AS SELECT DISTINCT block FROM now_spellings SEMI JOIN (
            SELECT naming FROM old_authorships SEMI JOIN restated USING (node)
            UNION ALL SELECT naming FROM new_authorships
        ) USING (naming);
        CREATE TABLE block_readings AS
        FROM now_spellings SEMI JOIN due_namesakes USING (block) WHERE NOT is_group;
        CREATE TABLE block_authorships AS
        SELECT block, signer, node, position, spelling, naming, stem, whole, is_variant, orcid,
            if(is_id, split_part(key, ':', 1), NULL) AS source
        FROM now_authorships JOIN block_readings USING (naming) WHERE key IS NOT NULL;
        CREATE TABLE contested_stems AS
        WITH stems AS MATERIALIZED (
            SELECT block, stem, {is_open} AS is_open, bool_or(whole IS NULL) AS is_initial
            FROM block_authorships GROUP BY block, stem
        )
        SELECT block, stem FROM stems WINDOW own AS (PARTITION BY block)
        QUALIFY is_open OR (bool_or(is_initial) OVER own AND count(*) OVER own > 1);
        CREATE TABLE contested_authorships AS
        FROM block_authorships SEMI JOIN contested_stems USING (block, stem);
        CREATE TABLE contenders AS
        SELECT *, dense_rank() OVER (ORDER BY block, coalesce(orcid, signer::VARCHAR))::INTEGER AS candidate
        FROM (
            SELECT block, signer, min(source) AS source,
                if(min(orcid) = max(orcid), min(orcid), NULL) AS orcid
            FROM contested_authorships GROUP BY block, signer
        );
        CREATE TABLE bearers AS SELECT 0 AS slice, candidate, block, node, position, spelling, naming
        FROM contested_authorships JOIN contenders USING (block, signer);
        CREATE TABLE given_names AS SELECT block, count(DISTINCT whole) AS given_names FROM block_authorships
        SEMI JOIN contested_stems USING (block) WHERE NOT is_variant GROUP BY block;
        DROP TABLE block_authorships; DROP TABLE contested_authorships; DROP TABLE contested_stems
    """)


def _slice(tables: DuckDBPyConnection, number: int) -> Slice:
    tables.execute(f"""
        SET VARIABLE slice = {number};
        CREATE OR REPLACE VIEW sliced AS FROM bearers WHERE slice = {number};
        CREATE OR REPLACE TABLE sliced_readings AS
        SELECT *, dense_rank() OVER (ORDER BY {_FULLNESS}) - 1 AS reading
        FROM block_readings SEMI JOIN sliced USING (block, naming)
    """)
    readings = tables.sql(
        "SELECT DISTINCT reading, family, given, script, is_variant FROM sliced_readings ORDER BY reading"
    )
    own = tables.sql("""
        SELECT * REPLACE (coalesce(given_names, 0) AS given_names) FROM (
            SELECT candidate, block, max(reading) AS reading, count(*) AS papers,
                count(*) FILTER (len(organizations) > 0) AS placed, sum(length - 1)::BIGINT AS coauthors,
                coalesce(min(year), 'nan'::DOUBLE) AS first_year,
                coalesce(max(year), 'nan'::DOUBLE) AS last_year
            FROM sliced JOIN sliced_readings USING (block, naming) JOIN byline_lengths USING (node)
            LEFT JOIN borne_places USING (spelling) LEFT JOIN borne_years USING (node) GROUP BY ALL
        ) JOIN (
            SELECT candidate, min(signer) AS signer, coalesce(min(orcid), '') AS orcid,
                coalesce(bool_or(source = 'dblp'), false) AS is_dblp,
                coalesce(bit_or(1::BIGINT << (hash(source) % 61)::BIGINT) FILTER (source IS NOT NULL),
                    0) AS sources
            FROM contenders SEMI JOIN sliced USING (candidate) GROUP BY candidate
        ) USING (candidate) LEFT JOIN given_names USING (block) ORDER BY candidate
    """).fetchnumpy()
    shared = tables.sql(clues.SHARED).fetchnumpy()
    _, first, clue = np.unique(shared["clue"], return_index=True, return_inverse=True)
    plain = ("reading", "papers", "placed", "coauthors", "first_year", "last_year", "sources", "given_names")
    candidates = Candidates(
        readings=[Reading(*row[1:]) for row in readings.fetchall()],
        block=np.unique(own["block"], return_inverse=True)[1],
        holder=np.searchsorted(own["candidate"], shared["candidate"]),
        clue=clue,
        count=shared["count"],
        kind=shared["kind"][first].astype(np.int64),
        **{name: own[name] for name in plain},
    )
    marks = {at: {"orcid": own["orcid"][at]} for at in np.flatnonzero(own["orcid"] != "").tolist()}
    for at in np.flatnonzero(own["is_dblp"]).tolist():
        marks.setdefault(at, {})["dblp"] = str(at)
    return Slice(candidates, marks, own["candidate"], own["block"], own["signer"])
