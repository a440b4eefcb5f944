"""Finds the citation markers in running text, and the references that they name.

A paper cites in one style. Each style is tried on the whole text, and the one that reaches most of the
reference list is kept, so that `(3)` is a citation in one paper and an equation in another.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.author_year import AuthorYearIndex
from fieldrank.etl.fulltext.document import Marker, Reference
from fieldrank.etl.fulltext.superscripts import LOWER

LONGEST_RANGE = 50
MOST_MARKERS = 100_000
Finder = Callable[[str], Iterator[Marker]]
Labels = Mapping[str, Sequence[int]]

_DASH = r"[-‐‑‒–—−]{1,2}"
_ITEM = rf"\d{{1,4}}(?: ?{_DASH} ?\d{{1,4}})?"
_LIST = rf"{_ITEM}(?:(?: ?[,;] ?| ?,? (?:and|&) | ){_ITEM}){{0,60}}"
_ITEMS = re.compile(rf"(\d+)(?:[\])]? ?{_DASH} ?[\[(]?(\d+))?")
_WHOLE_LIST = re.compile(rf"[\[(]? ?{_LIST} ?[\])]?")
_LEAD_IN = r"(?:(?i:e\.g\.|i\.e\.|cf\.|see|also|refs?\.?|reviewed in|for example),? ?){0,3}"
_LOCATOR = r"(?:[,:;] ?(?:[^\W\d]|§)[^\[\]]{0,40})?"

# In each style, group 1 holds the numbers.
_BRACKETS = re.compile(rf"\[ ?{_LEAD_IN}(\d{{1,4}}\] ?{_DASH} ?\[\d{{1,4}}|{_LIST}){_LOCATOR},? ?\]")
_PARENTHESES = re.compile(rf"\( ?{_LEAD_IN}(\d{{1,3}}\) ?{_DASH} ?\(\d{{1,3}}|{_LIST}) ?\)")
# One that stands before a word is an isotope's or an affiliation's.
_RAISED = re.compile(
    r"(?!(?<= )[⁰¹²³⁴-⁹⁻,]{1,12}\w(?<![⁰¹²³⁴-⁹]))(?<![⁰¹²³⁴-⁹])"
    r"([⁰¹²³⁴-⁹]{1,3}(?:(?:, ?|⁻)[⁰¹²³⁴-⁹]{1,3}){0,60})"
)
# A superscript that was saved as plain text: `as shown.12,13 The`.
_FLATTENED = re.compile(
    rf"(?:(?<=[a-z]{{3}})|(?<=[a-z)%][.,;:”)]))(\d{{1,3}}(?:(?:,|{_DASH})\d{{1,3}}){{0,60}})"
    r"(?=[.,;:]?(?: |$))"
)
_SPELLED = re.compile(rf"\b[Rr]ef(?:erence)?s?\.? ({_LIST})\b")
_ALPHABETIC = re.compile(r"\[([^\[\]]{2,400})\]")
_LETTERED = re.compile(
    rf"[\[(]((?:\d{{1,4}}[a-z]?)(?:(?:, ?|{_DASH})(?:\d{{1,4}}[a-z]?|[a-z])){{0,60}})[\])]"
)
_LETTERED_ITEM = re.compile(rf"(\d*)([a-z]?)(?:{_DASH}(\d*)([a-z]?))?")
_BETWEEN_LABELS = re.compile(r";|,(?! \d{4})|\b(?:see|also|cf\.|e\.g\.) ")

_NOT_CITING = {
    _BRACKETS: re.compile(r"(?:[∈=×] ?|(?<![^ (/])[a-z]|\b(?:interval|range) )$"),
    _PARENTHESES: re.compile(
        r"(?:\b(?i:eqs?|eqn|equations?|formula|steps?|fig|figure|table)\.? ?|\d|[=:] )$"
    ),
    _RAISED: re.compile(r"(?:(?<![^\W\d])(?:[^\W\d]|[cmkµμn]m|cos|sin)|\b10|[⁻^]|^)$"),
    _FLATTENED: re.compile(r"\b(?i:figs?|eqs?|no|vol|pp?|table|figure)\.?$"),
    _SPELLED: re.compile(r"(?!)"),
}


def find_markers(texts: Sequence[str], references: Sequence[Reference]) -> list[list[Marker]]:
    """The markers of each text."""
    labels = labels_of(references)
    by_name = _apply([AuthorYearIndex(references).markers], texts)
    if labels and not any(map(str.isdigit, labels)):
        return list(map(_combined, _apply([partial(_alphabetic, labels)], texts), by_name))
    numbers = labels or {str(number + 1): [number] for number in range(len(references))}
    # Bare numbers could mean anything where the list has none, so only brackets count there.
    styles = [_BRACKETS, _PARENTHESES, _RAISED, _FLATTENED] if labels else [_BRACKETS]
    beside: list[Finder] = [partial(_numeric, _SPELLED, numbers)]
    if any(len(works) > 1 for works in labels.values()):
        beside.append(partial(_lettered, labels))
    found = [_apply([partial(_numeric, style, numbers), *beside], texts) for style in styles]
    # Equations, footnotes and affiliations are numbered too, but rarely in square brackets.
    if _references_named(found[0]) > max(len(references) / 2, _references_named(by_name)):
        return found[0]
    return max(by_name, *found, key=_references_named)


def require_few_markers(count: int) -> None:
    if count > MOST_MARKERS:
        raise InputError(f"it has more than {MOST_MARKERS:,} citation markers, which is the limit")


def labels_of(references: Sequence[Reference]) -> Labels:
    """The references that each label names. `1` names those of `1a` and `1b`."""
    labels: dict[str, list[int]] = {}
    for number, reference in enumerate(references):
        if label := _label_key(reference.label or ""):
            labels[label] = [number]
            if re.fullmatch(r"\d+[a-z]", label):
                labels.setdefault(label[:-1], []).append(number)
    return labels


def named_by_numbers(text: str, labels: Labels) -> list[int]:
    """The references of a marker such as `[3, 5-7]` or `1b`. None unless the list has all of them."""
    if _WHOLE_LIST.fullmatch(text):
        names = list(map(str, _numbers(text)))
    else:
        names = (
            _lettered_labels(found[1]) if (found := _LETTERED.fullmatch(f"[{text.strip('[]()')}]")) else []
        )
    return [number for name in names for number in labels[name]] if all(map(labels.get, names)) else []


def _lettered_labels(text: str) -> list[str]:
    """`1a-c,e, 4` holds 1a, 1b, 1c, 1e and 4."""
    names, number = [], ""
    for item in text.split(","):
        if not (found := _LETTERED_ITEM.fullmatch(item.strip())):
            return []
        number, first, last = found[1] or number, found[2], found[4] or found[2]
        if first:
            names += [number + chr(letter) for letter in range(ord(first), ord(last) + 1)]
        else:
            names += map(str, _numbers(item))
    return names


def _lettered(labels: Labels, text: str) -> Iterator[Marker]:
    for match in _LETTERED.finditer(text):
        if re.search("[a-z]", match[1]):
            yield from (Marker(*match.span(), number) for number in named_by_numbers(match[1], labels))


def _numbers(text: str) -> list[int]:
    numbers: list[int] = []
    for first, last in _ITEMS.findall(text.translate(LOWER)):
        # `112-15` is 112 to 115.
        start, end = int(first), int(first[: -len(last)] + last if last else first)
        if not 0 <= end - start <= LONGEST_RANGE:
            return []
        numbers += range(start, end + 1)
    return numbers


def _numeric(style: re.Pattern[str], labels: Labels, text: str) -> Iterator[Marker]:
    for match in style.finditer(text):
        numbers = _numbers(match[1])
        cited = [labels[str(number)] for number in numbers if str(number) in labels]
        is_list = len(cited) == len(numbers) or (style is _BRACKETS and 0 not in numbers and len(cited) > 1)
        if is_list and not _NOT_CITING[style].search(text[max(match.start() - 12, 0) : match.start()]):
            yield from (Marker(*match.span(), reference) for works in cited for reference in works)


def _alphabetic(labels: Labels, text: str) -> Iterator[Marker]:
    for match in _ALPHABETIC.finditer(text):
        items = [match[1]] if _label_key(match[1]) in labels else _BETWEEN_LABELS.split(match[1])
        yield from (
            Marker(*match.span(), each) for item in items for each in labels.get(_label_key(item), ())
        )


def _combined(by_label: list[Marker], by_name: list[Marker]) -> list[Marker]:
    """A paper with labels such as `[Roy, 2019]` also writes `Roy [2019]`. A label has the last word."""
    labelled = {place for start, end in {marker[:2] for marker in by_label} for place in range(start, end)}
    return by_label + [marker for marker in by_name if marker.end - 1 not in labelled]


def _label_key(label: str) -> str:
    return re.sub(r"\W", "", label.translate(LOWER)).lstrip("0")


def _apply(finders: Sequence[Finder], texts: Sequence[str]) -> list[list[Marker]]:
    found, count = [], 0
    for text in texts:
        found.append([marker for find in finders for marker in islice(find(text), MOST_MARKERS + 1)])
        require_few_markers(count := count + len(found[-1]))
    return found


def _references_named(markers: Sequence[Sequence[Marker]]) -> int:
    return len({marker.reference for found in markers for marker in found})
