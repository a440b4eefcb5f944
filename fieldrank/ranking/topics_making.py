"""Reads a scope's words and references, and makes named topics of them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fieldrank.etl.workers import cores, in_threads
from fieldrank.fields.texts import titles
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.graphdb.schema import CITES, PAPER
from fieldrank.graphdb.topics import Topic
from fieldrank.models.corpus import Ints, Mask
from fieldrank.models.topics import labels
from fieldrank.models.topics.splitting import LARGE, split
from fieldrank.models.topics.words import word_counts
from fieldrank.progress import step
from fieldrank.ranking.scope import Scope
from fieldrank.workspace import Workspace

_ABSTRACT, _SHORT_ABSTRACT = 3000, 300
"""How many characters are read, and how many in a large corpus."""


def make(workspace: Workspace, field: str | None) -> tuple[list[Topic], list[Nodes]]:
    """The topics, and the papers of each."""
    with Scope(workspace, field) as scope, step("Finding topics"):
        counted = scope.listed & scope.records
        counts, has_abstract = words(scope)
        places = split(counts, *references(scope), counted)
        lacking = np.bincount(places[~scope.cited_only & ~has_abstract], minlength=places.max() + 1).tolist()
        names = _names(scope, places, counted if counted.any() else ~counted)
        papers = np.split(scope.nodes[np.argsort(places, kind="stable")], np.bincount(places).cumsum()[:-1])
    return [Topic(at + 1, name.label, name.terms, lacking[at]) for at, name in enumerate(names)], papers


def words(scope: Scope) -> tuple[sparse.csr_array, Mask]:
    """Each paper's words, and whether it has an abstract.

    The words of a title count twice, and fields of study stand in for keywords.
    """
    length = _SHORT_ABSTRACT if (~scope.cited_only).sum() > LARGE else _ABSTRACT
    nodes, lengths = [], []

    def texts() -> Iterator[pa.Array]:
        names = ["title", "untitled", "keywords", "fos", "abstract"]
        for part in scope.reader.parts(PAPER, names, scope.nodes):
            nodes.append(part["node"].to_numpy())
            lengths.append(pc.binary_length(part["abstract"]).fill_null(0).to_numpy())
            title, abstract = titles(part), pc.utf8_slice_codeunits(part["abstract"], 0, length)
            keywords = pc.binary_join(pc.coalesce(part["keywords"], part["fos"]), " ")
            joined = pc.binary_join_element_wise(
                title, title, keywords, abstract, " ", null_handling="replace"
            )
            yield joined.combine_chunks()

    counts = word_counts(texts(), lambda count, batches: in_threads(count, zip(batches), cores()))
    order = positions(scope.nodes, np.concatenate(nodes))
    return counts[order], np.concatenate(lengths)[order] > 0


def references(scope: Scope) -> tuple[Ints, Ints]:
    """Both ends of each. The works outside the scope are numbered after its papers, by their ids."""
    made = scope.read(CITES)
    citing, cited = scope.places(made["node"]), scope.places(made["other"])
    if len(others := made["other"].to_numpy()[cited < 0]):
        outside = scope.reader.read(PAPER, ["key"], np.unique(others).astype(np.int64)).sort_by("key")
        cited[cited < 0] = len(scope.nodes) + positions(others, outside["node"].to_numpy())
    return citing, cited


def _names(scope: Scope, places: Ints, counted: Mask) -> list[labels.Name]:
    chosen = np.flatnonzero(counted)[labels.sample(places[counted])]
    rows = scope.reader.values(PAPER, ["title", "untitled", "keywords"], scope.nodes[chosen])
    texts = [
        [text for text in (title, *(keywords or ())) if text]
        for title, keywords in zip(titles(rows).to_pylist(), rows["keywords"].to_pylist(), strict=True)
    ]
    return labels.names(texts, places[chosen], np.bincount(places[counted]).tolist())
