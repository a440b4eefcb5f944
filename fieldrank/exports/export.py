"""`export`: picks the format, the rows and the files."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa

from fieldrank.answers.counting import LEFT_OUT_NOTE
from fieldrank.answers.selection import Selection
from fieldrank.errors import RequestError
from fieldrank.exports import bibliographies, workbook, writers
from fieldrank.exports.csv_columns import write_columns
from fieldrank.exports.graphml import as_graphml
from fieldrank.files import check_target, replacing
from fieldrank.graphdb.rankings import Ranking
from fieldrank.progress import log, step
from fieldrank.ranking import gaps, scores, worldwide
from fieldrank.ranking.methods import METHODS
from fieldrank.ranking.scope import Scope
from fieldrank.wording import option, option_name
from fieldrank.workspace import Workspace

READING_LIST = 50
_SUFFIXES = {
    ".xlsx": "xlsx",
    ".csv": "csv",
    ".parquet": "parquet",
    ".graphml": "graphml",
    ".bib": "bibtex",
    ".ris": "ris",
}
_BIBLIOGRAPHIES = {"bibtex": bibliographies.as_bibtex, "ris": bibliographies.as_ris}
_SHEETS = ("papers", "authors", "organizations", "venues")
_KINDS = (*_SHEETS, "citations")
_CREDIT = "Authors and organizations share a paper's score equally by author. A venue gets all of it."


def export(
    workspace: Workspace,
    path: Path,
    format: str | None = None,
    kind: str | None = None,
    field: str | None = None,
    by: str | None = None,
    limit: int | None = None,
    force: bool = False,
    records_only: bool = False,
) -> list[Path]:
    """Writes the first `limit` rows, or else all (for BibTeX and RIS, 50), and returns the files.

    Without a `kind` the rows are papers, and a workbook has their authors, organizations and venues too.
    """
    format = format or _SUFFIXES.get(path.suffix.lower())
    kinds = (kind,) if kind else _SHEETS if format == "xlsx" else ("papers",)
    if kinds[0] not in _KINDS:
        raise RequestError(f"The kinds are {', '.join(_KINDS)}.")
    files = {} if format == "xlsx" else _files(path, format, kinds[0])
    if records_only and kinds[0] not in ("papers", "citations"):
        raise RequestError(f"{option('records_only')} goes with papers and citations only.")
    for file in files or [path]:
        check_target(file, force)
    limit = limit or (READING_LIST if format in _BIBLIOGRAPHIES else None)
    with ExitStack() as written, scores.reading(workspace, field, by) as ranking:
        scope, rankings = Scope(workspace, field), list(scores.finished(workspace, field).values())
        selections = {each: _select(scope, each, ranking, rankings, limit, records_only) for each in kinds}
        first = selections[kinds[0]]
        notes = _notes(first, kinds)
        if format == "xlsx":
            _as_workbook(selections, notes, written.enter_context(replacing(path)))
        for file, write in files.items():
            write(first, written.enter_context(replacing(file)))
        refusal = writers.vosviewer_refusal(first) if format == "vosviewer" else None
    for note in notes:
        log.info("%s", note)
    if refusal:
        log.warning("%s", refusal)
    paths = list(files) or [path]
    log.info("Wrote %s, from %s %s.", " and ".join(map(str, paths)), f"{len(first.nodes):,}", first.kind)
    return paths


def _select(
    scope: Scope, kind: str, ranking: Ranking, rankings: list[Ranking], limit: int | None, records_only: bool
) -> Selection:
    """A snapshot gives venues no score."""
    beside = list(worldwide.stored(scope.graph).values()) * (kind != "venues")
    rows = "papers" if kind == "citations" else kind
    return Selection(scope, rows, ranking, rankings + beside, limit, records_only)


def _notes(selection: Selection, kinds: Sequence[str]) -> list[str]:
    ranking, columns = selection.ranking, zip(selection.score_columns, selection.rankings, strict=True)
    outdated = [name for name, each in columns if each.outdated]
    notes = [
        *scores.notes(ranking),
        *gaps.authors(ranking.input) * ("authors" in kinds),
        *gaps.affiliations(ranking.input) * ("organizations" in kinds),
        *worldwide.column_notes(selection.rankings),
        *[f"These columns hold outdated scores: {', '.join(outdated)}."] * bool(outdated),
    ]
    return list(dict.fromkeys(notes))


def _as_workbook(selections: Mapping[str, Selection], notes: list[str], path: Path) -> None:
    for kind, each in selections.items():
        workbook.check_size(kind, len(each.citations if kind == "citations" else each.nodes))
    first = next(iter(selections.values()))
    rules = [
        f"Rows are in the order of {first.ranking.method}. {LEFT_OUT_NOTE} {_CREDIT}",
        *[f"Each sheet holds the first {first.limit} at most."] * bool(first.limit),
        *["Cited-only works are left out of the papers."] * first.records_only,
        *notes,
        *(
            f"{each.method}: {METHODS[each.method].summary}."
            for each in first.rankings
            if each != first.ranking and each.method in METHODS
        ),
    ]
    with step("Writing the workbook"):
        workbook.write_workbook({kind: _rows(each, kind) for kind, each in selections.items()}, rules, path)


def _files(path: Path, format: str | None, kind: str) -> dict[Path, Callable[[Selection, Path], None]]:
    if format in ("csv", "parquet"):
        write = write_columns if format == "csv" else writers.as_parquet
        return {path: lambda chosen, file: write(_rows(chosen, kind), file)}
    if format and kind != "papers":
        raise RequestError(f"Only Excel, CSV and Parquet can hold {kind}.")
    if format == "vosviewer":
        stem = path.name.removesuffix(".txt")
        return {
            path.with_name(f"{stem}-map.txt"): writers.as_vosviewer_map,
            path.with_name(f"{stem}-network.txt"): writers.as_vosviewer_network,
        }
    if format == "graphml":
        return {path: as_graphml}
    if format in _BIBLIOGRAPHIES:
        return {path: _BIBLIOGRAPHIES[format]}
    raise RequestError(f"End the name with {', '.join(_SUFFIXES)}, or give {option_name('format')}.")


def _rows(selection: Selection, kind: str) -> pa.Table:
    if kind != "citations":
        return selection.table
    table, ids = selection.citations, selection.table["id"]
    return table.set_column(0, "citing", ids.take(table["citing"])).set_column(
        1, "cited", ids.take(table["cited"])
    )
