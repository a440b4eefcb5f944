"""Lasting influence: citations by other people, measured against papers of the same age."""

import numpy as np

from models.cohorts import ages, cohort_means
from models.corpus import Corpus, Floats


def influence(corpus: Corpus) -> Floats:
    return corpus.received(contributions(corpus))


def contributions(corpus: Corpus) -> Floats:
    """Each citation's term in the sum that is the cited paper's score."""
    weights = (~corpus.self_citations).astype(np.float64)
    return weights / (1 + cohort_means(corpus.received(weights), ages(corpus)))[corpus.cited]
