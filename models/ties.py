"""Pairs of authors who cite each other's work far more widely than their sizes explain."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from fieldrank.models.compiling import compiled
from fieldrank.models.corpus import Corpus, Floats, Ints, Mask

LARGEST_TEAM = 20
"""No one author chooses the references of a larger team, or is the reason that it is cited."""
CHANCE = 2.0
CITATIONS_A_PAPER = 20
SMALLEST_SIZE = 5.0
ORDINARY = 0.14
"""A tie up to this strength costs nothing."""
STEEPNESS = 4
_BLOCK = 10_000_000
"""Pairs of authors that one step visits, which bounds its memory."""


class Activity(NamedTuple):
    """Each author's papers, and the citations that these make and receive, self-citations aside."""

    papers: Floats
    made: Floats
    received: Floats


class Ties(NamedTuple):
    """The pairs of authors whose tie is above the ordinary, each in both orders."""

    first: Ints
    second: Ints
    strengths: Floats


def ties(corpus: Corpus) -> Ties:
    return strong_ties(overlaps(corpus), activity(corpus), int(np.count_nonzero(~corpus.self_citations)))


def activity(corpus: Corpus) -> Activity:
    by_others = ~corpus.self_citations
    made = np.bincount(corpus.citing, by_others, corpus.papers)
    of_papers = np.ones(corpus.papers), made, corpus.received(by_others)
    return Activity(*(corpus.wrote @ each for each in of_papers))


def strong_ties(overlap: sparse.csr_array, active: Activity, citations: int) -> Ties:
    """A tie's strength is (o₁ + o₂ + min(o₁, o₂) − 2·e) / √(s₁·s₂).

    o₁ and o₂ are the `overlaps` in the two directions, so what is mutual counts half as much again. e is the
    number of citations between the two if all the `citations` went at random, with each author making and
    receiving as many as now. A size s is the papers plus a twentieth of the citations made and received, or
    at least 5.
    """
    back = overlap.T.tocsr()
    both = (overlap + back + overlap.minimum(back)).tocoo()
    roots = np.sqrt((active.papers + (active.made + active.received) / CITATIONS_A_PAPER).clip(SMALLEST_SIZE))
    scales = roots[both.row] * roots[both.col]
    near = np.flatnonzero(both.data > ORDINARY * scales)
    first, second = both.row[near], both.col[near]
    by_chance = active.made[first] * active.received[second] + active.made[second] * active.received[first]
    strengths = (both.data[near] - CHANCE * by_chance / max(citations, 1)) / scales[near]
    strong = strengths > ORDINARY
    return Ties(first[strong], second[strong], strengths[strong])


def discounts(corpus: Corpus, tied: Ties) -> Floats:
    """For each citation, (0.14 / t)⁴, where t is the strongest tie between its two teams, or else 1."""
    authors = corpus.authorship.authors
    between = sparse.csr_array((tied.strengths, (tied.first, tied.second)), (authors, authors))
    starts, members = _teams(corpus, np.diff(between.indptr) > 0)
    found, citers = np.ones(len(corpus.cited)), np.flatnonzero(np.diff(starts))
    rows = between.indptr.astype(np.int64), between.indices.astype(np.int32), between.data
    discount = compiled(_discount, len(found) + len(members))
    discount(citers, corpus.first_references, corpus.cited, starts, members, *rows, found)
    return found


