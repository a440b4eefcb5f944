"""The `Links` of a snapshot. A sum along them reads the other ends' values one partition at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from fieldrank.models.columns import Column, Values, each, kept
from fieldrank.models.corpus import Floats, Ints, Mask
from fieldrank.models.errors import ConvergenceError
from fieldrank.models.flow import MAX_SWEEPS
from fieldrank.models.links import Links
from fieldrank.snapshot.cluster import Cluster
from fieldrank.snapshot.kernels import add_along
from fieldrank.snapshot.neighbourhoods import neighbourhood
from fieldrank.snapshot.store import Store

TOLERANCE = 5e-8
"""A flow ends when no work's value has moved by more than this share in a round."""
ROUNDS_A_TEST = 3


@dataclass(frozen=True)
class Side:
    """A table of links, as one of their ends sees them."""

    links: str
    rows: str = "works"
    """The table of what the rows stand for."""
    weights: tuple[str, str] | None = None
    """A table and its column."""

    def sums(self, store: Store, values: str, partition: int) -> Floats:
        rows, others = (store.column(self.links, name, partition) for name in ("row", "other"))
        weights = store.column(*self.weights, partition) if self.weights else None
        shape = store.values(values, partition).shape[1:]
        sums = np.zeros((store.size(self.rows, partition), int(np.prod(shape))))
        for other, run in store.runs(others):
            if run.stop > run.start:
                given = store.values(values, other).reshape(-1, sums.shape[1])
                add_along(rows[run], others[run], None if weights is None else weights[run], given, sums)
        return sums.reshape(len(sums), *shape)

    def highest(self, store: Store, values: str, partition: int) -> Floats:
        rows, others = (store.column(self.links, name, partition) for name in ("row", "other"))
        given = store.take(partial(store.values, values), others)
        found = np.zeros(store.size(self.rows, partition), given.dtype)
        np.maximum.at(found, rows, given)
        return found


def along(cluster: Cluster, reduce: Callable[..., Floats], values: Values) -> Values:
    """`Side.sums` or `Side.highest` of the other ends' values."""
    stored = cluster.keep(values)
    found = Column(cluster, partial(reduce, cluster.store, stored.name))
    found.needs = stored
    return found


def _same(values: Values) -> Values:
    return values


@dataclass(frozen=True)
class End:
    """One end of a matrix, and how its values go to those of the whole snapshot and back."""

    side: Side
    widened: Callable[[Values], Column] = _same
    narrowed: Callable[[Values], Column] = _same


@dataclass(frozen=True)
class Matrix:
    cluster: Cluster
    near: End
    far: End

    @property
    def T(self) -> "Matrix":
        return Matrix(self.cluster, self.far, self.near)

    def __matmul__(self, values: Values) -> Values:
        return self._reduced(self.near.side.sums, each(_as_floats, values))

    def highest(self, values: Values) -> Values:
        return self._reduced(self.near.side.highest, values)

    def _reduced(self, reduce: Callable[..., Floats], values: Values) -> Values:
        return kept(self.near.narrowed(along(self.cluster, reduce, self.far.widened(values))))


