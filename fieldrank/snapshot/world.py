"""The folder that `snapshot rank` writes, and whether it is finished."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fieldrank.errors import RequestError
from fieldrank.etl.staging import RANKED_SNAPSHOT
from fieldrank.files import replacing
from fieldrank.ranking.methods import METHODS, WORLDWIDE_METHODS
from fieldrank.wording import either

FORMAT = 1
"""Rises when the same snapshot would give other records or tables."""
TABLES = ("works", "citations", "affiliations", "authors", "organizations")


def formulas() -> dict[str, int]:
    return {name: METHODS[name].formula for name in WORLDWIDE_METHODS}


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as unfinished:
        unfinished.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    """None where there is no such file."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:
        raise RequestError(f"{path} is damaged. Rank the snapshot into a new folder.") from None


@dataclass(frozen=True)
class World:
    folder: Path

    @property
    def exists(self) -> bool:
        return (self.folder / RANKED_SNAPSHOT).is_file()

    def state(self) -> dict[str, Any]:
        return read_json(self.folder / RANKED_SNAPSHOT) or {}

    def save(self, state: dict[str, Any]) -> None:
        write_json(self.folder / RANKED_SNAPSHOT, state)

    def finished(self) -> dict[str, Any]:
        """The state of an output that can be read. Any other is refused."""
        state = self.state()
        source = state.get("source", "SOURCE")
        again = either(
            f"`fieldrank snapshot rank {source} --output {self.folder}`",
            f"`rank_snapshot({source!r}, {str(self.folder)!r})`",
        )
        if not state.get("finished"):
            raise RequestError(
                f"{self.folder} is unfinished. Wait for it or, if it was interrupted, run {again}."
            )
        if (state["format"], state["formulas"]) != (FORMAT, formulas()):
            raise RequestError(f"{self.folder} was ranked by another version of Fieldrank. Run {again}.")
        if lacking := self.lacking(state):
            raise RequestError(f"{self.folder} lacks {lacking[0].relative_to(self.folder)}. Run {again}.")
        return state

    def lacking(self, state: dict[str, Any]) -> list[Path]:
        parts = [self.part(table, number) for table in TABLES for number in range(state["partitions"])]
        return [path for path in (*parts, *map(self.records, state["records"])) if not path.is_file()]

    def records(self, name: str) -> Path:
        """The records of one of the snapshot's files."""
        return self.folder / "records" / f"{name}.parquet"

    def part(self, table: str, partition: int) -> Path:
        return self.folder / table / f"part-{partition:05}.parquet"

    @property
    def steps(self) -> Path:
        """What an unfinished run has done so far."""
        return self.folder / "steps"
