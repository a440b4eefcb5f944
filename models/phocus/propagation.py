"""Phocus's academic influential factor (section 3.4)."""

import numpy as np

from fieldrank.models.corpus import Corpus, Floats
from fieldrank.models.links import Links, links_of

DAMPING = 0.85


def propagate(corpus: Corpus, levels: int | None = None) -> Floats:
    """AF(A) = d · Σ over citing j of max(1 + AF(j), 0) · IF(j→A) / N(j).

    IF is the local factor, from -1 to 1, and N(j) counts j's references, loaded or not. The paper's
    equation 2 lacks d, N and the 1, and so is 0 everywhere or diverges on a cycle. This form is a
    contraction: its fixed point is unique, whatever the order of updates.

    `levels=1` counts primary citations only, and `levels=2` secondary ones too (section 4.1).
    """
    if levels is None:
        return settled_factors(links_of(corpus))
    scores: Floats = np.zeros(corpus.papers)
    for _ in range(levels):
        scores = corpus.received(contributions(corpus, scores))
    return scores


def settled_factors(links: Links) -> Floats:
    """`propagate` over all levels."""
    return links.flows([np.ones_like(links.years, dtype=float)], _shares(links), by_factor=True)[0]


def contributions(corpus: Corpus, scores: Floats) -> Floats:
    """Each citation's term in the sum that is the cited paper's score."""
    return (np.maximum(1 + scores, 0) * _shares(links_of(corpus)))[corpus.citing] * corpus.local_factors


def _shares(links: Links) -> Floats:
    return DAMPING / np.maximum(links.reference_counts, links.made).clip(1)
