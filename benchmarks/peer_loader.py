"""A competent loader of AMiner V13, as people write one: ijson, constraints, and batched UNWIND MERGE.

It does less than `fieldrank load`. Raw strings are its organizations, it computes no local factors,
and it makes an empty node for a reference so that one pass suffices.
"""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import ijson
import neo4j

from fieldrank.graphdb.address import Address

BATCH = 5000

_KEYS = {"Paper": "id", "Author": "id", "Organization": "name", "Venue": "name"}
_NUMBER = re.compile(rb"NumberInt\((-?\d+)\)")
_QUERY = """
    UNWIND $rows AS row
    MERGE (paper:Paper {id: row.id}) SET paper += row.properties
    FOREACH (name IN row.venues | MERGE (venue:Venue {name: name}) MERGE (paper)-[:PUBLISHED_IN]->(venue))
    FOREACH (name IN row.organizations |
        MERGE (organization:Organization {name: name}) MERGE (paper)-[:AFFILIATED_WITH]->(organization))
    FOREACH (person IN row.authors |
        MERGE (author:Author {id: person.id}) ON CREATE SET author.name = person.name
        MERGE (author)-[wrote:WROTE]->(paper) SET wrote.position = person.position)
    FOREACH (id IN row.references | MERGE (cited:Paper {id: id}) MERGE (paper)-[:CITES]->(cited))
"""


def peer_load(address: Address, dump: Path) -> None:
    """Loads a plain dump into an empty database."""
    with (
        neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver,
        dump.open("rb") as file,
    ):
        for label, key in _KEYS.items():
            constraint = f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE"
            driver.execute_query(constraint, database_=address.database)
        records = ijson.items(ijson.from_iter(_plain_json(file)), "item", use_float=True)
        rows = (_row(record) for record in records if record.get("_id"))
        while batch := list(islice(rows, BATCH)):
            driver.execute_query(_QUERY, rows=batch, database_=address.database)


def _plain_json(file: BinaryIO) -> Iterator[bytes]:
    while text := file.read(1 << 20) + file.readline():
        yield _NUMBER.sub(rb"\1", text).replace(b": NaN", b": null")


def _row(record: dict[str, Any]) -> dict[str, Any]:
    authors = record.get("authors") or []
    venue = record.get("venue") or {}
    names = ("title", "year", "doi", "abstract", "keywords", "fos", "n_citation")
    return {
        "id": record["_id"],
        "properties": {name: record.get(name) for name in names},
        "venues": [name] if (name := venue.get("raw") or venue.get("name_d")) else [],
        "organizations": list({author["org"] for author in authors if author.get("org")}),
        "authors": [
            {"id": id, "name": author.get("name"), "position": position}
            for position, author in enumerate(authors, 1)
            if (id := author.get("_id") or author.get("name"))
        ],
        "references": record.get("references") or [],
    }
