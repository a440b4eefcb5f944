"""Rescaled PageRank (Mariani, Medo and Zhang 2016)."""

import numpy as np

from models.cohorts import ages, cohort_means
from models.corpus import Corpus, Floats
from models.flow import walk

DAMPING = 0.5


def rescaled_pagerank(corpus: Corpus) -> Floats:
    """R = (p - μ) / σ, where μ and σ are those of PageRank p among papers of the same age.

    The paper takes a moving window over publication days. Dumps give only the year, so the window is the
    year. Where all its papers tie, R is 0. Nothing shrinks a thin year, so one citation can lead it.
    """
    # A z-score is the same at any scale, so the walk needs no normalizing.
    pagerank = walk(corpus, np.ones(corpus.papers), DAMPING)
    cohorts = ages(corpus)
    excess = pagerank - cohort_means(pagerank, cohorts)
    spread = np.sqrt(cohort_means(excess**2, cohorts))
    return np.divide(excess, spread, out=np.zeros(corpus.papers), where=spread > 1e-7)
