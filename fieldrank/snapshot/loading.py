"""Brings a slice of a ranked snapshot into the database, with its worldwide scores."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.errors import RequestError
from fieldrank.fulltexts.loading import load
from fieldrank.graphdb import rankings, writeback
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.graphdb.rankings import Ranking
from fieldrank.graphdb.schema import AUTHOR, ORGANIZATION, PAPER, WROTE
from fieldrank.models.cohorts import CITING_YEARS
from fieldrank.progress import log, step
from fieldrank.ranking import census
from fieldrank.ranking.methods import WORLDWIDE, WORLDWIDE_METHODS
from fieldrank.ranking.scope import Scope
from fieldrank.ranking.worldwide import PERCENTILE
from fieldrank.snapshot import slices
from fieldrank.snapshot.reading import keys_of
from fieldrank.snapshot.slices import Ranked
from fieldrank.snapshot.store import array_of, whole
from fieldrank.snapshot.world import World
from fieldrank.table import Table
from fieldrank.workspace import Workspace

_SOURCE = "openalex:"


def load_slice(
    workspace: Workspace,
    world: World,
    others: Sequence[Path],
    keywords: Sequence[str],
    organization: str | None,
    years: Sequence[int] | None,
) -> tuple[Table, str | None]:
    """Loads the slice and the other files. Gives the load's table, and the organization's id."""
    ranked = Ranked(world, world.finished())
    organization = organization and slices.organization_id(ranked, organization)
    with workspace.writing(), workspace.scratch("slice") as folder:
        with step("Taking the slice"):
            chosen = slices.chosen_works(ranked, keywords, organization, years)
            keys = slices.with_neighbours(ranked, chosen)
            slices.write_records(ranked, keys, path := folder / f"{world.folder.resolve().name}.parquet")
        log.info(
            "The slice has %s works, and %s that cite them or that they cite.",
            f"{len(chosen):,}",
            f"{len(keys) - len(chosen):,}",
        )
        loaded = load(workspace, [path, *others])
        _store_scores(Scope(workspace), ranked)
    return loaded, organization


def _store_scores(scope: Scope, ranked: Ranked) -> None:
    """For all that the database holds, so that no score of another snapshot stays among them."""
    state, graph = ranked.state, scope.graph
    with step("Writing the worldwide scores to Neo4j"):
        scored = [_of_papers(scope, ranked), _of_authors(scope, ranked), _of_organizations(scope, ranked)]
        if ranked.world.state() != state:
            raise RequestError(
                f"{ranked.world.folder} changed while it was being read. Run the command again."
            )
        counts = census.of_papers(scope) | census.of_bylines(scope)
        made = [
            Ranking(
                property=name + WORLDWIDE,
                method=name + WORLDWIDE,
                seed=state["seed"],
                parameters={
                    "works": state["works"],
                    "citations": state["citations"],
                    "ranked": state["finished"][:10],
                },
                input=counts | {"too_recent_from": state["present"] - CITING_YEARS + 1},
                written=[name + WORLDWIDE, f"{name}{WORLDWIDE}_{PERCENTILE}"],
                notes=[],
                created=datetime.now(UTC).isoformat(),
                formula=state["formulas"][name],
                rests_on=(),
                present=state["present"],
            )
            for name in WORLDWIDE_METHODS
        ]
        with rankings.writing(graph, made):
            for nodes, columns in scored:
                writeback.write_properties(graph, nodes, columns, lambda _: None)


def _of_papers(scope: Scope, ranked: Ranked) -> tuple[Nodes, dict[str, Any]]:
    """A paper that joins several of OpenAlex's works has the scores of the most cited."""
    papers = scope.read(PAPER, ["key", "ids"])
    nodes, others = array_of(papers["node"]).astype(np.int64), whole(papers["ids"])
    places = np.append(np.arange(len(nodes)), array_of(pc.list_parent_indices(others)))
    keys = keys_of(_own_ids(pa.concat_arrays([whole(papers["key"]), others.flatten()])).fill_null(""))
    names = {name: name + WORLDWIDE for name in WORLDWIDE_METHODS}
    names |= {f"{name}_{PERCENTILE}": f"{own}_{PERCENTILE}" for name, own in names.items()}
    works = ranked.rows("works", "key", keys, ["key", *names]).sort_by("citations")
    rows = np.full(len(nodes), -1)
    np.maximum.at(rows, places, array_of(pc.index_in(keys, whole(works["key"])).fill_null(-1)))
    return nodes, {own: np.append(array_of(works[name]), np.nan)[rows] for name, own in names.items()}


def _of_authors(scope: Scope, ranked: Ranked) -> tuple[Nodes, dict[str, Any]]:
    """An author who joins several of OpenAlex's has the credit of them all."""
    authors, joined = scope.reader.read(AUTHOR, ["key"]), scope.read(WROTE, ["key"]).drop_null()
    named = pa.concat_tables([authors, joined.select(["other", "key"]).rename_columns(["node", "key"])])
    named = named.group_by(["node", "key"]).aggregate([])
    return _credit(ranked, "authors", authors, named["node"], _own_ids(whole(named["key"])))


def _of_organizations(scope: Scope, ranked: Ranked) -> tuple[Nodes, dict[str, Any]]:
    known = scope.reader.read(ORGANIZATION, ["id"])
    return _credit(ranked, "organizations", known, known["node"], whole(known["id"]))


def _credit(
    ranked: Ranked, table: str, everyone: pa.Table, owners: pa.ChunkedArray, ids: pa.Array
) -> tuple[Nodes, dict[str, Any]]:
    nodes = array_of(everyone["node"]).astype(np.int64)
    credit = ranked.rows(table, "id", ids, ["id", *WORLDWIDE_METHODS])
    rows = pc.index_in(ids, whole(credit["id"]))
    places, credit = positions(array_of(owners.filter(rows.is_valid())), nodes), credit.take(rows.drop_null())
    is_known = np.bincount(places, minlength=len(nodes)) > 0
    sums = {name: np.bincount(places, array_of(credit[name]), len(nodes)) for name in WORLDWIDE_METHODS}
    return nodes, {name + WORLDWIDE: np.where(is_known, values, np.nan) for name, values in sums.items()}


def _own_ids(keys: pa.Array) -> pa.Array:
    """`W1` for `openalex:W1`, and null for another source's key."""
    return pc.if_else(pc.starts_with(keys, _SOURCE), pc.utf8_slice_codeunits(keys, len(_SOURCE)), None)
