"""Applies the user's corrections to people."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from fieldrank.etl.identity.corrections import Correction
from fieldrank.etl.names import slug

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Authorship:
    key: str
    """As its record gives it."""
    paper: str
    place: str
    """A key that no other authorship has."""
    is_id: bool
    name: str | None
    joined: str | None
    """The key of its author, or None where it is dropped."""
    new_name: str | None = None

    def is_signed(self, text: str) -> bool:
        return _is_among(text, self.name) or _is_id(text, self.key) or _is_id(text, self.place)

    def answers_to(self, text: str) -> bool:
        return self.is_signed(text) or _is_among(text, self.new_name) or _is_id(text, self.joined or "")


def correct(authorships: Sequence[Authorship], corrections: Iterable[Correction]) -> None:
    """`authorships` are all those of the people whom a correction names, and are changed in place."""
    for correction in corrections:
        if not _apply(correction, authorships):
            log.warning("No author matches %r, so the %s waits.", correction.name, correction.action)


def _is_among(text: str, *names: str | None) -> bool:
    """An accent may be part of its letter or follow it, as the dump or the user's editor has it."""
    return normalize("NFC", text) in [normalize("NFC", name) for name in names if name]


def _is_id(text: str, key: str) -> bool:
    return _is_among(text, key, key.partition(":")[2])


def _named(text: str, authorships: Sequence[Authorship]) -> list[Authorship]:
    """Several people may have had one name for their id. It then means the one who has it now."""
    present = [it for it in authorships if it.joined]
    return [it for it in present if _is_among(text, it.joined)] or [
        it for it in present if it.answers_to(text)
    ]


def _apply(correction: Correction, authorships: Sequence[Authorship]) -> bool:
    if correction.action == "split":
        people = {it.joined for it in authorships if it.answers_to(correction.name)} - {None}
        chosen = [it for it in authorships if it.joined in people and _leaves(it, correction)]
    else:
        people = {it.joined for it in _named(correction.name, authorships)}
        chosen = [it for it in authorships if it.joined in people]
    if correction.action == "rename":
        for authorship in chosen:
            authorship.new_name = correction.to
    elif correction.action == "drop":
        _move(chosen, None, None)
    elif correction.to:
        left = {it.joined for it in chosen} if correction.action == "split" else set()
        papers = Counter(it.joined for it in _named(correction.to, authorships) if it.joined not in left)
        target = min(papers, key=lambda key: (-papers[key], key), default=f"corrected:{slug(correction.to)}")
        _move(
            chosen,
            target,
            next((it.new_name or it.name for it in authorships if it.joined == target), correction.to),
        )
    else:
        for person in sorted({it.joined or "" for it in chosen}):
            _part([it for it in chosen if it.joined == person], authorships)
    return bool(chosen)


def _leaves(authorship: Authorship, split: Correction) -> bool:
    return _is_id(split.paper, authorship.paper) if split.paper else authorship.is_signed(split.name)


def _part(leaving: Sequence[Authorship], authorships: Sequence[Authorship]) -> None:
    """They become a person of their own. Whoever has the id that the person had keeps it."""
    person, gone = leaving[0].joined, set(leaving)
    if staying := [it for it in authorships if it.joined == person and it not in gone]:
        key = _own_key(leaving, authorships)
        _move(leaving, key, None)
        if key == person:
            _move(staying, _own_key(staying, authorships), staying[0].new_name)


def _own_key(own: Sequence[Authorship], authorships: Sequence[Authorship]) -> str:
    """An id that no other authorship has, or else the place of one."""
    others = {it.key for it in set(authorships).difference(own)}
    return min({it.key for it in own if it.is_id} - others or {it.place for it in own})


def _move(authorships: Iterable[Authorship], key: str | None, name: str | None) -> None:
    for authorship in authorships:
        authorship.joined, authorship.new_name = key, name
