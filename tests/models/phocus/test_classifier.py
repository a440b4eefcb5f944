import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from fieldrank.models.phocus import classifier as module
from fieldrank.models.phocus.classifier import (
    Classifier,
    adapt_classifier,
    first_classifier,
    precise_threshold,
)
from fieldrank.models.phocus.encoder import TASKS, columns
from fieldrank.models.phocus.examples import Example
from fieldrank.models.phocus.mentions import Mention

CAUTIOUS = Classifier(np.zeros((1, 4)), np.zeros((1, 3)), negative_from=0.8)


def blank(width):
    return Classifier(np.zeros((width + 1, 4)), np.zeros((width + 1, 3)), 1.0)


def examples(labels):
    return [Example(Mention([f"Sentence {i}."], 0), str(i % 10), label) for i, label in enumerate(labels)]


def test_the_fit_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    labels = np.arange(200) % 4
    features = rng.normal(size=(200, 4)) + np.eye(4)[labels]
    fitted = adapt_classifier(blank(4), features, examples({"class": label} for label in labels))
    rows = module._with_bias(features)
    peer = LogisticRegression(C=1 / module._PENALTY, fit_intercept=False, tol=1e-8).fit(rows, labels)
    assert fitted.class_probabilities(features) == pytest.approx(peer.predict_proba(rows), abs=1e-3)


def test_praise_is_never_taught_as_class_0():
    labels = [{"class": 0, "polarity": 0}, {"class": 0, "polarity": 2}, {"class": 1, "polarity": 1}] * 60
    fitted = adapt_classifier(blank(3), 3 * np.tile(np.eye(3), (60, 1)), examples(labels))
    assert fitted.class_probabilities(3 * np.eye(3)).argmax(1).tolist() == [0, 1, 1]


def test_the_first_classifier_keeps_the_encoders_answers_and_calls_class_0_only_where_it_is_precise():
    features = np.zeros((60, sum(TASKS.values())))
    features[:, columns("class")] = module.LOGIT_SCALE * np.outer(np.linspace(8, 3, 60), [1, 0, 0.2, 0])
    fitted = first_classifier(features, examples({"class": int(i >= 30)} for i in range(60)))
    assert fitted.class_probabilities(features).argmax(1).tolist() == [0] * 60
    assert fitted.classes(features).tolist() == [0] * 38 + [2] * 22


def test_a_task_without_labels_keeps_its_starting_weights():
    start = Classifier(np.ones((3, 4)), np.arange(9.0).reshape(3, 3), 0.7)
    fitted = adapt_classifier(start, np.eye(2), examples([{"class": 2}, {"class": 3}]))
    assert (fitted.polarity_weights == start.polarity_weights).all()
    assert fitted.negative_from == 0.7
    assert fitted.classes(np.eye(2)).tolist() == [2, 3]


def test_the_threshold_is_the_lowest_with_the_needed_precision():
    probabilities = np.linspace(0.99, 0.5, 50)
    assert precise_threshold(probabilities, np.arange(50) < 30) == probabilities[37]
    assert precise_threshold(probabilities[:5], np.ones(5, bool)) is None


def test_a_doubtful_negative_gives_way_to_the_next_class():
    assert CAUTIOUS.call(np.array([[0.7, 0.1, 0.2, 0], [0.8, 0.2, 0, 0]])).tolist() == [2, 0]
