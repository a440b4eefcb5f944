"""Whose each authorship is: by ids, ORCIDs, dblp's home pages, the verdicts on namesakes, and corrections."""

from dataclasses import replace
from enum import IntEnum

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.people.correcting import Authorship, correct
from fieldrank.etl.people.uniting import Group, unite
from fieldrank.etl.resolve import stored
from fieldrank.etl.resolve.database import components, count, differing, table_of
from fieldrank.etl.resolve.inputs import INTERMEDIATES
from fieldrank.etl.resolve.members import HOME_PAGES
from fieldrank.etl.resolve.namesakes import judge_namesakes


class Proof(IntEnum):
    """The reasons for a join that need no weighing. They are below those of `Verdicts`."""

    ORCID = -1
    HOME_PAGE = -2
    GROUP = -3


def join_people(tables: DuckDBPyConnection, corrections: Corrections, *, as_stored: bool) -> None:
    """Makes `all_joins`: each authorship that has another key or a given name, or is dropped."""
    if as_stored:
        table_of(tables, "all_joins", INTERMEDIATES["author_joins"].empty_table())
    else:
        judge_namesakes(tables)
        link_signers(tables)
        _find_people(tables)
        _choose_keys(tables)
    if corrections.author_names():
        _correct(tables, _with_papers_own_keys(tables, corrections))
    if as_stored:
        stored.take_people(tables)
    tables.execute(f"""
        CREATE TABLE due_author_joins AS
        SELECT DISTINCT node FROM {differing("FROM all_joins", "FROM old_author_joins")};
        CREATE VIEW new_author_joins AS FROM all_joins SEMI JOIN due_author_joins USING (node)
    """)


def link_signers(tables: DuckDBPyConnection) -> None:
    """Makes `signatures_now`, and `signer_links` to a `partner`: a signer, or an id that several share.

    An ORCID on two authors of one paper was pasted, and does not count there. Where an id has several, the
    authorships with the rarer ones are `strays`, and signers of their own.
    """
    tables.execute(f"""
        CREATE TABLE claims AS
        WITH own AS MATERIALIZED (
            SELECT node, position, signer, orcid FROM now_authorships
            WHERE key IS NOT NULL AND orcid <> '0000-0000-0000-0000'
        )
        FROM own ANTI JOIN (SELECT node, orcid FROM own GROUP BY ALL HAVING min(signer) < max(signer))
            USING (node, orcid);
        CREATE TABLE orcids AS SELECT signer, orcid, count(*) AS uses FROM claims GROUP BY ALL;
        CREATE TABLE rarer AS SELECT signer, orcid FROM orcids
        SEMI JOIN (SELECT signer FROM orcids GROUP BY signer HAVING count(*) > 1) USING (signer)
        QUALIFY row_number() OVER (PARTITION BY signer ORDER BY uses DESC, orcid) > 1;
        CREATE TABLE strays AS SELECT node, position, hash(signer, orcid) AS stray
        FROM claims SEMI JOIN rarer USING (signer, orcid);
        UPDATE orcids SET signer = hash(signer, orcid)
        WHERE (signer, orcid) IN (SELECT (signer, orcid) FROM rarer);
        CREATE VIEW signatures_now AS
        SELECT * REPLACE (coalesce(stray, signer) AS signer)
        FROM now_authorships LEFT JOIN strays USING (node, position) WHERE key IS NOT NULL;
        CREATE TABLE signer_links AS
        WITH proofs AS MATERIALIZED (
            SELECT signer, hash(orcid) AS partner, {Proof.ORCID} AS reason FROM orcids
            UNION ALL SELECT hash('dblp:' || author.id), hash(id), {Proof.HOME_PAGE}
            FROM (SELECT id, unnest(authors) AS author FROM {HOME_PAGES})
            UNION ALL SELECT DISTINCT signer, block, {Proof.GROUP}
            FROM now_authorships JOIN (FROM now_spellings WHERE is_group) USING (naming) WHERE key IS NOT NULL
        )
        SELECT *, 2::FLOAT AS confidence FROM proofs
        SEMI JOIN (SELECT partner FROM proofs GROUP BY partner HAVING count(*) > 1) USING (partner)
        UNION ALL SELECT signer, partner, reason, confidence FROM now_namesakes WHERE is_joined;
        DROP TABLE claims; DROP TABLE rarer
    """)


def _find_people(tables: DuckDBPyConnection) -> None:
    """Makes `gathered`: the authorships that may need another key, each with a number for its `person`."""
    table_of(
        tables, "people", components(tables, "SELECT signer, partner FROM signer_links", "signer", "person")
    )
    tables.execute("""
        CREATE TABLE gathered AS
        SELECT node, position, signer, key, is_id, place, coalesce(person, signer) AS person,
            if(stray IS NULL, NULL, orcid) AS other_orcid
        FROM signatures_now LEFT JOIN people USING (signer)
        WHERE coalesce(person, stray) IS NOT NULL OR place IS NOT NULL;
        CREATE TABLE disputed AS SELECT signer FROM people SEMI JOIN (
            SELECT person FROM gathered GROUP BY person, node HAVING min(signer) < max(signer)
            UNION SELECT person FROM orcids JOIN people USING (signer)
            GROUP BY person HAVING min(orcid) < max(orcid)
        ) USING (person)
    """)
    if count(tables, "disputed"):
        _settle_disputes(tables)


