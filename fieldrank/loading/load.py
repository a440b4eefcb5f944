"""Dumps, retraction lists and lists of deleted works into the database."""

import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from fieldrank.errors import RequestError
from fieldrank.etl.generations import new_token, scan_of
from fieldrank.etl.resolve.database import count, open_tables
from fieldrank.etl.staging import Staged, estimate_text_bytes, stage
from fieldrank.graphdb import loads, records
from fieldrank.graphdb.connection import Row
from fieldrank.loading import changes, edits, generated, intake, summary
from fieldrank.loading.catching_up import LOAD, catch_up, draft_for
from fieldrank.loading.drafts import Draft
from fieldrank.loading.importer import import_first, suits_importer
from fieldrank.progress import log, step
from fieldrank.table import Table
from fieldrank.wording import option
from fieldrank.workspace import Workspace

_DISK_PER_TEXT_BYTE = 1.0
"""The least that a load needs. How much more shows once the records are staged."""
_DISK_PER_STAGED_BYTE = 8
"""The tables, the importer's files and the store exist side by side."""
_MANY_FOR_BOLT = 300_000
_BOLT_MINUTES_A_MILLION = 15


def load_files(
    workspace: Workspace, paths: Sequence[Path], *, accept_unfinished: bool = False, with_xpac: bool = False
) -> Table:
    """Puts the files' records over those that the graph holds, and writes the difference.

    Every file is read to its end before anything is written. An interrupted load is finished first. Where
    that cannot be done, other files are refused, unless `accept_unfinished` keeps whatever it wrote.
    """
    command, stamp = LOAD + shlex.join(str(path.resolve()) for path in paths), summary.stamp(paths, with_xpac)
    with workspace.writing():
        server = workspace.server
        if not server or server.process():
            _catch_up(workspace, accept_unfinished, needs_tables=False)
            if last := _same_load(workspace, stamp):
                return summary.report(workspace.graph, last, None)
        with workspace.scratch("input") as folder:
            staged = _stage(paths, folder, with_xpac)
            if not (server and server.is_new):
                _catch_up(workspace, accept_unfinished, needs_tables=True)
                accept_unfinished = accept_unfinished or _repeats_unfinished(workspace, paths)
            with workspace.scratch() as scratch:
                is_real = _has_real_records(staged, scratch)
                if is_real:
                    _make_way(workspace, scratch)
                draft = draft_for(workspace, scratch, command, accept_unfinished=accept_unfinished)
                record, papers = _take_in(draft, staged, generated.IS_GENERATED if is_real else "false")
                draft.notes["load"] = record | {"stamp": stamp}
                if suits_importer(workspace, draft, papers):
                    tallies = import_first(draft)
                elif draft.changed is None or len(draft.changed) or draft.notes.get("has_news"):
                    _warn_of_bolt(papers)
                    tallies = changes.carry_out(draft)
                else:
                    tallies = None
        return summary.report(workspace.graph, record, tallies)


def prepare_for_texts(workspace: Workspace) -> None:
    """Leaves a database that is Fieldrank's, with its tables in the home and without the demo's papers."""
    graph = workspace.graph
    catch_up(workspace, needs_tables=True)
    with workspace.scratch() as scratch:
        if records.state(graph):
            _make_way(workspace, scratch)
            return
        # Empty tables spare the first change the reading of an empty graph, which takes seconds.
        draft = draft_for(workspace, scratch, "")
        draft.generation.save(token := new_token())
        records.claim(graph)
        with records.own_writes(graph):
            changes.finish(draft, token)


def _make_way(workspace: Workspace, scratch: Path) -> None:
    """Removes the demo's generated papers, so that they never mix with real ones. No other paper goes."""
    if (workspace.server and workspace.server.is_new) or not generated.is_loaded(workspace.graph):
        return
    state = records.state(workspace.graph)
    if state and state.changing:
        return
    log.info("Removing the demo's generated papers.")
    draft = draft_for(workspace, scratch, "fieldrank load")
    with draft.tables() as tables:
        intake.view_staged(tables, Staged())
        intake.remove_records(
            tables, draft, f"SELECT {intake.KEY} FROM records WHERE {generated.IS_GENERATED}"
        )
    draft.notes["starts_afresh"] = True
    changes.carry_out(draft)


