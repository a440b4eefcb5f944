"""A mention's reading without the encoder: a regression on its words, which imitates the encoder."""

import re
from collections.abc import Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy.special import expit

from fieldrank.models.phocus.bands import RELATED, USES
from fieldrank.models.phocus.mentions import Mention, MentionReading

_BUCKETS = 1 << 15
_WORD = re.compile(rb"\b[a-z]{2,}|^[A-Z][a-z]+")
"""Names have capitals, and are left out."""
_USES_FROM = 0.38


def quick_readings(weights: np.ndarray, mentions: Sequence[Mention]) -> list[MentionReading]:
    """A mention is related or a use. It has no context, sentiment or fault, and its span is its sentence."""

    def reading(text: str) -> MentionReading:
        buckets = _buckets(text)
        use = float(expit(weights[buckets].sum() / max(len(buckets), 1) ** 0.5 + weights[-1]))
        return MentionReading("", "", text, 0, len(text.split()), USES if use >= _USES_FROM else RELATED, use)

    by_text = {text: reading(text) for text in {mention.text for mention in mentions}}
    return [by_text[mention.text] for mention in mentions]


def fit_words(mentions: Sequence[Mention], uses: Sequence[float]) -> np.ndarray:
    """A weight for each bucket of words and pairs of words, and last the bias."""
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression

    by_text = {mention.text: use for mention, use in zip(mentions, uses, strict=True)}
    buckets, shares = list(map(_buckets, by_text)), np.array(list(by_text.values()))
    sizes = np.array(list(map(len, buckets)))
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
    rows = sparse.csr_matrix(
        (values, np.concatenate(buckets), np.append(0, np.cumsum(sizes))), (len(sizes), _BUCKETS)
    )
    fitted = LogisticRegression(C=30, max_iter=300).fit(
        sparse.vstack([rows, rows]), np.repeat([1, 0], len(sizes)), np.append(shares, 1 - shares)
    )
    return np.append(fitted.coef_[0], fitted.intercept_).astype(np.float32)


def _buckets(text: str) -> list[int]:
    words = [word.lower() for word in _WORD.findall(text.encode(errors="replace"))]
    return sorted({crc32(each) % _BUCKETS for each in (*words, *map(b" ".join, pairwise(words)))})
