"""Plain text, as typed or as saved from a PDF, to lines."""

import re
from collections import Counter

from etl.errors import InputError
from etl.fulltext.document import Document
from etl.fulltext.lines import Line
from etl.fulltext.printed import MOST_CHARACTERS, read_lines, tidy

_SIZE, _WIDTH, _HEIGHT = 10.0, 5.0, 12.0
_MARKDOWN_HEADING = re.compile(r"#{1,6} +")


def read_plain_text(text: str) -> Document:
    """Each character is a cell of a grid, so that indents and blank lines mean what they do in print."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"it has more than {MOST_CHARACTERS:,} characters, which is the limit")
    lines = []
    for row, raw in enumerate(re.sub("[\ufffe\x02]", "-\n", text).splitlines()):
        words = tidy(raw)
        if is_heading := _MARKDOWN_HEADING.match(words):
            words = words[is_heading.end() :]
        left = _WIDTH * len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))
        if any(map(str.isalnum, words)):
            lines.append(
                Line(words, 0, left, left + _WIDTH * len(words), _HEIGHT * row, _SIZE, bool(is_heading))
            )
    return read_lines(_without_running_heads(lines), "\n".join(line.text for line in lines[:60]))


def _without_running_heads(lines: list[Line]) -> list[Line]:
    """A running head recurs, digits aside, and never within a few lines of itself."""
    keys = [re.sub(r"[\W\d]+", "", line.text) for line in lines]
    counts = Counter(keys)
    last_seen: dict[str, int] = {}
    for number, key in enumerate(keys):
        if number - last_seen.get(key, -99) < 20:
            counts[key] = 0
        last_seen[key] = number
    kept, lift = [], 0.0
    for number, (line, key) in enumerate(zip(lines, keys, strict=True)):
        if number > 10 and len(key) > 12 and counts[key] > 3 and not line.ends_sentence:
            lift += _HEIGHT
        else:
            line.baseline -= lift
            kept.append(line)
    return kept
