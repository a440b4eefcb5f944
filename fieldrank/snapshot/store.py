"""What the steps pass on: a table or an array for each partition, written whole or not at all."""

import mmap
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from fieldrank.files import replacing
from fieldrank.models.corpus import Ints

ROW = 0xFFFFFFFF
"""The bits of a number that are its row in its partition."""
_HEADER = struct.Struct("8sq")
"""An array's type, and its width or 0."""


def numbers_of(partition: int, rows: Ints) -> Ints:
    return rows.astype(np.int64) + (partition << 32)


def rows_of(numbers: Ints) -> Ints:
    return (numbers & ROW).astype(np.int32)


def array_of(column: pa.Array | pa.ChunkedArray) -> Any:
    return column.to_numpy(zero_copy_only=False)


def whole(column: pa.ChunkedArray) -> pa.Array:
    """Without the copy that `combine_chunks` makes of a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def stable_order(rows: Ints) -> Ints:
    """`np.argsort(rows, kind="stable")`, by the plain sort, which is quicker."""
    return np.sort(rows.astype(np.int64) << 32 | np.arange(len(rows))) & ROW


def lists_of(rows: Ints, size: int, **values: Any) -> pa.Table:
    """For each row of a partition, the lists of its values."""
    order = stable_order(rows)
    starts = np.append(0, np.cumsum(np.bincount(rows, minlength=size)))
    return pa.table({name: pa.ListArray.from_arrays(starts, each[order]) for name, each in values.items()})


@dataclass(frozen=True)
class Store:
    folder: Path
    partitions: int

    def path(self, name: str, partition: int) -> Path:
        return self.folder / name / str(partition)

    def write(self, name: str, partition: int, table: pa.Table) -> None:
        (self.folder / name).mkdir(exist_ok=True)
        with replacing(self.path(name, partition)) as path, pa.ipc.new_file(str(path), table.schema) as file:
            file.write_table(table.combine_chunks())

    def read(self, name: str, partition: int) -> pa.Table:
        """It is mapped, so only what is used takes memory."""
        with pa.memory_map(f"{self.folder}/{name}/{partition}") as file:
            return pa.ipc.open_file(file).read_all()

    def size(self, name: str, partition: int) -> int:
        return self.read(name, partition).num_rows

    def column(self, name: str, column: str, partition: int) -> Any:
        return array_of(whole(self.read(name, partition)[column]))

    def write_values(self, name: str, program: Callable[[int], Any], partition: int) -> None:
        """One value for each row, or several."""
        values = np.ascontiguousarray(program(partition))
        (self.folder / name).mkdir(exist_ok=True)
        with replacing(self.path(name, partition)) as path, path.open("wb") as file:
            file.write(_HEADER.pack(values.dtype.str.encode(), *values.shape[1:] or [0]))
            values.tofile(file)

    def values(self, name: str, partition: int) -> Any:
        """They are mapped. `np.load` takes ten times as long, and a sum opens every partition's file."""
        with open(f"{self.folder}/{name}/{partition}", "rb", buffering=0) as file:  # noqa: PTH123
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        kind, width = _HEADER.unpack_from(mapped)
        values = np.frombuffer(mapped, kind.rstrip(b"\0").decode(), offset=_HEADER.size)
        return values.reshape(-1, width) if width else values

    def runs(self, numbers: Ints) -> Iterator[tuple[int, slice]]:
        """Each partition, and where its numbers lie among these, which are ordered by partition."""
        starts = np.searchsorted(numbers, np.arange(self.partitions + 1, dtype=np.int64) << 32).tolist()
        return ((partition, slice(*ends)) for partition, ends in enumerate(pairwise(starts)))

    def take(self, read: Callable[[int], Any], numbers: Ints) -> Any:
        """The values of these numbers. `read` gives a partition's, and only one is held at a time."""
        return np.concatenate(
            [read(at).take(rows_of(numbers[run]), axis=0) for at, run in self.runs(numbers)]
        )

    def take_lists(self, name: str, column: str, numbers: Ints) -> tuple[Ints, Any]:
        """The length of each one's list, and all their values."""
        found = [
            whole(self.read(name, at)[column]).take(rows_of(numbers[run])) for at, run in self.runs(numbers)
        ]
        lengths = np.concatenate([np.diff(array_of(lists.offsets)) for lists in found])
        return lengths, np.concatenate([array_of(lists.flatten()) for lists in found])
