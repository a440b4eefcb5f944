"""The authors' names under a printed title."""

import re
from collections.abc import Sequence

from fieldrank.etl.fulltext.lines import Line

INSTITUTION = re.compile(
    r"(?i:univ|institut|depart|\bdept|school|college|facult|laborator|\blabs?\b|cent(?:er|re)\b|research|hospital"
    r"|academy|science|engineering|technolog|\binc\b|\bltd\b|corporation|street|\bemail|\bauthors?\b|\barticle\b"
    r"|\bgroup\b|consortium|affiliation|\bmember\b|\bfellow\b|\bieee\b|\bgoogle\b|\bmicrosoft\b)|@|\b(?:USA|UK|AI)\b"
)
END_OF_FRONT = re.compile(
    r"(?i:(?:\d\.? |I\. )?(?:abstract|summary|introduction|background|keywords)\b)|(?:\d ?)?(?:摘 ?要|引 ?言)"
)
_CHINESE_NAME = re.compile(r"(?!.*(?:大学|学院|研究|摘要|引言))[一-鿿]{2,4}")
_NAME_BREAK = re.compile(r"[,;·•|&*∗†‡§¶⋆\d⁰¹²³⁴-⁹]+|\b(?:and|AND)\b")
_NAME = re.compile(r"[^\W\da-z][\w.'’‐-]*(?: (?:[a-z]{2,3} ){0,2}[^\W\da-z][\w.'’‐-]*){1,3}")


def read_byline(lines: Sequence[Line]) -> tuple[list[str], int]:
    """The names in the style of the first line of names, and the number of lines up to the last of them."""
    names: list[str] = []
    first, count, in_address, carried = None, 0, False, ""
    for number, line in enumerate(lines[:60]):
        if (first and END_OF_FRONT.match(line.text)) or number - count > 10:
            break
        text = ", ".join(line.cells) or line.text
        # A long list may break inside a name.
        if carried and first and line.size == first.size and (whole := names_in(f"{carried} {text}")):
            found, in_address = whole, False
            names = names[:-1] if names[-1].lower() == carried.lower() else names
        else:
            found = names_in(text)
        last = _NAME_BREAK.split(text)[-1].strip()
        carried = last if len(found) > 2 and (" " not in last or last.endswith(".")) else ""
        if (
            found
            and not in_address
            and (not first or (line.size, line.is_bold) == (first.size, first.is_bold))
        ):
            names += found
            first, count = first or line, number + 1
        # An address ends with an e-mail address, or where its column does.
        is_last = "@" in line.text or not all(
            below.is_below(line) for below in lines[number + 1 : number + 2]
        )
        in_address = bool(first) and (in_address or not found) and not is_last and len(line.text) > 3
    return list(dict.fromkeys(names)), count


def names_in(text: str) -> list[str]:
    """The names on a line that holds little else."""
    if (parts := re.findall(r"[^\W\d¹²³]+", text[:200])) and all(map(_CHINESE_NAME.fullmatch, parts)):
        return parts
    pieces = (
        re.sub(r"^[Bb]y |(?: [a-z]| ID| iD)+$", "", piece.strip()) for piece in _NAME_BREAK.split(text[:1000])
    )
    worded = [piece for piece in pieces if len(piece) > 3]
    names = [piece for piece in worded if _NAME.fullmatch(piece) and not INSTITUTION.search(piece)]
    # After a name in capitals, what is not in capitals is its address.
    names = [name for name in names if name.isupper() or not names[0].isupper()]
    is_list = names[:1] == worded[:1] or len(names) > 2
    return [name.title() if name.isupper() else name for name in names] if is_list else []
