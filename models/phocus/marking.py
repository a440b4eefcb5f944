"""A sentence as words in which the target's marker and other citations are single, fixed tokens.

Every citation style then looks the same to the models, and no model can learn an author's name.
"""

import re
from typing import NamedTuple

from fieldrank.models.phocus.mentions import Mention

TARGET = "[MASK]"
OTHER = "@"

_NAME = r"[A-ZÀ-Þ][a-zß-ž'’][\w'’-]{0,30}"
_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_AUTHORS = rf"\b{_NAME}(?:(?:, {_NAME}){{0,4}},? (?:and|&) {_NAME}| et\.? al ?\.?)?(?:['’]s)?"
_NOT_A_NAME = r"(?!(?:In|Since|From|By|Until|Between|Before|After|During|The|Of)\b)"
_CITATION = re.compile(
    rf"{_NOT_A_NAME}{_AUTHORS} ?,? ?[(\[]? ?{_YEAR}(?: ?[,;] ?{_YEAR}){{0,5}}"
    r"|\[ ?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,30} ?\]"
)
_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*|[,;:]")
_NUMBERS = re.compile(r"(?<!\d)(\d{1,3})(?: ?[–-] ?(\d{1,3}))?(?!\d)")
_NAMED = re.compile(r"[a-z.] ?[(\[](?:19|20)\d\d|et al\.?,? ?[(\[]?\d{1,3}\b")
_BETWEEN_CITATIONS = re.compile(r"[\W\d]*(?:and\W*)?")


class Word(NamedTuple):
    text: str
    start: int
    end: int


def citing_words(mention: Mention) -> list[Word]:
    """The citing sentence. If the target's place is unknown, it is the only citation, or else the end."""
    text = mention.text
    found = [match.span() for match in _CITATION.finditer(text)]
    target = mention.span
    if target is None:
        unclaimed = [span for span in found if not any(_overlap(span, o) for o in mention.other_spans)]
        target = unclaimed[0] if len(unclaimed) == 1 else (len(text), len(text))
    return _words(text, [target], [*found, *mention.other_spans])


def neighbour_words(mention: Mention, sentence: int) -> list[Word]:
    """Another sentence of the paragraph. The target is marked wherever its author or number recurs."""
    text = mention.paragraph[sentence]
    marker = mention.text[slice(*mention.span)] if mention.span else ""
    targets = []
    if name := re.search(_NAME, marker):
        targets = [match.span() for match in re.finditer(rf"\b{re.escape(name[0])}(?:['’]?s)?\b", text)]
    elif number := re.fullmatch(r"\W*(\d+)\W*", marker):
        targets = [match.span() for match in re.finditer(rf"\[{number[1]}\]", text)]
    return _words(text, targets, [match.span() for match in _CITATION.finditer(text)])


def works_cited(mention: Mention) -> int:
    """How many works the citing sentence cites, with the target. `[3-5]` is three."""
    if mention.span:
        markers = [mention.text[start:end] for start, end in {mention.span, *mention.other_spans}]
    else:
        markers = _CITATION.findall(mention.text)
    return max(sum(map(_works_in, markers)), 1)


def is_named(mention: Mention) -> bool:
    """Whether the sentence speaks of the authors, as in "Roy (2019) found" or "Roy et al. [3] found"."""
    if mention.span is None:
        return bool(_NAMED.search(mention.text)) and works_cited(mention) == 1
    start, end = mention.span
    return any(each.end() > start for each in _NAMED.finditer(mention.text, max(start - 10, 0), end))


def joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def around_target(words: list[Word], limit: int) -> list[Word]:
    """At most `limit` words, with the target among them."""
    place = next((i for i, word in enumerate(words) if word.text == TARGET), 0)
    first = max(0, min(place - limit // 2, len(words) - limit))
    return words[first : first + limit]


def _works_in(marker: str) -> int:
    numbers = [] if re.search(r"[^\W\d]", marker) else _NUMBERS.findall(marker)
    return sum(max(int(last or first) - int(first), 0) + 1 for first, last in numbers) or 1


def _overlap(first: tuple[int, int], second: tuple[int, int]) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _words(text: str, targets: list[tuple[int, int]], others: list[tuple[int, int]]) -> list[Word]:
    """A run of citations becomes OTHER, TARGET, or both where the target is one of several."""
    markers = sorted(
        [*(Word(TARGET, *span) for span in targets), *(Word(OTHER, *span) for span in others)],
        key=lambda marker: marker.start,
    )
    runs: list[list[Word]] = []
    reached = 0
    for marker in markers:
        if runs and (marker.start <= reached or _BETWEEN_CITATIONS.fullmatch(text, reached, marker.start)):
            runs[-1].append(marker)
        else:
            runs.append([marker])
        reached = max(reached, marker.end)

    words: list[Word] = []
    reached = 0
    for run in runs:
        start, end = run[0].start, max(marker.end for marker in run)
        words += _plain_words(text, reached, start)
        own = [marker[1:] for marker in run if marker.text == TARGET]
        if own:
            words.append(Word(TARGET, start, end))
        if any(m.text == OTHER and not any(_overlap(m[1:], span) for span in own) for m in run) or (
            own and re.search(r"\d ?[,;–-] ?\d{1,3}\b", text[start:end])
        ):
            words.append(Word(OTHER, start, end))
        reached = end
    return words + _plain_words(text, reached, len(text))


def _plain_words(text: str, start: int, end: int) -> list[Word]:
    return [Word(match[0].lower(), *match.span()) for match in _WORD.finditer(text, start, end)]
