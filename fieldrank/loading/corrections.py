"""The user's changes to the rules by which papers, organizations, venues and authors are told apart."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from fieldrank.errors import RequestError
from fieldrank.graphdb import identity, rules
from fieldrank.progress import step
from fieldrank.table import Table
from fieldrank.wording import either, option
from fieldrank.workspace import Workspace

if TYPE_CHECKING:
    from fieldrank.loading.drafts import Draft


def corrections(workspace: Workspace) -> Table:
    """The stored corrections in their order, as the rows of a corrections file. Authors also show by name."""
    stored = rules.stored(workspace.graph)
    rows = [
        {name: row[name] for name in ("kind", "action", "name", "to", "paper")} for row in stored.corrections
    ]
    notes = ["Organizations are matched to a stored ROR registry."] * bool(stored.registry)
    if ids := [row[column] for row in rows if row["kind"] == "author" for column in ("name", "to")]:
        from fieldrank.loading.joined_people import names_of

        names = names_of(workspace, ids)
        for row in rows:
            row |= {"who": names.get(row["name"], row["name"]), "whom": names.get(row["to"], row["to"])}
    return Table("Corrections", rows, notes, ("kind", "action", "who", "whom", "paper") if ids else ())


def how_to_correct(purpose: str, command: str) -> str:
    """For a table whose rows are corrections."""
    saving = either("--format csv", "`to_csv`")
    correcting = either(f"`fieldrank {command} correct FILE`", "`correct(path)`")
    return f"To {purpose}, save the rows with {saving}, keep that one, and give the file to {correcting}."


def correct(workspace: Workspace, path: Path, *, replace: bool = False, kind: str = "organization") -> Table:
    """Applies the file's corrections after the earlier ones, or in their place, and stores them.

    `kind` is that of the rows which name none.
    """
    from fieldrank.etl.identity.corrections import read_corrections

    new = read_corrections(path, kind)
    with _changing_rules(workspace, f"fieldrank {kind}s correct") as draft:
        draft.corrections = new if replace else draft.corrections.followed_by(new)
        draft.notes["new_names"] = [row.to for row in new.rows if row.action == "rename"]
    return corrections(workspace)


def use_ror(workspace: Workspace, path: Path | None = None, *, forget: bool = False) -> Table:
    """Stores the names in a ROR data file or ROR's current release, or forgets them, and resolves again."""
    from fieldrank.etl.identity.ror import read_ror, write_ror
    from fieldrank.etl.identity.ror_release import fetch_release

    if path and forget:
        raise RequestError(f"Give either a ROR data file or {option('forget')}.")
    with TemporaryDirectory() as folder:
        if not path and not forget:
            workspace.settings.check()
            with step("Fetching ROR's current release"):
                path = fetch_release(workspace.settings.ror_url, Path(folder))
        with step("Reading the ROR file"):
            registry = read_ror(path) if path else []
    with _changing_rules(workspace, "fieldrank organizations ror") as draft:
        draft.use_registry(gzip.compress(write_ror(registry).encode(), 6, mtime=0) if path else None)
    return Table("ROR", [{"records": len(registry)} | identity.ror_share(workspace.graph)])


@contextmanager
def _changing_rules(workspace: Workspace, command: str) -> Iterator["Draft"]:
    """The rules are stored by the transaction that ends their change, so they are never listed unapplied."""
    from fieldrank.loading.catching_up import drafting
    from fieldrank.loading.changes import carry_out

    with drafting(workspace, command) as draft:
        yield draft
        if draft.differing_rules(workspace.graph) or (
            draft.notes.get("new_names") and draft.generation.path("edits")
        ):
            carry_out(draft)
