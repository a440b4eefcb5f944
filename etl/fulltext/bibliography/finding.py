"""Which of the places that may begin a reference list do."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fieldrank.etl.fulltext.bibliography.entries import (
    Entry,
    are_entries,
    closes_entry,
    has_year,
    opens_entry,
    opens_with_name,
)
from fieldrank.etl.fulltext.bibliography.extent import end_last_entry, follows_a_gap
from fieldrank.etl.fulltext.bibliography.numbered import numbered_entries
from fieldrank.etl.fulltext.bibliography.unnumbered import unnumbered_entries
from fieldrank.etl.fulltext.lines import Line

_HEADING = re.compile(
    r"(?:[ivx]{1,4}|[a-z])?(?:references?(?:cited|list|and[a-z]{4,14}|(?:for|to)chapter)?"
    r"|(?:notesand|listof|cited|chapter|appendix|methods|additional|supplementa(?:ry|l))references"
    r"|(?:selected)?bibliograph(?:y|ie|ic(?:al)?references)|(?:literature|works)cited|citedliterature|literature?"
    r"|literaturverzeichnis|r[eé]f[eé]rences|refer[eê]ncias|bibliograf[ií]a|参考文献)"
)
_FIRST_LABEL = re.compile(r"\[ ?1 ?\](?: ?[^\W\d]|$)|(?:1\.|\(?1\)|¹) ?[^\W\d]|1 ?[A-Z]")
_LATER_LABEL = re.compile(r"[\[(]?(?:[3-9]|\d{2,3})[\]).]? ?[^\W\d]")
_TABLE_ROW = re.compile(r"\d\.\d{1,3}\** \d{1,3}\.\d")
_MOST_PLACES = 12
_SHORTEST_ENTRY = 40
"""Characters, of most entries. A table's column of references has only names and years."""
_LONGEST_GAP = 10
"""Lines between the beginnings of two entries in a list with no heading."""


def find_bibliographies(lines: Sequence[Line]) -> list[list[Entry]]:
    """At least one list, which may be empty. Each chapter, and a supplement, may have its own."""
    starts = [n for n, line in enumerate(lines) if is_list_heading(line.text) and not _goes_on(lines, n)]
    if len(starts) > 1:
        starts = [start for start, entries in _under_headings(lines, starts) if _stands_alone(entries)]
    if len(starts) < 2:
        return [_only_list(lines)]
    return [entries for _, entries in _under_headings(lines, starts) if entries]


def _goes_on(lines: Sequence[Line], heading: int) -> bool:
    """Whether the heading is only repeated, as a running head or above further numbers."""
    following = "".join(line.text for line in lines[heading + 1 : heading + 2])
    if _FIRST_LABEL.match(following):
        return False
    before = lines[max(heading - 12, 0) : heading]
    return bool(_LATER_LABEL.match(following)) or (are_entries(before) and has_year(before[-3:]))


def _under_headings(lines: Sequence[Line], headings: Sequence[int]) -> Iterator[tuple[int, list[Entry]]]:
    for start, end in pairwise([*headings, len(lines)]):
        if entries := _entries([line for line in lines[start:end] if not is_list_heading(line.text)]):
            end_last_entry(entries)
        yield start, entries


def _stands_alone(entries: Sequence[Entry]) -> bool:
    whole = [entry for entry in entries if sum(len(line.text) for line in entry.lines) >= _SHORTEST_ENTRY]
    is_numbered = bool(entries) and entries[0].label == "1" and all(has_year(each.lines) for each in entries)
    return len(whole) > len(entries) / 2 and (is_numbered or _reads_like_list(entries))


def _only_list(lines: Sequence[Line]) -> list[Entry]:
    """A table or a list of contents may also say `References`, so the place with most under it wins."""
    headings = [n for n, line in enumerate(lines) if is_list_heading(line.text)][-_MOST_PLACES:]
    headed = [_entries([line for line in lines[n + 1 :] if not is_list_heading(line.text)]) for n in headings]
    entries = max(reversed(headed), key=_likeness_to_references, default=[])
    if _likeness_to_references(entries) < 10:
        unheaded = max(
            filter(_reads_like_list, _lists_without_heading(lines)), key=_likeness_to_references, default=[]
        )
        entries = (
            unheaded if _likeness_to_references(unheaded) > 2 * _likeness_to_references(entries) else entries
        )
    if entries:
        end_last_entry(entries)
    return entries


def is_list_heading(text: str) -> bool:
    if len(text) > 50 or text.islower():
        return False
    return _HEADING.fullmatch(re.sub(r"[\W\d_]", "", text.lower())) is not None


def _likeness_to_references(entries: Sequence[Entry]) -> float:
    """How much these entries look like references."""
    return sum(1 if has_year(entry.lines) else -0.25 for entry in entries)


def _entries(lines: Sequence[Line]) -> list[Entry]:
    numbered = numbered_entries(lines)
    if numbered and numbered[0].lines[0] is lines[0]:
        return numbered
    # The pages and volumes that begin some lines of an unnumbered list may count up by chance.
    unnumbered = unnumbered_entries(lines)
    return (
        numbered
        if len(numbered) > 2 and _likeness_to_references(numbered) > _likeness_to_references(unnumbered) / 3
        else unnumbered
    )


def _lists_without_heading(lines: Sequence[Line]) -> Iterator[list[Entry]]:
    firsts = [
        n for n, line in enumerate(lines) if _FIRST_LABEL.match(line.text) and has_year(lines[n : n + 8])
    ]
    for place in firsts[-_MOST_PLACES:]:
        yield numbered_entries(lines[place:])
    if len(run := _longest_run(lines)) > 4:
        yield unnumbered_entries(lines[run[0] :])


def _reads_like_list(entries: Sequence[Entry]) -> bool:
    """Sections and footnotes are numbered too, and the rows of a table may begin with a name and a year."""
    likely = sum(
        has_year(entry.lines)
        and opens_with_name(entry.lines[0].text[entry.label_length :].lstrip())
        and not _TABLE_ROW.search(entry.lines[0].text)
        for entry in entries
    )
    return likely > max(2, len(entries) / 3)


def _longest_run(lines: Sequence[Line]) -> list[int]:
    """The longest run of nearby lines that each open an entry, after a line that closes one."""
    runs: list[list[int]] = [[]]
    for n in range(1, len(lines)):
        is_free = closes_entry(lines[n - 1]) or follows_a_gap(lines[n], lines[n - 1])
        if is_free and opens_entry(lines[n]) and has_year(lines[n : n + 5]):
            if runs[-1] and n - runs[-1][-1] > _LONGEST_GAP:
                runs.append([])
            runs[-1].append(n)
    return max(runs, key=len)
