"""The measures of the citation models, and the plain model that is their floor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, ndcg_score
from sklearn.pipeline import Pipeline, make_pipeline

from fieldrank.models.phocus.examples import RankedWork


@dataclass(frozen=True)
class Score:
    step: str
    model: str
    measure: str
    value: float


def macro_f1(truth: ArrayLike, calls: ArrayLike) -> float:
    """Over the classes that the truth holds."""
    return float(f1_score(truth, calls, labels=np.unique(truth), average="macro", zero_division=0))


def detection_scores(step: str, model: str, truth: ArrayLike, calls: ArrayLike) -> list[Score]:
    truth, calls = np.asarray(truth, bool), np.asarray(calls, bool)
    hits, called, wanted = (truth & calls).sum(), calls.sum(), truth.sum()
    return [
        Score(step, model, "precision", float(hits / max(called, 1))),
        Score(step, model, "recall", float(hits / max(wanted, 1))),
        Score(step, model, "F1", float(2 * hits / max(called + wanted, 1))),
    ]


def mean_ndcg(works: Sequence[RankedWork], scores: ArrayLike) -> float:
    """nDCG@5, averaged over the citing papers whose references differ in importance. Ties share their gain.

    Equal scores therefore give the expected value of a random order.
    """
    lists = defaultdict(list)
    for work, score in zip(works, np.asarray(scores), strict=True):
        lists[work.citing].append((work.importance, score))
    columns = [np.array(pairs).T for pairs in lists.values()]
    return float(np.mean([ndcg_score([gains], [own], k=5) for gains, own in columns if np.ptp(gains)]))


def pooled_precision(works: Sequence[RankedWork], scores: ArrayLike) -> float:
    """The average precision of one list of all papers' references, in finding those of any importance."""
    return float(average_precision_score([work.importance > 0 for work in works], scores))


def share_in_top_fifth(wanted: np.ndarray, scores: np.ndarray) -> float:
    return float(wanted[np.argsort(-scores, kind="stable")[: len(scores) // 5]].sum() / max(wanted.sum(), 1))


def plain_model(sentences: Sequence[str], labels: ArrayLike) -> Pipeline:
    """TF-IDF of word 1-2 grams with class-balanced logistic regression, on the citing sentence."""
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(class_weight="balanced"))
    return model.fit(sentences, labels)
