"""Rescaled PageRank (Mariani, Medo and Zhang 2016)."""

import numpy as np

from fieldrank.models.cohorts import ages, cohort_means
from fieldrank.models.corpus import Corpus, Floats
from fieldrank.models.links import Links, links_of

DAMPING = 0.5


def rescaled_pagerank(corpus: Corpus | Links) -> Floats:
    """R = (p - μ) / σ, where μ and σ are those of PageRank p among papers of the same age.

    The paper takes a moving window over publication days. Dumps give only the year, so the window is the
    year. Where all its papers tie, R is 0. Nothing shrinks a thin year, so one citation can lead it.
    """
    _, excess, spread = _pagerank_against_year(links_of(corpus))
    return np.where(np.isinf(spread), 0, excess / spread)


def passed_on(corpus: Corpus) -> tuple[Floats, Floats]:
    """What each paper passes to each of its references, and the σ of its year, which is infinite for 0.

    A citation's part of R is what the citing paper passes, over the cited paper's σ.
    """
    pagerank, _, spread = _pagerank_against_year(links_of(corpus))
    return DAMPING * pagerank / np.diff(corpus.first_references).clip(1), spread


def _pagerank_against_year(links: Links) -> tuple[Floats, Floats, Floats]:
    # A z-score is the same at any scale, so the walk needs no normalizing.
    [pagerank] = links.walks([np.ones_like(links.years, dtype=float)], DAMPING)
    cohorts = ages(links)
    excess = pagerank - cohort_means(pagerank, cohorts)
    spread = np.sqrt(cohort_means(excess**2, cohorts))
    return pagerank, excess, np.where(spread > 1e-7, spread, np.inf)