def _catch_up(workspace: Workspace, accept_unfinished: bool, needs_tables: bool) -> None:
    state = records.state(workspace.graph)
    if not (state and state.changing and accept_unfinished):
        catch_up(workspace, needs_tables=needs_tables)


def _same_load(workspace: Workspace, stamp: str) -> Row | None:
    """The record of the last change, if that was a load of these very files."""
    state, history = records.state(workspace.graph), loads.history(workspace.graph)
    if (
        state
        and history
        and not state.changing
        and (stamp, state.token) == (history[-1]["stamp"], history[-1].get("token"))
    ):
        return history[-1]
    return None


def _repeats_unfinished(workspace: Workspace, paths: Sequence[Path]) -> bool:
    """Whether a load is unfinished, and these are its files. Refuses any others."""
    state = records.state(workspace.graph)
    if not (state and state.changing):
        return False
    given = {str(form) for path in paths for form in (path, path.resolve())}
    if not given.issuperset(shlex.split(state.changing.removeprefix(LOAD))):
        raise RequestError(
            f"`{state.changing}` is unfinished. Run it again first. To go on with the part of it that was "
            f"written, load with {option('accept_unfinished')}."
        )
    return True


def _stage(paths: Sequence[Path], folder: Path, with_xpac: bool) -> Staged:
    if streams := [path for path in paths if path.exists() and not (path.is_file() or path.is_dir())]:
        raise RequestError(
            f"{streams[0]} is a pipe or a device. Give the file itself, which may be compressed."
        )
    _require_disk(folder, _DISK_PER_TEXT_BYTE * estimate_text_bytes(paths))
    with step("Reading the files"):
        staged = stage(paths, folder, with_xpac=with_xpac)
    _require_disk(folder, _DISK_PER_STAGED_BYTE * sum(file.stat().st_size for file in staged.papers))
    return staged


def _require_disk(folder: Path, needed: float) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise RequestError(
            f"This load needs at least {needed / 1e9:.3g} GB in {folder.parent}, where {free / 1e9:.3g} GB "
            f"are free. Nothing was changed. Free some space, or choose a home on another disk."
        )


def _has_real_records(staged: Staged, scratch: Path) -> bool:
    if staged.citations or not staged.papers:
        return bool(staged.citations)
    with open_tables(scratch) as tables:
        return any(
            tables.sql(
                f"FROM {scan_of([file])} WHERE ({generated.IS_GENERATED}) IS NOT true LIMIT 1"
            ).fetchall()
            for file in staged.papers
        )


def _take_in(draft: Draft, staged: Staged, left_out: str) -> tuple[Row, int]:
    """Returns the load's record, and how many of its papers are new or differ."""
    with draft.tables() as tables:
        if (
            left_out == "false"
            and staged.papers
            and count(tables, f"records WHERE ({generated.IS_GENERATED}) IS NOT true")
        ):
            raise RequestError(
                "This database holds real papers, and the demo's must not mix with them. Give the demo a "
                f"database of its own, with {option('home', 'demo')}."
            )
        intake.view_staged(tables, staged)
        intake.take_deletions(tables, draft, staged.deletions)
        notes = intake.take_papers(tables, draft, staged, left_out)
        intake.take_citations(tables, draft)
        intake.take_notices(tables, draft, staged.notices)
        edits.bring_back(tables, draft)
        return summary.describe_input(staged, tables, draft.workspace.home, notes), count(tables, "news")


def _warn_of_bolt(papers: int) -> None:
    if papers > _MANY_FOR_BOLT:
        log.info(
            "%s papers go through Bolt, at up to %s minutes a million. One first load of all the files into "
            "a new home is many times quicker.",
            f"{papers:,}",
            _BOLT_MINUTES_A_MILLION,
        )
