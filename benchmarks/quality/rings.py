"""Rings planted in real corpora: whether `circles` finds them, and what they gain, for docs/compare.md.

Run `python -m benchmarks.quality.rings DATA`. It uses temporary databases of its own.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

from benchmarks.quality.rankings import loaded
from fieldrank.cli.output import show
from fieldrank.models.citation_groups import FEWEST_MEMBERS, citation_groups
from fieldrank.models.citation_groups import FEWEST_PAPERS as FEWEST_OF_A_MEMBER
from fieldrank.models.corpus import Corpus, Floats, Ints
from fieldrank.models.credit import author_shares
from fieldrank.models.influence import evidence, influence
from fieldrank.models.ties import Ties, ties
from fieldrank.models.topics.communities import membership
from fieldrank.ranking import topics as stored_topics
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table

SMALLEST, LARGEST = 5, 10
FEWEST_PAPERS = 5
ADDED = 3
RINGS = 3
SEEDS = range(100, 120)
"""The rules were chosen on the seeds up to 13."""
FOUND_SHARE = 0.8


def main_topics(corpus: Corpus, topics: Ints) -> Ints:
    """For each author, the topic of most of their papers."""
    return (corpus.wrote @ membership(topics)).argmax(axis=1)


def choose_rings(corpus: Corpus, topics: Ints, rng: np.random.Generator, count: int = RINGS) -> list[Ints]:
    """Each has 5 to 10 authors of one topic, with five papers or more and none together. Nobody is in two."""
    wrote, rings = corpus.wrote, []
    subjects, together = main_topics(corpus, topics), wrote @ wrote.T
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


def circles(corpus: Corpus, topics: Ints) -> list[Ints]:
    return [group.members for group in citation_groups(corpus, ties(corpus))]


def cidre(corpus: Corpus, topics: Ints, adapted: bool = False) -> list[Ints]:
    """Kojaku, Livan and Masuda (2021), with authors for journals and their topics for blocks.

    A pair's citations are excessive if a degree-corrected block model rejects them at a false discovery rate
    of 0.01. Authors leave until each gives or gets 15% of their citations in excess among those who stay.
    Adapted, it is told what `circles` assumes: no co-authors, four papers each, and three members.
    """
    wrote, blocks = corpus.wrote, main_topics(corpus, topics)
    if adapted:
        wrote = sparse.csr_array(wrote * (wrote.sum(axis=1) >= FEWEST_OF_A_MEMBER)[:, None])
    cites = (wrote @ corpus.links(~corpus.self_citations) @ wrote.T).astype(float)
    cites = sparse.coo_array(cites - cites * (wrote @ wrote.T).sign() if adapted else cites)
    cites.eliminate_zeros()
    made, received = cites.sum(axis=1).clip(1), cites.sum(axis=0).clip(1)
    between = (membership(blocks).T @ cites @ membership(blocks)).toarray()
    giver, taker = blocks[cites.row], blocks[cites.col]
    expected = between[giver, taker] * made[cites.row] * received[cites.col]
    expected /= between.sum(axis=1)[giver] * between.sum(axis=0)[taker]
    is_excessive = stats.false_discovery_control(stats.poisson.sf(cites.data - 1, expected.clip(1))) <= 0.01
    excess = sparse.csr_array((cites.data * is_excessive, cites.coords), cites.shape)
    excess.eliminate_zeros()
    stay = np.ones(len(blocks), bool)
    while (leave := stay & (np.maximum(excess @ stay / made, stay @ excess / received) < 0.15)).any():
        stay &= ~leave
    authors = np.flatnonzero(stay)
    labels = connected_components(excess[authors][:, authors], directed=False)[1]
    fewest = FEWEST_MEMBERS if adapted else 2
    return [authors[labels == label] for label in np.flatnonzero(np.bincount(labels) >= fewest)]


def without_ties(corpus: Corpus) -> Floats:
    found = evidence(corpus, Ties(np.zeros(0, int), np.zeros(0, int), np.zeros(0)))
    return found.totals / found.benchmarks


FINDERS: dict[str, Callable[[Corpus, Ints], list[Ints]]] = {
    "circles": circles,
    "CIDRE": cidre,
    "CIDRE, adapted": lambda corpus, topics: cidre(corpus, topics, adapted=True),
}
SCORES = {"citations": Corpus.received, "influence": influence, "influence without ties": without_ties}


def detection(corpus: Corpus, rings: Sequence[Ints], groups: Sequence[Ints]) -> dict[str, float]:
    """A ring is found if one group holds four fifths of it."""
    listed, others = np.zeros(corpus.authorship.authors, bool), np.ones(corpus.authorship.authors, bool)
    listed[np.concatenate([np.zeros(0, int), *groups])], others[np.concatenate(rings)] = True, False
    held = [max((np.isin(ring, group).mean() for group in groups), default=0) for ring in rings]
    return {
        "rings_found": float(np.mean(np.array(held) >= FOUND_SHARE)),
        "members_listed": float(listed[~others].mean()),
        "others_listed": float(listed[others].mean()),
        "of_others_with_five_papers": float(
            listed[others & (corpus.wrote.sum(axis=1) >= FEWEST_PAPERS)].mean()
        ),
    }


def earned(corpus: Corpus) -> Floats:
    """A row for each of the `SCORES`, with each author's fractional credit."""
    own, shares = corpus.authorship, author_shares(corpus.authorship)
    return np.array(
        [np.bincount(own.author, shares * score(corpus)[own.paper], own.authors) for score in SCORES.values()]
    )


def measured(name: str, corpus: Corpus, topics: Ints, seeds: Sequence[int] = SEEDS) -> list[Table]:
    before, found, rises = earned(corpus), defaultdict(list), []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        rings = choose_rings(corpus, topics, rng)
        changed = planted(corpus, rings, rng)
        for finder, find in FINDERS.items():
            found[finder].append(detection(corpus, rings, find(changed, topics)))
        after = earned(changed)
        rises += [after[:, ring].sum(axis=1) / before[:, ring].sum(axis=1) - 1 for ring in rings]
    finding = [
        {"method": finder}
        | {column: float(np.mean([row[column] for row in rows])) for column in rows[0]}
        | {"listed_unplanted": sum(map(len, FINDERS[finder](corpus, topics)))}
        for finder, rows in found.items()
    ]
    counts = np.array(rises)[:, 0]
    gaining = [
        {
            "score": score,
            "mean_rise": float(own.mean()),
            "over_the_counts": float(own.mean() / counts.mean()),
            "rings_at_half_or_less": float(np.mean(own <= counts / 2)),
        }
        for score, own in zip(SCORES, np.transpose(rises), strict=True)
    ]
    subject = f"{len(rises)} rings planted in {name}"
    return [Table(f"Finding {subject}", finding), Table(f"The gain of {subject}", gaining)]


def tables(data: Path) -> Iterator[Table]:
    for name in ("vis", "chi", "hepth"):
        with loaded(data / "fields" / f"{name}.v13.json.gz") as workspace, Scope(workspace) as scope:
            corpus, topics = scope.crediting_corpus, stored_topics.current(workspace, None).of(scope.nodes)
        yield from measured(name, corpus, topics)


if __name__ == "__main__":
    for table in tables(Path(sys.argv[1])):
        show([table], "table")
