"""Plain text, as typed or as saved from a PDF, to lines."""

import re
from collections import Counter

from fieldrank.etl.fulltext.characters import normalize_printed, require_few_characters
from fieldrank.etl.fulltext.document import Document
from fieldrank.etl.fulltext.line_numbers import without_line_numbers
from fieldrank.etl.fulltext.lines import Line
from fieldrank.etl.fulltext.printed import read_lines

_SIZE, _WIDTH, _HEIGHT = 10.0, 5.0, 12.0
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ")
_BULLET = re.compile(r"^[-*•] (?=[A-Z\[])")
# PDFium's marks for a hyphen at the end of a line.
_HYPHEN = re.compile("[\ufffe\x02]")
_RUN_IN_LIST = re.compile(r"\b(References|REFERENCES|Bibliography)[.:]?( \[1\] [A-Z].*)")
_LABEL = re.compile(r" (?=\[\d{1,4}\] [^\W\d])")


def read_plain_text(text: str) -> Document:
    """Each character is a cell of a grid, so that indents and blank lines mean what they do in print."""
    require_few_characters(len(text))
    rows = _with_entries_apart(_HYPHEN.sub("-\n", text)).splitlines()
    lines = without_line_numbers(
        [_line(raw, row) for row, raw in enumerate(rows) if any(map(str.isalnum, raw))]
    )
    return read_lines(_without_running_heads(lines), "\n".join(line.text for line in lines[:60]))


def _with_entries_apart(text: str) -> str:
    """Some programs save the heading and the whole numbered list as one line."""
    return _RUN_IN_LIST.sub(lambda match: f"\n{match[1]}{_LABEL.sub(chr(10), match[2])}", text)


def _line(raw: str, row: int) -> Line:
    raw = raw.expandtabs(4)
    text = normalize_printed(raw)
    is_heading = bool(_MARKDOWN_HEADING.match(text))
    text = _MARKDOWN_HEADING.sub("", _BULLET.sub("", text))
    left = _WIDTH * (len(raw) - len(raw.lstrip()))
    right = left + _WIDTH * len(text)
    second_word = len(raw) - len(raw.split(maxsplit=1)[-1])
    # A line number that grows by a digit is no indent.
    is_spaced = raw[second_word - 2 : second_word] == "  "
    inner = _WIDTH * second_word if is_spaced else left, left + _WIDTH * text.rfind(" ")
    return Line(text, 0, left, right, _HEIGHT * row, _SIZE, is_heading, inner=inner)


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
