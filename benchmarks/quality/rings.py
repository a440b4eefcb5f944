"""Citation rings planted in real corpora."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fieldrank.models.corpus import Corpus, Ints
from fieldrank.models.topics.communities import membership

SMALLEST, LARGEST = 5, 10
FEWEST_PAPERS = 5
ADDED = 3
RINGS = 3


def choose_rings(corpus: Corpus, topics: Ints, rng: np.random.Generator, count: int = RINGS) -> list[Ints]:
    """Each has 5 to 10 authors of one topic, with five papers or more and none together.

    An author's topic is that of most of their papers. Nobody is in two rings.
    """
    wrote, rings = corpus.wrote, []
    subjects, together = (wrote @ membership(topics)).argmax(axis=1), wrote @ wrote.T
    is_free = wrote.sum(axis=1) >= FEWEST_PAPERS
    while len(rings) < count:
        size, subject = rng.integers(SMALLEST, LARGEST + 1), rng.choice(subjects[is_free])
        ring: list[int] = []
        for author in rng.permutation(np.flatnonzero(is_free & (subjects == subject))):
            if len(ring) < size and not together[[author]][:, ring].nnz:
                ring.append(author)
        if len(ring) == size:
            rings.append(np.array(ring))
            is_free[ring] = False
    return rings


def planted(corpus: Corpus, rings: Sequence[Ints], rng: np.random.Generator) -> Corpus:
    """Each paper of a member cites three more of the others' papers of earlier years, or all there are."""
    wrote, starts, added = corpus.wrote, corpus.first_references, set()
    for ring in rings:
        for member in ring:
            others = wrote[ring[ring != member]].indices
            for paper in wrote[[member]].indices:
                earlier = others[corpus.years[others] < corpus.years[paper]]
                uncited = np.setdiff1d(earlier, corpus.cited[starts[paper] : starts[paper + 1]])
                added |= {(paper, cited) for cited in rng.permutation(uncited)[:ADDED]}
    citing, cited = np.array(sorted(added), corpus.cited.dtype).reshape(-1, 2).T
    teams = wrote.T.tocsr()
    order = np.lexsort((np.append(corpus.cited, cited), np.append(corpus.citing, citing)))
    return replace(
        corpus,
        reference_counts=corpus.reference_counts + np.bincount(citing, minlength=corpus.papers),
        citing=np.append(corpus.citing, citing)[order],
        cited=np.append(corpus.cited, cited)[order],
        local_factors=np.append(corpus.local_factors, np.ones(len(cited)))[order],
        self_citations=np.append(corpus.self_citations, (teams[citing] * teams[cited]).sum(axis=1) > 0)[
            order
        ],
    )
