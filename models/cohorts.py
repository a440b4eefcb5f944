"""Papers of one year, and what the corpus's present year is."""

import numpy as np

from fieldrank.models.columns import each, kept
from fieldrank.models.corpus import UNKNOWN_YEAR, Corpus, Floats, Ints, Mask
from fieldrank.models.links import Links, links_of

CITING_YEARS = 2
"""A paper with fewer later years in the corpus is too recent to judge."""
OLDEST = 200
FEWEST_PEERS = 20
"""A percentile among fewer papers says too little."""
_LONGEST_GAP = 3
_STRAY_SHARE = 0.05
_LONGEST_DELAY = 3
_PLACEHOLDER = 1900


def present(years: Ints) -> int:
    """The last year that the corpus really covers, or `UNKNOWN_YEAR` where no paper has one.

    Dumps hold a few papers dated ahead, or mistyped by decades. Among the newest twentieth of the
    papers, a year does not count if it follows a gap of over three years, or has under a twentieth of
    the papers of an ordinary recent year.
    """
    counts = np.bincount(years[years > UNKNOWN_YEAR].clip(0, 9999))
    cohorts, sizes = np.flatnonzero(counts), counts[counts > 0]
    if not len(cohorts):
        return UNKNOWN_YEAR
    last = int(np.searchsorted(np.cumsum(sizes), (1 - _STRAY_SHARE) * sizes.sum()))
    ordinary = sizes[max(last - 2, 0) : last + 1].max()
    for place in range(last + 1, len(cohorts)):
        if cohorts[place] - cohorts[place - 1] > _LONGEST_GAP:
            break
        if sizes[place] >= _STRAY_SHARE * ordinary:
            last = place
    return int(cohorts[last])


def present_of(corpus: Corpus | Links) -> int:
    return present(corpus.years[corpus.records])


def too_recent(years: Ints, records: Mask | None = None) -> Mask:
    """The papers with under two citing years: those of the records' present year and the one before."""
    now = present(years if records is None else years[records])
    return (years != UNKNOWN_YEAR) & (years > now - CITING_YEARS) & (now != UNKNOWN_YEAR)


def doubtful_years(years: Ints, citing: Ints, cited: Ints) -> Mask:
    """The papers whose year the citations contradict.

    A citation contradicts if it goes to a paper dated over three years later, which a preprint's delay does
    not explain. A paper is doubted if two or more, and a quarter, of its citations or of its references
    contradict. One such citation is enough where it is the paper's only one and the citing paper's other
    references agree with that paper's year. 1900, which programs write for no year, is doubted unless the
    corpus has other papers of that time.
    """
    doubted, contradicting = placeholders(years), contradictions(years, citing, cited)
    if not len(contradicting):
        return doubted
    dated = years != UNKNOWN_YEAR
    both_dated = dated[citing] & dated[cited]
    received, made = (np.bincount(ends[both_dated], minlength=len(years)) for ends in (cited, citing))
    return blamed_papers(citing[contradicting], cited[contradicting], doubted, received, made)


def placeholders(years: Ints) -> Mask:
    is_of_that_time = (years != _PLACEHOLDER) & (np.abs(years - _PLACEHOLDER) <= 20)
    return (years == _PLACEHOLDER) & (not is_of_that_time.any())


def contradictions(years: Ints, citing: Ints, cited: Ints) -> Ints:
    early, late = years[citing], years[cited]
    return np.flatnonzero((late - early > _LONGEST_DELAY) & (early != UNKNOWN_YEAR))


def blamed_papers(citing: Ints, cited: Ints, doubted: Mask, received: Ints, made: Ints) -> Mask:
    """From the contradictions, and from each paper's citations from and to papers that have a year."""
    doubted = doubted.copy()
    as_cited, as_citing = (np.bincount(ends, minlength=len(doubted)) for ends in (cited, citing))
    # Each contradiction is blamed on the end that has more of them.
    on_cited = (as_cited[cited] >= as_citing[citing]) & ~doubted[citing]
    for blamed, totals in ((cited[on_cited], received), (citing[~on_cited], made)):
        counts = np.bincount(blamed, minlength=len(doubted))
        doubted |= (counts >= 2) & (4 * counts >= totals)
    doubted[cited[on_cited & (received[cited] == 1) & (made[citing] > 2)]] = True
    return doubted


