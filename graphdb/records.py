"""The record that says whose database this is, its format, whether it is whole, and who wrote last."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from fieldrank.graphdb.connection import Graph
from fieldrank.graphdb.errors import DatabaseError
from fieldrank.graphdb.schema import Aspect
from fieldrank.graphdb.transactions import last_transaction

FORMAT = 2
RESOLVER = 3
"""Rises when the same records give other tables. The graph is then resolved again when it is next opened."""


@dataclass(frozen=True)
class State:
    format: int
    revision: int
    """Counts the changes to papers, their words and their links. 0 means that nothing was ever loaded."""
    changing: str | None
    """The command that began a change and has not finished it."""
    token: str | None
    """Names the tables that the graph equals."""
    pending: str | None
    """Names the files from which the unfinished change can be made again."""
    resolver: int
    last_own_write: int | None = field(compare=False)
    """The id of the last transaction up to which Fieldrank knows all that was written."""

    @property
    def is_from_earlier_release(self) -> bool:
        return (self.format, self.resolver) != (FORMAT, RESOLVER)


def state(graph: Graph) -> State | None:
    """The record, or None for a database that Fieldrank may claim. Refuses any other database."""
    if rows := graph.read("records/state"):
        found = State(**rows[0])
        require_known_format(found.format, "database")
        return found
    if used := [row["label"] for row in graph.read("records/foreign_labels")]:
        raise DatabaseError(
            f"The database at {graph.address.uri} has {', '.join(used)} nodes that Fieldrank did not "
            "create, so Fieldrank leaves it alone. Name another with NEO4J_URI or NEO4J_DATABASE."
        )
    return None


def require_known_format(format: int, holder: str) -> None:
    if format > FORMAT:
        raise DatabaseError(
            f"This {holder} is in format {format}, and this Fieldrank reads format {FORMAT}. Upgrade it."
        )


def require_whole(graph: Graph) -> State:
    """The record of a database that holds a finished load."""
    return checked(state(graph))


def checked(found: State | None) -> State:
    if found and found.changing:
        raise DatabaseError(
            f"`{found.changing}` is unfinished. Wait for it or, if it was interrupted, run it again."
        )
    if found is None or found.revision == 0:
        raise DatabaseError("The database is empty. Start with `fieldrank load FILE` or `fieldrank demo`.")
    if found.format < FORMAT:
        raise DatabaseError("Another command is bringing this database up to date. Wait for it to finish.")
    return found


def versions(graph: Graph) -> dict[str, str]:
    """Those of `neo4j` and `gds`."""
    return graph.read("records/versions")[0]


def claim(graph: Graph) -> None:
    if state(graph) is None:
        graph.write("records/claim", format=FORMAT, resolver=RESOLVER)
        vouch(graph)


def begin_change(graph: Graph, command: str, pending: str, aspects: Collection[Aspect]) -> None:
    """Outdates the rankings that rest on the `aspects`. Until the change is finished, readers refuse."""
    graph.write("records/begin_change", command=command, pending=pending, format=FORMAT)
    graph.write("records/outdate", aspects=list(aspects))


def finish_change(graph: Graph, token: str, rules: Mapping[str, Any], load: Mapping[str, Any] | None) -> None:
    """In one transaction, stores the token, the `rules` that differ, and the record of a load."""
    unchanged = dict.fromkeys(("corrections", "registry", "edits"))
    graph.write("records/finish_change", token=token, resolver=RESOLVER, load=load, **unchanged | dict(rules))


def was_written_from_outside(graph: Graph, found: State) -> bool:
    """Whether anything but `own_writes` may have written, such as a user in Browser."""
    last = last_transaction(graph)
    return last is None or last != found.last_own_write


def vouch(graph: Graph) -> None:
    """Declares that all which has been written so far is known."""
    if (last := last_transaction(graph)) is not None:
        # This write is the next transaction, unless another gets in between, which then shows.
        graph.write("records/vouch", transaction=last + 1)


@contextmanager
def own_writes(graph: Graph, growth: int = 0, known_up_to: int | None = None) -> Iterator[None]:
    """Keeps the block's writes from being taken for a user's.

    A user's write from before the block stays noticed. So does one during the block that adds or removes a
    paper or a link, of which the block itself adds `growth`. `known_up_to` is a transaction that the caller
    has taken account of.
    """
    found = state(graph)
    is_known = found is not None and last_transaction(graph) in (found.last_own_write, known_up_to)
    expected = _size(graph) + growth
    yield
    if is_known and _size(graph) == expected:
        vouch(graph)


def _size(graph: Graph) -> int:
    return graph.read("records/size")[0]["size"]
