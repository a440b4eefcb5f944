"""Five-fold scores of every step, each beside its floor and the paper's own recipe on the same folds.

The encoder is tuned on other sets. All else that a step fits or chooses by its labels, thresholds included,
is fitted again without each test fold. Predictions are pooled over the folds and then scored.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB

from fieldrank.models.errors import ModelError
from fieldrank.models.phocus.bands import NEGATIVE, RELATED
from fieldrank.models.phocus.classifier import POSITIVE, first_classifier
from fieldrank.models.phocus.context import ContextModel, Neighbours, fit_context, fit_span_sentences
from fieldrank.models.phocus.contribution import (
    all_mentions,
    by_work,
    factors_by_work,
    mention_readings,
    ranker_rows,
    read_works,
)
from fieldrank.models.phocus.examples import Example, RankedWork, splits, take
from fieldrank.models.phocus.measures import (
    Score,
    detection_scores,
    macro_f1,
    mean_ndcg,
    plain_model,
    pooled_precision,
    share_in_top_fifth,
)
from fieldrank.models.phocus.mentions import CitedWork, MentionReading
from fieldrank.models.phocus.parsed_span import PAPERS_MODELS, parsed_features
from fieldrank.models.phocus.quick import fit_words, quick_readings
from fieldrank.models.phocus.ranker import fit_ranker, lambdamart
from fieldrank.models.phocus.span import fit_span_trees, score_words, token_predictions
from fieldrank.models.phocus.trained import Models
from fieldrank.models.phocus.training import LabelledSets

log = logging.getLogger(__name__)

DEFAULT = "Fieldrank"
PLAIN = "floor: TF-IDF"
_PAPERS_FEATURES = 4
_LIGHTGBM_DEFAULTS: dict[str, Any] = {"learning_rate": 0.1, "feature_fraction": 1.0, "lambda_l2": 0.0}

Split = tuple[np.ndarray, np.ndarray]


def sentence_scores(sets: LabelledSets, models: Models) -> list[Score]:
    """Context, classes, polarity and span. The classifier reads the span, which other labels taught."""
    text = models.text
    class_splits, span_splits = example_splits(sets.classes), example_splits(sets.spans)
    log.info("Scoring context, classes and span on five folds ...")
    walks = _held_out_walks(sets.classes, class_splits, text.context)
    return [
        *_context_scores(sets.classes, walks),
        *_class_scores(sets.classes, walks, class_splits, models),
        *_span_scores(sets.spans, span_splits, text.context),
        *_parsed_span_scores(sets.spans, span_splits),
    ]


def example_splits(examples: Sequence[Example]) -> list[Split]:
    return splits([e.group for e in examples], [e.mention.text for e in examples])


def work_splits(works: Sequence[RankedWork]) -> list[Split]:
    return splits([w.citing for w in works], [w.work.mentions[0].text for w in works])


def _held_out_walks(
    examples: Sequence[Example], folds: list[Split], context: ContextModel
) -> list[Neighbours]:
    walks: dict[int, Neighbours] = {}
    for train, test in folds:
        weights, related_from = fit_context(context.encoder, take(examples, train))
        fitted = replace(context, context_weights=weights, related_from=related_from)
        walks.update(zip(test, fitted.walk([e.mention for e in take(examples, test)]), strict=True))
    return [walks[row] for row in range(len(examples))]


def _context_scores(examples: Sequence[Example], walks: Sequence[Neighbours]) -> list[Score]:
    truth = [label for example in examples for label in example.context.values()]
    calls = [
        i in walk.related for example, walk in zip(examples, walks, strict=True) for i in example.context
    ]
    return [
        score
        for model, called in ((DEFAULT, np.array(calls)), ('floor: always "no"', np.zeros(len(calls), bool)))
        for score in (
            Score("context", model, "accuracy", float(np.mean(called == truth))),
            *detection_scores("context", model, truth, called),
        )
    ]


def _class_scores(
    examples: Sequence[Example], walks: Sequence[Neighbours], folds: list[Split], models: Models
) -> list[Score]:
    """The paper's Naive Bayes gets n_cit, cit_word and sen_label: the set has no authors or sections."""
    labels, polarities = (np.array([e.labels[task] for e in examples]) for task in ("class", "polarity"))
    mentions = [example.mention for example in examples]
    sentences = [mention.text for mention in mentions]
    n_cit = Counter(
        (citing, cited) for citing, cited, _ in {(e.citing, e.group, e.mention.text) for e in examples}
    )
    counts = [
        (n_cit[e.citing, e.group], walk.cit_word(e.mention)) for e, walk in zip(examples, walks, strict=True)
    ]
    classes: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(examples), int))
    sentiments: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(examples), int))
    works = [CitedWork([mention]) for mention in mentions]
    factors = [own for (own,) in factors_by_work(models.text, works)]
    features, confidences = np.array([each.features for each in factors]), np.zeros(len(examples))
    for train, test in folds:
        tested = features[test]
        classifier = first_classifier(features[train], take(examples, train))
        classes[DEFAULT][test] = classifier.classes(tested)
        classes[f"{DEFAULT}, likeliest class"][test] = classifier.class_probabilities(tested).argmax(1)
        sentiments[DEFAULT][test] = classifier.sentiments(tested) + 1
        own = [[each] for each in mention_readings(classifier, take(factors, test))]
        readings = read_works(models.ranker, take(works, test), own)
        classes[f"{DEFAULT}, as a work's only mention"][test] = [each.citation_class for each in readings]
        confidences[test] = [each.criticism for each in readings]
    for train, test in folds:
        table_1 = np.column_stack([counts, sentiments[DEFAULT]])
        classes["paper: Naive Bayes"][test] = (
            GaussianNB().fit(table_1[train], labels[train]).predict(table_1[test])
        )
        for by_model, truth in (classes, labels), (sentiments, polarities):
            by_model[PLAIN][test] = plain_model(take(sentences, train), truth[train]).predict(
                take(sentences, test)
            )
    scores = [
        Score("four classes", model, "macro-F1", macro_f1(labels, calls)) for model, calls in classes.items()
    ]
    for model, calls in classes.items():
        scores += detection_scores("class 0", model, labels == NEGATIVE, calls == NEGATIVE)
        praise = np.mean(calls[polarities == POSITIVE] == NEGATIVE)
        scores.append(Score("class 0", model, "share of praise called 0", float(praise)))
    criticizing = labels == NEGATIVE
    for measure, rows in (
        ("in the top fifth", criticizing),
        ("the same, less praise", criticizing & (polarities != POSITIVE)),
    ):
        scores.append(Score("criticism", DEFAULT, measure, share_in_top_fifth(rows, confidences)))
    return scores + [
        Score("polarity", m, "macro-F1", macro_f1(polarities, calls)) for m, calls in sentiments.items()
    ]


