"""The shares of an author's citations that come from near them, for the tables that show them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from fieldrank.answers.columns import cell
from fieldrank.models.citers import FEWEST_CITATIONS, MEASURES, Citers
from fieldrank.models.cohorts import FEWEST_PEERS
from fieldrank.models.corpus import Mask
from fieldrank.ranking.scope import Scope

NO_VERDICT_NOTE = (
    "This describes a pattern, and is no evidence of misconduct. A small speciality, a school, or one person "
    "under two names can look the same."
)
MEASURES_NOTE = (
    "A citation counts under the first that fits: self if the person wrote the citing paper, coauthors if "
    "someone they have ever written with did, and institution if it names an organization that they have. Of "
    "the citations by others, reciprocity is the share from people whom they cite too, and concentration "
    "the share from the five who cite them most."
)
PERCENTILE_NOTE = (
    "A percentile is the share of the peers, authors of like output and career age, who have less, so 50 is "
    f"usual. It needs {FEWEST_CITATIONS} citations and {FEWEST_PEERS} peers."
)


def columns(scope: Scope, authors: Sequence[int]) -> list[dict[str, Any]]:
    """For a table with a row an author: each share, its percentile, and the two as text. -1 is nobody."""
    citers, rows = citers_of(scope, scope.listed), []
    for author in authors:
        standing = citers.standing(author) if author >= 0 else None
        row: dict[str, Any] = {}
        for at, name in enumerate(MEASURES):
            share = standing and cell(standing.circle.shares[at])
            place = standing and cell(standing.percentiles[at].round())
            text = None if share is None else f"{share:.0%}" + ("" if place is None else f" ({place:.0f})")
            row |= {name: text, f"{name}_share": share, f"{name}_percentile": place}
        rows.append(row)
    return rows


def citers_of(scope: Scope, counted: Mask) -> Citers:
    own, (entries, places) = scope.authorship, scope.affiliations
    ones, organizations = np.ones(len(places), bool), len(scope.organization_nodes)
    named = sparse.csr_array((ones, (own.author[entries], places)), (own.authors, organizations))
    placed = sparse.csr_array((ones, (own.paper[entries], places)), (len(scope.nodes), organizations))
    corpus = scope.crediting_corpus.with_bylines(scope.listed)
    return Citers(corpus, named, placed, counted)
