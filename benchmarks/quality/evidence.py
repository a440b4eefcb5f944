"""Whether a paper gains or loses in `phocus` because more of its citations were read.

Run `python -m benchmarks.quality.evidence DATA`. All citations of the eLife articles are read,
and then evidence is removed at random. A group's gain is its share of all the scores,
over that share with all the evidence.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.inputs import temporary_database
from fieldrank.cli.output import show
from fieldrank.fulltexts.adding import add_fulltexts
from fieldrank.graphdb import fulltexts
from fieldrank.graphdb.schema import PAPER
from fieldrank.loading.revising import revise
from fieldrank.models.corpus import Corpus, Floats, Mask
from fieldrank.models.phocus.levelling import levelled, unread_levels
from fieldrank.models.phocus.propagation import propagate
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table

Removal = Callable[[Corpus, np.random.Generator], tuple[Mask, Mask]]
"""Gives the citations that stay read, and the papers that this favours."""


def of_random_papers(corpus: Corpus, random: np.random.Generator) -> tuple[Mask, Mask]:
    chosen = random.random(corpus.papers) < 0.5
    return chosen[corpus.cited], chosen


def of_random_citers(corpus: Corpus, random: np.random.Generator) -> tuple[Mask, Mask]:
    is_read = (random.random(corpus.papers) < 0.5)[corpus.citing]
    return is_read, corpus.received(is_read - 0.5) > 0


def of_leaders(corpus: Corpus, random: np.random.Generator) -> tuple[Mask, Mask]:
    """As a fetch leaves it: six in ten citations of the 100 most cited papers."""
    chosen = np.zeros(corpus.papers, bool)
    chosen[np.argsort(-corpus.received() - random.random(corpus.papers))[:100]] = True
    return chosen[corpus.cited] & (random.random(len(corpus.cited)) < 0.6), chosen


def of_half_the_leaders(corpus: Corpus, random: np.random.Generator) -> tuple[Mask, Mask]:
    is_read, chosen = of_leaders(corpus, random)
    chosen &= random.random(corpus.papers) < 0.5
    return is_read & chosen[corpus.cited], chosen


REMOVALS: dict[str, Removal] = {
    "a random half of the papers": of_random_papers,
    "a random half of the citers": of_random_citers,
    "the 100 leaders": of_leaders,
    "half of the 100 leaders": of_half_the_leaders,
}


def gains(whole: Corpus, unread: Floats, removal: Removal, trials: int = 50) -> dict[str, float]:
    """How far the favoured papers move against the others, on average, by stored and by levelled factors.

    It is measured from the scores with all the evidence, and from those with none.
    """
    random, ratios = np.random.default_rng(0), []
    full, none = propagate(whole), propagate(replace(whole, local_factors=unread))
    for _ in range(trials):
        is_read, favoured = removal(whole, random)
        stored = replace(whole, local_factors=np.where(is_read, whole.local_factors, unread))
        level = levelled(stored, is_read, unread_levels(stored, is_read))
        ratios.append(
            [
                each[favoured].sum() / each[~favoured].sum()
                for each in (full, none, *map(propagate, (stored, level)))
            ]
        )
    found = np.array(ratios)
    return {
        f"{name}_from_{base}": float((found[:, at] / found[:, base_at]).mean() - 1)
        for at, name in ((2, "stored"), (3, "levelled"))
        for base_at, base in enumerate(("all", "none"))
    }


def corpora(data: Path) -> Iterator[tuple[str, Corpus, Floats]]:
    """The citations as they are read, and the factors that they have without their sentences."""
    with temporary_database() as workspace:
        add_fulltexts(workspace, [data / "fulltext/elife"])
        scope = Scope(workspace)
        whole, keys = scope.corpus, scope.read(PAPER, ["key"])["key"].to_pylist()
        revise(workspace, "a benchmark", readings=dict.fromkeys(fulltexts.readings(workspace.graph, keys)))
        unread = Scope(workspace).corpus.local_factors
    yield "all references", whole, unread
    # A field's own papers are cited again and again, which most references are not.
    inside = (whole.received() > 1)[whole.cited]
    yield "works cited twice", whole.with_citations(inside), unread[inside]


if __name__ == "__main__":
    rows = [
        {"corpus": name, "read_are_the_citations_of": read, **gains(whole, unread, removal)}
        for name, whole, unread in corpora(Path(sys.argv[1]))
        for read, removal in REMOVALS.items()
    ]
    show([Table("The gain of the papers whose citations were read", rows)], "table")
