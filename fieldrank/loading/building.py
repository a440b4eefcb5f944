"""Resolves a draft into the graph's tables, and keeps them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import duckdb
import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from fieldrank.etl.resolve import steps
from fieldrank.etl.resolve.database import count, table_of
from fieldrank.etl.resolve.inputs import INTERMEDIATES, READ_TEXTS
from fieldrank.graphdb import export
from fieldrank.graphdb.schema import NODES, TABLES, Table
from fieldrank.loading import edits
from fieldrank.loading.drafts import Draft
from fieldrank.models.phocus.metadata import Bylines, metadata_factors
from fieldrank.progress import step

_EVERY_KEY = """
    SELECT source || ':' || id AS key FROM records UNION ALL SELECT key FROM edits
    UNION ALL SELECT citing FROM shipped UNION ALL SELECT citing FROM old_FieldrankCitation
"""


@contextmanager
def resolved(draft: Draft, *, as_stored: bool = False) -> Iterator[DuckDBPyConnection]:
    """A scratch database with the views that `etl.resolve` describes."""
    while True:
        if draft.changed is None:
            is_same_hash = draft.notes.get("duckdb") == duckdb.__version__
            for name in INTERMEDIATES.keys() - set(READ_TEXTS * is_same_hash):
                draft.generation.tables.pop(name, None)
        with draft.tables() as tables:
            with step("Identifying authors, organizations and venues"):
                prepare(tables, draft)
                steps.identify(tables, draft.corrections, draft.registry_file(), as_stored=as_stored)
            if count(tables, "edits") and edits.follow_joins(tables, draft):
                draft.changed = None
                continue
            with step("Linking citations"):
                steps.link(tables, _weigh)
            yield tables
            return


def conformed(tables: DuckDBPyConnection, table: Table, rows: str) -> str:
    """The columns of `rows` that the schema names, in its order and types."""
    empty = tables.from_arrow(export.layout(table).empty_table())
    columns = (f"{name}::{type} AS {name}" for name, type in zip(empty.columns, empty.types, strict=True))
    return f"SELECT {', '.join(columns)} FROM {rows}"


def keep_tables(
    tables: DuckDBPyConnection,
    draft: Draft,
    renumbered: Callable[[str], str] = lambda rows: rows,
    prefix: str = "new",
) -> None:
    """Puts the rows of `PREFIX_NAME` into the draft's generation, in the place of those that were due."""
    for table in TABLES:
        rows = renumbered(conformed(tables, table, f"{prefix}_{table.name}"))
        draft.generation.update(tables, table.name, "node", f"SELECT node FROM due_{table.name}", rows)
    for name, layout in INTERMEDIATES.items():
        rows, owner = f"SELECT {', '.join(layout.names)} FROM new_{name}", layout.names[0]
        draft.generation.update(tables, name, owner, f"SELECT {owner} FROM due_{name}", renumbered(rows))
    draft.notes["duckdb"] = duckdb.__version__


def prepare(tables: DuckDBPyConnection, draft: Draft) -> None:
    """Gives the tables what `steps.identify` needs besides the draft's views."""
    nodes = " UNION ALL ".join(f"SELECT max(node) AS node FROM old_{node.name}" for node in NODES)
    tables.execute(f"SET VARIABLE free = (SELECT coalesce(max(node) + 1, 0) FROM ({nodes}))")
    if draft.changed is None:
        tables.execute(f"CREATE VIEW changed_keys AS {_EVERY_KEY}")
    else:
        table_of(tables, "changed_keys", pa.table({"key": draft.changed}))


def _weigh(
    bylines: tuple[np.ndarray, ...], citing: np.ndarray, cited: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return metadata_factors(Bylines(*bylines), citing, cited)
