"""The back-test: rank as of a past year, and compare with the citations that followed."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fieldrank.errors import RequestError
from fieldrank.evaluation import results
from fieldrank.evaluation.compared_methods import compared
from fieldrank.graphdb.export import positions
from fieldrank.models.cohorts import present_of, settled
from fieldrank.models.corpus import UNKNOWN_YEAR, Corpus, Floats
from fieldrank.models.evaluation.measures import (
    citations_gained,
    discounted_citations,
    ndcg,
    share_within,
    spearman,
)
from fieldrank.models.momentum_ranges import HELD_SHARE, forecast_range
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.wording import either
from fieldrank.workspace import Workspace

YEARS = 5
DISCOUNTED = "discounted citations"
_HELD = "range_held"
_MEASURES: dict[str, Callable[[Floats, Floats], float]] = {"spearman": spearman, "ndcg_50": ndcg}


def backtest(
    workspace: Workspace,
    cuts: Sequence[int] = (),
    field: str | None = None,
    methods: Sequence[str] = (),
    seed: int = 0,
) -> Table:
    """Each method's agreement with the next five years' citations, at each cut and on average.

    The default cuts are ten and five years before the last year of the papers.
    """
    measured: dict[str, dict[int, dict[str, float]]] = {}
    notes = []
    with Scope(workspace, field) as whole:
        cuts = _checked(whole.corpus, cuts)
        last = present_of(whole.corpus)
        for cut in cuts:
            known = whole.corpus.known_from(whole.corpus.published_by(cut))
            with Scope(workspace, field, until=cut) as past:
                scored, method_notes = compared(past, methods, seed)
                scores = {name: each.scores for name, each in scored.items()}
                scores[DISCOUNTED] = settled(discounted_citations(past.corpus))
                places = positions(past.nodes, whole.nodes[known])
            gained = citations_gained(whole.corpus, cut, YEARS)[places]
            for method, values in scores.items():
                measured.setdefault(method, {})[cut] = {
                    name: measure(values, gained) for name, measure in _MEASURES.items()
                }
            for method, each in scored.items():
                if "reach" in each.parameters:
                    ends = forecast_range(each.scores[past.records], each.parameters["reach"])
                    measured[method][cut][_HELD] = share_within(*ends, gained[past.records])
            notes.append(
                f"The {len(gained):,} papers up to {cut} gained {gained.sum():,.0f} citations by "
                f"{min(cut + YEARS, last)}{', where the data ends' * (cut + YEARS > last)}."
            )
            notes += [f"At {cut}, {note}" for note in method_notes]
    has_range = any(_HELD in found for by_cut in measured.values() for found in by_cut.values())
    rows = [
        _row(method, by_cut, cuts, [*_MEASURES, *[_HELD] * has_range]) for method, by_cut in measured.items()
    ]
    rows.sort(key=lambda row: -np.nan_to_num(row["spearman"], nan=-2))
    rules = [
        "A ranking sees only the papers published by the cut, and none of unknown year. spearman and ndcg_50 "
        f"compare it with the citations that they gained in the next {YEARS} years, as a mean over the cuts.",
        "Discounted citations is a simple baseline: a citation counts 0.6 as much for each year of its age.",
    ]
    if has_range:
        rules.append(
            f"range_held is the share of the records whose gain was in momentum's {HELD_SHARE:.0%} range."
        )
    if whole.cited_only.any():
        rules.append("A cited-only work counts from the year in which a record first cites it.")
    if field:
        rules.append("Papers that joined the field through citations are left out, since that is hindsight.")
    shown = tuple(name for name in rows[0] if not name.startswith(f"{_HELD}_"))
    table = Table(f"Back-test of {whole.field or 'the whole corpus'}", rows, rules + notes, shown)
    results.save(workspace, field, "backtest", table)
    return table


def _checked(corpus: Corpus, cuts: Sequence[int]) -> list[int]:
    """The cuts in order. One that nothing follows is refused if it was asked for, and dropped if not."""
    last = present_of(corpus)
    if last == UNKNOWN_YEAR:
        raise RequestError("No paper has a year, so there is no past to cut at.")
    first = corpus.years[corpus.records & (corpus.years != UNKNOWN_YEAR)].min()
    span = f"The papers run from {first} to {last}."
    wanted = sorted(set(cuts)) or [last - 2 * YEARS, last - YEARS]
    usable = [cut for cut in wanted if cut < last and citations_gained(corpus, cut, YEARS).any()]
    if not usable or (cuts and usable != wanted):
        cut = max(set(wanted) - set(usable))
        raise RequestError(
            f"No paper of {cut} or before is cited in the next {YEARS} years. {span} "
            f"Choose another {either('--cut', 'cut')}."
        )
    return usable


def _row(
    method: str, by_cut: dict[int, dict[str, float]], cuts: Sequence[int], names: Sequence[str]
) -> dict[str, Any]:
    """A method that missed a cut has no mean, since cuts differ in how hard they are."""
    values = {name: [by_cut.get(cut, {}).get(name, np.nan) for cut in cuts] for name in names}
    row: dict[str, Any] = {"method": method} | {name: float(np.mean(found)) for name, found in values.items()}
    if len(cuts) > 1:
        row |= {f"{name}_{cut}": values[name][at] for at, cut in enumerate(cuts) for name in names}
    return row
