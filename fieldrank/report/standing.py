"""Organizations side by side, and the people and partners of the one that a report is about."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fieldrank import lookup
from fieldrank.answers import compare, partners
from fieldrank.answers.eligible import QUIET_YEARS, Eligible, eligible, present_year
from fieldrank.graphdb.export import positions
from fieldrank.models.corpus import Ints
from fieldrank.report.credited import Credited
from fieldrank.report.survey import Row, Survey

LEADERS, LEADERS_BESIDE_SUBJECT, RIVALS = 6, 3, 3
MOST_PERIODS, PAPERS_A_PERIOD = 7, 30
EARLY_CAREER = 10
_LISTED = 30


def members(survey: Survey) -> Eligible | None:
    if not survey.subject:
        return None
    return eligible(survey.scope.graph, "authors", replace(survey.request, organization=survey.subject.key))


def comparison(survey: Survey, organizations: Credited, rivals: Sequence[lookup.Found]) -> Row | None:
    """The subject, its rivals and the field's leaders, each with the reason that it is there."""
    if not organizations.ranked:
        return None
    own = organizations.place_of([survey.subject.node] if survey.subject else [])
    named = organizations.place_of(rival.node for rival in rivals)
    leaders = range(min(LEADERS_BESIDE_SUBJECT if own or named else LEADERS, organizations.ranked))
    others = [at for at, row in enumerate(organizations.rows) if "rank" in row and at not in (*own, *leaders)]
    nearest = sorted(others, key=lambda at: abs(at - own[0]))[:RIVALS] if own and not rivals else []
    groups = {"leader": leaders, "neighbour": nearest, "rival": named, "subject": own}
    reasons = dict(sorted({at: reason for reason, group in groups.items() for at in group}.items()))
    found = [
        lookup.by_id(survey.scope.graph, "organization", organizations.rows[at]["id"])[0] for at in reasons
    ]
    table = compare.side_by_side(survey.scope, found, survey.ranking.method, survey.scored, survey.years)
    return {
        "rows": [
            {"organization": at, "reason": reason} | row
            for (at, reason), row in zip(reasons.items(), table.rows, strict=True)
        ],
        "fewPapers": compare.FEW_PAPERS,
        "periods": _periods(survey, found),
    }


def _periods(survey: Survey, compared: Sequence[lookup.Found]) -> list[Row]:
    """Each one's papers in each period, and its share of their score."""
    scope, counted = survey.scope, survey.counted
    years, credit = scope.years, scope.credit("organizations")
    can_credit = counted.papers & (
        scope.records | (np.bincount(scope.authorship.paper, minlength=len(years)) > 0)
    )
    if not survey.main_years:
        return []
    shares = credit.shares[positions(np.array([each.node for each in compared]), credit.nodes)]
    periods = []
    for start, end in spans(years[can_credit], *survey.main_years):
        within = can_credit & (start <= years) & (years <= end)
        scores = counted.scores.clip(0) * within
        periods.append(
            {
                "years": [start, end],
                "total": int(within.sum()),
                "papers": (shares.sign() @ within).astype(int).tolist(),
                "shares": (shares @ scores / (scores.sum() or 1)).tolist(),
            }
        )
    return periods


def spans(years: Ints, first: int, last: int) -> list[tuple[int, int]]:
    """Periods of one length, back from the last year. The earliest join while they hold few papers."""
    length = -(-(last - first + 1) // min(MOST_PERIODS, max(len(years) // PAPERS_A_PERIOD, 1)))
    ends = list(range(last, first - 1, -length))
    while len(ends) > 1 and np.count_nonzero((first <= years) & (years <= ends[-1])) < PAPERS_A_PERIOD / 2:
        ends.pop()
    ends.reverse()
    return list(zip([first, *(end + 1 for end in ends[:-1])], ends, strict=True))


def of_subject(survey: Survey, own: Eligible, authors: Credited, organizations: Credited) -> Row:
    """Its people, those at the start of their careers elsewhere, its partners, and those that could be."""
    assert survey.subject
    present, people, newcomers = present_year(survey.scope.graph, survey.ranking), [], []
    since = present - EARLY_CAREER + 1 if present else None
    for at, (node, row) in enumerate(zip(authors.nodes.tolist(), authors.rows, strict=True)):
        career = {"last_year": row.get("last_year"), "organization_id": row.get("organization")}
        status = own.status(node, career, present)
        is_active, member = status.startswith(("active", "undated")), own.members.get(node)
        if member and "rank" in row:
            people.append(
                {"author": at, "here": is_active, "left": not member.stays, "until": member.last_named}
            )
        elif is_active and since and row.get("first_year", 0) >= since and row["score"] > 0:
            newcomers.append(at)
    places = {row["id"]: at for at, row in enumerate(organizations.rows)}
    joint, possible = (
        [row | {"organization": places.get(row["id"])} for row in table.rows]
        for table in partners.of_scope(survey.scope, survey.subject, survey.years, _LISTED)
    )
    return {
        "organization": places[survey.subject.id],
        "people": people,
        "quietYears": QUIET_YEARS,
        "newcomers": newcomers[:_LISTED],
        "newSince": since,
        "partners": joint,
        "prospects": possible,
    }
