"""The class and the sentiment of a mention, from the encoder's logits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax, softmax

from fieldrank.models.phocus.bands import EXTENDS, NEGATIVE, RELATED, USES
from fieldrank.models.phocus.encoder import columns
from fieldrank.models.phocus.examples import Example, distinct, folds, take

NEGATIVE_PRECISION = 0.77
"""What a threshold must reach on the rows that choose it. New rows do worse, and need 0.75."""
POSITIVE = 2
"""The polarity label of praise."""

LOGIT_SCALE = 0.25
"""A mention's features are the encoder's logits times this, which gives them a spread of about 1."""

_EXTENDS_BIAS = -0.5
"""The encoder calls this class too often."""
_TEMPERATURE = 3.0
"""Divides the logits where a probability is needed, since the encoder is too sure of itself."""
_FAULTS, _PRAISES = 0, 2
"""Among the stances."""
_PRAISE_AS_FAULT = 0.2

_PENALTY = 4.0
# Rare classes are weighted up, by less than would make them as likely as the common one.
_BALANCE = 0.65
_FEWEST_CALLS = 12
_NEVER_BELOW = 0.5


@dataclass(frozen=True)
class Classifier:
    class_weights: np.ndarray
    """A column for each class. The last row is the bias."""
    polarity_weights: np.ndarray
    negative_from: float
    """The probability that class 0 needs before it is called."""

    def class_probabilities(self, features: np.ndarray) -> np.ndarray:
        return softmax(_with_bias(features) @ self.class_weights, 1)

    def uses(self, features: np.ndarray) -> np.ndarray:
        return softmax(_with_bias(features) @ self.class_weights / _TEMPERATURE, 1)[:, USES:].sum(1)

    def polarity_probabilities(self, features: np.ndarray) -> np.ndarray:
        return softmax(_with_bias(features) @ self.polarity_weights, 1)

    def sentiments(self, features: np.ndarray) -> np.ndarray:
        """A mention that is called negative has negative sentiment: table 2 defines the class so."""
        likeliest = self.polarity_probabilities(features).argmax(1) - 1
        return np.where(self.classes(features) == NEGATIVE, -1, likeliest)

    def classes(self, features: np.ndarray) -> np.ndarray:
        return self.call(self.class_probabilities(features))

    def call(self, probabilities: np.ndarray) -> np.ndarray:
        """Calling a friendly citation negative harms its author, so a doubtful class 0 gives way."""
        friendly = probabilities[:, RELATED:].argmax(1) + RELATED
        return np.where(probabilities[:, NEGATIVE] >= self.negative_from, NEGATIVE, friendly)


def faults(features: np.ndarray) -> np.ndarray:
    """How sure the encoder is of a fault, from 0 to 1, on a scale that follows UMich's shares of criticism.

    UMich's criticism includes appraisals that end in praise, so clear praise counts for a fifth.
    """
    stances = softmax(features[:, columns("stance")] / LOGIT_SCALE / 2, 1)
    return np.cbrt(stances[:, _FAULTS] ** 2 + _PRAISE_AS_FAULT**3 * stances[:, _PRAISES])


def taught_class(example: Example) -> int:
    """Praise is never taught as class 0, though UMich files it under "criticizing". -1 is no label."""
    label = example.labels.get("class", -1)
    return RELATED if label == NEGATIVE and example.labels.get("polarity") == POSITIVE else label


def first_classifier(features: np.ndarray, examples: Sequence[Example]) -> Classifier:
    """The encoder's own answers. The examples, which it has not seen, set the threshold of class 0.

    A regression on so few and so noisy labels measures no better than those answers.
    """
    once = distinct(examples)
    unchanged = np.eye(features.shape[1] + 1, features.shape[1]) / LOGIT_SCALE
    unchanged[-1, columns("class").start + EXTENDS] = _EXTENDS_BIAS
    start = Classifier(unchanged[:, columns("class")], unchanged[:, columns("polarity")], NEGATIVE_PRECISION)
    negative = np.array([example.labels["class"] == NEGATIVE for example in take(examples, once)])
    threshold = precise_threshold(start.class_probabilities(features[once])[:, NEGATIVE], negative)
    return replace(start, negative_from=threshold or NEGATIVE_PRECISION)


def adapt_classifier(start: Classifier, features: np.ndarray, examples: Sequence[Example]) -> Classifier:
    """The weights are drawn toward those of `start` in place of zero, so a few labels go a long way.

    The threshold of class 0 comes from cross-validation within these examples, where they are enough.
    """
    labels, polarities = (
        np.array([e.labels.get(task, -1) for e in examples]) for task in ("class", "polarity")
    )
    taught = np.array([taught_class(example) for example in examples])
    inner = folds([example.group for example in examples])
    held_out = np.zeros(len(examples))
    for fold in np.unique(inner):
        weights = _fit_softmax(features[inner != fold], taught[inner != fold], start.class_weights)
        held_out[inner == fold] = softmax(_with_bias(features[inner == fold]) @ weights, 1)[:, NEGATIVE]
    threshold = precise_threshold(held_out[labels >= 0], labels[labels >= 0] == NEGATIVE)
    return Classifier(
        _fit_softmax(features, taught, start.class_weights),
        _fit_softmax(features, polarities, start.polarity_weights),
        start.negative_from if threshold is None else threshold,
    )


def precise_threshold(probabilities: np.ndarray, negative: np.ndarray) -> float | None:
    """The lowest threshold with the precision that class 0 needs or, failing that, the most precise one.

    None if too few examples are likely enough to tell.
    """
    order = np.argsort(-probabilities, kind="stable")[: int((probabilities >= _NEVER_BELOW).sum())]
    precision = (np.cumsum(negative[order]) / np.arange(1, len(order) + 1))[_FEWEST_CALLS - 1 :]
    if not len(precision):
        return None
    last = np.flatnonzero(precision >= min(NEGATIVE_PRECISION, precision.max()))[-1]
    return float(probabilities[order[last + _FEWEST_CALLS - 1]])


def _with_bias(features: np.ndarray) -> np.ndarray:
    return np.column_stack([features, np.full(len(features), 3.0)])


def _fit_softmax(features: np.ndarray, labels: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Minimizes weighted cross-entropy + _PENALTY / 2 * |weights - start|². Rows labelled -1 do not count."""
    from scipy.optimize import minimize

    rows, labels = _with_bias(features[labels >= 0]), labels[labels >= 0]
    if not len(labels):
        return start
    row_weights = np.bincount(labels)[labels] ** -_BALANCE
    truth = np.eye(start.shape[1])[labels] * (row_weights / row_weights.mean())[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(start.shape)
        logs = log_softmax(rows @ (start + change), 1)
        gradient = rows.T @ (np.exp(logs) * truth.sum(1, keepdims=True) - truth) + _PENALTY * change
        return _PENALTY / 2 * flat @ flat - (truth * logs).sum(), gradient.ravel()

    return start + minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B").x.reshape(start.shape)
