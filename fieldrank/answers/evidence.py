"""Fetches citing sentences for the leaders of a field, and says how much of it now has evidence."""

import numpy as np

from fieldrank.errors import RequestError
from fieldrank.etl.errors import InputError
from fieldrank.etl.services.http import AllowanceError
from fieldrank.fulltexts.fetching import Fetching
from fieldrank.loading import generated
from fieldrank.loading.opening import loaded
from fieldrank.ranking.methods import DEFAULT_METHOD
from fieldrank.ranking.scope import Scope
from fieldrank.ranking.scores import finished
from fieldrank.table import Table
from fieldrank.wording import command
from fieldrank.workspace import Workspace


def fetch_evidence(workspace: Workspace, field: str | None, limit: int) -> Table:
    """`limit` is the most papers to ask Semantic Scholar about, and the most texts to download."""
    if generated.is_loaded(loaded(workspace)):
        raise RequestError("No service knows the demo's generated papers. Load real ones first.")
    with workspace.writing():
        before = Scope(workspace, field)
        had = before.citation_counts["fulltext"]
        leaders, order = _leaders(before)
        fetching = Fetching(workspace, limit)
        fetching.run(leaders)
        after = Scope(workspace, field)
        counts = after.citation_counts
        of_leaders = np.isin(after.nodes[after.corpus.cited], leaders[:limit])
    outcomes = {"Semantic Scholar": fetching.sentences, "open full texts": fetching.texts}
    share = counts["fulltext"] / max(counts["all"], 1)
    where = f"the field {before.field}" if field else "the corpus"
    notes = [
        f"{share:.1%} of the {counts['all']:,} citations in {where} now have evidence, "
        f"{counts['fulltext'] - had:,} more than before. So have {after.fulltext[of_leaders].sum():,} of the "
        f"{of_leaders.sum():,} to its {min(limit, len(leaders)):,} leading papers, by {order}."
    ]
    problems = [each.problem for each in outcomes.values() if each.problem]
    if any(not isinstance(problem, AllowanceError) for problem in problems):
        said = " ".join(map(str, problems))
        raise InputError(f"{said} What was found is kept, and the same command goes on from it. {notes[0]}")
    notes += map(str, problems)
    if problems or any(each.has_more for each in outcomes.values()):
        notes.append(f"{command('fulltext fetch', 'fetch_fulltexts', field=field)} goes on with the next.")
    if counts["fulltext"] > had:
        notes.append(f"The scores are now outdated. Run {command('rank', field=field)}.")
    notes.append("`found` counts Semantic Scholar's citations with sentences, and the texts that were read.")
    rows = [
        {"source": name, "papers_asked": each.asked, "found": each.found, "share_with_evidence": share}
        for name, each in outcomes.items()
    ]
    return Table("Fetched citing sentences", rows, notes, ("source", "papers_asked", "found"))


def _leaders(scope: Scope) -> tuple[list[int], str]:
    """The cited papers, in an order that does not rest on what has been read, and its name."""
    received = np.bincount(scope.citation_ends[1], minlength=len(scope.nodes))
    ranking = finished(scope.workspace, scope.field).get(DEFAULT_METHOD)
    scores = np.nan_to_num(scope.scores(ranking)) if ranking else received
    order = np.lexsort((-received, -scores))
    return scope.nodes[
        order[(scope.listed & (received > 0))[order]]
    ].tolist(), DEFAULT_METHOD if ranking else "citations"
