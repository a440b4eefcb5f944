"""Adding full texts to the graph, and taking them out."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fieldrank import lookup
from fieldrank.errors import RequestError
from fieldrank.etl.errors import InputError
from fieldrank.etl.files import files_in
from fieldrank.etl.fulltext.document import Document
from fieldrank.etl.fulltext.folders import PAPER_SUFFIXES, suffix_of
from fieldrank.etl.fulltext.reading import read_document
from fieldrank.etl.works.matching import Match
from fieldrank.fulltexts import store
from fieldrank.fulltexts.corrections import saved_corrections
from fieldrank.fulltexts.links import Links, link
from fieldrank.fulltexts.search import papers_by_key
from fieldrank.graphdb import fulltexts
from fieldrank.graphdb.connection import batches
from fieldrank.loading.load import prepare_for_texts
from fieldrank.loading.opening import loaded
from fieldrank.progress import log, step
from fieldrank.table import Table
from fieldrank.wording import either
from fieldrank.workspace import Workspace

_SUFFIXES = (*PAPER_SUFFIXES, ".txt", ".md")
_AT_ONCE = 50
FAILED = "failed"


def add_fulltexts(
    workspace: Workspace, paths: Sequence[Path], *, paper: str | None = None, models: Path | None = None
) -> Table:
    """A row for each file. A file that cannot be used is named in its row, and the rest go on.

    `paper` is the id, DOI or title of the loaded paper that a single file is.
    """
    files = _files(paths)
    if paper and len(files) > 1:
        raise RequestError(f"{_as()} names the paper of one file. Give one file with it.")
    chosen = lookup.find(loaded(workspace), "paper", paper).key if paper else None
    rows = add_files(workspace, dict.fromkeys(files, chosen), models=models)
    if all(row["result"] == FAILED for row in rows):
        raise RequestError("No file could be read, so nothing was added.")
    shown = ("file", "result", "paper", "title", "references", "linked", "cited_only", "doubtful")
    note = (
        "`linked` counts the loaded papers that a text cites, and `cited_only` the works that have no record."
    )
    return Table("Full texts", rows, [*doubt_notes(rows), note], shown)


def add_files(
    workspace: Workspace,
    files: Mapping[Path, str | None],
    origin: str = store.ADDED,
    models: Path | None = None,
) -> list[dict[str, Any]]:
    """Each file may come with the key of its paper. Gives a row for each."""
    problems: dict[Path, str] = {}
    documents = _documents(files, problems, models)
    with workspace.writing():
        digests, replaced = _store(workspace, documents, files, origin, models)
        found = link(workspace, set(digests.values()), replaced) if digests else []
    by_digest = {text.digest: links for links in found for text in links.placement.texts}
    return [_file_row(file, digests.get(file, ""), by_digest, problems.get(file)) for file in files]


def _store(
    workspace: Workspace,
    documents: Iterator[tuple[Path, Document]],
    files: Mapping[Path, str | None],
    origin: str,
    models: Path | None,
) -> tuple[dict[Path, str], set[str]]:
    """Gives the files' digests, and those of the texts that another parser made of the same files."""
    digests: dict[Path, str] = {}
    replaced = set()
    with step(f"Reading {len(files):,} files", len(files)) as progress:
        for batch in batches(documents, _AT_ONCE):
            if not digests:
                prepare_for_texts(workspace)
                earlier = {row["content"]: row for row in fulltexts.documents(workspace.graph)}
            rows = [store.as_row(document, file, origin, models, files[file]) for file, document in batch]
            for row in rows:
                if (old := earlier.get(row["content"])) and old["digest"] != row["digest"]:
                    row["chosen"] = row["chosen"] or old["chosen"]
                    replaced.add(old["digest"])
            fulltexts.store(workspace.graph, rows)
            for (file, document), row in zip(batch, rows, strict=True):
                digests[file] = row["digest"]
                if corrections := saved_corrections(workspace.home, document):
                    store.add_corrections(workspace.graph, row["digest"], corrections)
            progress.advance(len(batch))
    return digests, replaced


def doubt_notes(rows: Sequence[dict[str, Any]]) -> list[str]:
    notes = [f"{row['file']}: {doubt}" for row in rows for doubt in row["doubts"]]
    notes += [
        f"{row['file']}: {faults[0]}"
        + f" The file has {len(faults) - 1} more faulty links or DOIs." * bool(faults[1:])
        for row in rows
        if (faults := row["notes"])
    ]
    advice = (
        f"Doubtful matches are not made. If a file is the paper named, add it again with {_as()}. "
        "`fieldrank papers correct` joins a reference to its paper."
    )
    return notes + [advice] * any(row["doubts"] for row in rows)


def remove_fulltexts(workspace: Workspace, paper: str) -> int:
    """Takes out a paper's texts and all that came from them. Returns how many there were."""
    graph = loaded(workspace)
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


def _as() -> str:
    return either("--as ID", "paper=ID")


def _files(paths: Sequence[Path]) -> list[Path]:
    """A file that is named is always read. In a folder, the ending of a name tells papers from the rest."""
    files = []
    for path in paths:
        inside = files_in(path)
        papers = [file for file in inside if file == path or suffix_of(file) in _SUFFIXES]
        if others := len(inside) - len(papers):
            log.info("%s: passing over %d files that do not end in %s.", path, others, ", ".join(_SUFFIXES))
        files += papers
    if not files:
        raise RequestError(f"There is no full text in {', '.join(map(str, paths))}.")
    return list(dict.fromkeys(files))


def _documents(
    files: Mapping[Path, str | None], problems: dict[Path, str], models: Path | None
) -> Iterator[tuple[Path, Document]]:
    for file, chosen in files.items():
        try:
            document = read_document(file, models)
            if not document.references and not (document.doi and document.title):
                raise InputError(f"{file}: no reference list was found, so it may not be a paper.")
            if not (chosen or document.title):
                raise InputError(f"{file}: no title was found. Name its paper with {_as()}.")
        except InputError as error:
            problems[file] = str(error)
            log.warning("%s", error)
        else:
            yield file, document


def _file_row(file: Path, digest: str, by_digest: dict[str, Links], problem: str | None) -> dict[str, Any]:
    if problem:
        return {"file": str(file), "result": FAILED, "problem": problem, "doubts": [], "notes": []}
    links = by_digest[digest]
    placement, read = links.placement, links.placement.texts[0]
    doubts = [_doubt("the text", placement.doubt)] if placement.doubt else []
    doubts += [_doubt(f"reference {index + 1}", match) for index, match in links.doubts.items()]
    result = "own paper" if placement.own else "matched"
    return {
        "file": str(file),
        "result": result if read.digest == digest else f"same paper as {read.file}",
        "paper": placement.key.partition(":")[2],
        "title": read.record.title,
        "references": len(read.record.references),
        "linked": len(links.cited) - len(links.cited_only),
        "cited_only": len(links.cited_only),
        "doubtful": len(doubts),
        "doubts": doubts,
        "notes": read.record.notes,
    }


def _doubt(subject: str, match: Match) -> str:
    paper = match.paper
    return f"{subject} may be {paper.key} ({paper.title}, {paper.year or 'undated'}), but {match.doubt}."
