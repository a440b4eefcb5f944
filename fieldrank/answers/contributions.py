"""What each citation adds to a stored score, worked out from the citing papers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fieldrank.graphdb import export
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.graphdb.rankings import Ranking
from fieldrank.models.corpus import Corpus, Floats, Ints
from fieldrank.models.influence import citation_weights
from fieldrank.models.phocus.levelling import levelled
from fieldrank.models.phocus.propagation import contributions
from fieldrank.ranking.influence import weighed
from fieldrank.ranking.scope import Scope
from fieldrank.workspace import Workspace


@dataclass(frozen=True)
class Citers:
    """Some papers and those that cite them, with only the citations to the former."""

    scope: Scope
    corpus: Corpus
    made: Ints
    """For each citation, how many the citing paper makes among all the ranked papers."""
    ranking: Ranking

    def stored(self, detail: str = "") -> Floats:
        return self.scope.scores(self.ranking, detail)


@dataclass(frozen=True)
class Rule:
    contributions: Callable[[Citers], Floats]
    wording: str
    rest: str = ""
    """The name of the part of the score that no citation gives."""
    needs_listed_citers: bool = False
    sees_whole_corpus: bool = False
    """Whether citations from outside a field count in it."""


def citers(workspace: Workspace, ranking: Ranking, papers: Nodes) -> Citers:
    rule = RULES[ranking.method]
    found = export.citations_to(workspace.graph, papers, None if rule.sees_whole_corpus else ranking.field)
    scope = Scope(workspace, among=np.union1d(papers, found["citing"].to_numpy()))
    citing, cited = (positions(found[end].to_numpy(), scope.nodes) for end in ("citing", "cited"))
    order = np.lexsort((cited, citing))
    if rule.needs_listed_citers:
        order = order[scope.listed[citing[order]]]
    factors, own, is_read, made = (found[name].to_numpy()[order] for name in found.column_names[2:])
    corpus = scope.corpus_of(scope.papers["year"].to_numpy(), citing[order], cited[order], factors, own)
    return Citers(scope, levelled(corpus, is_read, ranking.parameters.get("levels", ())), made, ranking)


def _phocus(near: Citers) -> Floats:
    return contributions(near.corpus, near.stored())


def _influence(near: Citers) -> Floats:
    corpus, whole = near.corpus, weighed(near.scope.workspace, opened=near.scope)
    places, found = positions(near.scope.nodes, whole.nodes), whole.evidence
    weights = citation_weights(corpus, found.ages[places], found.vouched[places], whole.ties_in(near.scope))
    totals = corpus.received(weights)[corpus.cited]
    return np.divide(
        weights * near.stored()[corpus.cited], totals, out=np.zeros(len(totals)), where=totals > 0
    )


def _walk(near: Citers, added: float = 0) -> Floats:
    return near.ranking.parameters["damping"] * near.stored()[near.corpus.citing] / (near.made + added)


def _articlerank(near: Citers) -> Floats:
    return _walk(near, near.ranking.input["citations"] / near.ranking.input["papers"])


def _rescaled_pagerank(near: Citers) -> Floats:
    return near.stored("passed")[near.corpus.citing] / near.stored("spread")[near.corpus.cited]


RULES = {
    "citations": Rule(lambda near: np.ones(len(near.made)), "Each citation counts 1."),
    "phocus": Rule(
        _phocus,
        "A citation gives 0.85 × (1 + the citer's score) × its local factor ÷ the citer's references.",
    ),
    "influence": Rule(
        _influence,
        "A citation counts more the later it comes, less each time the same authors repeat it or where "
        "its authors and the paper's cite each other unusually widely, and nothing if it is a self-citation. "
        "The sum is divided by that of the best papers of the same year.",
        needs_listed_citers=True,
        sees_whole_corpus=True,
    ),
    "pagerank": Rule(
        _walk, "A citing paper shares 0.85 of its rank among those it cites.", "What every paper starts with"
    ),
    "articlerank": Rule(
        _articlerank,
        "A citing paper gives 0.85 of its rank ÷ (its citations + the mean number).",
        "What every paper starts with",
    ),
    "attrank": Rule(
        _walk, "A citing paper shares a fifth of its rank among those it cites.", "Recent attention and youth"
    ),
    "rescaled_pagerank": Rule(
        _rescaled_pagerank,
        "Each citation's PageRank, in standard deviations of the papers of the same year.",
        "Less the mean of its year",
    ),
}