def overlaps(corpus: Corpus, citers: Mask | None = None) -> sparse.csr_array:
    """How widely each author cites each other one: min(p, m) − 1, without self-citations.

    p counts the first author's papers that cite the second, and m the second's papers that they cite. So
    one survey of a person's work makes no overlap, and neither does citing one classic again and again.
    Only the rows of the `citers` are filled, or of all authors.
    """
    authors = corpus.authorship.authors
    starts, members = _teams(corpus, np.ones(authors, bool))
    papers = np.repeat(np.arange(corpus.papers), np.diff(starts))
    has_several = np.bincount(members, minlength=authors) > 1
    chosen = (has_several if citers is None else has_several & citers)[members]
    careers = np.sort(members[chosen].astype(np.int64) << 32 | papers[chosen])
    # The walk is twice as fast if each paper's cited authors lie side by side, and their tallies are few.
    starts, members = _teams(corpus, has_several)
    numbers, known = (np.cumsum(has_several) - 1).astype(np.int32), np.flatnonzero(has_several)
    teams = sparse.csr_array(
        (np.arange(len(members), dtype=np.int32), numbers[members], starts), (corpus.papers, len(known))
    )
    by_others = corpus.links(~corpus.self_citations)
    cited = teams[by_others.indices]
    firsts = cited.indptr[by_others.indptr]
    done = np.concatenate([[0], np.cumsum(np.diff(firsts)[careers & 0xFFFFFFFF], dtype=np.int64)])
    cuts = careers[np.searchsorted(done, np.arange(0, done[-1], _BLOCK), "right") - 1] >> 32 << 32
    count = compiled(_count_overlaps, int(done[-1]))

    def block(ends: tuple[int, int]) -> Ints:
        own, size = careers[slice(*ends)], np.zeros(1, np.int64)
        found = np.empty(((done[ends[1]] - done[ends[0]]) // 2 + 1, 3), np.int32)
        tallies, last_citers = np.full((len(known), 3), -1, np.int32), np.full(len(members), -1, np.int32)
        count(
            own >> 32,
            firsts[own & 0xFFFFFFFF],
            firsts[(own & 0xFFFFFFFF) + 1],
            cited.indices,
            cited.data,
            tallies,
            last_citers,
            found,
            size,
        )
        return found[: size[0]].copy()

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        blocks = pool.map(block, pairwise([*np.searchsorted(careers, cuts), len(careers)]))
        first, second, counts = np.concatenate([np.zeros((0, 3), np.int32), *blocks]).T
    return sparse.csr_array((counts, (first, known[second].astype(np.int32))), (authors, authors))


def _teams(corpus: Corpus, kept: Mask) -> tuple[Ints, Ints]:
    """Paper j has the kept authors `members[starts[j]:starts[j + 1]]`, and none if its team is too large."""
    paper, author = corpus.authorship.paper, corpus.authorship.author
    entries = kept[author] & (np.bincount(paper) <= LARGEST_TEAM)[paper]
    starts = np.bincount(paper[entries] + 1, minlength=corpus.papers + 1).cumsum()
    return starts.astype(np.int32), author[entries].astype(np.int32)


def _count_overlaps(
    citers: Ints,
    starts: Ints,
    ends: Ints,
    others: Ints,
    authorships: Ints,
    tallies: Ints,
    last_citers: Ints,
    found: Ints,
    size: Ints,
) -> None:
    """Walks through each career in turn. A cited author's tally is the last entry to cite them, p and m."""
    begun, listed, filled = 0, 0, 0
    for entry in range(len(citers)):
        citer = citers[entry]
        for at in range(starts[entry], ends[entry]):
            other, authorship = others[at], authorships[at]
            last, p, m = tallies[other, 0], tallies[other, 1], tallies[other, 2]
            # Arithmetic in place of branches, which would be guessed wrongly half the time.
            p, m = p * (last >= begun), m * (last >= begun)
            new_p, new_m = p + (last != entry), m + (last_citers[authorship] != citer)
            tallies[other, 0], tallies[other, 1], tallies[other, 2] = entry, new_p, new_m
            last_citers[authorship], found[filled, 1] = citer, other
            filled += (min(p, m) == 1) & (min(new_p, new_m) == 2)
        if entry + 1 == len(citers) or citers[entry + 1] != citer:
            for row in range(listed, filled):
                found[row, 0], found[row, 2] = (
                    citer,
                    min(tallies[found[row, 1], 1], tallies[found[row, 1], 2]) - 1,
                )
            begun, listed = entry + 1, filled
    size[0] = filled


def _discount(
    citers: Ints,
    references: Ints,
    cited: Ints,
    starts: Ints,
    members: Ints,
    first_ties: Ints,
    others: Ints,
    strengths: Floats,
    found: Floats,
) -> None:
    """For each citing paper, notes its team's strongest tie to each author, and looks up those it cites."""
    noted_for, strongest = np.full(len(first_ties), -1, np.int32), np.zeros(len(first_ties))
    for paper in citers:
        for author in members[starts[paper] : starts[paper + 1]]:
            for at in range(first_ties[author], first_ties[author + 1]):
                if noted_for[others[at]] != paper or strengths[at] > strongest[others[at]]:
                    noted_for[others[at]], strongest[others[at]] = paper, strengths[at]
        for citation in range(references[paper], references[paper + 1]):
            for at in range(starts[cited[citation]], starts[cited[citation] + 1]):
                if noted_for[members[at]] == paper:
                    found[citation] = min(found[citation], (ORDINARY / strongest[members[at]]) ** STEEPNESS)
