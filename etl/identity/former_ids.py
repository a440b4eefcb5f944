"""Finds the organization that a stored correction names by an id which earlier word lists gave it."""

import re
from collections.abc import Callable, Container

import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.etl.identity.known import id_of
from fieldrank.etl.identity.words import ABBREVIATIONS, meaning, tokens_of, words_of
from fieldrank.etl.names import fold

_MADE_OF_A_NAME = re.compile(r"([a-z\d]+(?:-[a-z\d]{3,})*)(-[a-z]{2})?")


def id_finder(namings: pa.Table, ids: Container[str]) -> Callable[[str], str]:
    """Gives a name's id and, for an id that is not among `ids`, that of the one name which has its words."""

    def find(text: str) -> str:
        if (id := id_of(text)) in ids or not (made := _MADE_OF_A_NAME.fullmatch(text)):
            return id
        named = namings.group_by(["key", "label"]).aggregate([])
        likely = named.filter(pc.match_substring(named["key"], text[:3])).to_pylist()
        keys = {row["key"] for row in likely if _is_made_of(made[1], row["label"])}
        found = [each for key in keys if (each := key + (made[2] or "")) in ids]
        return found[0] if len(found) == 1 else id

    return find


def _is_made_of(id: str, name: str) -> bool:
    """Whether the id is the name's words, each as it is written, meant or shortened, in any order."""
    tokens = tokens_of(name)
    words, kinds = words_of(tokens)
    for token, word, kind in sorted(zip(tokens, words, kinds, strict=True), key=lambda it: -len(it[1])):
        if kind not in "o&C":
            short = (each for each in ABBREVIATIONS if meaning(each)[0] == word)
            if not (forms := [form for form in (fold(token), word, *short) if form in id]):
                return False
            id = id.replace(max(forms, key=len), "-", 1)
    return not id.strip("-")
