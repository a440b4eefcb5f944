"""The map: a circle for each topic, near those that it cites, with its leading papers inside."""

import numpy as np

from fieldrank.models.corpus import Floats, Ints
from fieldrank.report.survey import Row, Survey, turns

MOST_TOPICS = 40
DOTS = 700
_ALWAYS_DRAWN, _FEWEST_DOTS = 100, 5
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_FIRST_ANGLE = 1.1
"""Puts the second and third dots beside the leader, and clear of the name below it."""
_FILLED = 0.4
"""The share of a circle that its dots cover."""
_FLATNESS = np.array([1.0, 1.75])
"""Distance from the middle costs more upwards than sideways, so that the map is wider than high."""


def drawn_papers(survey: Survey) -> Ints:
    """The leaders of the field and of the subject, and the same leading share of each topic's records."""
    order, topics = survey.order, survey.topic_of[survey.order]
    is_record, is_subjects = survey.scope.records[order], survey.is_subjects[order]
    sizes = np.bincount(topics, is_record)
    most = np.maximum(sizes * DOTS / max(sizes.sum(), 1), _FEWEST_DOTS)
    is_leader = (np.arange(len(order)) < _ALWAYS_DRAWN) | (turns(topics) == 0)
    is_leader[is_record] |= turns(topics[is_record]) < most[topics[is_record]]
    is_leader[np.flatnonzero(is_subjects)[:_ALWAYS_DRAWN]] = True
    return order[is_leader & (topics < MOST_TOPICS)]


def field_map(survey: Survey, drawn: Ints, rows: list[int]) -> Row:
    """`rows` are the places of the drawn papers in the report's list. A dot lies relative to its topic."""
    scores = survey.counted.scores[drawn].clip(0)
    sizes = np.sqrt(1 + 60 * scores / (scores.max() or 1))
    topics, own = np.unique(survey.topic_of[drawn], return_inverse=True)
    points, radii = np.zeros((len(drawn), 2)), np.zeros(len(topics))
    for topic in range(len(topics)):
        points[own == topic], radii[topic] = _spiral(sizes[own == topic])
    centres = packed(np.maximum(radii, 0.75 * radii.mean()) + 0.2 * radii.mean(), _links(survey, topics))
    return {
        "topics": [
            [int(each), *circle] for each, circle in zip(topics, _circles(centres, radii), strict=True)
        ],
        "papers": [[each, *circle] for each, circle in zip(rows, _circles(points, sizes), strict=True)],
    }


def _circles(centres: Floats, radii: Floats) -> list[list[float]]:
    return np.column_stack([centres, radii]).round(2).tolist()


def _spiral(sizes: Floats) -> tuple[Floats, float]:
    """Places for dots of falling size, from the middle outwards, and the radius of a circle around them."""
    areas, angles = np.cumsum(sizes**2), _FIRST_ANGLE + _GOLDEN_ANGLE * np.arange(len(sizes))
    distances = np.maximum(np.sqrt((areas - sizes**2 / 2) / _FILLED), 1.1 * (sizes[0] + sizes))
    distances[0] = 0
    points = distances[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return points, float((distances + sizes).max() + 1.5)


def _links(survey: Survey, topics: Ints) -> Floats:
    """The citations between each two topics, over the root of the product of those that each has."""
    citing, cited = (survey.topic_of[end].clip(max=MOST_TOPICS) for end in survey.scope.citation_ends)
    side = MOST_TOPICS + 1
    counts = np.bincount(citing * side + cited, minlength=side**2).reshape(side, side)[np.ix_(topics, topics)]
    counts = (counts + counts.T) * (1 - np.eye(len(topics)))
    totals = counts.sum(axis=1).clip(1)
    return counts / np.sqrt(np.outer(totals, totals))


def packed(radii: Floats, links: Floats) -> Floats:
    """Centres at which no two circles overlap. Each in turn takes the free place nearest to its links."""
    angles = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    around, centres = np.column_stack([np.cos(angles), np.sin(angles)]), np.zeros((len(radii), 2))
    placed = [int(radii.argmax())]
    while waiting := [at for at in range(len(radii)) if at not in placed]:
        new = max(waiting, key=lambda at: (links[at, placed].sum() * radii[at], radii[at]))
        reach = radii[placed] + radii[new]
        places = (centres[placed][:, None] + reach[:, None, None] * around).reshape(-1, 2)
        distances = np.linalg.norm(places[:, None] - centres[placed], axis=2)
        pull = links[new, placed] ** 2
        middle = np.average(centres[placed], axis=0, weights=radii[placed] ** 2)
        costs = distances @ pull / (pull.sum() or 1) + 1.6 * np.linalg.norm(
            (places - middle) * _FLATNESS, axis=1
        )
        centres[new] = places[np.where((distances >= reach - 1e-9).all(axis=1), costs, np.inf).argmin()]
        placed.append(new)
    return centres
