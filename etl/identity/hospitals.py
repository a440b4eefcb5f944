"""The names of hospitals, which may hold a whole other name: `First Hospital of Ash University`."""

import re

from fieldrank.etl.identity.phrases import Phrase
from fieldrank.etl.identity.words import ORDINALS

_SIGN = re.compile(
    r"\b(?:hospital|infirmary|hospice|polyclinic|misericordia|nhs|medical center|center medical)\b"
)
_starts_name = re.compile(
    r"hospital\b|.* hospital$|infirmary|hospice|polyclinic|misericordia|nhs|university$"
).match
_has_unit = re.compile("D|[IL]o").search
_goes_on = re.compile(r"[^DA9]*").match


def hospital_range(phrase: Phrase, start: int, end: int) -> tuple[int, int, bool] | None:
    """Where a hospital's name begins and ends, and whether some of a department may be left before it."""
    words, kinds = phrase.words, phrase.kinds
    text = " ".join(words[start:end])
    if not (sign := _SIGN.search(text)):
        return None
    offsets = (at for at in range(start, end) if len(" ".join(words[start : at + 1])) >= sign.end())
    signed = next(offsets)
    head = next((at for at in range(start, signed) if _starts_name(words[at])), signed)
    head -= head > start and words[head - 1] == "center"
    if kinds[signed + 1 : signed + 2] == "A" or "D" in kinds[head:signed]:
        return None
    first, is_loose = phrase.name_start(start, head) if _has_unit(kinds, start, head) else (start, False)
    first += words[first] in ("the", "and")
    last = signed + 1
    while last < end:
        found = _goes_on(kinds, last, end)
        last = found.end() if found else last
        # A short number is part of a name such as Hospital 12 de Octubre.
        if last == end or kinds[last] != "9" or len(words[last]) > 2:
            break
        last += 1
    return first, signed + 1 + len(kinds[signed + 1 : last].rstrip("o&")), is_loose


def university_hospital(words: tuple[str, ...], university: str) -> str | None:
    """The name of a hospital that goes by the university before it, as in `Ash Univ, Affiliated Hosp 1`."""
    own = set(" ".join(words).split()) - {"the", "no", "university"}
    if own == {"medical", "center"}:
        return f"{university} Medical Center"
    if own == {"hospital"}:
        return f"{university} Hospital"
    if own <= {"affiliated", "hospital", *ORDINALS.values()}:
        ordinals = sorted(own.intersection(ORDINALS.values()))
        return " ".join([*map(str.title, ordinals), "Affiliated Hospital of", university])
    return None
