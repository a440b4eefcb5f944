"""The authors, organizations and venues that a report holds, in the order of `top`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from fieldrank.answers import recounting
from fieldrank.etl.identity.known import BY_KEY
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.models.corpus import Floats, Ints
from fieldrank.ranking.scope import CREDITED
from fieldrank.report.survey import Row, Survey, add_ranges, rows_of, turns

MOST = {"authors": 20_000, "organizations": 20_000, "venues": 100}
"""Beyond these, only those of the papers that are held."""
_DETAILS = {
    "authors": ["orcid", "organization", "first_year", "last_year"],
    "organizations": ["country", "kind"],
    "venues": [],
}


@dataclass(frozen=True)
class Credited:
    nodes: Nodes
    rows: list[Row]
    ranked: int
    """How many have a paper that counts, held or not."""
    total: int

    def place_of(self, nodes: Iterable[int]) -> list[int]:
        """Those that are not held are left out."""
        places = positions(np.fromiter(nodes, np.int64), self.nodes)
        return places[places >= 0].tolist()


def credited(survey: Survey, kind: str, papers: Ints, wanted: Iterable[int] = ()) -> Credited:
    """The leaders, those who have a share in `papers`, and the `wanted` nodes."""
    scope = survey.scope
    credit = scope.credit(kind)
    earned = survey.counted.earned(credit)
    scores = np.where(earned["papers"] > 0, earned["score"], -np.inf)
    held = positions(credit.nodes, np.fromiter(wanted, np.int64)) >= 0
    held[credit.shares[:, papers].tocoo().row] = True
    held[np.argsort(-scores, kind="stable")[: MOST[kind]]] = True
    chosen = np.flatnonzero(held)
    given = scope.reader.values(CREDITED[kind], ["id", "name", *_DETAILS[kind]], credit.nodes[chosen])
    given = given.append_column("at", [chosen]).sort_by("id")
    chosen = given["at"].to_numpy()
    columns = {
        **{name: given[name] for name in given.column_names[:-1]},
        "name": pc.coalesce(given["name"], given["id"], "Unnamed"),
        "rank": _ranks(scores, chosen),
        "score": survey.rounded(earned["score"][chosen]),
        "papers": earned["papers"][chosen],
    }
    if survey.recent_years and kind != "venues":
        recent = replace(survey.request, years=survey.recent_years)
        lately = recounting.counted_papers(scope, recent, survey.ranking, None).earned(credit)
        columns["recentRank"] = _ranks(np.where(lately["score"] != 0, lately["score"], -np.inf), chosen)
        columns["recentPapers"] = lately["papers"][chosen]
    order, rows = np.argsort(-scores[chosen], kind="stable"), rows_of(columns)
    rows, chosen = [rows[at] for at in order], chosen[order]
    ranked = chosen[np.isfinite(scores[chosen])]
    add_ranges(rows, survey.ranking, scores[ranked], earned["error"][ranked])
    return Credited(credit.nodes[chosen], rows, int(np.isfinite(scores).sum()), len(scores))


def _ranks(scores: Floats, chosen: Ints) -> list[int | None]:
    """Of the `chosen`, whose order settles ties. A score of minus infinity has no rank."""
    higher = np.searchsorted(np.sort(-scores), -scores[chosen])
    ranks = np.where(np.isfinite(scores[chosen]), higher + turns(higher) + 1, 0)
    return [rank or None for rank in ranks.tolist()]


def add_other_names(organizations: Credited) -> None:
    """The acronyms and former names by which commands find them."""
    names = defaultdict(list)
    for key, known in BY_KEY.items():
        names[(known.flagship or known).id].append(key)
    for row in organizations.rows:
        if row["id"] in names:
            row["otherNames"] = names[row["id"]]
