"""Each large organization's papers and score by year, which the query `organizations-over-time` reads.

Reading three properties from each of 150,000 papers takes Neo4j 0.4 s, however the query is put.
"""

import numpy as np

from fieldrank.graphdb import writeback
from fieldrank.graphdb.export import positions
from fieldrank.graphdb.rankings import by_year, forget_years
from fieldrank.graphdb.schema import AFFILIATED_WITH
from fieldrank.models.corpus import Floats
from fieldrank.ranking.scope import Scope

FEWEST_PAPERS = 1000
"""The query sums the papers of a smaller organization in a few milliseconds."""


def store(scope: Scope, scores: dict[str, Floats]) -> None:
    """Writes a flat list of year, papers, score, year, … for each named score. An unknown year is 0."""
    links = scope.read(AFFILIATED_WITH)
    large = np.flatnonzero(np.bincount(links["other"].to_numpy()) >= FEWEST_PAPERS)
    papers, owners = scope.places(links["node"]), positions(links["other"].to_numpy(), large)
    is_counted = (owners >= 0) & scope.listed[papers]
    papers, owners = papers[is_counted], owners[is_counted]
    published = scope.papers["year"].to_numpy()[papers]
    years = np.flatnonzero(np.bincount(published))
    cells, shape = owners * len(years) + positions(published, years), (len(large), len(years))

    def triples(own: Floats) -> Floats:
        counts, sums = (
            np.bincount(cells, values, shape[0] * shape[1]).reshape(shape)
            for values in (~np.isnan(own), np.nan_to_num(own))
        )
        return np.dstack([np.broadcast_to(years, shape), counts, sums]).reshape(len(large), -1)

    for name in scores:
        forget_years(scope.graph, name)
    if len(years):
        columns = {by_year(name): triples(own[papers]) for name, own in scores.items()}
        writeback.write_properties(scope.graph, large, columns, lambda _: None)
