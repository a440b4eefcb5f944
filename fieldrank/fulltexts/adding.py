"""Adding full texts to the graph, taking them out, and seeing and correcting what was read in them."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from etl.errors import InputError
from etl.files import is_hidden
from etl.fulltext.document import Document
from etl.fulltext.matching import Match
from etl.fulltext.reading import read_document
from fieldrank import lookup
from fieldrank.citations import READING_NOTE
from fieldrank.errors import RequestError
from fieldrank.fulltexts import store
from fieldrank.fulltexts.corrections import Correction, reference_name, save_corrections, saved_corrections
from fieldrank.fulltexts.links import Links, corrected, link
from fieldrank.fulltexts.search import papers_by_key
from fieldrank.generated import make_way
from fieldrank.loading.evidence import write_evidence
from fieldrank.progress import step
from fieldrank.table import Table
from fieldrank.workspace import Workspace
from graphdb import records
from graphdb.connection import Graph, Row
from models.phocus.bands import CLASS_NAMES

log = logging.getLogger(__name__)
_CORRECT = "fieldrank fulltext correct"
_SUFFIXES = (".pdf", ".xml", ".nxml", ".jats", ".tei", ".txt", ".md")
_PACKED = (".gz", ".bz2", ".xz")


def add_fulltexts(
    workspace: Workspace, paths: Sequence[Path], *, paper: str | None = None, models: Path | None = None
) -> Table:
    """A row for each file. A file that cannot be used is named in its row, and the rest go on.

    `paper` is the id, DOI or title of the loaded paper that a single file is.
    """
    files = _files(paths)
    if paper and len(files) > 1:
        raise RequestError("--as names the paper of one file. Give one file with it.")
    chosen = lookup.find(workspace.graph, "paper", paper).key if paper else None
    digests: dict[Path, str] = {}
    problems: dict[Path, str] = {}
    with workspace.writing():
        with step(f"Reading {len(files):,} files"):
            for file, document in _documents(files, problems, needs_title=not chosen):
                graph = workspace.graph
                if not digests:
                    make_way(workspace)
                    records.claim(graph)
                    graph.write("fulltext/index")
                digests[file] = store.store(graph, document, file, models, chosen)
                if corrections := saved_corrections(workspace.home, document):
                    store.add_corrections(graph, digests[file], corrections)
        found = link(workspace, set(digests.values())) if digests else []
    if not digests:
        raise RequestError("No file could be read, so nothing was added.")
    by_digest = {text.digest: links for links in found for text in links.placement.texts}
    rows = [_file_row(file, digests.get(file, ""), by_digest, problems.get(file)) for file in files]
    notes = [f"{row['file']}: {doubt}" for row in rows for doubt in row["doubts"]]
    notes += [
        "Doubtful matches are not made. If a file is the paper named, add it again with --as ID."
        * bool(notes),
        "`linked` counts the loaded papers that a text cites. The rest are linked when their papers arrive.",
    ]
    shown = ("file", "result", "paper", "title", "references", "linked", "doubtful")
    return Table("Full texts", rows, list(filter(None, notes)), shown)


def remove_fulltexts(workspace: Workspace, paper: str) -> int:
    """Takes out a paper's texts and all that came from them. Returns how many there were."""
    graph = workspace.loaded()
    found = lookup.find(graph, "paper", paper)
    with workspace.writing():
        texts = store.stored_texts(graph)
        papers = papers_by_key(graph, {text.paper for text in texts if text.paper})
        digests = {
            text.digest for text in texts if text.paper in papers and papers[text.paper].key == found.key
        }
        if not digests:
            raise RequestError(f"No full text was added for {found.name!r}.")
        link(workspace, removed=digests)
    return len(digests)


def read_citations_of(workspace: Workspace, paper: str) -> Table:
    """The citations of a loaded paper that have a class, best first, each with its sentences."""
    graph = workspace.loaded()
    citing = lookup.find(graph, "paper", paper)
    return _readings(
        graph, f"A model's reading of the citations in: {citing.name}", _evidence(graph, citing.key)
    )


def correct_class(workspace: Workspace, citing: str, cited: str, citation_class: int) -> Table:
    """Sets the class of one citation for good. The scores are outdated if that changes it."""
    state = records.state(workspace.graph)
    is_resumed = state is not None and state.changing == _CORRECT
    graph = workspace.graph if is_resumed else workspace.loaded()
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
        is_change = is_resumed or reading["citation_class"] != citation_class
        with records.change(graph, _CORRECT) if is_change else nullcontext():
            write_evidence(graph, [{"citing": source.key, "cited": target.key, **row}])
    if is_change:
        log.info("The scores are now outdated. Run `fieldrank rank`.")
    return _readings(graph, f"Corrected in: {source.name}", {target.key: row})


def _files(paths: Sequence[Path]) -> list[Path]:
    """A file that is named is always read. In a folder, the ending of a name tells papers from the rest."""
    files = []
    for path in paths:
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file() and not is_hidden(str(file.relative_to(path)))
        ]
        papers = [file for file in inside if _suffix(file) in _SUFFIXES]
        if others := len(inside) - len(papers):
            log.info("%s: passing over %d files that do not end in %s.", path, others, ", ".join(_SUFFIXES))
        files += papers if path.is_dir() else [path]
    if not files:
        raise RequestError(f"There is no full text in {', '.join(map(str, paths))}.")
    return list(dict.fromkeys(files))


def _suffix(file: Path) -> str:
    return (file.with_suffix("") if file.suffix.lower() in _PACKED else file).suffix.lower()


def _documents(
    files: Sequence[Path], problems: dict[Path, str], *, needs_title: bool
) -> Iterator[tuple[Path, Document]]:
    for file in files:
        try:
            document = read_document(file)
            if not document.references and not (document.doi and document.title):
                raise InputError(f"{file}: no reference list was found, so it may not be a paper.")
            if needs_title and not document.title:
                raise InputError(f"{file}: no title was found. Name its paper with --as ID.")
        except InputError as error:
            problems[file] = str(error)
            log.warning("%s", error)
        else:
            yield file, document


def _file_row(file: Path, digest: str, by_digest: dict[str, Links], problem: str | None) -> dict[str, Any]:
    if problem:
        return {"file": str(file), "result": "failed", "problem": problem, "doubts": []}
    links = by_digest[digest]
    placement, read = links.placement, links.placement.texts[0]
    doubts = [_doubt("the text", placement.doubt)] if placement.doubt else []
    doubts += [_doubt(f"reference {index + 1}", match) for index, match in links.doubts.items()]
    result = "own paper" if placement.record else "matched"
    return {
        "file": str(file),
        "result": result if read.digest == digest else f"same paper as {read.file}",
        "paper": placement.key.partition(":")[2],
        "title": read.record.title,
        "references": len(read.record.references),
        "linked": len(links.cited),
        "doubtful": len(doubts),
        "doubts": doubts,
    }


def _doubt(subject: str, match: Match) -> str:
    paper = match.paper
    return f"{subject} may be {paper.key} ({paper.title}, {paper.year or 'undated'}), but {match.doubt}."


def _evidence(graph: Graph, citing: str) -> dict[str, Row]:
    return {row["cited"]: row["reading"] for row in graph.read("fulltext/evidence", keys=[citing])}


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
