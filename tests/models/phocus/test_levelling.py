from dataclasses import replace

import numpy as np
import pytest

from benchmarks.quality.evidence import gains, of_half_the_leaders, of_leaders, of_random_papers
from fieldrank.models.corpus import Authorship, Corpus
from fieldrank.models.phocus.levelling import FEWEST_READ, levelled, unread_levels


@pytest.fixture(scope="module")
def whole():
    """300 papers cite 1,000 others, and make more of them than the 0.3 of an unread citation."""
    random = np.random.default_rng(0)
    popularity = 1 / np.arange(10, 1010)
    ends = random.integers(1000, 1300, 6000), random.choice(1000, 6000, p=popularity / popularity.sum())
    citing, cited = np.unique(ends, axis=1).astype(np.int32)
    factors = random.uniform(0.2, 0.6, len(cited))
    nobody, none = Authorship(citing[:0], citing[:0], 0), np.zeros(1300, np.int32)
    counts = np.bincount(citing, minlength=1300)
    return Corpus(none + 2000, counts, none - 1, nobody, citing, cited, factors, np.zeros(len(cited), bool))


@pytest.mark.parametrize("removal", [of_random_papers, of_leaders, of_half_the_leaders])
def test_papers_gain_nothing_by_having_their_citations_read(whole, removal):
    found = gains(whole, np.full(len(whole.cited), 0.3), removal, trials=10)
    assert found["stored_from_all"] > 0.15
    assert abs(found["levelled_from_all"]) < 0.02


def test_where_the_often_cited_are_made_more_of_so_are_their_unread_citations(whole):
    is_often = whole.received()[whole.cited] > 15
    is_read = np.arange(len(is_often)) % 2 == 0
    stored = replace(whole, local_factors=np.where(is_read, 0.2 + 0.5 * is_often, 0.3))
    found = levelled(stored, is_read, unread_levels(stored, is_read)).local_factors
    assert found == pytest.approx(0.2 + 0.5 * is_often)


def test_what_was_read_stands_and_a_few_readings_change_nothing_else(whole):
    for count in (FEWEST_READ - 1, 3000, len(whole.cited)):
        is_read = np.arange(len(whole.cited)) < count
        stored = replace(whole, local_factors=np.where(is_read, whole.local_factors, 0.3))
        factors = levelled(stored, is_read, unread_levels(stored, is_read)).local_factors
        assert np.array_equal(factors != stored.local_factors, ~is_read & (count >= FEWEST_READ))
