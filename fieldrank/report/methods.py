"""The end of a report: the rules, an audit of the data, other methods, evaluations and sources."""

import base64
import io
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from fieldrank import fields
from fieldrank.answers.audit import audit as audit_of
from fieldrank.cells import flat
from fieldrank.evaluation import results
from fieldrank.evaluation.experiments.digest import digest
from fieldrank.graphdb.loads import history
from fieldrank.graphdb.rankings import Ranking
from fieldrank.models.evaluation.measures import ranks
from fieldrank.ranking import scores
from fieldrank.ranking.methods import METHODS
from fieldrank.ranking.scope import Scope
from fieldrank.report.survey import Row, Survey
from fieldrank.table import Table

_LEADERS = 20


def methods(survey: Survey) -> Row:
    scope = survey.scope
    rankings = list(scores.finished(scope.workspace, scope.field).values())
    return {
        "rules": scores.notes(survey.ranking),
        "audit": audit(scope),
        "agreement": agreement(scope, survey.ranking, [each for each in rankings if not each.outdated]),
        "evaluations": [_evaluation(table) for table in results.saved(scope.workspace, scope.field).values()],
        "provenance": provenance(scope, rankings),
    }


def agreement(scope: Scope, chosen: Ranking, rankings: Sequence[Ranking]) -> Table:
    """How near each method comes to the chosen one, over the records: cited-only works would swamp it."""
    values = np.array([scope.scores(each) for each in (chosen, *rankings)])
    values = values[:, scope.listed & scope.records & ~np.isnan(values).any(axis=0)]
    leaders, places = np.argsort(-values, kind="stable")[:, :_LEADERS], ranks(values[0])
    rows = [
        {
            "method": each.method,
            "measures": METHODS[each.method].summary,
            "same_leaders": f"{np.isin(first, leaders[0]).sum()} of {len(first)}",
            "correlation": round(float(np.corrcoef(places, ranks(own))[0, 1]), 2),
        }
        for each, own, first in zip(rankings, values[1:], leaders[1:], strict=True)
        if each.method != chosen.method and own.size and np.ptp(own) and np.ptp(places)
    ]
    notes = [
        "The correlation is Spearman's: 1 is the same order, and 0 no relation. Papers of all years count."
    ]
    notes += ["Cited-only works are left out."] * (not scope.records.all())
    return Table(f"Would another method agree with {chosen.method}?", rows, notes)


def audit(scope: Scope) -> Table:
    found = audit_of(scope)
    papers, references, citations = len(scope.nodes), found["references"], scope.citation_counts["all"]
    records, noun = found["records"], "Records" if found["cited_only"] else "Papers"
    counts = [
        ("Works known only from references", found["cited_only"], papers),
        ("References to those", found["references_to_cited_only"], references),
        (f"{noun} with no author", found["papers_without_authors"], records),
        (f"{noun} with no affiliation", found["papers_without_affiliation"], records),
        (f"{noun} with no references", found["papers_without_references"], records),
        (f"{noun} with no year", found["papers_without_year"], records),
        (f"{noun} whose year their citations contradict", found["papers_with_doubtful_year"], records),
        ("Retracted papers, not ranked", found["retracted_papers"], records),
        ("Prefaces, indexes and the like, not ranked", found["front_matter"], records),
        ("Referee reports, not ranked", found["referee_reports"], records),
        ("Errata and other notices, not ranked", found["notices"], records),
        ("References to works that are not in the data", found["references_not_loaded"], references),
        ("References from one of these papers to another", citations, references),
        ("Self-citations among those", scope.citation_counts["self_citations"], citations),
        ("Citations whose sentence was read", scope.citation_counts["fulltext"], citations),
    ]
    rows = [
        {"what": what, "count": count, "of": whole, "percent": round(100 * count / max(whole, 1), 1)}
        for what, count, whole in counts
        if count
    ]
    note = "What the data lack, no ranking can count. All years are checked, and a count of 0 is not listed."
    return Table("Audit of the data", rows, [note])


def provenance(scope: Scope, rankings: Sequence[Ranking]) -> list[Table]:
    loads = [
        {"file": PurePath(file).name, "format": format, "records": records, "unusable": unusable}
        for load in history(scope.graph)
        for file, format, records, unusable in zip(
            load["files"], load["formats"], load["records"], load["unusable"], strict=True
        )
    ]
    made = [
        {
            "method": each.method,
            "measures": METHODS[each.method].summary,
            "ranked": each.created[:10].replace("-", "\N{NON-BREAKING HYPHEN}")
            + " (outdated)" * each.outdated,
            "seed": each.seed if METHODS[each.method].random else None,
            "parameters": ", ".join(f"{name} {flat(value)}" for name, value in each.parameters.items()),
        }
        for each in rankings
    ]
    tables = [
        Table("Sources", loads),
        Table("Rankings", made, [f"Made by Fieldrank {rankings[0].input['version']}."]),
    ]
    if scope.field:
        [field] = (row for row in fields.listing(scope.workspace).rows if row["name"] == scope.field)
        row = {key: value for key, value in field.items() if value and key not in ("state", "suggested")}
        note = (
            "“Matched” papers meet the field's definition. “Cited” ones joined because the field cites them "
            "most, and “grown” ones because they are close to it by citations and words."
        )
        tables.insert(1, Table("The field", [row], [note]))
    return tables


def _evaluation(table: Table) -> Row:
    from matplotlib import rc_context

    from fieldrank.evaluation.experiments.plots import figure

    picture = io.BytesIO()
    if drawn := figure(table):
        with rc_context({"svg.fonttype": "none"}):
            drawn.savefig(picture, format="svg")
    return {"tables": digest(table), "picture": base64.b64encode(picture.getvalue()).decode()}
