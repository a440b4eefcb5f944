"""The steps from a snapshot's records to its tables. Those that an earlier run finished are kept."""

from functools import partial
from typing import Any

import numpy as np

from fieldrank.errors import RequestError
from fieldrank.models.cohorts import present
from fieldrank.snapshot import linking, neighbourhoods, scores, sharing, tables, ties
from fieldrank.snapshot.cluster import Cluster
from fieldrank.snapshot.partitioned import Partitioned
from fieldrank.snapshot.world import World


def link(cluster: Cluster, world: World, state: dict[str, Any]) -> dict[str, int]:
    """Gives the numbers of works and citations."""
    files = [(world.records(name), groups) for name, groups in state["records"].items()]
    bounds = np.array(state["bounds"], np.int64)
    works = cluster.once(
        "Numbering the works", partial(linking.number_works, cluster, files, bounds, state["has_words"])
    )
    if not works:
        raise RequestError(f"Every work of {state['source']} is listed as deleted.")
    return {
        "works": works,
        "citations": cluster.once("Linking the citations", partial(linking.link_citations, cluster, bounds)),
    }


def rank(cluster: Cluster, world: World, state: dict[str, Any]) -> dict[str, Any]:
    """Gives the numbers of authors and so on, and all the notes."""
    found: dict[str, Any] = {
        kind: cluster.once(f"Numbering the {kind}", partial(sharing.number, cluster, kind))
        for kind in ("authors", "organizations", "venues", *["words"] * state["has_words"])
    }
    cluster.once("Weighing the citations", partial(neighbourhoods.weigh_citations, cluster))
    cluster.once("Checking the years", lambda: cluster.save("years", scores.trusted_years(cluster)))
    links = Partitioned(cluster, cluster.column(cluster.store.values, "years"), state["has_words"])
    cluster.once(
        "Finding the ties between authors", partial(ties.find_ties, links.crediting(), state["citations"])
    )
    notes = [note for name in scores.SCORERS for note in score(links, name, state["seed"])]
    found["present"] = present(links.years)
    cluster.once("Writing the works", partial(tables.write_works, cluster, world, found["present"]))
    cluster.once("Writing the citations and the credit", partial(tables.write_others, cluster, world))
    return found | {"notes": [*state["notes"], *notes]}


def score(links: Partitioned, method: str, seed: int) -> list[str]:
    """Stores the scores under the method's name, and gives its notes."""

    def action() -> list[str]:
        found = scores.SCORERS[method](links, seed)
        values, notes = found if isinstance(found, tuple) else (found, [])
        links.cluster.save(method, values)
        return notes

    return links.cluster.once(f"Ranking by {method}", action)
