"""Keeps a paper from gaining or losing merely because more of its citations were read.

A factor from metadata is the mean over all the references of typical papers. The citations within one corpus
may be worth more or less than that, and those of its leaders may differ from the rest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fieldrank.models.corpus import Corpus, Ints, Mask

FEWEST_READ = 30
"""Fewer citations than this say too little about the rest of their tier."""
_TIERS = (2, 4, 8, 16, 32, 64, 128)
"""The numbers of citations received at which a paper enters the next tier."""


def unread_levels(corpus: Corpus, is_read: Mask) -> list[float]:
    """For each tier of cited papers, the mean factor of their read citations over that of the unread ones.

    A tier with too few read takes the mean of all. Each citation weighs 1 / N(j), as it does in a score. The
    list is empty where all citations were read, or too few.
    """
    if is_read.sum() < FEWEST_READ or is_read.all():
        return []
    groups, weights = 2 * _tiers(corpus) + is_read, 1 / corpus.reference_counts.clip(1)[corpus.citing]
    counts, totals, sums = (
        np.bincount(groups, each, 2 * len(_TIERS) + 2).reshape(-1, 2).T
        for each in (None, weights, weights * corpus.local_factors)
    )
    unread, read = sums / totals.clip(1e-12)
    read[counts[1] < FEWEST_READ] = sums[1].sum() / totals[1].sum()
    return [max(float(own / other), 0) if other > 0 else 1 for own, other in zip(read, unread, strict=True)]


def levelled(corpus: Corpus, is_read: Mask, levels: Sequence[float]) -> Corpus:
    """With the unread citations at their `unread_levels`. A cited paper needs all its citations."""
    if not levels:
        return corpus
    factors = corpus.local_factors
    expected = np.minimum(factors * np.asarray(levels, factors.dtype)[_tiers(corpus)], 1)
    return replace(corpus, local_factors=np.where(is_read, factors, expected))


def _tiers(corpus: Corpus) -> Ints:
    return np.digitize(corpus.received(), _TIERS).astype(np.int8)[corpus.cited]
