"""Groups of authors who cite each other far more than their size, subject and co-authorship explain.

Papers on one subject share references and citers, so a citation is put down to the subject wherever a third
paper links its two ends. Co-authors are never in one group. What is left is set against chance.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from fieldrank.models.compiling import compiled
from fieldrank.models.corpus import Corpus, Floats, Ints, Mask
from fieldrank.models.ties import CHANCE, Ties, discounts

FEWEST_PAPERS = 4
FEWEST_MEMBERS = 3
MEMBER_RATE = 1.5
"""The isolated citations, over chance, that a member must give or get for each of their papers."""
GROUP_RATE = 1.25
"""Those that a group must have for each of its papers. Each has two ends, so this is the stricter."""
SEED_RATE = 0.35
LEAST_MUTUAL = 1 / 3
"""A group with less is some followers and those whom they follow."""
_FIRST_SIZE = 8
_LARGEST = 50
_MOST_STEPS = 200


class Group(NamedTuple):
    members: Ints
    papers: int
    citations: Ints
    """Those from one member to another, as places in the corpus's."""
    isolated: Mask
    """Which of them no third paper links."""
    expected: float
    """How many would be isolated if each member's isolated citations went to, and came from, anyone."""
    mutual: float
    """The lesser of the isolated citations that each member gives and gets, summed, over all of them."""

    @property
    def rate(self) -> float:
        return (int(self.isolated.sum()) - self.expected) / self.papers


def citation_groups(corpus: Corpus, tied: Ties, counted: Mask | None = None) -> list[Group]:
    """From the citations that the `counted` papers make, or all. The highest rate comes first.

    A ring's own citations would link each other's ends. So the search trusts no citation between `tied`
    authors as a link, and the groups that it finds are then judged trusting all but their own.
    """
    counted = np.ones(corpus.papers, bool) if counted is None else counted
    papers = corpus.wrote @ counted.astype(np.float64)
    tested = counted[corpus.citing] & ~corpus.self_citations
    links = corpus.links(isolated_citations(corpus, tested, discounts(corpus, tied) == 1))
    # Scaled so that one author's `made` times another's `received` is what chance gives.
    made, received = (corpus.wrote @ links.sum(axis=axis) / np.sqrt(max(links.nnz, 1)) for axis in (1, 0))
    authors = np.flatnonzero(papers >= FEWEST_PAPERS)
    sizes = papers[authors], CHANCE * made[authors], received[authors]
    found: list[Ints] = [authors[members] for members in _search(corpus.wrote[authors], links, *sizes)]
    among = [_citations_among(corpus, members, tested) for members in found]
    isolated, groups = _isolated_inside(corpus, found, among), []
    for members, citations in zip(found, among, strict=True):
        size, alone = int(papers[members].sum()), isolated[citations]
        expected = float(made[members].sum() * received[members].sum() - made[members] @ received[members])
        mutual = _mutual(corpus, members, citations[alone])
        groups.append(Group(members, size, citations, alone, expected, mutual))
    listed = (group for group in groups if group.rate >= GROUP_RATE and group.mutual >= LEAST_MUTUAL)
    return sorted(listed, key=lambda group: -group.rate)


def owners(corpus: Corpus, members: Ints, papers: Ints) -> Ints:
    """For each of these papers, the place of the one member who wrote it."""
    own = corpus.wrote[members].tocoo()
    order = np.argsort(own.col)
    return own.row[order[np.searchsorted(own.col, papers, sorter=order)]]


def _citations_among(corpus: Corpus, members: Ints, tested: Mask) -> Ints:
    papers, starts = np.sort(corpus.wrote[members].indices), corpus.first_references
    made = np.concatenate([np.arange(starts[paper], starts[paper + 1]) for paper in papers.tolist()])
    return made[tested[made] & np.isin(corpus.cited[made], papers)]


def _isolated_inside(corpus: Corpus, groups: list[Ints], among: list[Ints]) -> Mask:
    """Of the citations `among` the groups' members, trusting all others that touch their papers."""
    is_inside, is_member = np.zeros(len(corpus.cited), bool), np.zeros(corpus.authorship.authors)
    for members, citations in zip(groups, among, strict=True):
        is_inside[citations], is_member[members] = True, 1
    is_theirs = is_member @ corpus.wrote > 0
    touches = is_theirs[corpus.citing] | is_theirs[corpus.cited]
    return isolated_citations(corpus, is_inside, touches & ~is_inside)


def _mutual(corpus: Corpus, members: Ints, citations: Ints) -> float:
    ends = corpus.citing[citations], corpus.cited[citations]
    gives, gets = (np.bincount(owners(corpus, members, papers), minlength=len(members)) for papers in ends)
    return float(np.minimum(gives, gets).sum() / max(len(citations), 1))


def isolated_citations(corpus: Corpus, tested: Mask, trusted: Mask) -> Mask:
    """The tested citations whose two papers have no common neighbour through trusted citations."""
    near = corpus.links(trusted)
    near = near + near.T
    asked = np.flatnonzero(tested)
    by_cited = sparse.csr_array((asked, (corpus.cited[asked], corpus.citing[asked])), near.shape)
    isolated = tested.copy()
    compiled(_find_witnesses, 10 * len(asked) + corpus.papers)(*_parts(by_cited), *_parts(near)[:2], isolated)
    return isolated