@dataclass(frozen=True)
class Partitioned(Links):
    cluster: Cluster
    all_years: Values
    has_words: bool
    giving: Values = None
    """The works of the snapshot whose citations count, if not all."""
    members: Values = None
    """The works that it holds, if not all."""

    def crediting(self) -> "Partitioned":
        """Without the citations that unlisted works make."""
        return replace(self, giving=self._works("listed"))

    def subset(self, kept: Values) -> "Partitioned":
        members = self.cluster.keep(self._widened(kept))
        return replace(
            self, members=members, giving=members if self.giving is None else members & self.giving
        )

    def known_from(self, papers: Values) -> Values:
        return papers

    @cached_property
    def papers(self) -> int:  # type: ignore[override]
        return int(self.records.sum())

    @cached_property
    def years(self) -> Values:
        return self._narrowed(self.all_years)

    @cached_property
    def records(self) -> Values:
        return np.ones_like(self.years, dtype=bool)

    @cached_property
    def reference_counts(self) -> Values:
        return self._narrowed(self._works("reference_count"))

    @cached_property
    def made(self) -> Values:
        return self.references @ self.records

    def random(self, rng: np.random.Generator) -> Values:
        return self._narrowed(each(partial(_uniform, int(rng.integers(1 << 62))), self._works("key")))

    @cached_property
    def references(self) -> Matrix:
        return self._citations(None)

    @cached_property
    def authors(self) -> Matrix:
        return self._shared("authors")

    @cached_property
    def first_authors(self) -> Matrix:
        return self._shared("authors", ("works-authors", "is_first"))

    @cached_property
    def venues(self) -> Matrix:
        return self._shared("venues")

    @cached_property
    def words(self) -> Any:
        return self._shared("words") if self.has_words else None

    def received(self, values: Values) -> Values:
        return self.references.T @ values

    def received_from_own(self, values: Values) -> Values:
        return self._citations(("weighed", "is_own")).T @ values

    def received_from_others(self, values: Values, ages: Values) -> Values:
        """The weights are those of the whole snapshot, since no later citation changes an earlier one's."""
        return self._citations(("independence", "weight")).T @ values

    def cited_by_others(self) -> Values:
        return self.received(self.records) > self.received_from_own(self.records)

    def highest_of_citers(self, values: Values, of: Values) -> Values:
        return self.references.T.highest(values)

    def highest_of_references(self, values: Values, of: Values) -> Values:
        return self.references.highest(values)

    def highest_of_authors(self, values: Values) -> Values:
        return self.authors.highest(values)

    def on_citations(self, function: Callable[..., Floats], *values: Values) -> Values:
        return self.on_neighbourhoods(partial(_without_partition, function), *values)

    def on_neighbourhoods(self, function: Callable[..., Floats], *values: Values) -> Values:
        """`on_citations`, for a function that takes the number of the partition first."""
        giving = self._giving(self.records)
        stored = [self.cluster.keep(each) for each in (giving, *map(self._widened, values))]
        found = Column(
            self.cluster,
            partial(_on_neighbourhood, self.cluster.store, function, [each.name for each in stored]),
        )
        return kept(self._narrowed(found))

    def flows(self, initials: Sequence[Values], shares: Values, *, by_factor: bool = False) -> list[Values]:
        """All partitions take each round together, so a value travels one citation a round."""
        cluster, side = self.cluster, Side("citers", weights=("weighed", "factor") if by_factor else None)
        initial = cluster.keep(self._widened(np.column_stack(initials)))
        shares = cluster.keep(self._giving(shares)[:, None])
        passed = cluster.keep(np.maximum(initial, 0) * shares)
        for _ in range(MAX_SWEEPS // ROUNDS_A_TEST):
            for _ in range(ROUNDS_A_TEST):
                last, passed = (
                    passed,
                    cluster.keep(np.maximum(initial + along(cluster, side.sums, passed), 0) * shares),
                )
            if not (abs(passed - last) > TOLERANCE * passed).any():
                received = kept(self._narrowed(along(cluster, side.sums, passed)))
                return [received[:, at] for at in range(len(initials))]
        raise ConvergenceError(f"The scores did not settle in {MAX_SWEEPS} rounds.")

    def _works(self, name: str) -> Values:
        return self.cluster.column(self.cluster.store.column, "works", name)

    def _citations(self, weights: tuple[str, str] | None) -> Matrix:
        def of_giving(values: Values) -> Values:
            return self._narrowed(self._masked(values))

        citing = End(Side("references"), self._giving, of_giving)
        return Matrix(
            self.cluster, citing, End(Side("citers", weights=weights), self._widened, self._narrowed)
        )

    def _shared(self, kind: str, weights: tuple[str, str] | None = None) -> Matrix:
        works = End(Side(f"works-{kind}", weights=weights), self._widened, self._narrowed)
        return Matrix(self.cluster, works, End(Side(f"{kind}-works", kind)))

    def _narrowed(self, values: Values) -> Values:
        return values if self.members is None else values[self.members]

    def _widened(self, values: Values) -> Values:
        return values if self.members is None else each(_among_zeros, values, self.members)

    def _masked(self, values: Values) -> Values:
        return values if self.giving is None else each(_zero_unless, values, self.giving)

    def _giving(self, values: Values) -> Values:
        return self._masked(self._widened(values))


def _as_floats(values: Any) -> Floats:
    return values.astype(np.float64, copy=False)


def _among_zeros(values: Any, members: Mask) -> Any:
    found = np.zeros((len(members), *values.shape[1:]), values.dtype)
    found[members] = values
    return found


def _zero_unless(values: Any, mask: Mask) -> Any:
    return (values.T * mask).T


def _uniform(seed: int, keys: Ints) -> Floats:
    """SplitMix64, so that a work's number does not depend on how the works are divided."""
    mixed = keys.astype(np.uint64) + np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed / 2.0**64


def _without_partition(function: Callable[..., Floats], partition: int, *arguments: Any) -> Floats:
    return function(*arguments)


def _on_neighbourhood(
    store: Store, function: Callable[..., Floats], names: list[str], partition: int
) -> Floats:
    corpus, works, own = neighbourhood(store, partition)
    giving, *values = (store.take(partial(store.values, name), works) for name in names)
    return function(partition, corpus.with_citations(giving[corpus.citing]), *values)[own]
