"""3C: references that the citing paper's own author called influential or not (Pride and Knoth, 2020)."""

import gzip
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.document import Document, Marker, Place
from fieldrank.etl.fulltext.plain_text import read_plain_text
from fieldrank.etl.labels.auxiliary import table_rows, tagged_sentence
from fieldrank.etl.labels.records import LabelledCitation, LabelledReference


def read_influence(folder: Path) -> list[LabelledReference]:
    """The set gives one sentence for each reference. The paper's full text, where it can be read and holds
    that reference, gives the other mentions, the paragraphs and the sections. The set's own sentence is
    always first, and carries the label of its purpose.
    """
    purposes = {row["unique_id"]: row for row in table_rows(folder / "train_purpose.csv.gz")}
    by_paper = defaultdict(list)
    for row in table_rows(folder / "train_influence.csv.gz"):
        by_paper[row["core_id"]].append(row | purposes[row["unique_id"]])
    references = []
    for paper, rows in by_paper.items():
        document = _full_text(folder / "text" / f"{paper}.txt.gz")
        mentions = document.mentions()
        entries = [utils.default_process(reference.text) for reference in document.references]
        for row in rows:
            entry = _entry(row, entries)
            own = LabelledCitation(*tagged_sentence(row["citation_context"]))
            found = _own_first(
                own, [_citation(*mention) for mention in (mentions[entry] if entry >= 0 else [])]
            )
            found[0] = replace(found[0], labels={"purpose": int(row["citation_class_label"])})
            references.append(
                LabelledReference(
                    paper,
                    found,
                    int(row["citation_influence_label"]),
                    row["cited_title"],
                    row["citing_title"],
                    _overlap(row, document, entry),
                    document.abstract or "",
                )
            )
    return references


def _full_text(path: Path) -> Document:
    if not path.exists():
        return Document()
    try:
        return read_plain_text(gzip.decompress(path.read_bytes()).decode("utf-8", "replace"))
    except InputError:
        return Document()


def _entry(row: dict[str, str], entries: Sequence[str]) -> int:
    """The entry of the reference list with the row's author and title, or the only one with its author."""
    author, title = utils.default_process(row["cited_author"]), utils.default_process(row["cited_title"])
    by_author = {index: text for index, text in enumerate(entries) if f" {author} " in f" {text[:60]}"}
    if best := process.extractOne(title, by_author, scorer=fuzz.partial_ratio, score_cutoff=85):
        return best[2]
    return next(iter(by_author)) if len(by_author) == 1 else -1


def _citation(place: Place, marker: Marker) -> LabelledCitation:
    return LabelledCitation(
        [sentence.text for sentence in place.paragraph.sentences],
        place.position,
        marker[:2],
        [other[:2] for other in place.sentence.markers if other.reference != marker.reference],
        place.paragraph.section,
        place.paragraph.kind == "prose",
    )


def _own_first(own: LabelledCitation, found: list[LabelledCitation]) -> list[LabelledCitation]:
    texts = [citation.paragraph[citation.sentence] for citation in found]
    same = process.extractOne(
        own.paragraph[0], texts, scorer=fuzz.partial_ratio, processor=utils.default_process, score_cutoff=75
    )
    return [found.pop(same[2]) if same else own, *found]


def _overlap(row: dict[str, str], document: Document, entry: int) -> float:
    """Equation 1 by surname. The set itself names only the two first authors."""
    citing = {
        name.split()[-1].casefold()
        for name in [row["citing_author"], *(a.name for a in document.authors)]
        if name
    }
    names = document.references[entry].authors if entry >= 0 else []
    cited = {name.casefold() for name in [row["cited_author"], *(name.surname for name in names)]}
    return 2 * len(citing & cited) / (len(citing) + len(cited))
