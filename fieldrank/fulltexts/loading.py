"""A whole load: the files' records, and then what citing sentences and full texts say of them."""

from collections.abc import Sequence
from pathlib import Path

from fieldrank.errors import RequestError
from fieldrank.fulltexts.remaking import remake_readings
from fieldrank.graphdb import fulltexts, loads, records
from fieldrank.loading.fetching import Fetch, downloads
from fieldrank.models.errors import ModelError
from fieldrank.progress import log
from fieldrank.table import Table
from fieldrank.wording import option_name
from fieldrank.workspace import Workspace


def load(
    workspace: Workspace,
    paths: Sequence[Path],
    fetch: Fetch | None = None,
    *,
    accept_unfinished: bool = False,
    with_xpac: bool = False,
) -> Table:
    from fieldrank.etl.fulltext.folders import papers_apart
    from fieldrank.loading.load import load_files

    if fetch and fetch.years and not (fetch.ror or fetch.orcid or fetch.issn):
        ror, orcid, issn, years = map(option_name, ("ror", "orcid", "issn", "years"))
        raise RequestError(f"In a load, {years} only limits what {ror}, {orcid} and {issn} fetch.")
    dumps, papers = papers_apart(paths)
    dumps += downloads(workspace, fetch) if fetch else ()
    loaded = Table("Loaded", [], [])
    with workspace.writing():
        if dumps or not papers:
            loaded = load_files(workspace, dumps, accept_unfinished=accept_unfinished, with_xpac=with_xpac)
        if papers:
            loaded = _with_papers(workspace, papers, loaded)
        read_what_waits(workspace)
    return loaded


def _with_papers(workspace: Workspace, papers: Sequence[Path], loaded: Table) -> Table:
    from fieldrank.fulltexts.adding import FAILED, add_files, doubt_notes

    folder = workspace.settings.fieldrank_models
    added = add_files(workspace, dict.fromkeys(papers), models=Path(folder) if folder else None)
    read = [row for row in added if row["result"] != FAILED]
    if not (read or loaded.rows):
        raise RequestError("No file could be read, so nothing was loaded.")
    rows = [
        {"file": row["file"], "format": "Full text", "records": int(is_read), "unusable": int(not is_read)}
        for row in added
        for is_read in [row["result"] != FAILED]
    ]
    by_paper = {row["paper"]: row for row in read}.values()
    linked, cited_only = (sum(row[name] for row in by_paper) for name in ("linked", "cited_only"))
    note = (
        f"Read {len(read):,} full texts of {len(by_paper):,} papers; {len(added) - len(read):,} unusable. "
        f"They make {linked:,} citations of loaded papers, and {cited_only:,} of works that are only cited."
    )
    return Table(loaded.title, [*loaded.rows, *rows], [*loaded.notes, note, *doubt_notes(read)])


def enrich(workspace: Workspace, limit: int | None = None) -> Table:
    from fieldrank.loading import enriching

    with workspace.writing():
        enriched = enriching.enrich(workspace, limit)
        read_what_waits(workspace)
    return enriched


def read_what_waits(workspace: Workspace) -> None:
    """Follows every load, and comes before every ranking in case that was cut short.

    If the models cannot be had, the citations keep their factors until the next time.
    """
    graph = workspace.graph
    state = records.state(graph)
    try:
        if loads.has_shipped_citations(graph):
            from fieldrank.fulltexts.sentences import read_sentences

            read_sentences(workspace)
        if state and any(text["revision"] != state.revision for text in fulltexts.documents(graph)):
            from fieldrank.fulltexts.links import link

            link(workspace)
        remake_readings(workspace)
    except ModelError as error:
        log.warning("%s New citations are read at the next load or ranking.", error)
