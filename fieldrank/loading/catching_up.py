"""Takes in what has happened to a database since Fieldrank last wrote to it.

That may be an interrupted change, a user's write, an earlier release, or the loss of the local files.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from fieldrank.etl.cleaning import clean_again
from fieldrank.etl.generations import Generation, keep_only
from fieldrank.etl.records import PAPERS
from fieldrank.etl.resolve.database import view_now
from fieldrank.etl.resolve.inputs import READ_TEXTS
from fieldrank.etl.resolve.recovery import recover_inputs
from fieldrank.graphdb import export, migrations, rankings, records, rules
from fieldrank.graphdb.connection import Graph
from fieldrank.graphdb.load import bolt
from fieldrank.graphdb.records import State
from fieldrank.graphdb.schema import CORPUS, PAPER, TABLES, Aspect, Node, create_indexes
from fieldrank.graphdb.transactions import last_transaction
from fieldrank.loading import building, changes, edits
from fieldrank.loading.drafts import Draft, view_graph
from fieldrank.progress import log, step
from fieldrank.workspace import Workspace

LOAD = "fieldrank load "
"""Begins the command of a load. Nothing but its files can complete one whose draft is lost."""
_COMMAND = "fieldrank stats"
"""Stands for any command, since each catches up."""


def catch_up(workspace: Workspace, *, needs_tables: bool = False) -> None:
    """Unless a load is unfinished and its draft lost, this leaves the graph whole and its rankings true.

    With `needs_tables` it also leaves the graph's tables in the home.
    """
    graph, folder = workspace.graph, workspace.corpus_folder
    with workspace.writing() as turn:
        turn.has_caught_up = True
        state = records.state(graph)
        if state and state.changing:
            _finish(workspace, state)
            state = records.state(graph)
        if state is None or state.changing:
            return
        is_written = records.was_written_from_outside(graph, state)
        generation = Generation.open(folder, state.token)
        if is_written or state.is_from_earlier_release or (needs_tables and generation is None):
            with workspace.scratch() as scratch:
                _reconcile(workspace, scratch, state, generation, is_written)


def draft_for(workspace: Workspace, scratch: Path, command: str, *, accept_unfinished: bool = False) -> Draft:
    """The start of a change. With `accept_unfinished`, it starts from whatever an interrupted one wrote."""
    generation = Generation(workspace.corpus_folder)
    if not (workspace.server and workspace.server.is_new) and (state := records.state(workspace.graph)):
        if state.changing and accept_unfinished:
            return _from_half_written(workspace, scratch, state, command)
        if state.changing:
            records.checked(state)
        found = Generation.open(workspace.corpus_folder, state.token)
        assert found, "the caller has caught up"
        generation = found
        keep_only(workspace.corpus_folder, [state.token])
    else:
        keep_only(workspace.corpus_folder, [])
    return Draft.after(workspace, scratch, generation, command)


@contextmanager
def drafting(workspace: Workspace, command: str) -> Iterator[Draft]:
    """Holds the writer's lock, catches up, and gives the start of a change."""
    with workspace.writing():
        catch_up(workspace, needs_tables=True)
        with workspace.scratch() as scratch:
            yield draft_for(workspace, scratch, command)


def _finish(workspace: Workspace, state: State) -> None:
    saved = Generation.open(workspace.corpus_folder, state.pending)
    if saved is None and str(state.changing).startswith(LOAD):
        return
    log.info("Finishing `%s`, which was interrupted.", state.changing)
    with workspace.scratch() as scratch:
        if saved is None:
            changes.carry_out(_from_half_written(workspace, scratch, state, _COMMAND))
        elif state.pending == state.token:
            # The importer had written everything.
            create_indexes(workspace.graph)
            changes.finish(Draft(workspace, scratch, saved), str(state.token))
        else:
            changes.carry_out(Draft(workspace, scratch, saved), is_resumed=True)


def _reconcile(
    workspace: Workspace, scratch: Path, state: State, generation: Generation | None, is_written: bool
) -> None:
    graph = workspace.graph
    if is_written:
        migrations.prepare(graph, state.format)
        bolt.claim_users_nodes(graph)
        rankings.outdate_edited_fields(graph)
        shutil.rmtree(workspace.scores_folder, ignore_errors=True)
    known = last_transaction(graph)
    seen = _read_graph(graph, workspace.corpus_folder, scratch)
    if generation:
        had_rules = {name: generation.notes[name] for name in ("corrections", "registry")}
        draft = Draft.after(workspace, scratch, generation, _COMMAND)
        differs = _keep_edits(draft, seen) or not had_rules.items() <= draft.notes.items()
        if not (differs or state.is_from_earlier_release):
            with records.own_writes(graph, known_up_to=known):
                return keep_only(workspace.corpus_folder, [state.token])
        generation.tables |= seen.tables
        draft.changed = None
    else:
        draft = _recovered(workspace, scratch, seen, _COMMAND)
        if is_written and state.format == records.FORMAT:
            # Without the old tables, nothing shows whether the write was to what is ranked.
            draft.notes["aspects"] = list(get_args(Aspect))
        if _keep_unexplained(draft, state, may_share_token=not is_written):
            return None
    _renew(draft, state)
    changes.carry_out(draft, known_up_to=known)
    return None


