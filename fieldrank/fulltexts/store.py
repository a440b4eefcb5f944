"""Full texts as the graph keeps them, so that a reference can be linked whenever its paper arrives."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import msgspec
import xxhash

from fieldrank.etl.fulltext.document import Document, Paragraph
from fieldrank.fulltexts.cited_works import cited_works
from fieldrank.fulltexts.corrections import Corrections, latest
from fieldrank.graphdb import fulltexts
from fieldrank.graphdb.connection import Graph, Row
from fieldrank.models.phocus.mentions import CitedWork

ADDED, FETCHED = "added", "fetched"


@dataclass
class StoredText:
    digest: str
    file: str
    record: Document
    """Without its paragraphs."""
    cited: int
    """How many of its references have a citing sentence."""
    corrections: Corrections
    models: str | None
    """The folder of the user's own models."""
    chosen: str | None
    """The key of the paper that the user says it is."""
    paper: str | None
    """The key of the paper that it was when it was last linked."""
    revision: int | None
    """The graph's revision at that time."""
    origin: str | None
    """Only the references of an `ADDED` text become cited-only works. Earlier releases stored no origin."""
    content: str | None
    """A hash of its file."""


def as_row(document: Document, file: Path, origin: str, models: Path | None, chosen: str | None) -> Row:
    """Keeps the paragraphs that cite, which are all that the models read.

    The `digest` is the same for a file under another name, packed or not.
    """
    citing = [each for each in document.paragraphs if any(sentence.markers for sentence in each.sentences)]
    return {
        "digest": hashlib.sha256(msgspec.json.encode(document)).hexdigest()[:24],
        "content": xxhash.xxh3_128_hexdigest(file.read_bytes()),
        # A file's name need not be valid text.
        "file": file.name.encode(errors="replace").decode(),
        "record": msgspec.json.encode(msgspec.structs.replace(document, paragraphs=[])).decode(),
        "paragraphs": zlib.compress(msgspec.json.encode(citing), 1),
        "cited": len({mark.reference for each in citing for said in each.sentences for mark in said.markers}),
        "origin": origin,
        "models": str(models.resolve()) if models else None,
        "chosen": chosen,
    }


def stored_texts(graph: Graph) -> list[StoredText]:
    return [
        StoredText(record=_record(row.pop("record")), corrections=_corrections(row.pop("corrections")), **row)
        for row in fulltexts.documents(graph)
    ]


def stored_document(graph: Graph, digest: str) -> Document:
    row = fulltexts.document(graph, digest)
    document = _record(row["record"])
    document.paragraphs = msgspec.json.decode(zlib.decompress(row["paragraphs"]), type=list[Paragraph])
    return document


class StoredWorks:
    """The references of stored texts, as the models read them. The texts last used stay unpacked."""

    def __init__(self, graph: Graph) -> None:
        self._of_text = lru_cache(maxsize=512)(lambda digest: cited_works(stored_document(graph, digest)))

    def named_by(self, digest: str, entries: Sequence[int]) -> CitedWork:
        """A list may name one paper twice."""
        works = [self._of_text(digest)[entry] for entry in entries]
        return replace(works[0], mentions=[mention for work in works for mention in work.mentions])


def add_corrections(graph: Graph, digest: str, corrections: Corrections) -> None:
    row = fulltexts.document(graph, digest)
    merged = msgspec.json.encode(latest(_corrections(row["corrections"]), corrections), order="sorted")
    fulltexts.update(graph, [{"digest": digest, "corrections": merged.decode()}])


def _record(text: str) -> Document:
    return msgspec.json.decode(text, type=Document)


def _corrections(text: str) -> Corrections:
    return msgspec.json.decode(text, type=Corrections)
