"""Lasting influence: how long and how widely others cite a paper, against the best of its year."""

from typing import NamedTuple

import numpy as np

from fieldrank.models.cohorts import ages, present_of
from fieldrank.models.compiling import compiled
from fieldrank.models.corpus import Corpus, Floats, Ints, Mask
from fieldrank.models.links import Links, links_of
from fieldrank.models.ties import Ties, discounts, ties

LASTING_YEARS = 10
UNVOUCHED = 0.25
BEST_SHARE = 0.2
SMALLEST_COHORT = 30
PRIOR = 2.0


class Evidence(NamedTuple):
    """What a whole corpus says of each of its papers."""

    totals: Floats
    """The sum of the weights of its citations."""
    variances: Floats
    """The sum of their squares, which is the variance of the total when the citations are resampled."""
    benchmarks: Floats
    capped_benchmarks: Floats
    """For the papers of one field, whose founders' years would otherwise set the highest."""
    ages: Ints
    vouched: Mask
    present: int


def influence(corpus: Corpus) -> Floats:
    """The sum of a paper's citation weights, over the benchmark of its year.

    A score of 1 is about that of the best fifth of a year's papers. `citation_weights` and `benchmarks`
    give the rules. Each citation adds its weight over the benchmark, so scores are never negative, and a
    paper that only its authors cite gets 0.
    """
    found = evidence(corpus, ties(corpus))
    return found.totals / found.benchmarks


def evidence(corpus: Corpus, tied: Ties) -> Evidence:
    """A capped benchmark is at most that of all years together.

    A corpus that cites mostly cited-only works is one field cut out of its literature, so it gets the cap.
    """
    age, is_vouched, records = ages(corpus), vouched(corpus), corpus.records
    weights = citation_weights(corpus, age, is_vouched, tied)
    totals, variances = corpus.received(weights), corpus.received(weights**2)
    yearly = benchmarks(totals, age, records)
    capped = np.minimum(yearly, benchmark(totals[records]))
    chosen = capped if is_cut_out(corpus) else yearly
    return Evidence(totals, variances, chosen, capped, age, is_vouched, present_of(corpus))


def is_cut_out(corpus: Corpus) -> bool:
    return bool(2 * np.count_nonzero(corpus.records[corpus.cited]) < len(corpus.cited))


def citation_weights(corpus: Corpus, age: Ints, is_vouched: Mask, tied: Ties) -> Floats:
    """√(1 + years since the cited paper, up to 10) / k, or 0 for a self-citation.

    It is the k-th time that one of the citing authors cites this paper, so twenty papers by one group
    count as under four. The weight is a quarter of that while nobody else has cited the citing paper or
    any of its authors, so that papers under invented names count little too. It is discounted further where
    the two teams are `tied`, so that a ring gains little by trading citations.
    """
    gaps = (age[corpus.cited] - age[corpus.citing]).clip(0, LASTING_YEARS)
    weights = np.sqrt(1.0 + np.arange(LASTING_YEARS + 1))[gaps]
    weights /= repeats(corpus, age)
    weights *= np.where(is_vouched, 1, UNVOUCHED)[corpus.citing]
    weights *= discounts(corpus, tied)
    weights[corpus.self_citations] = 0
    return weights


def benchmarks(totals: Floats, age: Ints, records: Mask) -> Floats:
    """For each paper, the mean total of the best fifth of the records of its year, plus 2.

    A year of under 30 records takes in the nearest years until it has 30. Otherwise a field's founder
    would be measured against itself. The 2 keeps one citation from leading a year that is hardly cited.
    """
    sizes = np.bincount(age[records], minlength=age.max(initial=0) + 1)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    by_age = totals[records][np.argsort(age[records], kind="stable")]
    found = np.zeros(len(sizes))
    for cohort in np.flatnonzero(np.bincount(age)).tolist():
        first, last = peer_ages(sizes, cohort)
        found[cohort] = benchmark(by_age[starts[first] : starts[last + 1]])
    return found[age]


def peer_ages(sizes: Ints, cohort: int) -> tuple[int, int]:
    """The first and the last age that set a cohort's benchmark, from the number of records of each age."""
    for reach in range(len(sizes)):
        first, last = max(cohort - reach, 0), min(cohort + reach, len(sizes) - 1)
        if sizes[first : last + 1].sum() >= SMALLEST_COHORT:
            break
    return first, last


def benchmark(totals: Floats) -> float:
    best = max(round(BEST_SHARE * len(totals)), 1)
    return float(np.sort(totals)[-best:].sum()) / best + PRIOR


def vouched(corpus: Corpus | Links) -> Mask:
    """The papers that others have cited, or that have an author whom others have cited."""
    links = links_of(corpus)
    is_cited = links.cited_by_others()
    return is_cited | (links.authors @ (links.authors.T @ is_cited) > 0)


def repeats(corpus: Corpus, age: Ints) -> Ints:
    """For each citation, the most times that one of its authors has cited that paper, up to this time."""
    authorship = corpus.authorship
    oldest_first = np.argsort(-age, kind="stable")
    places = np.empty(corpus.papers, np.int64)
    places[oldest_first] = np.arange(corpus.papers)
    careers = np.sort(authorship.author.astype(np.int64) << 32 | places[authorship.paper])
    papers = oldest_first[careers & 0xFFFFFFFF]
    starts = corpus.first_references
    counts = np.ones(len(corpus.cited), np.int32)
    tallies = np.full((corpus.papers, 2), -1, np.int32)
    count = compiled(_count_repeats, int((starts[papers + 1] - starts[papers]).sum()))
    count(careers >> 32, starts[papers], starts[papers + 1], corpus.cited, tallies, counts)
    return counts


def _count_repeats(authors: Ints, starts: Ints, ends: Ints, cited: Ints, tallies: Ints, counts: Ints) -> None:
    """Walks through each career in turn. A paper's tally is the last author to cite it, and how often."""
    for entry in range(len(authors)):
        for citation in range(starts[entry], ends[entry]):
            paper = cited[citation]
            times = tallies[paper, 1] * (tallies[paper, 0] == authors[entry]) + 1
            tallies[paper, 0], tallies[paper, 1] = authors[entry], times
            counts[citation] = max(counts[citation], times)