def _span_scores(examples: Sequence[Example], folds: list[Split], context: ContextModel) -> list[Score]:
    calls = []
    for train, test in folds:
        fitted = replace(context, span_weights=fit_span_sentences(context.encoder, take(examples, train)))
        mentions = [example.mention for example in take(examples, test)]
        scored = score_words(fit_span_trees(take(examples, train)), mentions, fitted.walk(mentions))
        calls += [
            call
            for pair in zip(take(examples, test), scored, strict=True)
            for call in token_predictions(*pair)
        ]
    tokens = [
        (example, token) for _, test in folds for example in take(examples, test) for token in example.tokens
    ]
    truth = [token[3] for _, token in tokens]
    offsets = np.array([abs(token[0] - example.mention.sentence) for example, token in tokens])
    return [
        *detection_scores("span", DEFAULT, truth, calls),
        *detection_scores("span", "floor: the whole sentence", truth, offsets == 0),
        *detection_scores("span", "floor: three sentences", truth, offsets <= 1),
    ]


def _parsed_span_scores(examples: Sequence[Example], folds: list[Split]) -> list[Score]:
    log.info("Parsing sentences for the paper's span models ...")
    try:
        features = parsed_features(examples)
    except ModelError as error:
        log.warning("%s Their scores are left out.", error)
        return []
    labels = [[token[3] for token in example.tokens] for example in examples]
    truth = np.concatenate([labels[row] for _, test in folds for row in test])
    scores = []
    for name, model in PAPERS_MODELS.items():
        calls = [
            model(take(features, train), take(labels, train), take(features, test)) for train, test in folds
        ]
        scores += detection_scores("span", f"paper: {name}", truth, np.concatenate(calls))
    return scores


def order_scores(works: Sequence[RankedWork], mentions: Sequence[Sequence[MentionReading]]) -> list[Score]:
    """The classifier saw none of these works, so only the ranker and the quick reading are fitted again."""
    cited = [ranked.work for ranked in works]
    rows = ranker_rows(cited, mentions)
    quaternions = rows[:, :_PAPERS_FEATURES]
    sentences = [work.mentions[0].text for work in cited]
    orders: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(works)))
    classes: dict[str, np.ndarray] = defaultdict(lambda: np.full(len(works), RELATED))
    for train, test in work_splits(works):
        ranker, tested = fit_ranker(take(works, train), rows[train]), take(cited, test)
        words = fit_words(all_mentions(take(cited, train)), [m.use for row in train for m in mentions[row]])
        quick = by_work(tested, quick_readings(words, all_mentions(tested)))
        for model, own in (DEFAULT, take(mentions, test)), (f"{DEFAULT}, quick", quick):
            readings = read_works(ranker, tested, own)
            orders[model][test] = [reading.local_factor for reading in readings]
            classes[model][test] = [reading.citation_class for reading in readings]
        orders[f"{DEFAULT}, ranker alone"][test] = ranker.scores(rows[test])
        trees = lambdamart(take(works, train), quaternions[train], 100, **_LIGHTGBM_DEFAULTS)
        orders["paper: LambdaMART"][test] = trees.margins(quaternions[test])
        plain = plain_model(take(sentences, train), [works[row].importance > 0 for row in train])
        orders[PLAIN][test] = plain.decision_function(take(sentences, test))
    orders["floor: number of mentions"] = np.array(list(map(len, mentions)))
    orders["floor: random"] = np.zeros(len(works))
    classes["floor: always related"] = np.full(len(works), RELATED)
    truth = np.array([ranked.citation_class for ranked in works])
    return [
        *(Score("order", model, "nDCG@5", mean_ndcg(works, order)) for model, order in orders.items()),
        *(Score("order", model, "pooled AP", pooled_precision(works, own)) for model, own in orders.items()),
        *(
            Score("class of a work", model, "macro-F1", macro_f1(truth, own))
            for model, own in classes.items()
        ),
    ]
