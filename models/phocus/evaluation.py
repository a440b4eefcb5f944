"""Five-fold scores of every step, each beside its floor and the paper's own recipe on the same folds.

Whatever is fitted or chosen by labels, the encoder of pairs and the threshold of class 0 included, is fitted
again without each test fold. Predictions are pooled over the folds and then scored.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.naive_bayes import GaussianNB

from models.errors import ModelError
from models.phocus.bands import NEGATIVE, RELATED, local_factor
from models.phocus.classifier import POSITIVE, WORK_RULES, fit_classifier, highest_class
from models.phocus.contribution import ranker_rows
from models.phocus.examples import Example, RankedWork, splits, take, unseen
from models.phocus.factors import Factors, TextModels, find_factors
from models.phocus.measures import Score, detection_scores, macro_f1, mean_ndcg, plain_model
from models.phocus.parsed_span import PAPERS_MODELS, parsed_features
from models.phocus.ranker import PAPERS_FEATURES, fit_ranker, lambdamart
from models.phocus.span import fit_span_trees, score_words, token_predictions
from models.phocus.trained import Models
from models.phocus.training import LabelledSets, train_context
from models.phocus.trees import margins

log = logging.getLogger(__name__)

DEFAULT = "Fieldrank"
PLAIN = "floor: TF-IDF"

Split = tuple[np.ndarray, np.ndarray]


def sentence_scores(sets: LabelledSets, text: TextModels, seed: int) -> list[Score]:
    """Context, span, classes and polarity. The first two share an encoder, so their folds run together."""
    class_splits, span_splits = example_splits(sets.classes), example_splits(sets.spans)
    fold_models = []
    for fold, (classes, spans) in enumerate(zip(class_splits, span_splits, strict=True)):
        log.info("Fold %d of %d ...", fold + 1, len(class_splits))
        train = take(sets.classes, classes[0]) + take(sets.spans, spans[0])
        test = take(sets.classes, classes[1]) + take(sets.spans, spans[1])
        kept = unseen([e.mention.text for e in train], [e.mention.text for e in test])
        fold_models.append(replace(text, context=train_context(take(train, np.flatnonzero(kept)), seed)))
    return [
        *_context_scores(sets.classes, class_splits, fold_models),
        *_class_scores(sets.classes, class_splits, fold_models),
        *_span_scores(sets.spans, span_splits, fold_models),
        *_parsed_span_scores(sets.spans, span_splits),
    ]


def example_splits(examples: Sequence[Example]) -> list[Split]:
    return splits([e.group for e in examples], [e.mention.text for e in examples])


def work_splits(works: Sequence[RankedWork]) -> list[Split]:
    return splits([w.citing for w in works], [w.work.mentions[0].text for w in works])


def _context_scores(examples: Sequence[Example], folds: list[Split], models: list[TextModels]) -> list[Score]:
    truth, calls = [], []
    for (_, test), text in zip(folds, models, strict=True):
        tested = take(examples, test)
        for example, found in zip(tested, text.context.walk([e.mention for e in tested]), strict=True):
            related = [i for step in (-1, 1) for i in found.related(example.mention.sentence, step)]
            truth += example.context.values()
            calls += [sentence in related for sentence in example.context]
    return [
        score
        for model, called in ((DEFAULT, np.array(calls)), ('floor: always "no"', np.zeros(len(calls), bool)))
        for score in (
            Score("context", model, "accuracy", float(np.mean(called == truth))),
            *detection_scores("context", model, truth, called),
        )
    ]


def _class_scores(examples: Sequence[Example], folds: list[Split], models: list[TextModels]) -> list[Score]:
    """The paper's recipe is Naive Bayes on n_cit, cit_word and sen_label: the set has no authors or sections."""
    labels, polarities = (np.array([e.labels[task] for e in examples]) for task in ("class", "polarity"))
    mentions = [example.mention for example in examples]
    sentences = [mention.text for mention in mentions]
    n_cit = Counter(
        (citing, cited) for citing, cited, _ in {(e.citing, e.group, e.mention.text) for e in examples}
    )
    classes: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(examples), int))
    sentiments: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(examples), int))
    for (train, test), text in zip(folds, models, strict=True):
        factors = find_factors(text, mentions)
        features = np.array([each.features for each in factors])
        classifier = fit_classifier(features[train], take(examples, train))
        classes[DEFAULT][test] = classifier.classes(features[test])
        classes[f"{DEFAULT}, likeliest class"][test] = classifier.class_probabilities(features[test]).argmax(
            1
        )
        sen_label = classifier.sentiments(features)
        sentiments[DEFAULT][test] = sen_label[test] + 1
        table_1 = np.column_stack(
            [[n_cit[e.citing, e.group] for e in examples], [f.cit_word for f in factors], sen_label]
        )
        classes["paper: Naive Bayes"][test] = (
            GaussianNB().fit(table_1[train], labels[train]).predict(table_1[test])
        )
        for calls, truth in (classes, labels), (sentiments, polarities):
            calls[PLAIN][test] = plain_model(take(sentences, train), truth[train]).predict(
                take(sentences, test)
            )
    scores = [
        Score("four classes", model, "macro-F1", macro_f1(labels, calls)) for model, calls in classes.items()
    ]
    for model, calls in classes.items():
        scores += detection_scores("class 0", model, labels == NEGATIVE, calls == NEGATIVE)
        praise = np.mean(calls[polarities == POSITIVE] == NEGATIVE)
        scores.append(Score("class 0", model, "share of praise called 0", float(praise)))
    return scores + [
        Score("polarity", m, "macro-F1", macro_f1(polarities, calls)) for m, calls in sentiments.items()
    ]


