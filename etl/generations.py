"""Named tables as Parquet files in one folder, kept in generations.

A file never changes, so generations share files. A generation is a small manifest, named by a random token.
A small change to a large table leaves its base alone: it lists the rows that it replaces, and adds its own.
"""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_REWRITE_SHARE = 0.2
"""A table is written anew once this share of its rows has been added or replaced."""


class File(msgspec.Struct, frozen=True):
    name: str
    size: int
    rows: int


class Layers(msgspec.Struct, frozen=True):
    base: list[File]
    owner: str = ""
    """The column by which rows are replaced."""
    replaced: File | None = None
    added: File | None = None

    @property
    def files(self) -> list[File]:
        return [*self.base, *filter(None, (self.replaced, self.added))]


class Generation:
    """Changes stay in this object until `save`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tables: dict[str, Layers] = {}
        self.notes: dict[str, Any] = {}

    @classmethod
    def open(cls, folder: Path, token: str | None) -> Self | None:
        """None unless the manifest and all its files are there, and whole."""
        with suppress(OSError, msgspec.DecodeError):
            found = cls(folder)
            found.tables, found.notes = msgspec.json.decode(
                (folder / f"{token}.json").read_bytes(), type=tuple[dict[str, Layers], dict[str, Any]]
            )
            if all((folder / file.name).stat().st_size == file.size for file in found.files):
                return found
        return None

    @property
    def files(self) -> list[File]:
        return [file for layers in self.tables.values() for file in layers.files]

    def save(self, token: str) -> None:
        unfinished = self._new_path()
        unfinished.write_bytes(msgspec.json.encode((self.tables, self.notes)))
        unfinished.replace(self.folder / f"{token}.json")

    def path(self, name: str) -> Path | None:
        """The file of a table that `put` has written, unless it has no rows."""
        return next((self.folder / file.name for file in self.tables.get(name, Layers([])).base), None)

    def rows(self, name: str) -> int:
        """How many rows a table that `put` has written holds."""
        return sum(file.rows for file in self.tables[name].base)

    def read(self, name: str, columns: Sequence[str]) -> Iterator[pa.Table]:
        """The rows, a part at a time, without DuckDB. `columns` must hold the table's owner."""
        layers = self.tables[name]
        replaced = self._read(layers.replaced, [layers.owner])[0].to_numpy() if layers.replaced else None
        for file in layers.base:
            with pq.ParquetFile(self.folder / file.name) as opened:
                for group in range(opened.num_row_groups):
                    rows = opened.read_row_group(group, columns)
                    if replaced is not None:
                        rows = rows.filter(~np.isin(rows[layers.owner].to_numpy(), replaced))
                    yield rows
        if layers.added:
            yield self._read(layers.added, columns)

    def view(self, tables: "DuckDBPyConnection", name: str, alias: str, layout: pa.Schema) -> None:
        """Shows a table in DuckDB under `alias`. A table or a column of `layout` that is absent is empty."""
        types = tables.from_arrow(layout.empty_table()).types
        nulls = ", ".join(f'NULL::{type} AS "{each}"' for each, type in zip(layout.names, types, strict=True))
        rows = f"SELECT {nulls} WHERE false"
        if name in self.tables and self.tables[name].base:
            rows += f" UNION ALL BY NAME FROM ({self._rows(name)})"
        tables.execute(f"CREATE OR REPLACE VIEW {alias} AS {rows}")

    def put(self, name: str, rows: "DuckDBPyRelation") -> None:
        self.tables[name] = Layers(list(filter(None, [self._write(rows)])))

    def take_files(self, name: str, paths: Iterable[Path]) -> None:
        """Moves Parquet files of the same disk here, as the whole table."""
        self.tables[name] = Layers([self._described(path.replace(self._new_path())) for path in paths])

    def update(self, tables: "DuckDBPyConnection", name: str, owner: str, replaced: str, added: str) -> None:
        """Takes out the rows whose `owner` the query `replaced` gives, and puts in those of `added`."""
        old = self.tables.get(name)
        if old is None or not old.files:
            return self.put(name, tables.sql(added))
        [(replacing, adding)] = tables.sql(
            f"SELECT (SELECT count(*) FROM ({replaced})), (SELECT count(*) FROM ({added}))"
        ).fetchall()
        earlier = sum(file.rows for file in (old.replaced, old.added) if file)
        surviving = f"ANTI JOIN ({replaced}) USING ({owner}) UNION ALL BY NAME FROM ({added})"
        if earlier + replacing + adding > _REWRITE_SHARE * sum(file.rows for file in old.base):
            self.put(name, tables.sql(f"FROM ({self._rows(name)}) {surviving}"))
        elif replacing or adding:
            if old.replaced:
                replaced = f"FROM ({replaced}) UNION FROM {self._scan([old.replaced])}"
            if old.added:
                added = f"FROM {self._scan([old.added])} {surviving}"
            written = (self._write(tables.sql(rows)) for rows in (replaced, added))
            self.tables[name] = Layers(old.base, owner, *written)
        return None

    def _rows(self, name: str) -> str:
        layers = self.tables[name]
        rows = f"FROM {self._scan(layers.base)}"
        if layers.replaced:
            rows += f" ANTI JOIN {self._scan([layers.replaced])} replaced USING ({layers.owner})"
        return rows + (f" UNION ALL BY NAME FROM {self._scan([layers.added])}" if layers.added else "")

    def _scan(self, files: Iterable[File]) -> str:
        return scan_of([self.folder / file.name for file in files])

    def _read(self, file: File, columns: Sequence[str]) -> pa.Table:
        with pq.ParquetFile(self.folder / file.name) as opened:
            return opened.read(columns)

    def _write(self, rows: "DuckDBPyRelation") -> File | None:
        rows.write_parquet(str(path := self._new_path()), compression="lz4_raw")
        file = self._described(path)
        return file if file.rows else None

    def _new_path(self) -> Path:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.folder / f"{new_token()}.parquet"

    @staticmethod
    def _described(path: Path) -> File:
        return File(path.name, path.stat().st_size, pq.read_metadata(path).num_rows)


def new_token() -> str:
    return secrets.token_hex(12)


def scan_of(files: Iterable[Path]) -> str:
    """DuckDB's SQL that reads these files. It would take a path for a pattern, and `a=b` for a column."""
    patterns = ("".join(f"[{c}]" if c in "*?[" else c for c in str(file)) for file in files)
    quoted = ", ".join("'{}'".format(pattern.replace("'", "''")) for pattern in patterns)
    return f"read_parquet([{quoted}], hive_partitioning = false)"


def keep_only(folder: Path, tokens: Iterable[str | None]) -> None:
    """Deletes every other generation, and every file that these do not use."""
    kept = set()
    for token in tokens:
        if generation := Generation.open(folder, token):
            kept |= {f"{token}.json", *(file.name for file in generation.files)}
    for path in [*folder.glob("*.json"), *folder.glob("*.parquet")]:
        if path.name not in kept:
            path.unlink()
