"""The classes that a user set for a full text's references. They are files, so they need no database."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.document import Document, Reference
from fieldrank.etl.names import fold
from fieldrank.files import replacing
from fieldrank.models.phocus.bands import local_factor

FOLDER = "corrected-classes"
"""In the home, since `fieldrank citations` uses no database."""


class Correction(msgspec.Struct):
    citation_class: int
    made_at: float


Corrections = dict[str, Correction]
"""By `reference_name`."""


def reference_name(reference: Reference) -> str:
    """A name that a reference keeps when the list around it changes."""
    return fold(f"{reference.title or reference.text} {reference.year or ''}")


def latest(*sets: Corrections) -> Corrections:
    """Of two corrections of one reference, the later stands."""
    return dict(sorted((item for each in sets for item in each.items()), key=lambda item: item[1].made_at))


def corrected(reading: dict[str, Any], correction: Correction) -> dict[str, Any]:
    """The class picks the band, and the ranker's score keeps its place in it."""
    return reading | {
        "citation_class": correction.citation_class,
        "local_factor": local_factor(correction.citation_class, reading.get("score", 0.5)),
        "corrected": True,
        "corrected_at": correction.made_at,
    }


def renewed(earlier: dict[str, Any], reading: dict[str, Any]) -> dict[str, Any]:
    """A citation's new reading, with the earlier one's origin and with any class that the user set."""
    reading = {name: earlier[name] for name in ("document", "entries", "models") if name in earlier} | reading
    return corrected(reading, correction) if (correction := correction_in(earlier)) else reading


def correction_in(reading: dict[str, Any]) -> Correction | None:
    if not reading.get("corrected"):
        return None
    return Correction(reading["citation_class"], reading.get("corrected_at", 0.0))


def saved_corrections(home: Path, document: Document) -> Corrections:
    path = _file(home, document)
    try:
        return msgspec.json.decode(path.read_bytes(), type=Corrections) if path.exists() else {}
    except msgspec.DecodeError as error:
        raise InputError(
            f"The corrections in {path} are damaged ({error}). Mend or delete the file."
        ) from None


def save_corrections(home: Path, document: Document, corrections: Corrections) -> None:
    path = _file(home, document)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as unfinished:
        merged = saved_corrections(home, document) | corrections
        unfinished.write_bytes(msgspec.json.format(msgspec.json.encode(merged)))


def _file(home: Path, document: Document) -> Path:
    """Named by the title and first author, so that a paper's PDF and its XML share their corrections."""
    surnames = [fold(author.name or "").rpartition(" ")[2] for author in document.authors[:1]]
    words = [document.title, *surnames] if document.title else list(map(reference_name, document.references))
    digest = hashlib.sha256(fold(" ".join(words)).replace(" ", "").encode()).hexdigest()
    return home / FOLDER / f"{digest[:20]}.json"
