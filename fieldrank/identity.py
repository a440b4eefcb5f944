"""The rules by which organizations, venues and authors are told apart, and the user's changes to them."""

from dataclasses import asdict, dataclass
from pathlib import Path

from etl.identity.corrections import Correction, Corrections
from fieldrank.workspace import Workspace
from graphdb import corrections as stored


@dataclass(frozen=True)
class Rules:
    corrections: Corrections
    ror: Path | None


def stored_rules(workspace: Workspace) -> Rules:
    """The database's corrections, and its ROR registry as a file in the cache."""
    rows, digest = stored.read_rules(workspace.graph)
    ror = _cached_registry(workspace, digest) if digest else None
    return Rules(Corrections(tuple(Correction(**row) for row in rows)), ror)


def store_rules(workspace: Workspace, rules: Rules) -> None:
    stored.store_corrections(workspace.graph, [asdict(row) for row in rules.corrections.rows])
    stored.store_registry(workspace.graph, rules.ror.read_bytes() if rules.ror else None)


def _cached_registry(workspace: Workspace, digest: str) -> Path:
    path = workspace.cache / "ror" / f"{Path(digest).name}.csv.gz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(stored.read_registry(workspace.graph))
        unfinished.replace(path)
    return path
