"""Seeing and correcting the classes of the graph's citations."""

import time

from fieldrank import lookup
from fieldrank.errors import RequestError
from fieldrank.fulltexts import store
from fieldrank.fulltexts.cited_works import READING_NOTE
from fieldrank.fulltexts.corrections import Correction, corrected, reference_name, save_corrections
from fieldrank.fulltexts.search import papers_by_key
from fieldrank.graphdb import fulltexts
from fieldrank.graphdb.connection import Graph, Row
from fieldrank.loading.opening import loaded
from fieldrank.loading.revising import revise
from fieldrank.models.phocus.bands import CLASS_NAMES
from fieldrank.progress import log
from fieldrank.table import Table
from fieldrank.workspace import Workspace


def read_citations_of(workspace: Workspace, paper: str) -> Table:
    """The citations of a loaded paper that have a class, best first, each with its sentences."""
    graph = loaded(workspace)
    citing = lookup.find(graph, "paper", paper)
    return _readings(
        graph, f"A model's reading of the citations in: {citing.name}", _evidence(graph, citing.key)
    )


def correct_class(workspace: Workspace, citing: str, cited: str, citation_class: int) -> Table:
    """Sets the class of one citation for good. The scores are outdated if that changes it."""
    graph = loaded(workspace)
    source, target = (lookup.find(graph, "paper", text) for text in (citing, cited))
    correction = Correction(citation_class, time.time())
    with workspace.writing():
        reading = _evidence(graph, source.key).get(target.key)
        if reading is None:
            raise RequestError(
                f"No citation from {source.name!r} to {target.name!r} has a class. "
                "Name the citing paper first, and add its full text if you have not."
            )
        if "document" in reading:
            document = store.stored_document(graph, reading["document"])
            corrections = {reference_name(document.references[n]): correction for n in reading["entries"]}
            store.add_corrections(graph, reading["document"], corrections)
            save_corrections(workspace.home, document, corrections)
        row = corrected(reading, correction)
        is_change = reading["citation_class"] != citation_class
        revise(workspace, "fieldrank fulltext correct", readings={(source.key, target.key): row})
    if is_change:
        log.info("The scores are now outdated. Run `fieldrank rank`.")
    return _readings(graph, f"Corrected in: {source.name}", {target.key: row})


def _evidence(graph: Graph, citing: str) -> dict[str, Row]:
    return {cited: reading for (_, cited), reading in fulltexts.readings(graph, [citing]).items()}


def _readings(graph: Graph, title: str, evidence: dict[str, Row]) -> Table:
    papers = papers_by_key(graph, evidence)
    rows = [
        {
            "id": key.partition(":")[2],
            "title": papers[key].title,
            "year": papers[key].year,
            "class": reading["citation_class"],
            "reading": CLASS_NAMES[reading["citation_class"]],
            "read_by": "you" if reading.get("corrected") else "model",
            "local_factor": reading["local_factor"],
            "sentence": next(iter(reading.get("sentences", ())), None),
            "sentences": reading.get("sentences", []),
        }
        for key, reading in sorted(evidence.items(), key=lambda item: (-item[1]["local_factor"], item[0]))
    ]
    note = f"{READING_NOTE} To correct one, run `fieldrank fulltext correct CITING CITED CLASS`."
    return Table(title, rows, [note], tuple(rows[0])[:-1] if rows else ())
