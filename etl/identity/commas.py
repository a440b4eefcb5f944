"""Puts together the names that hold commas, such as `Ministry of Ash, Elm and Oak`."""

import re
from functools import lru_cache

from fieldrank.etl.identity.parts import read_part

_MOST_PARTS = 5
_opens_with_head = re.compile("[MPNSo]*[UILD][MSo]*[SP]{1,2}").fullmatch
_opens_with_subject = re.compile("M+[SP]{1,2}|S|[PN]+S").fullmatch
_is_item = re.compile("[SPM]{1,3}").fullmatch
_is_last_item = re.compile("[SPM]{0,3}&[SPM]{1,4}(?:o[PNo]+)?").fullmatch
_is_last_before_head = re.compile("[SP]{0,2}&[SPM]{1,3}[ILD]").fullmatch


def rejoined(parts: list[str]) -> list[str]:
    """The parts, with each list of subjects that ends in `and` as one."""
    if not any(map(_may_end_list, parts[1:])):
        return parts
    joined: list[str] = []
    for part in parts:
        joined.append(part)
        if len(joined) > 1 and _may_end_list(part) and (first := _list_start(joined)) is not None:
            joined[first:] = [",".join(joined[first:])]
    return joined


@lru_cache(maxsize=1 << 18)
def _may_end_list(part: str) -> bool:
    if " and " not in part and "&" not in part:
        return False
    return bool(_is_last_before_head(kinds := _kinds(part)) or _is_last_item(kinds))


def _kinds(part: str) -> str:
    return "&".join([piece.kinds for piece in read_part(part)])


def _list_start(parts: list[str]) -> int | None:
    listed = _kinds(parts[-1])
    ends_in_head = bool(_is_last_before_head(listed))
    start = None
    for at in range(len(parts) - 2, max(len(parts) - _MOST_PARTS, 0) - 1, -1):
        pieces, kinds = read_part(parts[at]), _kinds(parts[at])
        if any(piece.known or piece.town or piece.country for piece in pieces):
            break
        if ends_in_head and _opens_with_subject(kinds):
            start = at
        if not ends_in_head and _opens_with_head(kinds):
            # `Ash University, Science and Art` and `Dept. of Art, Oak & Elm` are no lists.
            is_list = "ministry" in pieces[0].words or (
                "S" in listed and (kinds[-1] == "S" or "U" not in kinds)
            )
            return at if is_list and not re.match("[PN]+U[^o]", kinds) else None
        if not _is_item(kinds):
            break
        listed += kinds
    return start
