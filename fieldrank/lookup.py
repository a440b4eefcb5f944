"""Finding a paper, an author or an organization from what a user typed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from fieldrank.errors import RequestError
from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.names import fold
from fieldrank.graphdb import search
from fieldrank.graphdb.connection import Graph
from fieldrank.progress import step

Kind = Literal["paper", "author", "organization"]
KINDS: tuple[Kind, ...] = ("paper", "author", "organization")

_CONSIDERED = 200
_LISTED = 10
_MOST_WORDS = 50
_MUCH_LARGER = 10
"""An author or organization with this many times the papers of every other match is the one that is meant."""


@dataclass(frozen=True)
class Found:
    kind: Kind
    node: int
    """Neo4j's internal id."""
    key: str
    id: str
    name: str
    year: int | None
    size: int
    """A paper's citations, or the papers of an author or an organization."""


@dataclass(frozen=True)
class Organizations:
    """Where organizations are sought: in the graph, or in a snapshot's table."""

    by_id: Callable[[str], list[Found]]
    by_words: Callable[[str], list[Found]]

    def find(self, text: str) -> Found:
        return _only(self.by_id(text) or _by_name(self.by_words(text), text, self), ["organization"], text)

    def by_other_name(self, text: str) -> list[Found]:
        """The one that an acronym, an abbreviation or another well-known name stands for."""
        from fieldrank.etl.identity.known import BY_ID, id_of

        id = id_of(text) if fold(text) else ""
        if (known := BY_ID.get(id)) is None:
            return self.by_id(id) if "-" in id else []
        return self.by_id(known.id) or _exactly(self.by_words(known.name), known.name)


def find(graph: Graph, kind: Kind | Sequence[Kind], text: str) -> Found:
    """The one that has this id or DOI, else this name or its words and by far the most papers."""
    kinds = (kind,) if isinstance(kind, str) else kind
    text = text.strip()
    found = [each for one in kinds for each in by_id(graph, one, text)]
    if not found and "organization" in kinds and not re.search(r"[\sA-Z]", text):
        # An organization's id is made of words, which another's name may hold.
        found = _by_former_id(graph, ["organization"], text)
    if not found:
        stored = Organizations(*(partial(each, graph, "organization") for each in (by_id, by_words)))
        with_words = [each for one in kinds for each in by_words(graph, one, text)]
        found = _by_name(with_words, text, stored if "organization" in kinds else None)
    return _only(found or _by_former_id(graph, kinds, text), kinds, text)


def _only(found: Sequence[Found], kinds: Sequence[Kind], text: str) -> Found:
    if not found:
        raise RequestError(f"No {' or '.join(kinds)} has the id, or the words in its name, {text!r}.")
    if len(found) > 1:
        raise RequestError(_candidates(text, found))
    return found[0]


def _by_name(found: list[Found], text: str, organizations: Organizations | None) -> list[Found]:
    """`found` are those whose names hold the words."""
    if exact := _exactly(found, text) or (organizations.by_other_name(text) if organizations else []):
        return _settled(exact)
    # Where the search was cut short, a larger match may not be among those found.
    return _settled(found) if len(found) < _CONSIDERED else found


def _settled(found: list[Found]) -> list[Found]:
    largest = sorted(found, key=lambda each: -each.size)
    if (
        len(found) > 1
        and largest[0].kind != "paper"
        and largest[0].size >= _MUCH_LARGER * max(largest[1].size, 1)
    ):
        return largest[:1]
    return found


def _by_former_id(graph: Graph, kinds: Sequence[Kind], text: str) -> list[Found]:
    former = (
        (kind, key) for kind in kinds if kind != "paper" for key in search.by_former_id(graph, kind, text)
    )
    return [each for kind, key in former for each in by_id(graph, kind, key)]


def by_id(graph: Graph, kind: Kind, text: str) -> list[Found]:
    rows = search.by_id(graph, kind, text, normalize_doi(text))
    return [
        Found(kind, *(row[name] for name in ("node", "key", "id", "name", "year", "size"))) for row in rows
    ]


def by_words(graph: Graph, kind: Kind, text: str) -> list[Found]:
    """Those whose name holds every word or, where none does, a word that begins with each."""
    quoted = [re.sub(r'["\\]', " ", word) for word in text.split() if fold(word)][:_MOST_WORDS]
    beginnings = re.findall(r"\w+", fold(text))[:_MOST_WORDS]
    index_words(graph, kind)
    for asked in (" ".join(f'+"{word}"' for word in quoted), " ".join(f"+{word}*" for word in beginnings)):
        if asked and (rows := search.by_words(graph, kind, asked, _CONSIDERED)):
            return [Found(kind, **row) for row in rows]
    return []


def index_words(graph: Graph, kind: Kind) -> None:
    """The full-text index is built at its first use, so that loads do not pay for it."""
    if not search.has_word_index(graph, kind):
        with step(f"Indexing the words that name each {kind}, once"):
            search.create_word_index(graph, kind)


def _exactly(found: Sequence[Found], name: str) -> list[Found]:
    return [each for each in found if fold(each.name) == fold(name)]


def _candidates(text: str, found: Sequence[Found]) -> str:
    ids = [each.id for each in found]
    lines = [f"{text!r} could be several. Give one of these ids, or more of the name:"]
    for each in sorted(found, key=lambda each: (-each.size, each.key))[:_LISTED]:
        size = (
            f"{each.year or 'undated'}, {each.size} citations"
            if each.kind == "paper"
            else f"{each.size} papers"
        )
        handle = each.id if each.id and ids.count(each.id) == 1 else each.key
        lines.append(f"  {handle}  {each.name} ({each.kind}, {size})")
    return "\n".join(lines + ["  and others"] * (len(found) > _LISTED))
