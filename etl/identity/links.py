"""Which organizations or venues each raw string names."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

LINKS = pa.schema([("row", pa.int64()), ("id", pa.string())])


@dataclass
class Links:
    mentions: pa.Table
    """`name`, `id` and `count` of each distinct raw string."""
    pairs: pa.Table
    """A `row` of the mentions, and an `id` that it names."""
    names: dict[str, str]
    """The name to show for each id."""
    replaced: dict[str, str | None] = field(default_factory=dict)

    def lists(self) -> pa.ListArray:
        """The distinct ids of each mention, in the order in which it names them."""
        ids = pc.dictionary_encode(self.pairs["id"].combine_chunks())
        rows = self.pairs["row"].to_numpy()
        _, firsts = np.unique(rows * len(ids.dictionary) + ids.indices.to_numpy(), return_index=True)
        firsts.sort()
        order = firsts[np.argsort(rows[firsts], kind="stable")]
        offsets = np.searchsorted(rows[order], np.arange(len(self.mentions) + 1))
        return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), ids.take(order).cast(pa.string()))

    def named(self) -> pa.Table:
        """The `id` and `name` of everything that a mention names, by id."""
        ids = pc.unique(self.pairs["id"]).sort()
        return pa.table(
            {"id": ids, "name": pa.array([self.names[id] for id in ids.to_pylist()], pa.string())}
        )

    def replace(self, targets: dict[str, str | None]) -> None:
        """Gives each id its target's place, or removes it where the target is None."""
        self.replaced |= targets
        ids = self.pairs["id"]
        at = pc.index_in(ids, pa.array(list(targets), pa.string()))
        replaced = pc.if_else(pc.is_valid(at), pa.array(list(targets.values()), pa.string()).take(at), ids)
        self.pairs = self.pairs.set_column(1, "id", replaced).drop_null()

    def successor(self, id: str | None) -> str | None:
        """What an id has become."""
        while id is not None and id in self.replaced:
            id = self.replaced[id]
        return id
