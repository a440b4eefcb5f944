from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import PoissonRegressor

import fieldrank.models.momentum
from fieldrank.models.attrank import attrank
from fieldrank.models.corpus import Authorship
from fieldrank.models.evaluation.measures import (
    citations_gained,
    discounted_citations,
    leaders,
    share_within,
    spearman,
)
from fieldrank.models.momentum import _fit, _PastView, momentum
from fieldrank.models.momentum_ranges import BEND, HELD_SHARE, forecast_range
from fieldrank.models.momentum_signals import words_of


@pytest.fixture(scope="module")
def corpus(grown):
    return grown(0, 1500)


def test_it_forecasts_better_than_its_peers(corpus):
    past, gained = corpus.until(2015), citations_gained(corpus, 2015, 5)
    forecast = momentum(past, 0)
    assert (forecast.parameters["model"], forecast.notes) == ("learnt", [])
    peers = [spearman(peer(past), gained) for peer in (attrank, discounted_citations)]
    assert spearman(forecast.scores, gained) > max(peers)


def test_parts_add_up_to_scores_that_average_one(corpus):
    forecast = momentum(corpus, 0, [f"Topic{paper % 9} again" for paper in range(corpus.papers)])
    assert sum(forecast.parts.values()) == pytest.approx(forecast.scores, abs=1e-9)
    assert forecast.scores.mean() == pytest.approx(1)
    assert forecast.parts["citations"][forecast.scores.argmax()] > 0
    assert np.ptp(forecast.parts["words"]) > 0


def test_its_range_holds_its_share_of_what_follows(corpus):
    forecast = momentum(corpus.until(2015), 0)
    ends = forecast_range(forecast.scores, forecast.parameters["reach"])
    assert share_within(*ends, citations_gained(corpus, 2015, 5)) == pytest.approx(HELD_SHARE, abs=0.05)


def test_a_range_is_even_on_its_scale():
    scores = np.array([0, 0.1, 1, 50])
    places = np.arcsinh(np.sqrt(scores / BEND))
    expected = [BEND * np.sinh((places + step).clip(0)) ** 2 for step in (-0.3, 0.3)]
    assert np.array(forecast_range(scores, 0.3)) == pytest.approx(np.array(expected))


def test_it_learns_from_the_records_and_is_a_multiple_of_their_average(exported, monkeypatch):
    corpus, learnt = exported(0), []
    monkeypatch.setattr(
        fieldrank.models.momentum, "_fit", lambda *given: learnt.extend(given[0]) or _fit(*given)
    )
    forecast = momentum(corpus, 0)
    assert max(len(view.gained) for view in learnt) < corpus.records.sum()
    assert forecast.scores[corpus.records].mean() == pytest.approx(1)
    assert sum(forecast.parts.values()) == pytest.approx(forecast.scores, abs=1e-9)
    assert corpus.received()[forecast.scores.argmax()] > 3


def test_the_seed_changes_nothing_without_sampling(corpus):
    assert (momentum(corpus, 0).scores == momentum(corpus, 1).scores).all()


def test_two_samples_agree_on_the_top(corpus, monkeypatch):
    monkeypatch.setattr(fieldrank.models.momentum, "ROWS_A_VIEW", 1000)
    first, second = (momentum(corpus, seed).scores for seed in (0, 1))
    assert (first != second).any()
    assert np.isin(leaders(first, 50), leaders(second, 50)).sum() >= 47


def test_nothing_after_a_cut_reaches_it(corpus):
    later, authorship = ~corpus.published_by(2012), corpus.authorship
    changed = replace(
        corpus.with_citations(~later[corpus.citing] & ~later[corpus.cited]),
        reference_counts=np.where(later, 99, corpus.reference_counts),
        venues=np.where(later, 7, corpus.venues),
        authorship=Authorship(
            authorship.paper, np.where(later[authorship.paper], 0, authorship.author), 9999
        ),
    )
    assert (momentum(changed.until(2012), 0).scores == momentum(corpus.until(2012), 0).scores).all()


@pytest.mark.parametrize(
    "shrink", [lambda all: all.until(2002), lambda all: all.subset(np.arange(1500) < 90)]
)
def test_a_young_or_small_corpus_gets_attrank_and_is_told(corpus, shrink):
    small = shrink(corpus)
    forecast = momentum(small, 0)
    assert forecast.scores == pytest.approx(attrank(small) * small.papers)
    assert "AttRank" in forecast.notes[0]


def test_it_learns_without_authors_venues_or_words(corpus):
    nobody = Authorship(np.zeros(0, np.int32), np.zeros(0, np.int32), 0)
    bare = replace(corpus, authorship=nobody, venues=np.full(corpus.papers, -1, np.int32))
    scores = momentum(bare, 0, [""] * corpus.papers).scores
    assert spearman(scores, momentum(corpus, 0).scores) > 0.9


def test_a_year_that_has_only_begun_joins_the_last(corpus):
    dated = corpus.until(2020)
    begun = dated.subset((dated.years < 2020) | (np.arange(dated.papers) % 5 == 0))
    joined = replace(begun, years=np.minimum(begun.years, 2019))
    assert spearman(momentum(begun, 0).scores, momentum(joined, 0).scores) > 0.995


def test_the_regression_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    columns, weights = rng.normal(size=(500, 3)), rng.uniform(0.5, 2, 500)
    gained = rng.poisson(np.exp(columns @ [1, -0.5, 0])).astype(float)
    peer = PoissonRegressor(alpha=20 / weights.sum(), tol=1e-10).fit(columns, gained, weights)
    found = _fit([_PastView(columns, gained, weights, 5)], np.zeros(3), np.full(3, 20.0))
    assert found == pytest.approx(peer.coef_, abs=1e-5)


def test_words_are_shared_across_blocks_whatever_their_case_and_punctuation(monkeypatch):
    monkeypatch.setattr("fieldrank.models.momentum_signals._TEXTS_AT_ONCE", 2)
    words = words_of(["Tree-maps: maps of trees", "", "(Trees) and MAPS.", "a b", "Réseau"]).toarray()
    assert (words @ words.T)[[0, 2, 4]].tolist() == [[3, 0, 2, 0, 0], [2, 0, 2, 0, 0], [0, 0, 0, 0, 1]]
