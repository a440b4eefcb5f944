"""Finds the reference list among printed lines, and cuts it into entries.

A list is cut at its labels if it has any, else at its indents, else at its blank lines, else by its wording.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from etl.fulltext.lines import Line, usual_size, usual_spacing
from etl.fulltext.markers import SUPERSCRIPTS

_HEADING = re.compile(
    r"(?:[ivx]{1,4}|[a-h])?(?:references?(?:cited|list|and[a-z]{4,14})?|(?:notesand|listof|cited)references"
    r"|(?:selected)?bibliograph(?:y|ie)|(?:literature|works)cited|citedliterature|literature?"
    r"|literaturverzeichnis|r[eé]f[eé]rences|refer[eê]ncias|bibliograf[ií]a|参考文献)"
)
_AFTERWORD = re.compile(
    r"(?:[A-Z\d]\.? )?(?i:appendi(?:x|ces)\b|supplement(?:ary|al) (?:mat|inf|data|fig|tab)"
    r"|acknowledge?ments?\b"
    r"|(?:about the )?authors?(?:['’]s?)? (?:contrib|biogr|address|information)|biograph(?:y|ies)$"
    r"|figure (?:legends|captions)|(?:tables|figures)$|open peer review|how to cite|cite this article"
    r"|publisher['’]s note|conflicts? of interests?\b|competing interests\b)"
)
_ASIDE = re.compile(r"©|Copyright\b|(?:Received|Submitted)\b.{0,20}\d|(?i:fig\.|figure|table) ?\d+[.:]")
_NUMBERED = {
    "brackets": re.compile(r"\[ ?(\d{1,4}) ?\]\.?"),
    "parentheses": re.compile(r"\(?(\d{1,4})\)\.?(?= |$)"),
    "stop": re.compile(r"(\d{1,4}) ?\.(?!\d)"),
    "bare": re.compile(r"(\d{1,4})(?= ?[^\W\d]| [“\"‘]|$)"),
}
_ALPHABETIC = re.compile(r"\[([^\W\d][^\[\]]{1,50})\]")
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]\d\d|20\d\d)(?!\d)|in press|forthcoming|n\.d\.")
_SURNAME = r"(?:[a-z]{2,3} ){0,2}[^\W\da-z][\w'’‐-]+(?: [^\W\da-z][\w'’‐-]+){0,2}"
_OPENS_WITH_NAME = re.compile(
    rf"{_SURNAME}(?:, ?[A-Z](?:\.|[A-Z]{{0,2}}[,. ])| [A-Z]{{1,3}}(?:[,.]| \(?\d| and| &| et)"
    r"|, [A-Z]\w+[,. ])"
    rf"|(?:[A-Z]\.[ -]?){{1,3}}{_SURNAME}(?:[,.]| and)"
    rf"|[A-Z]\w+ (?:[A-Z]\.? )?{_SURNAME}(?:,| and|\. \d{{4}})"
    r"|[A-Z][^\d.]{1,60}\.? \((?:19|20)\d\d[a-z]?\)|[-–—_]{2}"
)
_PLAIN = str.maketrans(SUPERSCRIPTS, "0123456789-")
_LONGEST_ENTRY = 40
"""Lines."""


@dataclass
class Entry:
    lines: list[Line]
    label: str | None = None
    label_length: int = 0

    @property
    def has_year(self) -> bool:
        return any(_YEAR.search(line.text) for line in self.lines)


def find_bibliography(lines: Sequence[Line]) -> list[Entry]:
    """A table or a list of contents may also say `References`, so the heading with most under it wins."""
    headings = [n for n, line in enumerate(lines) if _is_heading(line)]
    unheaded = [n for n, line in enumerate(lines) if re.match(r"(?:\[1\]|1\.|¹) ?[^\W\d]", line.text)]
    lists = [_entries([line for line in lines[n + 1 :] if not _is_heading(line)]) for n in headings[-12:]]
    if max(map(_dated, lists), default=0) < 3:
        numbered = (_numbered(lines[n:]) for n in unheaded[-12:])
        lists += [entries for entries in numbered if _dated(entries) > max(2, len(entries) / 2)]
    return max(reversed(lists), key=_dated, default=[])


def _is_heading(line: Line) -> bool:
    if len(line.text) > 50 or line.text.islower():
        return False
    return _HEADING.fullmatch(re.sub(r"[\W\d_]", "", line.text.lower())) is not None


def _dated(entries: Sequence[Entry]) -> float:
    """How much these entries look like references."""
    return sum(1 if entry.has_year else -0.25 for entry in entries)


def _entries(lines: Sequence[Line]) -> list[Entry]:
    if not lines:
        return []
    numbered, listed = _numbered(lines), _until_end(lines)
    if len(numbered) > 2 or (numbered and numbered[0].lines[0] is lines[0]):
        return numbered
    if listed and _ALPHABETIC.match(listed[0].text):
        entries = _cut(listed, [bool(_ALPHABETIC.match(line.text)) for line in listed])
        for entry in entries:
            if label := _ALPHABETIC.match(entry.lines[0].text):
                entry.label, entry.label_length = label[1], label.end()
        return entries
    entries = _cut(listed, _starts(listed)) if listed else []
    while entries and not entries[-1].has_year:
        entries.pop()
    return entries


def _numbered(lines: Sequence[Line]) -> list[Entry]:
    starts = max((_counting_up(lines, label) for label in _NUMBERED.values()), key=len)
    entries = []
    size = usual_size(lines[place] for place, _ in starts)
    ends = [place for place, _ in starts[1:]] + [len(lines)]
    for (start, label), end in zip(starts, ends, strict=False):
        own = lines[start : min(end, start + _LONGEST_ENTRY)]
        kept = _one_entry(own, size, is_last=end == len(lines) or end - start > 12)
        entries.append(Entry(kept, str(int(label[1])), label.end()))
    return entries


def _counting_up(lines: Sequence[Line], label: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
    """The longest chain of labels that counts up from near the first line. It may skip a few."""
    chains: dict[int, tuple[float, int, re.Match[str], int]] = {}
    links: dict[int, tuple[re.Match[str], int]] = {}
    for place, line in enumerate(lines):
        if not (match := label.match(line.text[:12].translate(_PLAIN))):
            continue
        number = int(match[1])
        options = [(1.0, -1)] if number <= 2 and place < 12 else []
        for step in (1, 2, 3):
            if earlier := chains.get(number - step):
                distance = place - earlier[1]
                if distance <= 3 * _LONGEST_ENTRY or (step == 1 and number > 10 and _YEAR.search(line.text)):
                    options.append((earlier[0] + 1, earlier[1]))
        if options:
            length, previous = max(options)
            # A page number that ends an entry can look like a label, but no words follow it.
            length -= 0.5 * (match.end() == len(line.text))
            if length > chains.get(number, (0,))[0]:
                chains[number], links[place] = (length, place, match, previous), (match, previous)
    found = []
    place = max(chains.values(), key=lambda chain: chain[0])[1] if chains else -1
    while place >= 0:
        found.append((place, links[place][0]))
        place = links[place][1]
    return found[::-1]


def _one_entry(lines: Sequence[Line], size: float, *, is_last: bool) -> list[Line]:
    """The lines that belong to a labelled entry, among those before the next label."""
    kept = [lines[0]]
    for line in lines[1:]:
        step = line.baseline - kept[-1].baseline
        is_apart = not line.is_below(kept[-1]) or step > 1.8 * size
        if _AFTERWORD.match(line.text) or _ASIDE.match(line.text):
            break
        if is_last and is_apart and kept[-1].ends_sentence and Entry(kept).has_year:
            break
        if abs(line.size - size) < 0.12 * size or not is_apart or len(kept[0].text) < 7:
            kept.append(line)
    return kept


def _until_end(lines: Sequence[Line]) -> list[Line]:
    """The lines in the list's size, up to the next heading. The list may go on in that page's next column."""
    size = usual_size(lines[:8])
    listed: list[Line] = []
    stop: Line | None = None
    for number, line in enumerate(lines):
        above = lines[max(number - 1, 0)]
        is_list_size = abs(line.size - size) < 0.12 * size
        if stop and line.page != stop.page:
            break
        if stop and is_list_size and not above.has_size(size) and _holds_names(lines[number : number + 12]):
            stop = None
        elif not stop and _ends_list(line, above, lines[0], size):
            # A table or a figure may float into the list, which then goes on.
            is_float = not listed or _holds_names(lines[number : number + 12])
            stop = None if is_float and not _AFTERWORD.match(line.text) else line
        if not stop and is_list_size and not line.text.isdigit() and not _ASIDE.match(line.text):
            listed.append(line)
    return listed


def _ends_list(line: Line, above: Line, first: Line, size: float) -> bool:
    # Some lists have their titles in bold.
    is_apart = not line.is_below(above) or line.baseline - above.baseline > 1.7 * size
    is_heading = line.size > 1.08 * size or (line.is_bold and is_apart and not first.is_bold)
    is_appendix = re.fullmatch(r"[A-Z]\.? [A-Z][A-Z -]{8,60}", line.text) or _AFTERWORD.match(line.text)
    return bool(is_appendix) or (is_heading and len(line.text) > 3)


def _holds_names(lines: Sequence[Line]) -> bool:
    return sum(bool(_OPENS_WITH_NAME.match(line.text[:150])) for line in lines) > 2


def _starts(lines: Sequence[Line]) -> list[bool]:
    """For each line of a list with no labels, whether it begins an entry."""
    spacing = usual_spacing(lines)
    spaced = [True] + [
        below.is_below(above) and below.baseline - above.baseline > 1.18 * spacing
        for above, below in pairwise(lines)
    ]
    worded = _starts_by_wording(lines)
    breaks = [0, *(n for n in range(1, len(lines)) if not lines[n].is_below(lines[n - 1])), len(lines)]
    indents = [flag for start, end in pairwise(breaks) for flag in _indents(lines[start:end])]
    if sum(flag is not None for flag in indents) > len(lines) / 2 and indents.count(True) > len(lines) / 8:
        named = [flag for flag, opens in zip(indents, worded, strict=True) if opens]
        first_is_indented = named.count(True) > named.count(False)
        return [
            opens if flag is None else flag == first_is_indented
            for flag, opens in zip(indents, worded, strict=True)
        ]
    if sum(spaced) > 0.6 * sum(worded) and sum(spaced) > 1:
        tops = set(breaks)
        return [spaced[n] or (n in tops and worded[n]) for n in range(len(lines))]
    return worded


def _indents(column: Sequence[Line]) -> list[bool | None]:
    """Whether each line is indented, or None where the column has one margin only."""
    margin = min(line.left for line in column)
    flags = [line.left - margin > 0.35 * line.size for line in column]
    return list(flags) if any(flags) else [None] * len(flags)


def _starts_by_wording(lines: Sequence[Line]) -> list[bool]:
    """An entry opens with a name, after an entry that has its year and does not stop in mid-phrase."""
    widths = sorted(len(line.text) for line in lines)
    full = widths[len(widths) * 3 // 4]
    is_unwrapped = widths[-1] > 150 and sum(bool(_YEAR.search(line.text)) for line in lines) > 0.8 * len(
        lines
    )
    starts, has_year = [True], bool(_YEAR.search(lines[0].text))
    for above, line in pairwise(lines):
        is_open = re.search(r"(?:[,&:-]|\b(?:and|[Ii]n|of|by|the|[A-Z]\.))$", above.text[-6:]) is not None
        is_closed = not is_open and (
            above.text[-1] in ".)]" or above.text[-1].isdigit() or len(above.text) < 0.8 * full
        )
        is_named = _OPENS_WITH_NAME.match(line.text[:150]) and not line.text.startswith(("In ", "In:"))
        starts.append(is_unwrapped or bool(has_year and is_closed and is_named))
        has_year = (has_year and not starts[-1]) or bool(_YEAR.search(line.text))
    # What looked like a start and has no year of its own is the end of the entry above, such as `Boston, MA.`
    place = 0
    for entry in _cut(lines, starts):
        starts[place] = entry.has_year or place == 0 or is_unwrapped
        place += len(entry.lines)
    return starts


def _cut(lines: Sequence[Line], starts: Sequence[bool]) -> list[Entry]:
    edges = [0, *(n for n in range(1, len(lines)) if starts[n]), len(lines)]
    return [Entry(list(lines[start:end])) for start, end in pairwise(edges)]