def _read_graph(graph: Graph, folder: Path, scratch: Path) -> Generation:
    seen, papers = Generation(folder), export.nodes_of(graph, PAPER)
    with step("Reading the graph", len(TABLES)) as progress:
        for table in TABLES:
            nodes = (
                export.nodes_of(graph, table) if isinstance(table, Node) and table is not PAPER else papers
            )
            with pq.ParquetWriter(
                path := scratch / "read.parquet", export.layout(table), compression="lz4"
            ) as file:
                for part in export.rows(graph, table, nodes=nodes):
                    file.write_table(part)
            seen.take_files(table.name, [path])
            progress.advance()
    return seen


def _keep_edits(draft: Draft, seen: Generation) -> bool:
    """Keeps what differs from the draft's old tables as edits. Returns whether anything does."""
    with step("Looking for changes that were made by hand"), draft.tables() as tables:
        view_graph(tables, seen, "seen")
        aspects = edits.compare_with_graph(tables, "old", "seen")
        if aspects is not None:
            draft.notes["aspects"] = sorted(aspects)
            if edits.keep_edits(tables, draft):
                log.info("The graph was changed by hand. Those changes are kept as edits.")
        return aspects is not None


def _recovered(workspace: Workspace, scratch: Path, seen: Generation, command: str) -> Draft:
    """A draft whose inputs are read from the graph."""
    if rules.stored(workspace.graph).edits:
        (path := scratch / "edits.parquet").write_bytes(rules.edits(workspace.graph))
        seen.take_files("edits", [path])
    draft = Draft.after(workspace, scratch, seen, command)
    with step("Making records of the graph"), draft.tables() as tables:
        for name, rows in recover_inputs(tables).items():
            draft.put(tables, name, rows)
    return draft


def _keep_unexplained(draft: Draft, state: State, *, may_share_token: bool) -> bool:
    """Keeps as edits all in the graph that its own records do not give.

    Returns whether the graph needs no write: the tables are then saved under the token that it has.
    """
    ignored = {"reference_count", "listed", "self_citation"}
    if state.is_from_earlier_release:
        ignored |= {"local_factor", "ids", "first_year", "last_year", "organization", "country", "kind"}
    # What today's matchers would join or part is no edit of an earlier release's user.
    with building.resolved(draft, as_stored=state.is_from_earlier_release) as tables:
        for table in TABLES:
            view_now(tables, table.name)
            tables.execute(
                f"CREATE VIEW built_{table.name} AS {building.conformed(tables, table, f'now_{table.name}')}"
            )
        if edits.compare_with_graph(tables, "built", "old") is not None:
            if state.changing:
                _forget_what_the_load_wrote(tables)
            edits.keep_edits(tables, draft, ignored)
            return False
        if not (may_share_token and state.token) or state.is_from_earlier_release:
            return False
        building.keep_tables(tables, draft)
        draft.generation.save(state.token)
        keep_only(draft.generation.folder, [state.token])
        return True


def _from_half_written(workspace: Workspace, scratch: Path, state: State, command: str) -> Draft:
    graph = workspace.graph
    migrations.prepare(graph, state.format)
    bolt.claim_users_nodes(graph)
    bolt.remove_unjoined(graph)
    draft = _recovered(workspace, scratch, _read_graph(graph, workspace.corpus_folder, scratch), command)
    draft.notes["aspects"] = list(get_args(Aspect))
    _keep_unexplained(draft, state, may_share_token=False)
    _renew(draft, state)
    return draft


def _forget_what_the_load_wrote(tables: DuckDBPyConnection) -> None:
    """Of all that differs in a half-written graph, only these papers and citations are surely the user's."""
    by_hand = {"Paper": "title IS NOT NULL AND fingerprint IS NULL", "CITES": "evidence IS NULL"}
    for table in CORPUS:
        name, ids = table.name, ", ".join(table.ids)
        kept = f"SELECT ({ids}) FROM added_{name} WHERE {by_hand.get(name, 'false')}"
        tables.execute(
            f"DELETE FROM unequal_{name} WHERE ({ids}) NOT IN ({kept}); DELETE FROM altered_{name}"
        )


def _renew(draft: Draft, state: State) -> None:
    """Cleans the records of an earlier release by today's rules."""
    if state.is_from_earlier_release:
        for name in READ_TEXTS:
            draft.generation.tables.pop(name, None)
        with (
            draft.tables() as tables,
            pq.ParquetWriter(path := draft.scratch / "cleaned.parquet", PAPERS) as file,
        ):
            for batch in (
                tables.sql("FROM records")
                .select(*(f'"{name}"' for name in PAPERS.names))
                .to_arrow_reader(20_000)
            ):
                file.write_table(clean_again(pa.Table.from_batches([batch]).cast(PAPERS)))
        draft.generation.take_files("records", [path])
