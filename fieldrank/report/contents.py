"""All that a report's page shows, as plain values."""

from collections.abc import Sequence
from concurrent.futures import Executor
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank import fields, lookup
from fieldrank.answers import history, recounting, topics
from fieldrank.answers.contributions import RULES
from fieldrank.graphdb.export import positions
from fieldrank.graphdb.schema import ORGANIZATION
from fieldrank.loading import generated
from fieldrank.models.corpus import Ints
from fieldrank.models.topics.growth import periods
from fieldrank.ranking import gaps, scores
from fieldrank.ranking.methods import LARGE_CORPUS, METHODS
from fieldrank.report import citers, field_map, papers, standing
from fieldrank.report.credited import Credited, add_other_names, credited
from fieldrank.report.survey import Row, Survey, by_year

MAIN_PATH_STEPS = 14
RISING = 50
_FEWEST_FOR_TREND, _CLEAR_GROWTH = 10, 1.25


def contents(survey: Survey, rivals: Sequence[lookup.Found], beside: Executor) -> Row:
    """The tables that other commands give too are worked out `beside` the rest."""
    scope, own = survey.scope, standing.members(survey)
    # This makes the topics where there are none yet, before several threads ask for them.
    drawn = field_map.drawn_papers(survey)
    by_topic = beside.submit(_topics, survey)
    (rising, forecasts), (traced, milestones) = _rising(survey), _history(survey)
    held = papers.choose(survey, [drawn, rising, traced])
    named = [each.node for each in (survey.subject, *rivals) if each]
    organizations = credited(survey, "organizations", held, named)
    compared = beside.submit(standing.comparison, survey, organizations, rivals)
    countries = beside.submit(recounting.countries, scope, survey.request, survey.ranking, None)
    authors = credited(survey, "authors", held, own.members if own else ())
    others = {
        "authors": authors,
        "organizations": organizations,
        "venues": credited(survey, "venues", held[:0]),
    }

    def rows(some: Ints) -> list[int]:
        return positions(some, held).tolist()

    found = {
        "about": _about(survey, len(held), others),
        "papers": papers.described(survey, held, authors.nodes, organizations.nodes),
        **{kind: each.rows for kind, each in others.items()},
        "rising": list(zip(rows(rising), forecasts, strict=True)),
        "map": field_map.field_map(survey, drawn, rows(drawn)) if len(drawn) else None,
        "history": [row | {"paper": at} for row, at in zip(milestones, rows(traced), strict=True)],
        "subject": standing.of_subject(survey, own, authors, organizations) if own else None,
        "topics": by_topic.result(),
        "countries": countries.result()[0],
        "comparison": compared.result(),
    }
    add_other_names(organizations)
    _link_authors(survey, authors, organizations, by_topic.result())
    return found


def _about(survey: Survey, held: int, others: dict[str, Credited]) -> Row:
    scope, ranking, counted = survey.scope, survey.ranking, survey.counted
    records, rule = counted.papers & scope.records, RULES.get(ranking.method)
    years, ordinary = scope.years[records & (scope.years > 0)], counted.scores[records]
    lacking = {
        "authors": gaps.authors(ranking.input),
        "organizations": gaps.affiliations(ranking.input) * bool(ranking.input.get("unaffiliated_papers")),
    }
    return {
        "field": scope.field,
        "keywords": fields.find(scope.workspace, scope.field).definition.keywords if scope.field else [],
        "today": date.today().isoformat(),
        "warning": generated.NOTICE if generated.is_loaded(scope.graph) else None,
        "method": ranking.method,
        "summary": METHODS[ranking.method].summary,
        "rule": rule and rule.wording,
        "rest": rule and rule.rest,
        "parts": ranking.parameters.get("parts"),
        "seesOutside": citers.sees_outside(survey),
        "decimals": survey.decimals,
        "wholeScores": bool((counted.scores % 1 == 0).all()),
        "scale": np.quantile(ordinary, [0.5, 0.9, 0.99], method="lower").tolist() if len(ordinary) else None,
        "isWindow": bool(survey.years),
        "span": [int(years.min()), int(years.max())] if len(years) else None,
        "mainYears": survey.main_years,
        "present": ranking.present,
        "recentYears": survey.recent_years,
        "growthYears": periods(scope.years[records]),
        "tracesHistory": len(scope.nodes) <= LARGE_CORPUS,
        "records": int((counted.papers & ~scope.cited_only).sum()),
        "unlisted": 0 if survey.years else int((~scope.listed).sum()),
        "citedOnly": int((counted.papers & scope.cited_only).sum()),
        "counts": {
            "papers": {"ranked": len(survey.order), "held": held, "total": len(scope.nodes)},
            **{
                kind: {"ranked": each.ranked, "held": len(each.rows), "total": each.total}
                for kind, each in others.items()
            },
        },
        "gaps": {
            kind: [f"Over all years: {note}" if survey.years else note for note in notes]
            for kind, notes in lacking.items()
        },
    }


