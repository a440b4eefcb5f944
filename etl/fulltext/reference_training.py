"""Trains and scores the CRF of `reference_strings` on the labelled references of GROBID and AnyStyle."""

import random
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pycrfsuite
from lxml import etree

from etl.errors import InputError
from etl.fulltext.reference_strings import AFTER_TITLE, MODEL, WORD, features, fields_of, label_words
from etl.fulltext.reference_styles import restyled

OTHER = "other"
FIELDS = ("author", "title", "venue", "date", "volume", "pages", "editor", "publisher", "place", "link")

# The two sets mark issues, series and notes differently, so these fields are the ones that they share.
_ANYSTYLE = {field: field for field in FIELDS} | {
    "journal": "venue",
    "container-title": "venue",
    "location": "place",
    "doi": "link",
    "url": "link",
    "isbn": "link",
}
_GROBID = {field: field for field in FIELDS} | {"pubPlace": "place", "pubplace": "place"}
_GROBID |= {"idno": "link", "ptr": "link", "orgName": "publisher"}
# AnyStyle counts these words into the field that they announce, and GROBID does not.
_CUES = {
    "venue": {"in"},
    "editor": {"in", "ed", "eds", "editor", "editors", "edited", "by", "hrsg"},
    "volume": {"vol", "volume", "no", "number", "issue", "n", "v", "nr"},
    "pages": {"p", "pp", "page", "pages"},
}


class Example(NamedTuple):
    source: str
    text: str
    labels: list[str]

    @property
    def key(self) -> str:
        return " ".join(WORD.findall(self.text.lower()))

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.key.encode()) % 10 == 0


def train_reference_parser(data: Path, model: Path = MODEL) -> dict[str, float]:
    """Writes the model, from nine tenths of the references in `data`, and scores it on the other tenth."""
    examples = labelled_references(data)
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.15, "c2": 0.02, "max_iterations": 120, "feature.minfreq": 2})
    for example in _with_other_styles([example for example in examples if not example.is_held_out]):
        trainer.append(features(example.text), _states(example.labels))
    model.parent.mkdir(parents=True, exist_ok=True)
    trainer.train(str(model))
    held_out = [example for example in examples if example.is_held_out]
    return field_f1(held_out, lambda text: label_words(text, model))


def field_f1(examples: Sequence[Example], label: Callable[[str], list[str]]) -> dict[str, float]:
    """F1 of each field, and of `all` together. A field is right only if it has exactly the right words."""
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for example in examples:
        true, found = _places(example.labels), _places(label(example.text))
        total.update([*true, *found])
        right.update(field for field in true if true[field] == found.get(field))
    scores = {field: 2 * right[field] / total[field] for field in FIELDS if total[field]}
    return {"all": 2 * right.total() / total.total(), **scores}


def labelled_references(data: Path) -> list[Example]:
    """The distinct references of `data/grobid.tar.gz` and `data/anystyle/*.xml`."""
    if not (data / "grobid.tar.gz").is_file():
        raise InputError(f"{data} holds no grobid.tar.gz of labelled references.")
    distinct: dict[str, Example] = {}
    for example in [*_grobid(data / "grobid.tar.gz"), *_anystyle(data / "anystyle")]:
        if example.labels:
            distinct.setdefault(example.key, example)
    return list(distinct.values())


def _with_other_styles(examples: Sequence[Example]) -> Iterator[Example]:
    rng = random.Random(0)
    for example in examples:
        yield example
        if pieces := restyled(fields_of(example.text, example.labels), rng):
            yield _example(example.source, [(text, field or OTHER) for text, field in pieces])


def _states(labels: Sequence[str]) -> list[str]:
    start = labels.index("title") if "title" in labels else len(labels)
    end = next((n for n in range(start, len(labels)) if labels[n] != "title"), len(labels))
    return [*labels[:end], *(label + AFTER_TITLE for label in labels[end:])]


def _places(labels: Sequence[str]) -> dict[str, list[int]]:
    return {field: [n for n, label in enumerate(labels) if label == field] for field in set(labels) - {OTHER}}


def _anystyle(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("*.xml")):
        for entry in _root(path.read_bytes()).iter("sequence"):
            parts = [part for part in entry if part.tag != "citation-number"]
            yield _example("anystyle", [(f"{part.text} ", _ANYSTYLE.get(part.tag, OTHER)) for part in parts])


def _grobid(path: Path) -> Iterator[Example]:
    with tarfile.open(path) as archive:
        files = {
            member.name: stream.read()
            for member in archive
            if member.name.endswith(".xml") and (stream := archive.extractfile(member))
        }
    for name in sorted(files):
        for entry in _root(files[name]).iter("{*}bibl"):
            has_article = any(part.get("level") == "a" for part in entry)
            pieces = [(entry.text or "", OTHER)]
            for part in entry:
                text = " ".join(part.itertext()) or " "
                pieces += [(text, _grobid_field(part, has_article)), (part.tail or "", OTHER)]
            yield _example("grobid", pieces)


def _root(content: bytes) -> etree._Element:
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(content, parser)


def _grobid_field(part: etree._Element, has_article: bool) -> str:
    tag, kind = str(part.tag).rpartition("}")[2], part.get("unit") or part.get("type") or ""
    if tag == "title":
        level = part.get("level")
        is_own = level == "a" or (level == "m" and not has_article)
        return "title" if is_own else OTHER if level == "s" else "venue"
    if tag == "biblScope":
        return "pages" if kind.startswith("p") else "volume"
    return "author" if kind == "collaboration" else _GROBID.get(tag, OTHER)


def _example(source: str, pieces: Sequence[tuple[str, str]]) -> Example:
    pieces = [(re.sub(r"\s+", " ", text), field) for text, field in pieces]
    text = "".join(text for text, _ in pieces)
    fields = [field for text, field in pieces for _ in text]
    words = list(WORD.finditer(text))
    labels = [fields[word.start()] for word in words]
    for n, word in enumerate(words):
        cue, field, previous = word[0].lower(), labels[n], labels[n - 1] if n else OTHER
        if cue in _CUES.get(field, ()) and (field != "venue" or previous != "venue"):
            labels[n] = OTHER
        elif cue in ("doi", "arxiv", "isbn", "pmid"):
            labels[n] = "link" if field == OTHER else field
        elif (cue, previous) in (("et", "author"), ("al", "author")):
            labels[n] = "author"
    return Example(source, " ".join(text.split()), labels)
