"""The scratch database in which the tables are built."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import psutil
import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl import workers
from fieldrank.etl.generations import scan_of

_MEMORY_BYTES = 4 << 30
_ROWS_IN_A_SLICE = 4_000_000


@contextmanager
def open_tables(folder: Path) -> Iterator[DuckDBPyConnection]:
    """What does not fit in memory spills into `folder`."""
    memory = min(_MEMORY_BYTES, psutil.virtual_memory().total // 3)
    settings: dict[str, str | bool | int | float | list[str]] = {
        "temp_directory": str(folder / "spill"),
        "memory_limit": f"{memory}B",
        # Each thread holds buffers of its own, which cannot spill.
        "threads": max(1, min(workers.cores(), memory >> 29)),
        "preserve_insertion_order": False,
        # Every join here has the side that should be held in memory on its right.
        "disabled_optimizers": "join_order,build_side_probe_side",
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,
    }
    try:
        with duckdb.connect(config=settings) as tables:
            tables.execute("SET enable_progress_bar = false; SET parquet_metadata_cache = true")
            yield tables
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        cause = str(error).splitlines()[0]
        raise OSError(errno.EIO, f"The load ran out of room in {folder}, or of memory: {cause}") from error
    except RuntimeError as error:
        # This is how DuckDB reports a signal that came during a query.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def view_of_files(tables: DuckDBPyConnection, name: str, files: Sequence[Path], schema: pa.Schema) -> None:
    if files:
        tables.execute(f"CREATE VIEW {name} AS FROM {scan_of(files)}")
    else:
        table_of(tables, name, schema.empty_table())


def table_of(tables: DuckDBPyConnection, name: str, rows: pa.Table) -> None:
    tables.from_arrow(rows).create(name)


def count(tables: DuckDBPyConnection, rows: str) -> int:
    return int(tables.sql(f"SELECT count(*) FROM {rows}").fetchall()[0][0])


def has_spilled(tables: DuckDBPyConnection) -> bool:
    return bool(count(tables, "duckdb_temporary_files()"))


def aggregate(
    tables: DuckDBPyConnection, name: str, columns: str, rows: str, by: str, *, weight: int = 1
) -> None:
    """Makes the table `name` from `rows` grouped `by` a column, a slice of the groups at a time.

    Aggregates that collect lists or text cannot spill. A row counts as `weight` short strings.
    """
    slices = count(tables, rows) * weight // _ROWS_IN_A_SLICE + 1
    for number in range(slices):
        tables.execute(f"""
            {f"INSERT INTO {name}" if number else f"CREATE OR REPLACE TABLE {name} AS"}
            SELECT {by}, {columns} FROM {rows} WHERE hash({by}) % {slices} = {number} GROUP BY {by}
        """)


def number_nodes(
    tables: DuckDBPyConnection, name: str, rows: str, old: str, key: str, order: str = ""
) -> None:
    """Makes the table `name` of `rows`, each with the `node` that `old` has under its key, or a free one."""
    tables.execute(f"""
        CREATE TABLE {name} AS
        WITH found AS MATERIALIZED (FROM ({rows}) LEFT JOIN (SELECT {key}, node FROM {old}) USING ({key}))
        FROM found WHERE node IS NOT NULL UNION ALL
        SELECT * REPLACE ((getvariable('free') + row_number() OVER (ORDER BY {order or key}) - 1)::INTEGER
            AS node)
        FROM found WHERE node IS NULL;
        SET VARIABLE free = (SELECT greatest(max(node) + 1, getvariable('free')) FROM {name})
    """)


def view_now(tables: DuckDBPyConnection, name: str, owner: str = "node") -> None:
    """Makes `now_NAME`: the old rows that are not due, and the new ones."""
    tables.execute(f"""
        CREATE OR REPLACE VIEW now_{name} AS
        FROM old_{name} ANTI JOIN due_{name} USING ({owner}) UNION ALL BY NAME FROM new_{name}
    """)


def differing(one: str, other: str) -> str:
    """The rows that only one of two queries gives."""
    return f"((({one}) EXCEPT ({other})) UNION ALL (({other}) EXCEPT ({one})))"


def components(tables: DuckDBPyConnection, pairs: str, member: str, group: str) -> pa.Table:
    """Each hash that the query `pairs` gives, as `member`, with the least of its component, as `group`."""
    ends = np.concatenate(list(tables.sql(pairs).fetchnumpy().values())).astype(np.uint64)
    members, places = np.unique(ends, return_inverse=True)
    labels = np.zeros(0, np.int32)
    if len(members):
        from scipy.sparse import coo_array, csgraph

        links = coo_array((np.ones(len(places) // 2, bool), places.reshape(2, -1)), (len(members),) * 2)
        labels = csgraph.connected_components(links, directed=False)[1]
    return pa.table({member: members, group: members[np.unique(labels, return_index=True)[1]][labels]})


def rows_of(tables: DuckDBPyConnection, query: str, size: int = 5000) -> Iterator[list[dict[str, Any]]]:
    """The rows in batches. No other query may run on `tables` meanwhile."""
    for batch in tables.sql(query).to_arrow_reader(size):
        if batch.num_rows:
            yield batch.to_pylist()