def _rising(survey: Survey) -> tuple[Ints, list[float]]:
    """The recent papers that `momentum` expects most of, and their forecasts."""
    scope, ranking = survey.scope, survey.ranking
    momentum = scores.finished(scope.workspace, scope.field).get("momentum")
    if not momentum or momentum.outdated or ranking.method == "momentum":
        return survey.order[:0], []
    recent = np.flatnonzero(survey.counted.papers & (scope.years >= ranking.input["too_recent_from"] - 2))
    forecasts = scope.scores(momentum)[recent]
    first = np.argsort(-forecasts, kind="stable")[:RISING]
    return recent[first], forecasts[first].tolist()


def _history(survey: Survey) -> tuple[Ints, list[Row]]:
    """The founders and the main path. In a large corpus, tracing them would double the report's time."""
    scope = survey.scope
    if not len(survey.order) or len(scope.nodes) > LARGE_CORPUS:
        return survey.order[:0], []
    rows = [
        row
        for row in history.of_scope(scope, survey.years, MAIN_PATH_STEPS).rows
        if row["role"] != "key route"
    ]
    rows = [row for row in rows if not (survey.records_only and row["cited_only"])]
    alike = np.flatnonzero(pc.is_in(scope.papers["id"], pa.array([row["id"] for row in rows], pa.string())))
    named = scope.papers.take(alike).to_pylist()
    places = {(paper["source"], paper["id"]): at for paper, at in zip(named, alike.tolist(), strict=True)}
    return np.array([places[row["source"], row["id"]] for row in rows], int), [
        {"step": row["step"], "founder": "founder" in row["role"]} for row in rows
    ]


def _topics(survey: Survey) -> list[Row]:
    scope = survey.scope
    if not len(survey.order):
        return []
    rows = topics.of_scope(scope, survey.ranking.method, survey.scored, survey.subject, survey.years).rows
    records = survey.counted.papers & scope.records
    yearly = by_year(survey.topic_of[records], scope.years[records], len(rows))
    spans = periods(scope.years[records])
    recent_share = float((scope.years[records] >= spans[1][0]).mean()) if spans else 0
    return [
        {name: value for name, value in row.items() if not name.startswith("leading")}
        | _trend(row, years, spans, recent_share)
        | {"byYear": years, "authors": row["leading_author_ids"]}
        for row, years in zip(rows, yearly, strict=True)
    ]


def _trend(topic: Row, yearly: list[list[int]], spans: Sequence[tuple[int, int]] | None, share: float) -> Row:
    """Its papers in the two periods of growth, and a word for it. `share` of all papers are recent."""
    if not spans:
        return {"trend": "steady"}
    before, recent = (sum(count for year, count in yearly if first <= year <= last) for first, last in spans)
    growth, usual, word = topic["growth"] or 1, share * topic["papers"], "steady"
    if before + recent >= _FEWEST_FOR_TREND and max(growth, 1 / growth) >= _CLEAR_GROWTH:
        word = "growing" if growth > 1 else "shrinking"
    elif usual >= _FEWEST_FOR_TREND and recent < usual / 3:
        word = "past its peak"
    return {"trend": word, "before": before, "recent": recent}


def _link_authors(survey: Survey, authors: Credited, organizations: Credited, by_topic: list[Row]) -> None:
    """Ids become places in the report's lists. A latest organization that is not listed becomes its name."""
    people = {row.get("id"): at for at, row in reversed(list(enumerate(authors.rows)))}
    for topic in by_topic:
        topic["authors"] = [people[id] for id in topic["authors"] if id in people]
    places = {row["id"]: at for at, row in enumerate(organizations.rows)}
    if any(row["organization"] not in places for row in authors.rows if "organization" in row):
        others = survey.scope.reader.read(ORGANIZATION, ["id", "name"]).to_pydict()
        places = dict(zip(others["id"], others["name"], strict=True)) | places
    for row in authors.rows:
        # The ids are long and random, and the page needs none.
        row.pop("id", None)
        row["organization"] = places.get(row.get("organization"))
