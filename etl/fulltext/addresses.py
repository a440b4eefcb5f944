"""The affiliations and ORCIDs of the authors on a printed first page. None is better than another's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from fieldrank.etl.fulltext.byline import END_OF_FRONT
from fieldrank.etl.fulltext.lines import Joiner, Line
from fieldrank.etl.fulltext.superscripts import LOWER
from fieldrank.etl.records import Affiliation, Author

ORCID = re.compile(r"(?:\d{4}-){3}\d{3}[\dX]")

_PLACE = re.compile(
    r"(?i)univ|institut|\bdep(?:art|t\b)|school|college|facult|laborat|\blabs?\b|cent(?:er|re|ro)\b|hospital|clinic"
    r"|academ|research|\binc\b|\bltd\b|corporation|museum|ministry|agency|council"
)
_MARK = r"[⁰¹²³⁴-⁹]{1,2}"
_OPENING = re.compile(rf"(?:{_MARK}|\d\d?\.?) ?[^\W\da-z]")
_RAISED_MARK = re.compile(rf"({_MARK}) ?(?=[^\W\da-z])(?!{_MARK})")
_PLAIN_MARK = re.compile(r"(?:^|(?<=[a-zA-Z][ ,;.])|(?<=[,;.] ))(\d\d?)\.? ?(?=[^\W\da-z])")
_CONTACT = re.compile(r"(?i)\W*(?:e-?mails?\b|correspond|\S+@|\btel\b|\{|https?:|; (?:Dr|Prof)\b).*")
_POST = re.compile(r"(?i).*\b(?:professor|lecturer|student|resident|reader|head|fellow|author)s?\b")
_LONGEST_ADDRESS = 300


def authors_with_addresses(
    names: Sequence[str], byline: Sequence[Line], below: Sequence[Line], join: Joiner
) -> list[Author]:
    """By the numbers after their names or, if there are none, the one address that stands under them all."""
    printed = " ".join(line.text for line in byline).translate(LOWER)
    marks = [_marks(name, printed) for name in names]
    if any(marks):
        places = _numbered_addresses(below, join)
        own = [[places[mark] for mark in each if mark in places] for each in marks]
    else:
        is_shared = not any(line.cells or _PLACE.search(line.text) for line in byline)
        own = [_only_address(below, join) if is_shared else []] * len(names)
    return [
        Author(name, affiliations=list(map(Affiliation, each))) for name, each in zip(names, own, strict=True)
    ]


def give_orcids(authors: Sequence[Author], links: Iterable[tuple[str, str]]) -> None:
    """Each iD goes to the author whose name is the last thing before it."""
    for text, orcid in links:
        # A line may begin in the middle of a name.
        before = _letters(text)
        named = [
            author
            for author in authors
            if (name := _letters(author.name or ""))
            and before
            and (before.endswith(name) or name.endswith(before))
        ]
        if len(named) == 1:
            named[0].orcid = orcid


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, re.sub(r"\b[iI]D\b", "", text))).casefold()


def _marks(name: str, byline: str) -> list[str]:
    found = re.search(rf"(?i){re.escape(name)}(?: id)?([\d ,*∗†‡§¶#]*)", byline)
    return list(dict.fromkeys(re.findall(r"\d+", found[1]))) if found else []


def _numbered_addresses(lines: Sequence[Line], join: Joiner) -> dict[str, str]:
    """From the first block of lines that begins with a number and names an institution."""
    blocks = (_block(lines[at:]) for at, line in enumerate(lines) if _OPENING.match(line.text))
    text = next(filter(lambda each: _PLACE.search(each[:_LONGEST_ADDRESS]), map(join, blocks)), "")
    marks: list[re.Match[str]] = []
    # Streets have numbers too, but only the marks count up.
    for mark in (_RAISED_MARK if _RAISED_MARK.match(text) else _PLAIN_MARK).finditer(text):
        if int(mark[1].translate(LOWER)) == len(marks) + 1:
            marks.append(mark)
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    found = (_tidy(text[mark.end() : end]) for mark, end in zip(marks, ends, strict=False))
    return {str(number): address for number, address in enumerate(found, 1) if address}


def _only_address(lines: Sequence[Line], join: Joiner) -> list[str]:
    block = _block(lines)
    is_one = (
        block and _PLACE.search(block[0].text) and not any(line.cells for line in block) and len(block) < 5
    )
    address = _tidy(join([*map(_with_comma, block)])) if is_one else ""
    return [address] if address and len(re.findall("(?i)universit", address)) < 2 else []


def _with_comma(line: Line) -> Line:
    """An address has a line for each of its parts."""
    return replace(line, text=re.sub(r"(?<=\w)(?<! of)(?<! and)$", ",", line.text))


def _block(lines: Sequence[Line]) -> list[Line]:
    """The first lines, while they follow each other closely in one size."""
    block = list(lines[:1])
    for line in lines[1:40]:
        above = block[-1]
        is_close = line.is_below(above) and line.baseline - above.baseline < 2.2 * line.size
        if not (is_close and line.has_size(above.size)) or END_OF_FRONT.match(line.text):
            break
        block.append(line)
    return block


def _tidy(address: str) -> str:
    address = re.sub(r"[ ,;.]*(?:\band)?[ ,;.]*$", "", _CONTACT.sub("", address[: 2 * _LONGEST_ADDRESS]))
    is_post = _POST.match(address) and not _PLACE.search(address)
    return "" if is_post or len(address) > _LONGEST_ADDRESS or re.search(_MARK, address) else address