def _settle_disputes(tables: DuckDBPyConnection) -> None:
    """Where links lead to two authors of a paper or to two ORCIDs, the surest are followed first."""
    links = """
        SELECT signer, partner FROM signer_links SEMI JOIN disputed USING (signer)
        ORDER BY confidence DESC, signer, partner
    """
    held = """
        SELECT signer, list(node), min(orcid) FROM gathered SEMI JOIN disputed USING (signer)
        LEFT JOIN orcids USING (signer) GROUP BY signer
    """
    groups = {
        signer: Group([signer], set(nodes), orcid) for signer, nodes, orcid in tables.sql(held).fetchall()
    }
    people = unite(tables.sql(links).fetchall(), groups)
    columns = {"signer": list(people), "person": list(people.values())}
    table_of(tables, "settled", pa.table({name: np.array(each, np.uint64) for name, each in columns.items()}))
    tables.execute(
        "UPDATE gathered SET person = settled.person FROM settled WHERE gathered.signer = settled.signer"
    )


def _choose_keys(tables: DuckDBPyConnection) -> None:
    """A person's key is their least id, else a name of which they have most papers, else a `place`."""
    tables.execute("""
        CREATE TABLE all_joins AS
        WITH holders AS (
            SELECT key, person FROM (
                SELECT key, person, count(*) AS papers, min(place) AS first
                FROM gathered WHERE place IS NOT NULL GROUP BY ALL
            ) QUALIFY row_number() OVER (PARTITION BY key ORDER BY papers DESC, first) = 1
        ), keys AS (
            SELECT person, min(key)[2:] AS joined FROM (
                SELECT person, CASE WHEN other_orcid IS NOT NULL THEN '2' || key || '/' || other_orcid
                    WHEN is_id THEN '1' || key ELSE '4' || coalesce(place, key) END AS key
                FROM gathered UNION ALL SELECT person, '3' || key FROM holders
            ) GROUP BY person
        )
        SELECT node, position, joined, NULL::VARCHAR AS given_name
        FROM gathered JOIN keys USING (person) WHERE joined <> key;
        DROP TABLE gathered
    """)


def _with_papers_own_keys(tables: DuckDBPyConnection, corrections: Corrections) -> Corrections:
    """A correction may name a paper by an id that has since become an alias."""
    if not (named := [row.paper for row in corrections.rows if row.paper]):
        return corrections
    aliases = """
        SELECT unnest([alias.key, alias.id]), leaders.key FROM members alias JOIN leaders USING (node)
        WHERE place > 1 AND (list_contains($1, alias.key) OR list_contains($1, alias.id))
    """
    own = dict(tables.execute(aliases, [named]).fetchall())
    return Corrections(tuple(replace(row, paper=own.get(row.paper, row.paper)) for row in corrections.rows))


def _correct(tables: DuckDBPyConnection, corrections: Corrections) -> None:
    table_of(tables, "corrected", pa.table({"text": pa.array(corrections.author_names(), pa.string())}))
    ids = [
        f"{key}{part}" for key in ("key", "place", "joined") for part in ("", f"[strpos({key}, ':') + 1:]")
    ]
    is_named = (f"nfc_normalize({text}) IN (FROM corrected)" for text in ("name", *ids))
    tables.execute(f"""
        UPDATE corrected SET text = nfc_normalize(text);
        CREATE VIEW written AS SELECT * REPLACE (coalesce(joined, key) AS joined)
        FROM now_authorships LEFT JOIN all_joins USING (node, position) WHERE key IS NOT NULL;
        CREATE TABLE corrected_people AS SELECT DISTINCT joined FROM written
        WHERE {" OR ".join(is_named)}
    """)
    rows = tables.sql("""
        SELECT node, position, own.key, paper.key, coalesce(place, paper.key || '#' || position), is_id,
            name, joined
        FROM leaders paper JOIN (FROM written SEMI JOIN corrected_people USING (joined)) own USING (node)
        ORDER BY own.key, paper.key, position
    """).fetchall()
    authorships = [Authorship(*row[2:]) for row in rows]
    correct(authorships, corrections.of("author"))
    layout = INTERMEDIATES["author_joins"]
    changed = [
        dict(zip(layout.names, (*row[:2], it.joined, it.new_name), strict=True))
        for row, it in zip(rows, authorships, strict=True)
        if it.joined != it.key or it.new_name
    ]
    table_of(tables, "corrected_authorships", pa.Table.from_pylist(changed, layout))
    tables.execute("""
        DELETE FROM all_joins WHERE joined IN (FROM corrected_people);
        INSERT INTO all_joins FROM corrected_authorships
    """)
