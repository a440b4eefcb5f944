"""AttRank (Kanellos, Vergoulis, Sacharidis, Dalamagas and Vassiliou 2020)."""

import numpy as np

from fieldrank.models.cohorts import ages
from fieldrank.models.corpus import Corpus, Floats
from fieldrank.models.links import Links, links_of

ALPHA, BETA, GAMMA = 0.2, 0.4, 0.4
ATTENTION_YEARS = 3
AGEING = -0.16


def attrank(corpus: Corpus | Links) -> Floats:
    """y = α S y + β A + γ T, which sums to 1.

    S is PageRank's stochastic matrix. The attention A is each paper's share of the citations made in the
    last three years, and the recency T is proportional to exp(-0.16 · age). Where those years made no
    citation, recency takes attention's place.
    """
    if not corpus.papers:
        return np.zeros(0)
    links = links_of(corpus)
    age = ages(links)
    recency = np.exp(AGEING * age.astype(np.float64))
    attention = links.received(age < ATTENTION_YEARS)
    if not attention.any():
        attention = recency
    # At a mean of about 1, the walk's absolute tolerance means the same for any number of papers.
    restart = BETA * attention / attention.mean() + GAMMA * recency / recency.mean()
    directed, even = links.walks([restart, np.ones_like(restart)], ALPHA)
    # Papers without references spread their score evenly, which adds whatever is missing from the total.
    return (directed + even * (corpus.papers - directed.sum()) / even.sum()) / corpus.papers
