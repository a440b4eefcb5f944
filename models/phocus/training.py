"""Labelled citations to trained models."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from fieldrank.models.phocus.classifier import first_classifier
from fieldrank.models.phocus.context import ContextModel, fit_context, fit_span_sentences
from fieldrank.models.phocus.contribution import all_mentions, factors_by_work, mention_readings, ranker_rows
from fieldrank.models.phocus.encoder import Encoder
from fieldrank.models.phocus.examples import Example, RankedWork
from fieldrank.models.phocus.factors import TextModels, classifier_features
from fieldrank.models.phocus.mentions import MentionReading
from fieldrank.models.phocus.quick import fit_words
from fieldrank.models.phocus.ranker import fit_ranker
from fieldrank.models.phocus.span import fit_span_trees
from fieldrank.models.phocus.trained import Models

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LabelledSets:
    tuning: Sequence[Example]
    """They tune the encoder, and share no paper or sentence with the other three."""
    classes: Sequence[Example]
    """With class, polarity and context."""
    spans: Sequence[Example]
    ranked: Sequence[RankedWork]


def train_models(sets: LabelledSets, encoder: Encoder) -> tuple[Models, list[list[MentionReading]]]:
    """The models on top of a tuned encoder, and its costly readings of the ranked works."""
    log.info("Fitting context and span ...")
    context_weights, related_from = fit_context(encoder, sets.classes)
    context = ContextModel(encoder, context_weights, fit_span_sentences(encoder, sets.spans), related_from)
    text = TextModels(context, fit_span_trees(sets.spans))
    log.info("Fitting the classifier and the ranker ...")
    classed, works = [example.mention for example in sets.classes], [each.work for each in sets.ranked]
    features = classifier_features(text, classed)
    classifier = first_classifier(features, sets.classes)
    mentions = [mention_readings(classifier, own) for own in factors_by_work(text, works)]
    uses = [*classifier.uses(features), *(reading.use for own in mentions for reading in own)]
    words = fit_words([*classed, *all_mentions(works)], uses)
    return Models(text, classifier, fit_ranker(sets.ranked, ranker_rows(works, mentions)), words), mentions
