"""How much a work mattered to the citing paper, from all its mentions together (section 2.3).

The score never falls as a feature rises. No feature is relative to the reference list, so removing a
reference changes no other's score.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log, log1p
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from fieldrank.models.phocus.examples import RankedWork
from fieldrank.models.phocus.marking import is_named, works_cited
from fieldrank.models.phocus.mentions import CitedWork, MentionReading
from fieldrank.models.phocus.trees import Trees, boost

_MEDIAN_MARGIN = 0.0
"""With it, the mean local factor of real papers is `bands.FULLTEXT_MEAN`."""
_PENALTY = 20.0
_PAPER_PENALTY = 0.5


class Features(NamedTuple):
    """The first four are the paper's own. Counts enter by their logarithm."""

    au_overlap: float = 0
    n_cit: float = 0
    cit_word: float = 0
    """A sentence's words are shared among the works that it cites."""
    sen_label: float = 0
    often: float = 0
    """The mentions beyond two."""
    sections: float = 0
    own_sentences: float = 0
    """A sentence that cites four works is a quarter of one."""
    most_alone: float = 0
    is_named: float = 0
    shares_author: float = 0
    title_similarity: float = 0
    likeliest_use: float = 0
    uses: float = 0


_SET_WEIGHTS = Features(n_cit=0.1, often=1.5, sections=0.1)
"""Added to the fitted weights. Readers of a paper go by these far more than 3C's authors do (Zhu et al. 2015;
Valenzuela et al. 2015), and 3C's plain texts give them with many errors."""


@dataclass(frozen=True)
class Ranker:
    """LambdaMART, starting from the scores of a linear model."""

    weights: np.ndarray
    """The last is the bias."""
    trees: Trees

    def margins(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights[:-1] + self.weights[-1] + self.trees.margins(features)

    def scores(self, features: np.ndarray) -> np.ndarray:
        """From a row of `Features` for each work to its score, between 0 and 1."""
        return expit(self.margins(features))


def ranking_features(work: CitedWork, readings: Sequence[MentionReading]) -> Features:
    shares = [mention.weight / works_cited(mention) for mention in work.mentions]
    uses = [mention.weight * each.use for mention, each in zip(work.mentions, readings, strict=True)]
    count = max(sum(mention.weight for mention in work.mentions), 1)
    cited, citing = _stems(work.title), _stems(work.citing_title)
    return Features(
        au_overlap=work.author_overlap,
        n_cit=log(count),
        cit_word=log1p(sum(share * each.cit_word for share, each in zip(shares, readings, strict=True))),
        sen_label=max(each.sentiment for each in readings),
        often=log(max(count / 2, 1)),
        sections=len({mention.section for mention in work.mentions}) - 1,
        own_sentences=log1p(sum(shares)),
        most_alone=max(shares),
        is_named=any(map(is_named, work.mentions)),
        shares_author=work.author_overlap > 0,
        title_similarity=len(cited & citing) / (len(cited) * len(citing) + 1) ** 0.5,
        likeliest_use=max(uses),
        uses=log1p(sum(uses)),
    )


def fit_ranker(works: Sequence[RankedWork], features: np.ndarray) -> Ranker:
    weights = _fitted_weights(works, features, np.zeros(len(works)), least=0)
    trees = lambdamart(
        works,
        features,
        40,
        features @ weights,
        num_leaves=4,
        min_data_in_leaf=100,
        learning_rate=0.01,
        monotone_constraints=[1] * len(weights),
    )
    weights += _SET_WEIGHTS
    margins = Ranker(np.append(weights, 0), trees).margins(features)
    return Ranker(np.append(weights, _MEDIAN_MARGIN - np.median(margins)), trees)


def adapt_ranker(start: Ranker, works: Sequence[RankedWork], features: np.ndarray) -> Ranker:
    """The weights are drawn toward those of `start`, and may go below 0. Its trees and mean margin stay."""
    change = _fitted_weights(works, features, start.margins(features), least=None)
    return Ranker(start.weights + np.append(change, -features.mean(0) @ change), start.trees)


def lambdamart(
    works: Sequence[RankedWork],
    features: np.ndarray,
    rounds: int,
    start: np.ndarray | None = None,
    **settings: Any,
) -> Trees:
    """A citing paper is a query, and its references are the documents."""
    lists = _rows_by_citing_paper(works)
    order = np.concatenate(lists)
    return boost(
        features[order],
        np.array([works[row].importance for row in order]),
        rounds,
        groups=list(map(len, lists)),
        start=None if start is None else start[order],
        objective="lambdarank",
        **settings,
    )


def _fitted_weights(
    works: Sequence[RankedWork], features: np.ndarray, given: np.ndarray, least: float | None
) -> np.ndarray:
    """Logistic regression on top of the `given` margins, with a bias for each citing paper.

    The biases take up how generous each paper's labeller was. A label is the work's place between the least
    and the most important of its paper, so only the order within a paper is learnt.
    """
    from scipy.optimize import minimize

    importances = np.array([work.importance for work in works])
    lists = [rows for rows in _rows_by_citing_paper(works) if np.ptp(importances[rows])]
    places = [np.unique(importances[rows], return_inverse=True)[1] for rows in lists]
    labels = np.concatenate([own / own.max() for own in places])
    order, papers = np.concatenate(lists), np.repeat(np.arange(len(lists)), list(map(len, lists)))
    width, spread = features.shape[1], features.std(0) + 0.05
    rows, offsets = (features[order] - features.mean(0)) / spread, given[order] - given.mean()
    penalties = np.repeat([_PENALTY, _PAPER_PENALTY], [width, len(lists)])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        margins = offsets + rows @ values[:width] + values[width:][papers]
        errors = expit(margins) - labels
        value = np.logaddexp(0, margins).sum() - labels @ margins + penalties @ values**2 / 2
        return value, np.append(errors @ rows, np.bincount(papers, errors)) + penalties * values

    bounds = [(least, None)] * width + [(None, None)] * len(lists)
    return (
        minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x[:width] / spread
    )


def _rows_by_citing_paper(works: Sequence[RankedWork]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, work in enumerate(works):
        rows[work.citing].append(row)
    return list(rows.values())


@lru_cache(maxsize=16)
def _stems(title: str) -> frozenset[str]:
    return frozenset(word[:6] for word in re.findall(r"\w{5,}", title.lower()))
