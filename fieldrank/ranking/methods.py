"""The table of ranking methods. The CLI's choices, the written properties and the docs come from it.

Each function imports what it needs, so that the table loads at once.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from fieldrank.graphdb.schema import Aspect
    from fieldrank.models.corpus import Floats
    from fieldrank.models.gaepim.ranking import Ranked
    from fieldrank.ranking.scope import Scope

DEFAULT_METHOD = "influence"
WORLDWIDE = "_worldwide"
"""Ends the name of a score from a whole snapshot, which has these methods."""
WORLDWIDE_METHODS = (
    "influence",
    "momentum",
    "phocus",
    "citations",
    "pagerank",
    "rescaled_pagerank",
    "attrank",
)
BUDGET_SECONDS = 300
"""A method that would take longer runs only when it is asked for by name."""
LARGE_CORPUS = 200_000
"""With more papers, writing to every node takes longer than the quick methods do."""
BETWEENNESS_SOURCES = 500
_TEXTS_A_SECOND = 200
PARTS_UP_TO = 500_000
"""Only this many leaders keep the parts of their momentum, which take longer to write than the scores."""
UNLISTED_CITERS = "Citations from retracted papers, front matter, referee reports and notices do not count."
WORDS_UP_TO = 200_000
"""With more records, momentum does without their words, which add little and take long to read."""


@dataclass(frozen=True)
class Scored:
    scores: "NDArray[Any]"
    """One for each paper of the scope."""
    parameters: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    details: dict[str, "Floats"] = field(default_factory=dict)
    """Stored as `<score>_<name>`, for the papers or for all nodes of the network."""
    variances: "Floats | None" = None
    """Of each score, when the citations are resampled: the sum of the squares of what each adds."""


@dataclass(frozen=True)
class Size:
    """What is known before anything is read. The network's counts are estimates."""

    papers: int
    citations: int

    @property
    def nodes(self) -> int:
        return self.papers + min(self.papers // 2, 20 * int(self.papers**0.5))

    @property
    def edges(self) -> int:
        return self.citations + 5 * self.papers


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    score: Callable[["Scope", int], Scored]
    seconds: Callable[[Size], float] = lambda size: size.citations / 1e6
    """About how long it takes on two cores."""
    network: bool = False
    """Whether it ranks the undirected network of papers, organizations and venues."""
    random: bool = False
    formula: int = 1
    """Rises whenever the same corpus would get other scores, which outdates the stored ones."""
    rests_on: tuple["Aspect", ...] = ("network",)
    uses_authors: bool = False
    """Whether it tells self-citations from others."""


def import_libraries() -> None:
    """Imports the GDS client, LightGBM, numba, torch and DGL, which takes seconds."""
    for module in (
        "fieldrank.graphdb.projection",
        "fieldrank.models.momentum",
        "fieldrank.models.walks.ranking",
        "fieldrank.models.gaepim.training",
    ):
        importlib.import_module(module)


def _citations(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.indicators import citation_counts

    counts = citation_counts(scope.corpus)
    return Scored(counts, variances=counts.astype(float))


def _phocus(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.phocus.levelling import levelled, unread_levels
    from fieldrank.models.phocus.propagation import DAMPING, contributions, propagate

    levels = unread_levels(scope.corpus, scope.fulltext)
    corpus = levelled(scope.corpus, scope.fulltext, levels)
    scores = propagate(corpus)
    variances = corpus.received(contributions(corpus, scores) ** 2)
    note = "A citation that was not read counts as much as the average read one of a paper cited as often."
    return Scored(scores, {"damping": DAMPING, "levels": levels}, [note] * bool(levels), variances=variances)


def _influence(scope: "Scope", seed: int) -> Scored:
    from fieldrank.ranking import influence

    return influence.of_field(scope) if scope.field else influence.of_corpus(scope)


def _momentum(scope: "Scope", seed: int) -> Scored:
    import numpy as np

    from fieldrank.models.momentum import momentum
    from fieldrank.ranking import census, gaps

    reads_words = np.count_nonzero(scope.records) <= WORDS_UP_TO
    forecast = momentum(scope.crediting_corpus, seed, scope.summaries if reads_words else None)
    is_learnt = forecast.parameters["model"] == "learnt"
    lacking = census.of_papers(scope) | census.of_abstracts(scope) if reads_words and is_learnt else None
    parts = np.column_stack(list(forecast.parts.values()))
    parts[np.argsort(-forecast.scores, kind="stable")[PARTS_UP_TO:]] = np.nan
    return Scored(
        forecast.scores,
        forecast.parameters | {"parts": list(forecast.parts)},
        [
            *forecast.notes,
            UNLISTED_CITERS,
            *(gaps.abstracts(lacking, "so momentum reads only their titles") if lacking else []),
        ],
        {"parts": parts},
    )


def _rescaled_pagerank(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.rescaled_pagerank import passed_on, rescaled_pagerank

    passed, spread = passed_on(scope.corpus)
    return Scored(rescaled_pagerank(scope.corpus), details={"passed": passed, "spread": spread})


def _attrank(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.attrank import ALPHA, attrank

    return Scored(attrank(scope.corpus), {"damping": ALPHA})


def _pagerank(scope: "Scope", seed: int) -> Scored:
    from fieldrank.graphdb.centralities import DAMPING, pagerank

    return Scored(pagerank(scope.citation_projection, scope.nodes), {"damping": DAMPING})


def _articlerank(scope: "Scope", seed: int) -> Scored:
    from fieldrank.graphdb.centralities import DAMPING, articlerank

    return Scored(articlerank(scope.citation_projection, scope.nodes), {"damping": DAMPING})


def _closeness(scope: "Scope", seed: int) -> Scored:
    from fieldrank.graphdb.centralities import closeness

    return Scored(closeness(scope.network_projection, scope.nodes))


def _betweenness(scope: "Scope", seed: int) -> Scored:
    from fieldrank.graphdb import projection
    from fieldrank.graphdb.centralities import betweenness

    nodes = scope.network.nodes
    is_quick = _search_seconds(nodes, scope.network.simple.nnz // 2) <= BUDGET_SECONDS
    with projection.network(scope.graph, scope.nodes, typed=False) as network:
        if is_quick or nodes <= BETWEENNESS_SOURCES:
            return Scored(betweenness(network, scope.nodes))
        scores = betweenness(network, scope.nodes, BETWEENNESS_SOURCES, seed)
    note = f"Betweenness is sampled, unevenly, from {BETWEENNESS_SOURCES} of {nodes:,} nodes, so it is rough."
    return Scored(scores, {"sources": BETWEENNESS_SOURCES}, [note])


def _kshell(scope: "Scope", seed: int) -> Scored:
    from fieldrank.graphdb.centralities import core_numbers

    degrees = scope.network.simple.sum(axis=1)[: scope.network.papers]
    shells = core_numbers(scope.network_projection, scope.nodes)
    return Scored(
        shells + degrees / 10 ** len(str(int(degrees.max()))), notes=["The decimals are the degree."]
    )


def _hindex(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.indicators import network_h_index

    return Scored(network_h_index(scope.network.simple)[: scope.network.papers])


def _autoencoded(scope: "Scope", ranked: "Ranked") -> Scored:
    from fieldrank.ranking.embeddings import TEXT_MODEL

    papers = scope.network.papers
    details = {"embedding": ranked.embedding[:papers], "count": ranked.counts}
    return Scored(ranked.scores[:papers], ranked.parameters | {"text_model": TEXT_MODEL}, details=details)


def _gcnpim(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.gaepim.ranking import gcnpim

    return _autoencoded(scope, gcnpim(scope.network, scope.features, seed))


def _gtnpim(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.gaepim.ranking import gtnpim

    return _autoencoded(scope, gtnpim(scope.network, scope.features, seed))


def _deepwalk(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.walks.ranking import deepwalk

    walked = deepwalk(scope.network, seed)
    return Scored(walked.scores[: scope.network.papers], walked.parameters)


def _node2vec(scope: "Scope", seed: int) -> Scored:
    from fieldrank.models.walks.ranking import node2vec

    walked = node2vec(scope.network, seed)
    return Scored(walked.scores[: scope.network.papers], walked.parameters)


def _network_seconds(size: Size) -> float:
    return size.edges / 5e4


def _search_seconds(sources: int, edges: int) -> float:
    return sources * edges / 4e7


def _closeness_seconds(size: Size) -> float:
    return _network_seconds(size) + _search_seconds(size.nodes, size.edges) / 15


def _betweenness_seconds(size: Size) -> float:
    exact = _search_seconds(size.nodes, size.edges)
    sampled = 2 * _search_seconds(BETWEENNESS_SOURCES, size.edges)
    return _network_seconds(size) + (exact if exact <= BUDGET_SECONDS else sampled)


def _walk_seconds(size: Size) -> float:
    from fieldrank.models.walks.ranking import estimated_seconds

    return _network_seconds(size) + estimated_seconds(size.nodes, size.edges)


def _autoencoder_seconds(size: Size) -> float:
    """As if no text were embedded yet, so that the cache does not decide which methods run."""
    from fieldrank.models.gaepim.ranking import estimated_seconds

    return _network_seconds(size) + size.nodes / _TEXTS_A_SECOND + estimated_seconds(size.nodes, size.edges)


def _walking(name: str, summary: str, score: Callable[["Scope", int], Scored]) -> Method:
    return Method(name, summary, score, _walk_seconds, network=True, random=True, formula=2)


def _autoencoder(name: str, summary: str, score: Callable[["Scope", int], Scored]) -> Method:
    rests_on: tuple[Aspect, ...] = ("network", "texts", "names")
    return Method(
        name, summary, score, _autoencoder_seconds, network=True, random=True, formula=3, rests_on=rests_on
    )


METHODS = {
    method.name: method
    for method in (
        Method(
            "influence",
            "Lasting influence, comparable across years",
            _influence,
            formula=4,
            uses_authors=True,
        ),
        Method(
            "momentum",
            "Citations expected in the next five years, as a multiple of the average",
            _momentum,
            random=True,
            formula=3,
            rests_on=("network", "texts"),
            uses_authors=True,
        ),
        Method(
            "phocus", "Influence weighted by how each paper is cited", _phocus, uses_authors=True, formula=2
        ),
        Method("citations", "The number of citations", _citations),
        Method("pagerank", "Citations, weighted by the citers' own rank", _pagerank),
        Method("articlerank", "PageRank that gives short reference lists less sway", _articlerank),
        Method("rescaled_pagerank", "PageRank against papers of the same age", _rescaled_pagerank, formula=2),
        Method("attrank", "PageRank that favours recent attention", _attrank, formula=2),
        Method("closeness", "Nearness to all other nodes", _closeness, _closeness_seconds, network=True),
        Method(
            "betweenness",
            "Shortest paths through the paper",
            _betweenness,
            _betweenness_seconds,
            network=True,
        ),
        Method("kshell", "Depth in the network's core", _kshell, _network_seconds, network=True),
        Method("hindex", "h neighbours of degree h or more", _hindex, _network_seconds, network=True),
        _autoencoder("gcnpim", "GAEPIM with a graph convolutional network", _gcnpim),
        _autoencoder("gtnpim", "GAEPIM with a graph transformer network", _gtnpim),
        _walking("deepwalk", "GAEPIM's score on DeepWalk embeddings", _deepwalk),
        _walking("node2vec", "GAEPIM's score on node2vec embeddings", _node2vec),
    )
}
