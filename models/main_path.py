"""A field's founders, and the chains of citations along which most of it descends from them."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fieldrank.models.cohorts import ages
from fieldrank.models.compiling import compiled
from fieldrank.models.corpus import UNKNOWN_YEAR, Corpus, Floats, Ints

FOUNDING_SHARE = 0.1
"""A field is being founded until this share of its records has appeared."""
_TIE = 1e-9
_STEPS = 3
"""For each citation, in the three loops, which numba is loaded for together or not at all."""


@dataclass(frozen=True)
class Routes:
    main: list[int]
    """The papers of the main path, oldest first."""
    key: list[list[int]]
    """Those of each key route."""
    traffic: Floats
    """For each paper, the share of all chains that pass through it."""


def founding_year(corpus: Corpus) -> int:
    years = corpus.years[corpus.records & (corpus.years != UNKNOWN_YEAR)]
    return int(np.quantile(years, FOUNDING_SHARE, method="inverted_cdf")) if len(years) else UNKNOWN_YEAR


def founders(corpus: Corpus, most: int) -> Ints:
    """The papers up to the founding year that are cited most, and at least twice."""
    citations = corpus.received()
    early = np.flatnonzero(corpus.published_by(founding_year(corpus)) & (citations >= 2))
    return early[np.argsort(-citations[early], kind="stable")[:most]]


def acyclic(corpus: Corpus) -> Corpus:
    """Without the citations to later years, and with each cycle broken.

    Among papers that all lead to each other, only the citations to a more cited paper stay.
    """
    age = ages(corpus)
    gaps = age[corpus.cited] - age[corpus.citing]
    # With no citation to a later year, a cycle lies within one year.
    level = np.flatnonzero(gaps == 0)
    citing, cited = corpus.citing[level], corpus.cited[level]
    graph = sparse.csr_array((np.ones(len(level)), (citing, cited)), (corpus.papers, corpus.papers))
    parts = connected_components(graph, connection="strong")[1]
    places = np.argsort(np.argsort(-corpus.received(), kind="stable"))
    kept = gaps >= 0
    kept[level] = (parts[citing] != parts[cited]) | (places[cited] < places[citing])
    return corpus.with_citations(kept)


def routes(corpus: Corpus, key_routes: int) -> Routes:
    """The main path and the key routes of a corpus without cycles.

    A chain leads from a paper that cites nothing to one that nothing cites. A citation's search path count
    is the number of chains through it (Batagelj, 2003). The main path is the chain with the largest sum of
    counts, and a key route is the best chain through one of the citations with the highest (Liu and Lu,
    2012). Where chains tie, that with the more cited papers wins.
    """
    if not len(corpus.cited):
        return Routes([], [], np.zeros(corpus.papers))
    order = np.empty(corpus.papers, np.int64)
    starts, cited, steps = corpus.first_references, corpus.cited, _STEPS * len(corpus.cited)
    compiled(_newest_first, steps)(starts, cited, np.bincount(cited, minlength=corpus.papers), order)
    shares, traffic = _search_path_shares(corpus, order)
    fame = np.log1p(corpus.received())
    gains = shares + _TIE * (fame[cited] + fame[corpus.citing])
    best, following = np.zeros((2, corpus.papers)), np.full((2, corpus.papers), -1)
    compiled(_best_chains, steps)(starts, cited, order, gains, best, following)

    def through(citation: int) -> list[int]:
        older, newer = [int(cited[citation])], [int(corpus.citing[citation])]
        for chain, onward in zip((older, newer), following, strict=True):
            while onward[chain[-1]] >= 0:
                chain.append(int(onward[chain[-1]]))
        return older[::-1] + newer

    main = through(int(np.argmax(best[0, cited] + gains + best[1, corpus.citing])))
    last = -min(key_routes, len(cited))
    busiest = np.flatnonzero(gains >= np.partition(gains, last)[last])
    busiest = busiest[np.argsort(-gains[busiest], kind="stable")[:key_routes]]
    return Routes(main, [through(citation) for citation in busiest.tolist()], traffic)


def abridged(corpus: Corpus, chain: list[int], most: int) -> list[int]:
    """A chain between the same ends, through at most this many of its papers, or else through the fewest.

    Each paper still cites the one before. The much cited ones stay: the chain has the largest sum of
    ln(1 + citations) − toll, at the lowest toll that makes it short enough.
    """
    if len(chain) <= most:
        return chain
    places, starts = {paper: place for place, paper in enumerate(chain)}, corpus.first_references
    earlier = [
        [
            places[other]
            for other in corpus.cited[starts[paper] : starts[paper + 1]].tolist()
            if other in places
        ]
        for paper in chain
    ]
    fame = np.log1p(corpus.received()[chain]).tolist()

    def best(toll: float) -> list[int]:
        sums, before = [0.0], [0]
        for place in range(1, len(chain)):
            before.append(max(earlier[place], key=sums.__getitem__))
            sums.append(sums[before[-1]] + fame[place] - toll)
        kept = [len(chain) - 1]
        while kept[-1]:
            kept.append(before[kept[-1]])
        return [chain[place] for place in reversed(kept)]

    tolls = np.geomspace(0.01, sum(fame) + 1, 4096).tolist()
    return best(
        tolls[min(bisect_left(tolls, True, key=lambda toll: len(best(toll)) <= most), len(tolls) - 1)]
    )


def _search_path_shares(corpus: Corpus, order: Ints) -> tuple[Floats, Floats]:
    """The share of all chains that pass through each citation, and through each paper.

    The counts are kept as logarithms, since they grow exponentially with the length of the chains.
    """
    is_first, is_last = np.diff(corpus.first_references) == 0, corpus.received() == 0
    counts = np.where([is_first, is_last], 0, -np.inf)
    compiled(_count_chains, _STEPS * len(corpus.cited))(corpus.first_references, corpus.cited, order, counts)
    counts[:, is_first & is_last] = -np.inf
    (older, newer), total = counts, np.logaddexp.reduce(counts[0, is_last])
    return np.exp(older[corpus.cited] + newer[corpus.citing] - total), np.exp(older + newer - total)


def _newest_first(starts: Ints, cited: Ints, waiting: Ints, order: Ints) -> None:
    """Each paper comes after all that cite it (Kahn, 1962). `waiting` counts those."""
    end = 0
    for paper in range(len(order)):
        if not waiting[paper]:
            order[end], end = paper, end + 1
    for place in range(len(order)):
        if place == end:
            raise ValueError("The citations hold a cycle.")
        for other in cited[starts[order[place]] : starts[order[place] + 1]]:
            waiting[other] -= 1
            if not waiting[other]:
                order[end], end = other, end + 1


def _count_chains(starts: Ints, cited: Ints, order: Ints, counts: Floats) -> None:
    """Row 0 gets the ways from each paper to the past, and row 1 those to the present."""
    for paper in order[::-1]:
        for other in cited[starts[paper] : starts[paper + 1]]:
            counts[0, paper] = np.logaddexp(counts[0, paper], counts[0, other])
    for paper in order:
        for other in cited[starts[paper] : starts[paper + 1]]:
            counts[1, other] = np.logaddexp(counts[1, other], counts[1, paper])


def _best_chains(
    starts: Ints, cited: Ints, order: Ints, gains: Floats, best: Floats, following: Ints
) -> None:
    """The largest sum from each paper to the past and to the present, and the next paper on that way."""
    for paper in order[::-1]:
        for citation in range(starts[paper], starts[paper + 1]):
            total = best[0, cited[citation]] + gains[citation]
            if total > best[0, paper]:
                best[0, paper], following[0, paper] = total, cited[citation]
    for paper in order:
        for citation in range(starts[paper], starts[paper + 1]):
            total = best[1, paper] + gains[citation]
            if total > best[1, cited[citation]]:
                best[1, cited[citation]], following[1, cited[citation]] = total, paper
