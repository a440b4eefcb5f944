"""The tables of docs/methods.md: awards, age bias, the back-test, and the signals that need no labels.

Run `python -m benchmarks.quality.rankings DATA`. It uses temporary databases of its own.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.inputs import temporary_database
from fieldrank import fields
from fieldrank.cli.output import show
from fieldrank.evaluation.backtest import backtest
from fieldrank.evaluation.compared_methods import compared_scores
from fieldrank.evaluation.truth import against_list
from fieldrank.fulltexts.loading import load
from fieldrank.models.cohorts import too_recent, top_shares
from fieldrank.models.corpus import Authorship, Corpus, Floats
from fieldrank.models.evaluation.measures import age_bias, average_precision, citations_gained, leaders
from fieldrank.models.influence import influence
from fieldrank.models.rescaled_pagerank import rescaled_pagerank
from fieldrank.ranking.methods import METHODS
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.workspace import Workspace

CUTS = (2013, 2018)
KEYWORDS = {"vis": ("volume", "graph", "user"), "chi": ("touch", "social", "mobile")}
ON_CITATIONS = [name for name, method in METHODS.items() if not method.network]
PLANTED = 20

Ranker = Callable[[Corpus], Floats]
LASTING: dict[str, Ranker] = {
    "influence": influence,
    "rescaled_pagerank": rescaled_pagerank,
    "citations": Corpus.received,
}


def holds(corpus: Corpus, rank: Ranker) -> float:
    """How well an early ranking finds each year's top 5% by others' citations six to ten years on."""
    others, found = corpus.with_citations(~corpus.self_citations), []
    for cut in range(2003, 2014, 2):
        early = corpus.until(cut)
        later = citations_gained(others, cut, 10) - citations_gained(others, cut, 5)
        lasting, judged = (
            (top_shares(later, early.years, 0.05) >= 0.5) & (later >= 2),
            ~too_recent(early.years),
        )
        found.append(average_precision(rank(early)[judged], lasting[judged]))
    return float(np.mean(found))


def stability(corpus: Corpus, rank: Ranker) -> float:
    """How many of the top 50 stay there when a tenth of the citations is dropped."""
    rng, top = np.random.default_rng(0), leaders(rank(corpus), 50)
    thinned = (corpus.with_citations(rng.random(len(corpus.cited)) >= 0.1) for _ in range(20))
    return float(np.mean([np.isin(leaders(rank(each), 50), top).sum() for each in thinned]))


def planted_percentile(corpus: Corpus, rank: Ranker, names: int) -> float:
    """The median percentile of a paper with two citations, once twenty papers by new names cite it."""
    friends = np.flatnonzero((corpus.received() == 2) & ~too_recent(corpus.years))
    reached = []
    for friend in np.random.default_rng(0).choice(friends, 20, replace=False):
        scores = rank(with_planted(corpus, friend, names) if names else corpus)
        reached.append(100 * np.mean(scores < scores[friend]))
    return float(np.median(reached))


def with_planted(corpus: Corpus, friend: int, names: int) -> Corpus:
    new, ones, authorship = corpus.papers + np.arange(PLANTED), np.ones(PLANTED, int), corpus.authorship
    return Corpus(
        years=np.append(corpus.years, corpus.years.max() * ones),
        reference_counts=np.append(corpus.reference_counts, ones),
        venues=np.append(corpus.venues, -ones),
        authorship=Authorship(
            np.append(authorship.paper, new),
            np.append(authorship.author, authorship.authors + new % names),
            authorship.authors + names,
        ),
        citing=np.append(corpus.citing, new),
        cited=np.append(corpus.cited, friend * ones),
        local_factors=np.append(corpus.local_factors, ones),
        self_citations=np.append(corpus.self_citations, ones == 0),
    )


def label_free(name: str, corpus: Corpus) -> Table:
    rows = [
        {
            "method": method,
            "holds": holds(corpus, rank),
            "stability": stability(corpus, rank),
            "unplanted": planted_percentile(corpus, rank, 0),
            "planted_by_one": planted_percentile(corpus, rank, 1),
            "planted_by_twenty": planted_percentile(corpus, rank, PLANTED),
        }
        for method, rank in LASTING.items()
    ]
    return Table(f"Signals without labels on {name}", rows)


def mean_of(title: str, tables: Sequence[Table]) -> Table:
    measured = defaultdict(list)
    for row in (row for table in tables for row in table.rows):
        measured[row["method"]].append((row["spearman"], row["ndcg_50"]))
    means = {method: np.mean(values, axis=0).tolist() for method, values in measured.items()}
    return Table(title, [{"method": name, "spearman": a, "ndcg_50": b} for name, (a, b) in means.items()])


@contextmanager
def loaded(dump: Path) -> Iterator[Workspace]:
    with temporary_database() as workspace:
        load(workspace, [dump])
        yield workspace


def tables(data: Path) -> Iterator[Table]:
    whole, parts = [], []
    for name, keywords in KEYWORDS.items():
        with loaded(data / "fields" / f"{name}.v13.json.gz") as workspace:
            with Scope(workspace) as scope:
                corpus, (scores, _) = scope.corpus, compared_scores(scope, ON_CITATIONS, seed=0)
            biases = [
                {"method": method, "age_bias": age_bias(corpus, each)} for method, each in scores.items()
            ]
            yield Table(f"Age bias on {name}", biases)
            yield label_free(name, corpus)
            whole.append(backtest(workspace, CUTS, methods=ON_CITATIONS))
            yield Table(f"Back-test on {name}", whole[-1].rows)
            for keyword in keywords:
                fields.create(workspace, keyword, fields.define(workspace, [keyword], exact=True))
                parts.append(backtest(workspace, CUTS, keyword, ["momentum", "attrank"]))
                yield Table(f"Back-test on {name}, keyword {keyword}", parts[-1].rows, parts[-1].notes[3:])
            if name == "vis":
                yield against_list(workspace, data / "fields" / "vis-test-of-time.csv", methods=list(METHODS))
    yield mean_of("Back-test, mean over both corpora", whole)
    yield mean_of("Back-test, mean over the keyword fields", parts)


if __name__ == "__main__":
    for table in tables(Path(sys.argv[1])):
        show([table], "table")
