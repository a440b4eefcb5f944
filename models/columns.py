"""One value for each paper, as an array or, where no process could hold them all, in partitions.

A `Column` takes numpy's operators, so one formula serves both. The functions here take either.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

Values = Any
"""An array or a `Column`, with a row for each paper."""


class Partitions(Protocol):
    def map(self, function: Callable[[int], Any]) -> list[Any]:
        """What the function gives for the number of each partition."""

    def keep(self, column: "Column") -> "Column":
        """The same values, stored."""


class Column(NDArrayOperatorsMixin):
    """A function of other columns or, without any, of a partition's number. Only a reduction runs it."""

    def __init__(self, partitions: Partitions, function: Callable[..., Any], *arguments: Any) -> None:
        self.partitions, self.function, self.arguments = partitions, function, arguments
        self.needs: Column | None = None
        """A stored column that the function reads by itself, and that must last as long as this one."""

    def program(self) -> Callable[[int], Any]:
        """From a partition's number to its values. It can be pickled."""
        places: dict[int, _Result] = {}
        calls: list[tuple[Callable[..., Any], list[Any]]] = []

        def add(value: Any) -> Any:
            if isinstance(value, Column) and id(value) not in places:
                calls.append((value.function, list(map(add, value.arguments))))
                places[id(value)] = _Result(len(calls) - 1)
            return places[id(value)] if isinstance(value, Column) else value

        add(self)
        return partial(_run, calls)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        return each(partial(ufunc, **options), *inputs) if method == "__call__" else NotImplemented

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function in (np.where, np.ones_like):
            return each(partial(function, **options), *arguments)
        if function is np.column_stack:
            return each(_stacked, *arguments[0])
        if function is np.count_nonzero:
            return total(function, *arguments)
        if function is np.bincount:
            counts = per_partition(partial(function, **options), *arguments)
            return sum(np.pad(some, (0, max(map(len, counts)) - len(some))) for some in counts)
        return NotImplemented

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise TypeError("A column may not fit in memory. Only `collected` makes an array of one.")

    def __bool__(self) -> bool:
        raise TypeError("A column is neither true nor false.")

    def __getitem__(self, index: Any) -> "Column":
        return each(operator.getitem, self, index)

    __iter__ = None

    def astype(self, dtype: Any) -> "Column":
        return each(operator.methodcaller("astype", dtype), self)

    def clip(self, low: float, high: float | None = None) -> "Column":
        return each(np.clip, self, low, high)

    def sum(self, **options: Any) -> Any:
        return total(partial(np.sum, **options), self)

    def mean(self) -> float:
        whole, size = total(_sum_and_size, self)
        return float(whole / size)

    def max(self, initial: int = 0) -> Any:
        return max(per_partition(partial(np.max, initial=initial), self))

    def any(self) -> bool:
        return any(per_partition(np.any, self))

    def all(self) -> bool:
        return all(per_partition(np.all, self))


class _Result(NamedTuple):
    call: int


def _run(calls: list[tuple[Callable[..., Any], list[Any]]], partition: int) -> Any:
    """Each result is dropped after its last use, since a formula may have hundreds."""
    last_uses = {
        used.call: at for at, (_, given) in enumerate(calls) for used in given if isinstance(used, _Result)
    }
    results: dict[int, Any] = {}
    for at, (function, given) in enumerate(calls):
        values = [results[used.call] if isinstance(used, _Result) else used for used in given]
        results = {call: result for call, result in results.items() if last_uses[call] > at}
        results[at] = function(*values or [partition])
    return results[len(calls) - 1]


def _stacked(*columns: Any) -> Any:
    return np.column_stack(columns)


def _sum_and_size(values: Any) -> Any:
    return np.array([values.sum(dtype=np.float64), len(values)])


def each(function: Callable[..., Any], *values: Any) -> Values:
    """The function's rows for each partition of the values."""
    for value in values:
        if isinstance(value, Column):
            return Column(value.partitions, function, *values)
    return function(*values)


def per_partition(function: Callable[..., Any], *values: Any) -> list[Any]:
    """What the function makes of each partition, which should be small."""
    found = each(function, *values)
    return found.partitions.map(found.program()) if isinstance(found, Column) else [found]


def total(function: Callable[..., Any], *values: Any) -> Any:
    return sum(per_partition(function, *values))


def collected(values: Values) -> Any:
    """A few rows, as an array."""
    return np.concatenate(per_partition(np.asarray, values)) if isinstance(values, Column) else values


def kept(values: Values) -> Values:
    """For values that are used often, and would otherwise be computed each time."""
    return values.partitions.keep(values) if isinstance(values, Column) else values
