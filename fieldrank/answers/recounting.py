"""Credit that is not stored: that of countries, and that of others under other rules than the usual."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fieldrank.etl.identity.words import country_name
from fieldrank.graphdb.connection import Row
from fieldrank.graphdb.leaders import Limits
from fieldrank.graphdb.rankings import Ranking
from fieldrank.graphdb.schema import AUTHOR, ORGANIZATION
from fieldrank.models.cohorts import settled
from fieldrank.models.corpus import Floats, Mask
from fieldrank.ranking.scope import CREDITED, Credit, Scope
from fieldrank.workspace import Workspace

if TYPE_CHECKING:
    from fieldrank.answers.top import Request


class Counted(NamedTuple):
    """For each paper of a scope: whether it counts, and its score and that score's variance, or else 0."""

    papers: Mask
    scores: Floats
    variances: Floats

    def earned(self, credit: Credit) -> dict[str, Floats]:
        return {
            "score": settled(credit.shares @ self.scores),
            "error": np.sqrt(credit.variances(self.variances)),
            "papers": (credit.shares.sign() @ self.papers).astype(int),
        }


def recounted(
    workspace: Workspace,
    kind: str,
    request: "Request",
    ranking: Ranking,
    within: list[int] | None,
    limits: Limits,
    limit: int,
) -> list[Row]:
    """The first rows, from the papers' scores: each one's `node`, `score`, `error` and `papers`.

    Where `within` gives some papers' nodes, only those count.
    """
    with Scope(workspace, request.field) as scope:
        credit = scope.credit(kind, request.counting)
        earned = counted_papers(scope, request, ranking, within).earned(credit)
    totals, earning = earned["score"], np.flatnonzero(earned["papers"] * _allowed(scope, credit, limits))
    if limit < len(earning):
        earning = earning[totals[earning] >= np.sort(totals[earning])[-limit]]
    ids = scope.texts_of(CREDITED[kind], credit.nodes[earning], "id")
    return [
        {"node": int(credit.nodes[at])} | {name: values[at].item() for name, values in earned.items()}
        for *_, at in sorted(zip(-totals[earning], ids, earning, strict=True))[:limit]
    ]


def countries(
    scope: Scope, request: "Request", ranking: Ranking, within: list[int] | None
) -> tuple[list[Row], float]:
    """A row for each country, the best first, and the share of the organizations' score that none gets."""
    credit = scope.credit("organizations", request.counting)
    counted = counted_papers(scope, request, ranking, within)
    described = scope.reader.values(ORGANIZATION, ["name", "country"], credit.nodes)
    codes, places = np.unique(described["country"].fill_null("").to_numpy().astype(str), return_inverse=True)
    members = sparse.csr_array(places == np.arange(len(codes))[:, None], dtype=float)
    shares = members @ credit.shares
    own = counted.earned(credit)
    earned = counted.earned(
        Credit(np.arange(len(codes)), shares.sign() if request.counting == "full" else shares)
    )
    placed = earned["score"][codes != ""].sum()
    rows = []
    for at in np.argsort(-earned["score"], kind="stable"):
        if codes[at] and len(active := np.flatnonzero((places == at) & (own["papers"] > 0))):
            rows.append(
                {name: values[at].item() for name, values in earned.items()}
                | {
                    "name": country_name(str(codes[at])),
                    "country": str(codes[at]),
                    "share": float(earned["score"][at] / (placed or 1)),
                    "organizations": len(active),
                    "leading_organization": described["name"][active[own["score"][active].argmax()]].as_py(),
                }
            )
    return rows, float(own["score"][codes[places] == ""].sum() / (own["score"].sum() or 1))


def counted_papers(scope: Scope, request: "Request", ranking: Ranking, within: list[int] | None) -> Counted:
    values, years = scope.scores(ranking), scope.papers["year"].to_numpy()
    errors = np.nan_to_num(scope.scores(ranking, "error") if ranking.has("error") else 0 * values)
    counted = (scope.listed | request.all_types) & ~np.isnan(values)
    if within is not None:
        counted &= np.isin(scope.nodes, within)
    if request.records_only:
        counted &= ~scope.cited_only
    if request.years:
        counted &= (request.years[0] <= years) & (years <= request.years[1])
    return Counted(counted, np.where(counted, values, 0), errors**2 * counted)


def _allowed(scope: Scope, credit: Credit, limits: Limits) -> Mask:
    allowed = (
        np.ones(len(credit.nodes), bool) if limits.nodes is None else np.isin(credit.nodes, limits.nodes)
    )
    if limits.organizations is not None:
        latest = scope.reader.values(AUTHOR, ["organization"], credit.nodes)["organization"]
        allowed &= pc.is_in(latest, pa.array(limits.organizations, pa.string())).to_numpy()
    if limits.started_after is not None:
        starts = scope.reader.values(AUTHOR, ["first_year"], credit.nodes)["first_year"]
        allowed &= starts.fill_null(0).to_numpy() > limits.started_after
    return allowed
