"""What the encoder reads at once: a citing sentence between two other sentences of its paragraph."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from fieldrank.models.corpus import Floats
from fieldrank.models.phocus.marking import (
    OTHER,
    TARGET,
    Word,
    around_target,
    citing_words,
    joined,
    neighbour_words,
)
from fieldrank.models.phocus.mentions import Mention

PARTS = 4
"""The sentence before, the citing one, the one after, and the target's own token."""

_START, _END, _MASK = 0, 2, 50264
"""RoBERTa's `<s>`, `</s>` and `<mask>`."""
_BEFORE_WORDS, _CITING_WORDS, _AFTER_WORDS = 22, 45, 30
_PIECE_TOKENS = 80
"""Bounds each neighbour, and each side of the target, whatever their words are like."""


class Passage(NamedTuple):
    before: str
    citing: str
    after: str


class Tokens(NamedTuple):
    ids: list[int]
    pooling: Floats
    """`PARTS` × tokens. Times the tokens' states, it gives each part's mean, or zeros for an absent part."""


def is_read(mention: Mention, sentence: int) -> bool:
    """Whether a neighbour is worth the encoder's time: it names the work, or follows and cites no other.

    Leaving out the rest saves a third of the tokens.
    """
    if not 0 <= sentence < len(mention.paragraph):
        return False
    words = {word.text for word in neighbour_words(mention, sentence)}
    return TARGET in words or (sentence == mention.sentence + 1 and OTHER not in words)


def passage(
    mention: Mention, distance: int = 1, citing: list[Word] | None = None, *, whole: bool = False
) -> Passage:
    """The sentences at `distance` on both sides, where they are read or the passage is to be `whole`.

    `citing` stands for the words of the citing sentence.
    """

    def neighbour(sentence: int) -> list[Word]:
        is_kept = 0 <= sentence < len(mention.paragraph) if whole else is_read(mention, sentence)
        return neighbour_words(mention, sentence) if is_kept else []

    return Passage(
        _printed(neighbour(mention.sentence - distance)[:_BEFORE_WORDS]),
        _printed(around_target(citing or citing_words(mention), _CITING_WORDS)),
        _printed(neighbour(mention.sentence + distance)[:_AFTER_WORDS]),
    )


def tokenized(tokenizer: Tokenizer, passages: Sequence[Passage]) -> list[Tokens]:
    """The target becomes the mask token, which no text can produce."""

    def ids(text: str) -> list[int]:
        pieces = [tokenizer.encode(piece, add_special_tokens=False).ids for piece in text.split(f" {TARGET}")]
        return [token for piece in pieces for token in (_MASK, *piece)][1:]

    found = []
    for each in passages:
        before, after, citing = (
            ids(each.before)[:_PIECE_TOKENS],
            ids(each.after)[:_PIECE_TOKENS],
            ids(each.citing),
        )
        target = citing.index(_MASK)
        citing = citing[max(target - _PIECE_TOKENS, 0) : target + _PIECE_TOKENS]
        parts = np.repeat([-1, 0, 1, 2, -1], [1, len(before), len(citing), len(after), 1])
        pooling = (parts == np.arange(PARTS)[:, None]).astype(np.float32)
        pooling[-1, 1 + len(before) + citing.index(_MASK)] = 1
        pooling /= np.maximum(pooling.sum(axis=1, keepdims=True), 1)
        found.append(Tokens([_START, *before, *citing, *after, _END], pooling))
    return found


def _printed(words: list[Word]) -> str:
    return f" {joined(words).replace(' ,', ',')}." if words else ""
