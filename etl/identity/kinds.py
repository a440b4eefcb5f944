"""The kind of organization that a name shows."""

import re

from fieldrank.etl.identity.words import knowledge, words_in

_SIGNS = [
    (kind, re.compile(rf"\b(?:{'|'.join(line.split(' | '))})\b")) for kind, line in knowledge("kinds.txt")
]


def kind_of(name: str) -> str:
    """The first kind in `knowledge/kinds.txt` of which the name shows a sign."""
    words, kinds = words_in(name)
    text = " ".join(
        "clinical" if pair == ("clinic", "S") else pair[0] for pair in zip(words, kinds, strict=True)
    )
    text += " incorporated" * ("C" in kinds[1:])
    return next((kind for kind, sign in _SIGNS if sign.search(text)), "other")
