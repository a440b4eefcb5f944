"""A first load into the managed server, through Neo4j's offline importer."""

import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress

import duckdb
import pyarrow as pa

from fieldrank.etl.generations import new_token
from fieldrank.etl.resolve.database import has_spilled
from fieldrank.graphdb import loads, records
from fieldrank.graphdb.load import bulk
from fieldrank.graphdb.schema import REINSTATEMENT, RETRACTION, SHIPPED_CITATION, TABLES, create_indexes
from fieldrank.graphdb.transactions import last_transaction
from fieldrank.loading import building, changes
from fieldrank.loading.differences import Tallies, Tally
from fieldrank.loading.drafts import Draft
from fieldrank.progress import step
from fieldrank.workspace import Workspace

RESTART_RECORDS = 20_000
"""Bolt writes about this many papers in the time that the importer and a restart take."""
_REPLACEABLE = [
    *("Fieldrank", "FieldrankLock", "FieldrankLoad", "FieldrankCorrection", "FieldrankEdits"),
    *(node.name for node in (RETRACTION, REINSTATEMENT, SHIPPED_CITATION)),
]


def suits_importer(workspace: Workspace, draft: Draft, papers: int) -> bool:
    server = workspace.server
    if server is None or not papers or draft.generation.path("readings") or draft.generation.path("edits"):
        return False
    return server.is_new or (papers > RESTART_RECORDS and loads.holds_only(workspace.graph, _REPLACEABLE))


def import_first(draft: Draft) -> Tallies:
    """Replaces the store, and then finishes the change that the new one is born in."""
    workspace, folder, token = draft.workspace, draft.scratch / "csv", new_token()
    server = workspace.managed_server()
    draft.changed = None
    for table in TABLES:
        draft.generation.tables.pop(table.name, None)
    with ThreadPoolExecutor(1) as beside, ExitStack() as building_tables:
        tables = building_tables.enter_context(building.resolved(draft))
        with step("Writing the importer's files"):
            arguments = bulk.write_csv(tables, folder, draft.notes["command"], token)

        def keep() -> Tallies:
            building.keep_tables(tables, draft)
            draft.generation.save(token)
            tables.close()
            pa.default_memory_pool().release_unused()
            return {table: Tally(draft.generation.rows(table.name)) for table in TABLES}

        # The importer leaves a core idle for much of its time. But tables that have spilled are closed
        # first, so that the disk need not hold both them and the store.
        is_on_disk = has_spilled(tables)
        kept = beside.submit(keep)
        workspace.disconnect()
        try:
            if is_on_disk:
                with step("Keeping the tables"):
                    kept.result()
            with step("Importing"), server.stopped() as store:
                store.import_csv(folder, arguments)
        except BaseException:
            with suppress(duckdb.Error):
                tables.interrupt()
            wait([kept])
            raise
        tallies = kept.result()
    shutil.rmtree(folder)
    graph = workspace.graph
    with records.own_writes(graph, known_up_to=last_transaction(graph)):
        with step("Indexing"):
            create_indexes(graph)
        changes.finish(draft, token)
    return tallies
