"""One full text's references, each with the models' reading of how it is cited. Needs no database."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fieldrank.errors import RequestError
from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.document import Document, Marker, Place
from fieldrank.etl.fulltext.reading import read_document
from fieldrank.fulltexts.cited_works import READING_NOTE, cited_works, read
from fieldrank.fulltexts.corrections import Correction, reference_name, save_corrections, saved_corrections
from fieldrank.models.phocus.bands import CLASS_NAMES, local_factor
from fieldrank.models.phocus.mentions import CitedWork, Mention, Reading
from fieldrank.table import Table
from fieldrank.wording import either

_EXCERPT = 110


def citations(
    path: Path,
    home: Path,
    corrections: Mapping[int, int] | None = None,
    *,
    sentences: bool = False,
    models: Path | None = None,
) -> Table:
    """A row for each reference, best first, or with `sentences` a row for each sentence that cites one.

    `corrections` gives the right class for references by their `cit_id`. They are kept in `home`.
    """
    document = read_document(path, models)
    if not document.references:
        raise InputError(f"{path}: no reference list was found. In text, put a line `References` above it.")
    for number in corrections or {}:
        if not 1 <= number <= len(document.references):
            raise RequestError(f"There is no reference {number}: cit_id is 1 to {len(document.references)}.")
    names = list(map(reference_name, document.references))
    if corrections:
        made = {names[number - 1]: Correction(value, time.time()) for number, value in corrections.items()}
        save_corrections(home, document, made)
    works = cited_works(document)
    corrected = saved_corrections(home, document)
    rows = []
    for index, (work, reading, places) in enumerate(
        zip(works, read(works, models), document.mentions(), strict=True)
    ):
        row = _row(document, index, work, reading, places)
        if names[index] in corrected:
            row |= _classed(_with_class(reading, corrected[names[index]].citation_class)) | {"read_by": "you"}
        rows.append(row)
    rows.sort(key=lambda row: -row["local_factor"])
    rows = [row | {"rank": rank} for rank, row in enumerate(rows, 1)]
    notes = [
        f"{READING_NOTE} To correct one, add {either('--correct CIT_ID=CLASS', 'correct={cit_id: class}')}.",
        "The local factor, from -1 to 1, weighs all of a work's mentions. Each class has its own band of it.",
    ]
    if unseen := sum(not work.mentions for work in works):
        notes.append(f"No citing sentence was found for {unseen} of the {len(works)} references.")
    title = f"A model's reading of the citations in: {document.title or path.name}"
    if sentences:
        shown = ("rank", "cit_id", "title", "class", "reading", "read_by", "sent_id", "sen_label", "cit_text")
        return Table(title, [each for row in rows for each in _sentence_rows(row)], notes, shown)
    first = ("rank", "cit_id", "title", "year", "mentions", "class", "reading")
    return Table(title, rows, notes, (*first, *["read_by"] * bool(corrected), "local_factor", "sentence"))


def _with_class(reading: Reading, citation_class: int) -> Reading:
    """The reading moved to another class's band, at the same place within it."""
    return replace(
        reading, citation_class=citation_class, local_factor=local_factor(citation_class, reading.score)
    )


def _classed(reading: Reading) -> dict[str, Any]:
    return {
        "class": reading.citation_class,
        "reading": CLASS_NAMES[reading.citation_class],
        "local_factor": reading.local_factor,
    }


def _row(
    document: Document, index: int, work: CitedWork, reading: Reading, places: Sequence[tuple[Place, Marker]]
) -> dict[str, Any]:
    reference = document.references[index]
    deciding = [work.mentions[number] for number in reading.order]
    return {
        "rank": None,
        "cit_id": index + 1,
        "title": reference.title or reference.text,
        "year": reference.year,
        "mentions": len(places),
        **_classed(reading),
        "read_by": "model",
        "sentence": _excerpt(deciding[0]) if deciding else None,
        "score": reading.score,
        "criticism": reading.criticism,
        "objection": reading.objection,
        "doi": reference.doi,
        "reference": reference.text,
        "cit_title": reference.title,
        "cit_author": [" ".join(name).strip() for name in reference.authors],
        "cit_year": reference.year,
        "au_overlap": work.author_overlap,
        "n_cit": len(places),
        "citations": [
            {
                "sent_id": place.number,
                "sec_id": place.paragraph.section,
                "section": place.paragraph.heading,
                "marker": place.sentence.text[marker.start : marker.end],
                "cit_text": place.sentence.text,
                "context_a": mention.context_a,
                "context_b": mention.context_b,
                "span": mention.span,
                "cit_word": mention.cit_word,
                "sen_label": mention.sentiment,
                "sentence_class": mention.citation_class,
            }
            for (place, marker), mention in zip(places, reading.mentions, strict=True)
        ],
    }


def _sentence_rows(row: dict[str, Any]) -> list[dict[str, Any]]:
    shared = {name: value for name, value in row.items() if name not in ("citations", "sentence")}
    return [shared | mention for mention in row["citations"]] or [shared]


def _excerpt(mention: Mention) -> str:
    """The sentence, cut at spaces to the part around its marker."""
    text = mention.text
    marker_end = mention.span[1] if mention.span else 0
    start = max(min(marker_end + _EXCERPT // 4, len(text)) - _EXCERPT, 0)
    excerpt = text[start : start + _EXCERPT]
    if start:
        excerpt = "… " + excerpt.split(" ", 1)[-1]
    return excerpt.rsplit(" ", 1)[0] + " …" if start + _EXCERPT < len(text) else excerpt
