import numpy as np
import pytest

from fieldrank.models.phocus.examples import RankedWork
from fieldrank.models.phocus.measures import mean_ndcg, pooled_precision
from fieldrank.models.phocus.mentions import CitedWork
from fieldrank.models.phocus.ranker import Features, adapt_ranker, fit_ranker
from fieldrank.models.phocus.trained import load_models


def lists(column, seed, sign=1):
    """Sixty papers of twenty references, whose importance follows one column."""
    features = np.random.default_rng(seed).normal(size=(1200, len(Features())))
    features[:, Features._fields.index("often")] = 0
    works = [
        RankedWork(CitedWork([]), str(i % 60), int(sign * row[column] > 0.5))
        for i, row in enumerate(features)
    ]
    return works, features


def ndcg(ranker, works, features):
    return mean_ndcg(works, ranker.scores(features))


def test_the_ranker_learns_an_order_and_moves_to_a_new_one():
    first = fit_ranker(*lists(0, seed=0))
    assert ndcg(first, *lists(0, seed=1)) > 0.95
    moved = adapt_ranker(first, *lists(1, seed=2, sign=-1))
    assert ndcg(moved, *lists(1, seed=3, sign=-1)) > ndcg(first, *lists(1, seed=3, sign=-1)) + 0.2


def test_no_score_falls_as_a_feature_rises():
    rng = np.random.default_rng(0)
    features, more = rng.random((2, 500, len(Features()))) * 2
    more *= rng.random(more.shape) < 0.1
    for ranker in load_models().ranker, fit_ranker(*lists(0, seed=0, sign=-1)):
        assert (ranker.scores(features + more) >= ranker.scores(features)).all()


def test_ndcg_and_pooled_precision_by_hand():
    works = [
        RankedWork(CitedWork([]), paper, gain) for paper, gain in zip("aaabb", [0, 1, 0, 1, 1], strict=True)
    ]
    assert mean_ndcg(works, [3, 2, 1, 0, 0]) == pytest.approx(1 / np.log2(3))
    assert mean_ndcg(works, [0] * 5) == pytest.approx((1 + 1 / np.log2(3) + 1 / 2) / 3)
    assert pooled_precision(works, [5, 4, 3, 2, 1]) == pytest.approx((1 / 2 + 2 / 4 + 3 / 5) / 3)
