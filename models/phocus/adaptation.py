"""Trained models moved toward a user's own labels, with scores that say whether that helped."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fieldrank.models.errors import ModelError
from fieldrank.models.phocus.classifier import Classifier, adapt_classifier
from fieldrank.models.phocus.contribution import factors_by_work, mention_readings, ranker_rows, read_works
from fieldrank.models.phocus.evaluation import example_splits, work_splits
from fieldrank.models.phocus.examples import Example, RankedWork, take
from fieldrank.models.phocus.factors import Factors, classifier_features
from fieldrank.models.phocus.measures import Score, macro_f1, mean_ndcg
from fieldrank.models.phocus.ranker import adapt_ranker
from fieldrank.models.phocus.trained import Models

log = logging.getLogger(__name__)

BEFORE, AFTER = "shipped", "yours, held out"


def adapt(
    models: Models, examples: Sequence[Example], works: Sequence[RankedWork]
) -> tuple[Models, list[Score]]:
    """The classifier and the ranker start from their own weights; the encoder stays as it is.

    Each score of the adapted models is over five folds by citing paper.
    """
    if works and not _has_order(works):
        raise ModelError(
            "No citing paper has two references of different importance, so there is no order to learn."
        )
    scores = []
    adapted = models
    if examples:
        features = classifier_features(models.text, [example.mention for example in examples])
        scores += _class_scores(models.classifier, features, examples)
        adapted = replace(adapted, classifier=adapt_classifier(models.classifier, features, examples))
    if works:
        cited = [ranked.work for ranked in works]
        factors = factors_by_work(models.text, cited)
        scores += _order_scores(models, works, factors)
        rows = ranker_rows(cited, [mention_readings(adapted.classifier, own) for own in factors])
        adapted = replace(adapted, ranker=adapt_ranker(models.ranker, works, rows))
    return adapted, scores


def _has_order(works: Sequence[RankedWork]) -> bool:
    return len({(w.citing, w.importance) for w in works}) > len({w.citing for w in works})


def _class_scores(start: Classifier, features: np.ndarray, examples: Sequence[Example]) -> list[Score]:
    before = np.array([start.classes(features), start.sentiments(features) + 1])
    after = before.copy()
    for train, test in example_splits(examples):
        if len(train):
            fitted = adapt_classifier(start, features[train], take(examples, train))
            after[:, test] = fitted.classes(features[test]), fitted.sentiments(features[test]) + 1
    scores = []
    for row, (task, step) in enumerate([("class", "four classes"), ("polarity", "polarity")]):
        truth = np.array([example.labels.get(task, -1) for example in examples])
        if (known := truth >= 0).any():
            for model, calls in (BEFORE, before), (AFTER, after):
                scores.append(Score(step, model, "macro-F1", macro_f1(truth[known], calls[row, known])))
    return scores


def _order_scores(
    start: Models, works: Sequence[RankedWork], factors: Sequence[Sequence[Factors]]
) -> list[Score]:
    """With the starting classifier, which has seen no label of these papers."""
    cited = [ranked.work for ranked in works]
    mentions = [mention_readings(start.classifier, own) for own in factors]
    rows = ranker_rows(cited, mentions)
    before = np.array([reading.local_factor for reading in read_works(start.ranker, cited, mentions)])
    after = before.copy()
    for train, test in work_splits(works):
        if _has_order(take(works, train)):
            ranker = adapt_ranker(start.ranker, take(works, train), rows[train])
            readings = read_works(ranker, take(cited, test), take(mentions, test))
            after[test] = [reading.local_factor for reading in readings]
    return [
        Score("order", model, "nDCG@5", mean_ndcg(works, order))
        for model, order in ((BEFORE, before), (AFTER, after))
    ]