def _parts(matrix: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    return *sparse.safely_cast_index_arrays(matrix)[::-1], matrix.data


def _find_witnesses(
    starts: Ints, citers: Ints, citations: Ints, firsts: Ints, near: Ints, isolated: Mask
) -> None:
    """The cited paper's neighbours are marked, and each citer's searched, so a classic costs linear time."""
    marks = np.full(len(starts), -1, np.int32)
    for paper in range(len(starts) - 1):
        if starts[paper] < starts[paper + 1]:
            for at in range(firsts[paper], firsts[paper + 1]):
                marks[near[at]] = paper
        for entry in range(starts[paper], starts[paper + 1]):
            for at in range(firsts[citers[entry]], firsts[citers[entry] + 1]):
                if marks[near[at]] == paper:
                    isolated[citations[entry]] = False
                    break


def _search(
    wrote: sparse.csr_array, links: sparse.csr_array, papers: Floats, made: Floats, received: Floats
) -> list[Ints]:
    """The best groups that grow from the pairs who exchange much.

    Of two that overlap, the better stays, and the other grows again without its members.
    """
    # Turning a matrix round puts its rows in order sooner than sorting does, and ordered rows add faster.
    together, got = (wrote @ wrote.T).T.tocsr(), (wrote @ links @ wrote.T).T.tocsr()
    exchanged = got + got.T
    exchanged -= exchanged * together.sign()
    seeds = _seeds(exchanged, papers, made, received)
    climb, chosen, papers = compiled(_climb, 5000 * len(seeds)), [], papers.copy()
    while len(seeds):
        grown, gains = np.full((len(seeds), _LARGEST), -1, np.int32), np.zeros(len(seeds))
        grown[:, :2] = seeds
        climb(*_parts(exchanged), *_parts(together)[:2], papers, made, received, grown, gains)
        is_good = (gains > 0) & ((grown >= 0).sum(axis=1) >= FEWEST_MEMBERS)
        for group in grown[is_good][np.argsort(-gains[is_good], kind="stable")]:
            if np.isfinite(papers[members := np.sort(group[group >= 0])]).all():
                chosen.append(members)
                # Nobody exchanges enough for so many papers, so they join no other group.
                papers[members] = np.inf
        seeds = seeds[is_good & np.isfinite(papers[seeds]).all(axis=1)]
    return chosen


def _seeds(exchanged: sparse.csr_array, papers: Floats, made: Floats, received: Floats) -> Ints:
    """The pairs who exchange much, as both do with somebody else."""
    pairs = exchanged.tocoo()
    first, second, counts = (each[pairs.data > 2] for each in (*pairs.coords, pairs.data))
    excess = counts - 1 - made[first] * received[second] - made[second] * received[first]
    is_much = excess > SEED_RATE * np.sqrt(papers[first] * papers[second])
    much = sparse.csr_array((np.ones(is_much.sum()), (first[is_much], second[is_much])), exchanged.shape)
    return np.column_stack(sparse.triu(much * (much @ much)).coords)


def _climb(
    starts: Ints,
    others: Ints,
    counts: Floats,
    first_coauthors: Ints,
    coauthors: Ints,
    papers: Floats,
    made: Floats,
    received: Floats,
    groups: Ints,
    gains: Floats,
) -> None:
    """Brings each group to a local maximum of its gain: its citations over chance, less 1 for each paper.

    A pair alone gains nothing, so it first takes in its closest authors whatever they add. Then a member
    who lowers the gain leaves, or else an author who raises it joins, in the place of any co-authors.
    """
    shared, displaced = np.zeros(len(papers)), np.zeros(len(papers))
    for seed in range(len(groups)):
        group, is_growing = groups[seed, :2].copy(), True
        for _ in range(_MOST_STEPS):
            for member in group:
                for at in range(starts[member], starts[member + 1]):
                    shared[others[at]] += counts[at]
            all_made, all_received = made[group].sum(), received[group].sum()
            excess = shared[group] - made[group] * (all_received - received[group])
            excess -= received[group] * (all_made - made[group])
            for place, member in enumerate(group):
                loss = np.inf if is_growing else excess[place] - MEMBER_RATE * papers[member]
                displaced[coauthors[first_coauthors[member] : first_coauthors[member + 1]]] += loss
            displaced[group], best, most = np.inf, -1, 1e-6
            for member in group:
                for other in others[starts[member] : starts[member + 1]]:
                    gain = shared[other] - made[other] * all_received - received[other] * all_made
                    gain = gain / np.sqrt(papers[other]) if is_growing else gain - MEMBER_RATE * papers[other]
                    if gain - displaced[other] > most:
                        best, most = other, gain - displaced[other]
            for member in group:
                shared[others[starts[member] : starts[member + 1]]] = 0
                displaced[coauthors[first_coauthors[member] : first_coauthors[member + 1]]] = 0
            rates = excess / papers[group]
            if not is_growing and rates.min() < MEMBER_RATE and len(group) >= FEWEST_MEMBERS:
                group = group[np.arange(len(group)) != rates.argmin()]
            elif best >= 0 and len(group) < _LARGEST and (is_growing or len(group) >= FEWEST_MEMBERS):
                own = coauthors[first_coauthors[best] : first_coauthors[best + 1]]
                group = np.array([member for member in group if member not in own] + [best], np.int32)
                is_growing &= len(group) < _FIRST_SIZE
            elif is_growing:
                is_growing = False
            else:
                groups[seed, : len(group)], gains[seed] = group, excess.sum() / 2 - papers[group].sum()
                break
