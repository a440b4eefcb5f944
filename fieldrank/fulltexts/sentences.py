"""Has the models read the sentences that came with separately shipped citations."""

from collections.abc import Mapping, Sequence

from fieldrank.fulltexts.cited_works import author_overlap, read_to_store
from fieldrank.fulltexts.corrections import renewed
from fieldrank.fulltexts.search import papers_by_key
from fieldrank.graphdb.connection import Graph, batches
from fieldrank.loading.revising import revise, unread_citations
from fieldrank.models.phocus.mentions import CitedWork, Mention
from fieldrank.progress import step
from fieldrank.workspace import Workspace

_AT_ONCE = 20_000
"""An interruption loses the reading of no more citations than this."""


def read_sentences(workspace: Workspace) -> None:
    if not (unread := unread_citations(workspace)):
        return
    with step(f"Reading the sentences of {len(unread):,} citations", len(unread)) as progress:
        for rows in batches(unread, _AT_ONCE):
            earlier = {(row["citing"], row["cited"]): row["reading"] for row in rows}
            works = loose_works(
                workspace.graph, {(row["citing"], row["cited"]): row["sentences"] for row in rows}
            )
            made = read_to_store(list(works.values()), None)
            readings = {pair: renewed(earlier[pair], new) for pair, new in zip(works, made, strict=True)}
            revise(workspace, "fieldrank load", readings=readings)
            progress.advance(len(rows))


def loose_works(
    graph: Graph, sentences: Mapping[tuple[str, str], Sequence[str]]
) -> dict[tuple[str, str], CitedWork]:
    """By the keys of the citing and the cited paper. Such a sentence has no section and no neighbours."""
    papers = papers_by_key(graph, {key for pair in sentences for key in pair})
    return {
        (citing, cited): CitedWork(
            [Mention([sentence], 0) for sentence in own],
            author_overlap(papers[citing].authors, papers[cited].authors),
            papers[cited].title or "",
            papers[citing].title or "",
        )
        for (citing, cited), own in sentences.items()
    }