def _span_scores(examples: Sequence[Example], folds: list[Split], models: list[TextModels]) -> list[Score]:
    calls = []
    for (train, test), text in zip(folds, models, strict=True):
        mentions = [example.mention for example in take(examples, test)]
        scored = score_words(fit_span_trees(take(examples, train)), mentions, text.context.walk(mentions))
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


def order_scores(
    works: Sequence[RankedWork], factors: Sequence[Sequence[Factors]], models: Models
) -> list[Score]:
    """The classifier saw none of these works, so only the ranker is fitted again in each fold."""
    classifier = models.classifier
    rows = [ranker_rows(classifier, ranked.work, own) for ranked, own in zip(works, factors, strict=True)]
    probabilities = [
        classifier.class_probabilities(np.array([each.features for each in own])) for own in factors
    ]
    classes = [highest_class(classifier, own) for own in probabilities]
    quaternions = [own[:, :PAPERS_FEATURES] for own in rows]
    sentences = [ranked.work.mentions[0].text for ranked in works]
    orders: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(works)))
    for train, test in work_splits(works):
        ranker = fit_ranker(take(works, train), take(rows, train))
        orders[DEFAULT][test] = [local_factor(classes[row], ranker.score(rows[row])) for row in test]
        orders[f"{DEFAULT}, ranker alone"][test] = [ranker.score(rows[row]) for row in test]
        trees = lambdamart(take(works, train), take(quaternions, train), 100, **_LIGHTGBM_DEFAULTS)
        orders["paper: LambdaMART"][test] = [margins(trees, quaternions[row]).mean() for row in test]
        plain = plain_model(take(sentences, train), [works[row].importance > 0 for row in train])
        orders[PLAIN][test] = plain.decision_function(take(sentences, test))
    orders["floor: number of mentions"] = np.array([len(own) for own in rows])
    orders["floor: random"] = np.zeros(len(works))

    truth = [ranked.citation_class for ranked in works]
    rules = {name: [rule(classifier, own) for own in probabilities] for name, rule in WORK_RULES.items()}
    rules["floor: always related"] = [RELATED] * len(works)
    return [
        *(Score("order", model, "nDCG@5", mean_ndcg(works, order)) for model, order in orders.items()),
        *(
            Score("class of a work", name, "macro-F1", macro_f1(truth, calls))
            for name, calls in rules.items()
        ),
    ]


_LIGHTGBM_DEFAULTS = {"learning_rate": 0.1, "feature_fraction": 1.0, "lambda_l2": 0.0}
