"""The tables as CSV files for Neo4j's offline importer.

Records hold no control characters. So one of those can part the items of a list, and no value spans
lines, which lets the importer parse on all cores. It takes no citation that a full text was read for.
"""

import csv
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from fieldrank.graphdb import records
from fieldrank.graphdb.schema import CITES, NODES, READING, RELATIONSHIPS, Table

_ARRAY_DELIMITER = 0x1F
_STRIDE = 2 << 20
_OPTIONS = (
    # Numbering the nodes here spares the importer two look-ups for each relationship.
    "--id-type=actual",
    f"--array-delimiter=U+{_ARRAY_DELIMITER:04X}",
    "--normalize-types=false",
    "--bad-tolerance=0",
)


def write_csv(tables: DuckDBPyConnection, folder: Path, command: str, token: str) -> list[str]:
    """Writes the tables `new_NAME`, and returns the importer's arguments, to use in `folder`.

    Each node gets its `node` as its internal id. The database will call `command` unfinished.
    """
    folder.mkdir()
    arguments, last = [*_OPTIONS], -1
    for node in NODES:
        arguments.append(f"--nodes={node.name}={_write(tables, folder, node, [':ID'])}")
        last = max(last, tables.sql(f"SELECT coalesce(max(node), -1) FROM new_{node.name}").fetchall()[0][0])
    for link in RELATIONSHIPS:
        ends = [":START_ID", ":END_ID"][:: 1 if link.leaves_paper else -1]
        arguments.append(f"--relationships={link.name}={_write(tables, folder, link, ends)}")
    record = {
        ":ID": last + 1,
        "format:int": records.FORMAT,
        "resolver:int": records.RESOLVER,
        "revision:int": 1,
        "last_own_write:long": -1,
        "changing": " ".join(command.splitlines()),
        "token": token,
        "pending": token,
    }
    with (folder / "Fieldrank.csv").open("w", encoding="utf-8", errors="replace", newline="") as stream:
        csv.writer(stream).writerows([record, record.values()])
    buffer = 2 * max(map(_line_bound, folder.iterdir()))
    return [*arguments, "--nodes=Fieldrank=Fieldrank.csv", f"--read-buffer-size={buffer}"]


def _line_bound(file: Path) -> int:
    """No line is longer than this. The importer fails on a line that its buffer cannot hold."""
    longest_rest = 0
    with file.open("rb") as stream:
        for offset in range(0, file.stat().st_size, _STRIDE):
            stream.seek(offset)
            longest_rest = max(longest_rest, len(stream.readline()))
    return _STRIDE + longest_rest


def _write(tables: DuckDBPyConnection, folder: Path, table: Table, ids: Sequence[str]) -> str:
    columns = dict(zip(ids, table.ids, strict=True))
    for name, each in table.properties.items():
        if table is not CITES or name not in READING:
            columns[f"{name}:{each.type}"] = _spelled(name, each.type)
    selected = ", ".join(f'{value} AS "{header}"' for header, value in columns.items())
    file = folder / f"{table.name}.csv"
    tables.sql(f"SELECT {selected} FROM new_{table.name}").write_csv(str(file))
    return file.name


def _spelled(column: str, type: str) -> str:
    if type.endswith("[]"):
        return f"array_to_string({column}, chr({_ARRAY_DELIMITER}))"
    # The importer keeps 32 bits of a float, and is slow to parse more digits than those need.
    return f"{column}::FLOAT" if type == "float" else column
