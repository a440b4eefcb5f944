"""A full text's references in the form that the models read, and the models' readings of them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from fieldrank.etl.fulltext.document import Document, Marker, Paragraph, Place
from fieldrank.etl.names import may_be_one_person, person_key
from fieldrank.graphdb.connection import Row
from fieldrank.models.phocus.bands import CLASS_NAMES
from fieldrank.models.phocus.mentions import CitedWork, Mention, Reading

READING_NOTE = (
    "Each class is a model's reading of the sentence beside it, and may be wrong: "
    + ", ".join(f"{number} {name}" for number, name in enumerate(CLASS_NAMES))
    + "."
)
_CAPTION = re.compile(r"\([A-H]\) [A-Z]|(?:Fig\.|Figure|Table) \d+[.:] [A-Z]")


def cited_works(document: Document) -> list[CitedWork]:
    """What the models need to know of each reference."""
    citing = [author.name for author in document.authors]
    texts = {id(each): [sentence.text for sentence in each.sentences] for each in document.paragraphs}
    prose = {id(each) for each in document.paragraphs if _is_prose(each)}
    works = []
    for reference, places in zip(document.references, document.mentions(), strict=True):
        overlap = author_overlap(citing, map(str, reference.authors))
        mentions = [
            _mention(texts[id(place.paragraph)], place, marker, id(place.paragraph) in prose)
            for place, marker in places
        ]
        works.append(
            CitedWork(mentions, overlap, reference.title or "", document.title or "", document.abstract or "")
        )
    return works


def read(works: Sequence[CitedWork], models: Path | None, *, quick: bool = False) -> Sequence[Reading]:
    """The models are imported only when there is something to read. A `quick` reading needs no encoder."""
    if not works:
        return []
    from fieldrank.models.phocus.contribution import read_citations

    return read_citations(works, models, quick=quick)


def read_to_store(works: Sequence[CitedWork], models: str | None, *, quick: bool = False) -> list[Row]:
    """`read`, with the folder of models and each reading as a citation stores them."""
    return list(map(_as_properties, works, read(works, Path(models) if models else None, quick=quick)))


def _as_properties(work: CitedWork, reading: Reading) -> Row:
    """The deciding sentence is the first."""
    properties = {
        "citation_class": reading.citation_class,
        "local_factor": reading.local_factor,
        "score": reading.score,
        "sentences": [work.mentions[number].text for number in reading.order],
        "criticism": reading.criticism,
        "model_version": reading.model_version,
    }
    return properties | {"objection": reading.objection} if reading.objection else properties


def _is_prose(paragraph: Paragraph) -> bool:
    """Plain text does not mark its captions, nor did the texts that earlier versions stored."""
    is_caption = any(_CAPTION.match(sentence.text) for sentence in paragraph.sentences)
    return paragraph.kind in ("prose", "list") and not is_caption


def _mention(texts: Sequence[str], place: Place, marker: Marker, is_prose: bool) -> Mention:
    others = sorted({other[:2] for other in place.sentence.markers} - {marker[:2]})
    return Mention(texts, place.position, marker[:2], others, place.paragraph.section, is_prose)


def _by_person_key(names: Iterable[str | None]) -> dict[str, str | None]:
    return {key: name for name in names if (key := person_key(name))}


def author_overlap(citing_names: Iterable[str | None], cited_names: Iterable[str | None]) -> float:
    """Equation 1."""
    citing, cited = _by_person_key(citing_names), _by_person_key(cited_names)
    shared = sum(may_be_one_person(name, citing.get(key)) for key, name in cited.items())
    return 2 * shared / (len(citing) + len(cited)) if shared else 0.0