def age_at(years: Ints, present: int) -> Ints:
    """A paper dated after the present is of age 0, and none is older than `OLDEST`."""
    return (present - years.astype(np.int64)).clip(0, OLDEST).astype(np.int16)


def ages(corpus: Corpus | Links) -> Ints:
    """Each paper's years before the present.

    A paper of unknown year is taken to be a year older than the first paper that cites it, or else as
    new as its newest reference, or else of the median age.
    """
    links = links_of(corpus)
    known, found = links.years != UNKNOWN_YEAR, age_at(links.years, present_of(links))
    if known.all() or not known.any():
        return found
    up_to = np.cumsum(np.bincount(found[known & links.records], minlength=1))
    median = (
        int(np.searchsorted(up_to, [(up_to[-1] + 1) // 2, up_to[-1] // 2 + 1]).mean()) if up_to[-1] else 0
    )
    # Both are 0 where no dated paper is at the other end.
    before_citers = links.highest_of_citers(known * (found + 1), ~known)
    newness = links.highest_of_references(known * (OLDEST + 1 - found), ~known)
    guessed = np.where(before_citers > 0, before_citers, np.where(newness > 0, OLDEST + 1 - newness, median))
    return kept(np.where(known, found, guessed.clip(0, OLDEST)).astype(np.int16))


def percentiles(scores: Floats, years: Ints, records: Mask | None = None) -> Floats:
    """The share, from 0 to 100, of the records of the same year that score less, with ties counted half.

    It is NaN in a year of under 20 records. Papers of unknown year are compared with each other.
    """
    below, tied, size = standings(scores, years, records)
    return np.where(size >= FEWEST_PEERS, 100 * (below + tied / 2) / size.clip(1), np.nan)


def top_shares(scores: Floats, years: Ints, share: float = 0.1) -> Floats:
    """1 for a paper in the top `share` of its year, and 0 for one below.

    Papers that tie across the line divide the places that are left, so every year has exactly its share.
    """
    below, tied, size = standings(scores, years)
    return ((share * size - (size - below - tied)) / tied).clip(0, 1)


def normalized(scores: Floats, years: Ints) -> Floats:
    """Each score over the mean of its year. A negative score counts as 0, and a year of all 0 gives 1."""
    positive = np.maximum(scores, 0.0)
    means = cohort_means(positive, np.unique(years, return_inverse=True)[1])
    return np.divide(positive, means, out=np.ones(len(scores)), where=means > 0)


def cohort_means(values: Floats | Ints, cohorts: Ints, peers: Mask | None = None) -> Floats:
    """For each paper, the mean value of its cohort's peers. Cohorts are small numbers, such as ages."""
    counted = values if peers is None else values * peers
    return each(np.take, np.bincount(cohorts, counted) / np.bincount(cohorts, peers).clip(1), cohorts)


def standings(scores: Floats, years: Ints, peers: Mask | None = None) -> tuple[Ints, Ints, Ints]:
    """For each paper, how many peers of its year score less, how many the same, and how many there are."""
    distinct, places = np.unique(scores, return_inverse=True)
    cohorts = np.unique(years, return_inverse=True)[1]
    ties = np.unique(cohorts * len(distinct) + places, return_inverse=True)[1]
    sizes, tied = (np.bincount(groups, peers).astype(np.int64) for groups in (cohorts, ties))
    below = (np.cumsum(tied) - tied)[ties] - (np.cumsum(sizes) - sizes)[cohorts]
    return below, tied[ties], sizes[cohorts]


def settled(scores: Floats) -> Floats:
    """Keeps 40 bits, so that scores which differ only by the order of a sum tie, and then go by id."""
    if scores.dtype.kind != "f":
        return scores
    fractions, exponents = np.frexp(scores.astype(np.float64))
    return np.ldexp(np.round(fractions * 2**40) / 2**40, exponents)
