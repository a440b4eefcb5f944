"""From arrays to the cells and rows of a table."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any

from fieldrank.models.corpus import Ints

Columns = dict[str, list[Any]]


def as_rows(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def cell(value: float) -> float | None:
    return None if isnan(value) else float(value)


def grouped(groups: Ints, values: Sequence[Any], count: int) -> list[list[Any]]:
    """The values of each of `count` groups, in their order."""
    lists: list[list[Any]] = [[] for _ in range(count)]
    for group, value in zip(groups.tolist(), values, strict=True):
        lists[group].append(value)
    return lists
